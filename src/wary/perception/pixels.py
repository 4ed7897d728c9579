"""Resizing and normalising pixels as a published model expects them."""

from typing import TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

from wary.perception.runtime import Floats
from wary.scene import Box
from wary.support.files import read_json
from wary.support.hub import model_folder
from wary.support.images import Frame

_Level = TypeVar("_Level", bound=np.generic)


def resized(frame: Frame, width_px: int, height_px: int) -> Frame:
    shrinks = frame.shape[0] > height_px
    method = cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(frame, (width_px, height_px), interpolation=method), np.uint8)


def cropped(picture: NDArray[_Level], window: Box) -> NDArray[_Level]:
    left, top, right, bottom = np.multiply(window, picture.shape[1::-1] * 2).round().astype(int)
    return picture[top:bottom, left:right]


class Normaliser:
    def __init__(self, model: str) -> None:
        settings = read_json(model_folder(model) / "preprocessor_config.json")
        # RT-DETR's file lists a mean and a spread that the model does not use.
        mean, spread = settings.get("image_mean"), settings.get("image_std")
        if not settings.get("do_normalize", True):
            mean, spread = [0] * 3, [1] * 3
        self._mean = np.array(mean, np.float32).reshape(3, 1, 1) * 255
        self._spread = np.array(spread, np.float32).reshape(3, 1, 1) * 255

    def __call__(self, frames: list[Frame]) -> Floats:
        planes = np.ascontiguousarray(np.stack(frames).transpose(0, 3, 1, 2), np.float32)
        return (planes - self._mean) / self._spread
