"""Boxes from CARLA's semantic picture, which unlike its object list shows only what can be seen."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from wary.geometry import Pose
from wary.scene import Box
from wary.support.images import Frame

_PALETTE = {
    "pedestrian": [(220, 20, 60), (255, 0, 0)],
    "car": [(0, 0, 142), (0, 0, 70), (0, 60, 100)],
    "light": [(250, 170, 30)],
    "sign": [(220, 220, 0)],
}
_FEWEST_PIXELS = 12
# A lamp may hang this far from its pole, on an arm.
_ARM_M, _POST_M = 9.0, 1.0


def _blobs(semantic: Frame, kind: str) -> list[Box]:
    mask = np.any([(semantic == colour).all(axis=2) for colour in _PALETTE[kind]], axis=0)
    height_px, width_px = mask.shape
    rows = cv2.connectedComponentsWithStats(mask.astype(np.uint8))[2][1:].tolist()
    return [
        (x / width_px, y / height_px, (x + wide) / width_px, (y + high) / height_px)
        for x, y, wide, high, pixels in rows
        if pixels >= _FEWEST_PIXELS
    ]


def _on_pole(
    blobs: list[Box], camera: Pose, angle_deg: float, pole: Pose, reach_m: float
) -> Box | None:
    ahead_m, left_m = camera.sees(pole.x_m, pole.y_m)
    across_m = 2 * ahead_m * math.tan(math.radians(angle_deg) / 2)

    def aside_m(box: Box) -> float:
        return abs((0.5 - (box[0] + box[2]) / 2) * across_m - left_m)

    near = [box for box in blobs if ahead_m > 0 and aside_m(box) <= reach_m]
    # The tallest is the nearest to us, of those about as close to the pole as any.
    best_m = min(map(aside_m, near), default=0.0)
    return max(
        (b for b in near if aside_m(b) <= best_m + _POST_M), key=lambda b: b[3] - b[1], default=None
    )


def labels_of(
    semantic: Frame,
    camera: Pose,
    angle_deg: float,
    light: tuple[str, Pose] | None,
    signs: list[Pose],
) -> Iterator[tuple[str, Box]]:
    """Only the light and the stop signs that govern our lane get a box."""
    for kind in ("pedestrian", "car"):
        yield from ((kind, box) for box in _blobs(semantic, kind))
    poles = [("stop_sign", "sign", sign, _POST_M) for sign in signs]
    poles += [(light[0], "light", light[1], _ARM_M)] if light else []
    for label, kind, pole, reach_m in poles:
        if box := _on_pole(_blobs(semantic, kind), camera, angle_deg, pole, reach_m):
            yield label, box
