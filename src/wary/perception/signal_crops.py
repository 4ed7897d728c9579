"""What the signal reader is given, and the classes that it answers with."""

from collections.abc import Sequence

import cv2
import numpy as np

from wary.perception.pixels import resized
from wary.perception.runtime import Floats
from wary.scene import FACES
from wary.support.images import Frame

# Beside a domain's classes, a signal may show these. One that faces elsewhere is nothing.
NOTHING, DARK = "nothing", "dark"
# The face of a light for those on foot.
FOR_OTHERS = "others"
ALL_FACES = (*FACES, FOR_OTHERS)
CROP_PX, CONTEXT = 64, 1.5
_LEAST_SPREAD = 10.0


def square_of(frame: Frame, x_px: float, y_px: float, side_px: float, size_px: int) -> Frame:
    """The square round that point, at that size. It is grey beyond the frame."""
    scale = size_px / side_px
    finer = min(max(round(1 / scale), 1), 8)  # A warp alone would skip pixels as it shrinks.
    scale, half_px = scale * finer, size_px * finer / 2
    shift = [half_px - 0.5 - scale * (own_px - 0.5) for own_px in (x_px, y_px)]
    warp = np.array([[scale, 0, shift[0]], [0, scale, shift[1]]])
    square = cv2.warpAffine(frame, warp, (size_px * finer,) * 2, borderValue=(114,) * 3)
    return resized(np.asarray(square, np.uint8), size_px, size_px)


def planes_of(crops: Sequence[Frame]) -> Floats:
    """Each at one contrast, so that a dim camera's lights look like a bright one's."""
    planes = np.ascontiguousarray(np.stack(crops).transpose(0, 3, 1, 2), np.float32)
    planes -= planes.mean(axis=(1, 2, 3), keepdims=True)
    planes /= planes.std(axis=(1, 2, 3), keepdims=True) + _LEAST_SPREAD
    return planes
