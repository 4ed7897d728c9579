"""Draws shapes with soft edges, in units of the thing that is drawn."""

import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

_FINE = 16  # OpenCV takes points in fractions of a pixel, by a shift of four bits.
_Pixels = NDArray[Any]
Colour = tuple[float, float, float]


def colour_of(hue_deg: float, saturation: float, value: float) -> Colour:
    hsv = np.array([[[hue_deg % 360, saturation, value]]], np.float32)
    red, green, blue = cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB)[0, 0].tolist()
    return red, green, blue


class Pen:
    """It draws in a frame of its own, round `centre` and with `unit_px` for one."""

    def __init__(self, image: _Pixels, centre: _Pixels, unit_px: Any, turn_rad: float = 0) -> None:
        cos, sin = math.cos(turn_rad), math.sin(turn_rad)
        self._image, self._centre = image, centre
        self._axes, self._unit_px = np.array([[cos, sin], [-sin, cos]]) * unit_px, np.mean(unit_px)

    def _at(self, points: Any) -> _Pixels:
        return np.asarray((self._centre + np.array(points) @ self._axes) * _FINE, np.int32)

    def fill(self, points: Any, colour: Colour) -> None:
        cv2.fillPoly(self._image, [self._at(points)], bytes_of(colour), cv2.LINE_AA, 4)

    def box(self, half_width: float, half_height: float, colour: Colour) -> None:
        self.fill(
            np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (half_width, half_height), colour
        )

    def disc(self, radius: float, colour: Colour, at: Any = (0, 0), corners: int = 24) -> None:
        angles = (np.arange(corners) + 0.5) * math.tau / corners
        self.fill(np.stack([np.cos(angles), np.sin(angles)], axis=1) * radius + at, colour)

    def line(self, points: Any, width: float, colour: Colour) -> None:
        width_px = max(round(width * self._unit_px), 1)
        cv2.polylines(
            self._image, [self._at(points)], False, bytes_of(colour), width_px, cv2.LINE_AA, 4
        )

    def text(self, words: str, width: float, colour: Colour) -> None:
        (wide, high), _ = cv2.getTextSize(words, cv2.FONT_HERSHEY_SIMPLEX, 1, 2)
        scale = width * self._unit_px / wide
        corner = (self._centre + np.array([-wide, high]) * scale / 2).astype(int).tolist()
        cv2.putText(self._image, words, corner, 0, scale, bytes_of(colour), 2, cv2.LINE_AA)


def bytes_of(colour: Colour) -> list[float]:
    return [255 * own for own in colour]
