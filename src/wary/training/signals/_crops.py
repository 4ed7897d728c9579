"""What the reader is shown of a patch: through a box that fits badly, and another camera."""

import math
import random
from dataclasses import dataclass

import cv2
import numpy as np

from wary.perception.pixels import resized
from wary.perception.signal_crops import ALL_FACES, CONTEXT, CROP_PX, NOTHING
from wary.sim.drawn_signals import REACH
from wary.sim.signal_views import LAMPS, SHOWS
from wary.support.images import Frame
from wary.training.signals._patches import Patch

_MIRRORED = {"left": "right", "right": "left"}
_LOOSE_SHARE, _DIM_SHARE = 0.35, 0.2
_GRAIN = np.random.default_rng(0).normal(size=(4 * CROP_PX, 4 * CROP_PX, 3)).astype(np.float32)


@dataclass(frozen=True)
class Crop:
    """`fit` is the true box as the network gives it, and NaN where there is none."""

    pixels: Frame
    shows: list[bool]
    faces: list[bool]
    fit: tuple[float, ...]


def _box(patch: Patch, rng: random.Random) -> tuple[float, float, float]:
    """Its centre's shift and its side, in sides of the true box."""
    if rng.random() > _LOOSE_SHARE:
        return rng.gauss(0, 0.03), rng.gauss(0, 0.04), math.exp(rng.gauss(0, 0.09))
    lamp = next((at for at, name in enumerate(LAMPS) if patch.shows == {name}), None)
    if lamp is not None and patch.width_by_height < 0.7 and rng.random() < 0.45:
        side = math.exp(rng.uniform(-1.1, 0.6))  # Round the lit lamp, and of any size.
        return rng.gauss(0, 0.03), (lamp - 1) * rng.uniform(0.2, 0.35) + rng.gauss(0, 0.03), side
    side = math.exp(rng.uniform(-0.35, 0.55))
    return rng.uniform(-0.16, 0.16), rng.uniform(-0.25, 0.25) * side, side


def _filmed(pixels: Frame, rng: random.Random) -> Frame:
    """With the softness, exposure, colour cast, haze and noise of another camera."""
    if rng.random() < 0.3:
        size_px = rng.randrange(18, 50)
        pixels = resized(resized(pixels, size_px, size_px), CROP_PX, CROP_PX)
    if rng.random() < 0.2:
        quality = [cv2.IMWRITE_JPEG_QUALITY, rng.randrange(25, 80)]
        pixels = np.asarray(cv2.imdecode(cv2.imencode(".jpg", pixels, quality)[1], 1), np.uint8)
    if rng.random() < 0.25:
        return pixels
    gains = np.array([rng.uniform(0.88, 1.12) for _ in range(3)]) * math.exp(rng.gauss(0, 0.25))
    is_dim = rng.random() < _DIM_SHARE
    gains *= rng.uniform(0.25, 0.7) if is_dim else 1
    levels = (np.arange(256)[:, None] / 255) ** math.exp(rng.gauss(0, 0.25)) * gains
    haze = 0.5 * rng.random() ** 3
    levels = 255 * (levels.clip(0, 1) * (1 - haze) + rng.uniform(0.3, 0.9) * haze)
    toned = cv2.LUT(pixels, levels.astype(np.float32)[None])
    vivid = rng.uniform(0.25, 0.8) if is_dim else math.exp(rng.gauss(-0.1, 0.3))
    toned = cv2.transform(toned, vivid * np.eye(3) + (1 - vivid) / 3)
    row, column = rng.randrange(3 * CROP_PX), rng.randrange(3 * CROP_PX)
    grain = _GRAIN[row : row + CROP_PX, column : column + CROP_PX] * (
        6 * rng.random() ** 2 * min(gains[0], 1)
    )
    return np.asarray((toned + grain).clip(0, 255), np.uint8)


def crop_of(patch: Patch, rng: random.Random) -> Crop:
    (x, y, side), mirror = _box(patch, rng), rng.choice([-1, 1])
    true_px, middle_px = len(patch.pixels) / REACH, (len(patch.pixels) - 1) / 2
    scale, turn_rad, wider = (
        CROP_PX / (CONTEXT * side * true_px),
        rng.gauss(0, 0.04),
        math.exp(rng.gauss(0, 0.08)),
    )
    cos, sin = math.cos(turn_rad), math.sin(turn_rad)
    axes = scale * np.array([[cos, -sin], [sin, cos]]) * (mirror * wider, 1)
    centre_px = (CROP_PX - 1) / 2 - np.array([x, y]) * scale * true_px
    warp = np.column_stack([axes, centre_px - axes @ (middle_px, middle_px)])
    pixels = np.asarray(
        cv2.warpAffine(patch.pixels, warp, (CROP_PX,) * 2, borderValue=(114,) * 3), np.uint8
    )
    if patch.shows == {NOTHING} and rng.random() < 0.3:  # A blue sign is as good as a yellow one.
        pixels = np.ascontiguousarray(pixels[..., rng.sample(range(3), 3)])
    faces = {_MIRRORED.get(face, face) if mirror < 0 else face for face in patch.faces}
    width, height = min(patch.width_by_height, 1) * wider, min(1 / patch.width_by_height, 1)
    fit = -x / side, -y / side, math.log(width / side), math.log(height / side)
    return Crop(
        _filmed(pixels, rng),
        [name in patch.shows for name in SHOWS],
        [name in faces for name in ALL_FACES],
        (math.nan,) * 4 if NOTHING in patch.shows else fit,
    )
