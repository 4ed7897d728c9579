"""Finds small lit lamps in the full-size frame. A detector misses a light that is little more."""

import cv2
import numpy as np

from wary.perception.pixels import resized
from wary.perception.runtime import Floats
from wary.scene import Box
from wary.support.images import Frame

_HEIGHT_PX = 480
_RADII_PX = (2, 3, 5)
# Red, green and blue as they count for a lamp, and how many of the brightest are taken.
_TINTS = (
    ((1.0, -0.6, -0.4), 6),
    ((0.6, 0.4, -1.0), 6),
    ((1.3, -0.3, -0.4), 6),
    ((-0.8, 1.0, 0.0), 4),
)
_LEAST_CONTRAST = 8.0
# Signals stand above the road. Their housing is this many times as tall as a lamp's radius.
_LOWEST, _HOUSING = 0.72, 6.0


def _above_its_ring(tint: Floats, radius_px: int) -> Floats:
    """An edge or a stripe is as bright somewhere on the ring, and a spot is not."""
    smooth, ring = cv2.GaussianBlur(tint, (0, 0), radius_px / 2), 2 * radius_px
    spokes = np.zeros((2 * ring + 1,) * 2, np.uint8)
    angles = np.arange(8) * np.pi / 4
    rows, columns = np.round(ring + ring * np.array([np.sin(angles), np.cos(angles)])).astype(int)
    spokes[rows, columns] = 1
    return np.asarray(smooth - cv2.dilate(smooth, spokes), np.float32)


def lamp_boxes(frame: Frame) -> list[Box]:
    """Each is about as large as its light would be, for the signal reader to fit and to judge."""
    width_px = int(np.clip(_HEIGHT_PX * frame.shape[1] / len(frame), 32, 4 * _HEIGHT_PX))
    pixels = resized(frame, width_px, _HEIGHT_PX)[: round(_LOWEST * _HEIGHT_PX)].astype(np.float32)
    found: dict[tuple[int, int], Box] = {}
    for weights, most in _TINTS:
        tint = np.asarray(cv2.transform(pixels, np.array([weights])), np.float32)
        by_size = [_above_its_ring(tint, radius_px) for radius_px in _RADII_PX]
        best = np.maximum.reduce(by_size)
        is_peak = (best >= cv2.dilate(best, np.ones((7, 7), np.uint8))) & (best > _LEAST_CONTRAST)
        rows, columns = np.nonzero(is_peak)
        for at in np.argsort(-best[rows, columns])[:most]:
            row, column = int(rows[at]), int(columns[at])
            half_px = _HOUSING / 2 * _RADII_PX[np.argmax([own[row, column] for own in by_size])]
            x, y = (column + 0.5) / width_px, (row + 0.5) / _HEIGHT_PX
            across, down = half_px / width_px / 2.5, half_px / _HEIGHT_PX
            found.setdefault((row // 4, column // 4), (x - across, y - down, x + across, y + down))
    return [*found.values()]
