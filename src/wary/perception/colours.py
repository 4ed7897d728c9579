"""Names the colours of a thing, from the part of its box that shows them best."""

from dataclasses import replace

import cv2
import numpy as np

from wary.domain import Domain
from wary.scene import COLOURS, SeenObject
from wary.support.images import Frame

_CREDIBLE, _SIDE_PX = 0.3, 16
# Left, top, right and bottom within the box: the chest of one who stands, else below any windows.
_UPRIGHT, _WIDE = (0.3, 0.22, 0.7, 0.48), (0.12, 0.38, 0.88, 0.72)
_GREYS = {"black": 0.15, "grey": 0.45, "white": 0.85}
_HUES_DEG = (15, 42, 70, 175, 258, 295, 340)
_BY_HUE = np.array(
    [
        COLOURS.index(n)
        for n in ("red", "orange", "yellow", "green", "blue", "purple", "pink", "red")
    ]
)


def _shares(crop: Frame, ambient: float) -> tuple[float, ...]:
    hue, saturation, value = (
        cv2.cvtColor(crop.astype(np.float32) / 255, cv2.COLOR_RGB2HSV).reshape(-1, 3).T
    )
    names, lightness = _BY_HUE[np.searchsorted(_HUES_DEG, hue)], np.asarray(value / ambient, float)
    is_warm = (hue >= 15) & (hue < 42)
    names[is_warm & (saturation < 0.75) & (lightness < 0.75)] = COLOURS.index("brown")
    is_grey = (saturation < 0.3) | (saturation * value < 0.08 * ambient)
    shares = np.bincount(names[~is_grey], minlength=len(COLOURS)).astype(float)
    # Light and shade blur these three, so each pixel is shared between the two nearest.
    for name, weights in zip(_GREYS, np.eye(len(_GREYS)), strict=True):
        shares[COLOURS.index(name)] = np.interp(
            lightness[is_grey], [*_GREYS.values()], weights
        ).sum()
    return tuple((shares / len(names)).round(3).tolist())


def coloured(domain: Domain, seen: SeenObject, frame: Frame) -> SeenObject:
    """Only a thing that a command could point at, and that this frame shows, gets them."""
    left, top, right, bottom = seen.box
    is_target = any(seen.label in domain.target_labels(name) for name in domain.targets())
    if not (is_target and seen.confidence >= _CREDIBLE and 0 < (left + right) / 2 < 1):
        return seen
    height_px, width_px = frame.shape[:2]
    size_px = np.array([(right - left) * width_px, (bottom - top) * height_px] * 2)
    part = _UPRIGHT if size_px[1] > 1.5 * size_px[0] else _WIDE
    x0, y0, x1, y1 = (
        (np.array([left * width_px, top * height_px] * 2) + size_px * part).clip(0).astype(int)
    )
    crop = frame[y0 : y1 + 1, x0 : x1 + 1]
    if not crop.size:
        return seen
    # White is white only beside the rest of the picture, as at dusk.
    ambient = max(float(np.quantile(frame[::16, ::16].max(axis=2), 0.9)) / 255, 0.1)
    small = cv2.resize(crop, (_SIDE_PX, _SIDE_PX), interpolation=cv2.INTER_NEAREST)
    return replace(seen, colours=_shares(np.asarray(small, np.uint8), ambient))
