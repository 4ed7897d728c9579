"""Finds frames in which an empty result would mean nothing: dark, dazzled, blurred or noise."""

import cv2
import numpy as np

from wary.perception.pixels import resized
from wary.support.images import MIN_SIDE_PX, Frame

# Frames are judged at this height, in grey levels from 0 to 255. Each limit lies just outside what
# sound frames gave, rendered and photographed: a contrast of 63 or more, and a noise of 6 or less.
_HEIGHT_PX = 240
_MIN_CONTRAST = 40
_MAX_CLIPPED_SHARE = 0.8
# For the steepest edges, and for the very steepest, which are all that a bare view has.
_MIN_SHARPNESS = {99.5: 1.62, 99.95: 2.1}
_MAX_NOISE = 8


def fault_of(frame: Frame) -> str:
    """Why the frame cannot be used, or nothing."""
    if min(frame.shape[:2]) < MIN_SIDE_PX:
        return f"it is too small, at {frame.shape[1]}x{frame.shape[0]}"
    width_px = int(np.clip(_HEIGHT_PX * frame.shape[1] / frame.shape[0], 32, 4 * _HEIGHT_PX))
    grey = cv2.cvtColor(resized(frame, width_px, _HEIGHT_PX), cv2.COLOR_RGB2GRAY).astype(np.float32)
    fine, medium, coarse = (cv2.GaussianBlur(grey, (0, 0), sigma) for sigma in (0.7, 1.4, 2.8))
    if np.median(np.abs(grey - fine)) > _MAX_NOISE:
        return "it is mostly noise"
    darkest, lightest = np.percentile(np.asarray(medium), [1, 99])
    if lightest < _MIN_CONTRAST or (grey < 8).mean() > _MAX_CLIPPED_SHARE:
        return "it is too dark"
    if darkest > 255 - _MIN_CONTRAST or (grey > 247).mean() > _MAX_CLIPPED_SHARE:
        return "it is too bright"
    if lightest - darkest < _MIN_CONTRAST:
        return "it has too little contrast"
    # Smoothing flattens a sharp edge, and hardly changes a blurred one. Motion blurs one way only.
    for axis in (0, 1):
        steep, smoothed = (
            np.percentile(np.abs(np.diff(g, axis=axis)), list(_MIN_SHARPNESS))
            for g in (fine, coarse)
        )
        if np.all(steep <= smoothed * list(_MIN_SHARPNESS.values())):
            return "it is blurred"
    return ""
