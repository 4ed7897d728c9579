"""Moves the boxes of the last detection along with the picture, until the next one comes."""

from dataclasses import replace

import cv2
import numpy as np

from wary.scene import Scene, SeenObject
from wary.support.images import Frame

_WIDTH_PX = 480
_GRID = np.stack(np.meshgrid(*[np.linspace(0.2, 0.8, 3)] * 2), axis=-1).reshape(-1, 2)


def _grey(frame: Frame) -> Frame:
    size = (_WIDTH_PX, max(round(_WIDTH_PX * frame.shape[0] / frame.shape[1]), 1))
    return np.asarray(cv2.cvtColor(cv2.resize(frame, size), cv2.COLOR_RGB2GRAY), np.uint8)


class Tracker:
    """It finds nothing new, so its boxes are only shown, or read again."""

    def __init__(self, frame: Frame, scene: Scene) -> None:
        self._grey, self._scene = _grey(frame), scene

    def follow(self, frame: Frame, stamp_s: float) -> Scene:
        scene, grey = replace(self._scene, stamp_s=stamp_s), _grey(frame)
        if not scene.objects or grey.shape != self._grey.shape:
            return scene
        size, boxes = np.array(grey.shape[::-1]), np.array([seen.box for seen in scene.objects])
        before = (boxes[:, None, :2] + _GRID * (boxes[:, None, 2:] - boxes[:, None, :2])) * size
        points = before.reshape(-1, 1, 2).astype(np.float32)
        after, found, _ = cv2.calcOpticalFlowPyrLK(self._grey, grey, points, points.copy())
        shifts = (after.reshape(before.shape) - before) / size
        objects: list[SeenObject] = []
        for seen, shift, is_found in zip(
            scene.objects, shifts, found.reshape(len(boxes), -1) > 0, strict=True
        ):
            across, down = np.median(shift[is_found], axis=0).tolist() if is_found.any() else (0, 0)
            left, top, right, bottom = seen.box
            objects.append(
                replace(seen, box=(left + across, top + down, right + across, bottom + down))
            )
        return replace(scene, objects=tuple(objects))
