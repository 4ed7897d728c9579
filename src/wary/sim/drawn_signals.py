"""Drawn lights and signs in many countries' styles, for what the photographs have no label of."""

import math
import random
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from wary.perception.pixels import resized
from wary.perception.signal_crops import ALL_FACES, DARK, FOR_OTHERS, NOTHING
from wary.sim.signal_views import LAMPS, STOP_SIGN
from wary.support.images import Frame

# A drawing is this many times as large as its signal.
REACH = 3.2
_PX = 176
_SIDE_PX = _PX / REACH
_FINE = 16  # OpenCV takes points in fractions of a pixel, by a shift of four bits.
# Cameras turn red into pink or orange, and green into cyan.
_HUES_DEG = {"red_light": (-20, 16), "yellow_light": (32, 54), "green_light": (115, 185)}
# Black, green, grey and yellow as hue, saturation and value, and how common each is.
_HOUSINGS = {(0, 0.0, 0.04): 5, (130, 0.3, 0.16): 2, (0, 0.0, 0.3): 2, (48, 0.85, 0.7): 1.5}
_VISOR = np.array([(0, -1.2), (1.3, -1), (0, 0.3)])
_Pixels = NDArray[Any]
_Colour = tuple[float, float, float]


def _colour(hue_deg: float, saturation: float, value: float) -> _Colour:
    hsv = np.array([[[hue_deg % 360, saturation, value]]], np.float32)
    red, green, blue = cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB)[0, 0].tolist()
    return red, green, blue


class _Pen:
    """It draws in a frame of its own, round `centre` and with `unit_px` for one."""

    def __init__(self, image: _Pixels, centre: _Pixels, unit_px: Any, turn_rad: float = 0) -> None:
        cos, sin = math.cos(turn_rad), math.sin(turn_rad)
        self._image, self._centre = image, centre
        self._axes, self._unit_px = np.array([[cos, sin], [-sin, cos]]) * unit_px, np.mean(unit_px)

    def _at(self, points: Any) -> _Pixels:
        return np.asarray((self._centre + np.array(points) @ self._axes) * _FINE, np.int32)

    def fill(self, points: Any, colour: _Colour) -> None:
        cv2.fillPoly(self._image, [self._at(points)], _bytes(colour), cv2.LINE_AA, 4)

    def box(self, half_width: float, half_height: float, colour: _Colour) -> None:
        self.fill(
            np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (half_width, half_height), colour
        )

    def disc(self, radius: float, colour: _Colour, at: Any = (0, 0), corners: int = 24) -> None:
        angles = (np.arange(corners) + 0.5) * math.tau / corners
        self.fill(np.stack([np.cos(angles), np.sin(angles)], axis=1) * radius + at, colour)

    def line(self, points: Any, width: float, colour: _Colour) -> None:
        width_px = max(round(width * self._unit_px), 1)
        cv2.polylines(
            self._image, [self._at(points)], False, _bytes(colour), width_px, cv2.LINE_AA, 4
        )

    def text(self, words: str, width: float, colour: _Colour) -> None:
        (wide, high), _ = cv2.getTextSize(words, cv2.FONT_HERSHEY_SIMPLEX, 1, 2)
        scale = width * self._unit_px / wide
        corner = (self._centre + np.array([-wide, high]) * scale / 2).astype(int).tolist()
        cv2.putText(self._image, words, corner, 0, scale, _bytes(colour), 2, cv2.LINE_AA)


def _bytes(colour: _Colour) -> list[float]:
    return [255 * own for own in colour]


def _arrow(pen: _Pen, colour: _Colour, rng: random.Random) -> None:
    """It points to the right."""
    back, wide, stem = rng.uniform(-0.1, 0.2), rng.uniform(0.55, 0.8), rng.uniform(0.2, 0.4)
    if rng.random() < 0.5:
        pen.fill([(0.95, 0), (back, wide), (back, -wide)], colour)
    else:
        pen.line([(back, wide), (0.8, 0), (back, -wide)], stem, colour)
    pen.line([(-0.8, 0), (rng.uniform(0.1, 0.6), 0)], stem, colour)


def _figure(pen: _Pen, colour: _Colour, walks: bool, rng: random.Random) -> None:
    if not walks and rng.random() < 0.3:  # A raised hand.
        pen.disc(0.45, colour, (0, 0.4))
        for x in (-0.4, -0.13, 0.13, 0.4):
            pen.line([(x, 0.3), (x, -0.8 + abs(x) / 2)], 0.16, colour)
        return
    stride, width = (rng.uniform(0.35, 0.55) if walks else 0.13), rng.uniform(0.13, 0.24)
    pen.disc(0.18, colour, (0, -0.75))
    pen.line([(0, -0.45), (0, 0.15)], 1.6 * width, colour)
    pen.line([(-stride, 0.9), (0, 0.1), (stride, 0.9)], width, colour)
    pen.line([(-stride - 0.15, 0.1), (0, -0.5), (stride + 0.15, 0.1)], width, colour)


def _lamp(pen: _Pen, colour: _Colour, face: str, is_green: bool, rng: random.Random) -> None:
    if face == "round":
        pen.disc(1, colour)
    elif face == FOR_OTHERS:
        is_white = is_green and rng.random() < 0.3
        _figure(pen, (0.9, 0.95, 1) if is_white else colour, is_green, rng)
    else:
        _arrow(pen, colour, rng)


def _housing(pen: _Pen, half_width: float, lamps: int, rim: float, rng: random.Random) -> _Colour:
    """With its pole or arm, and its backboard. Gives its colour."""
    hue_deg, saturation, value = rng.choices([*_HOUSINGS], [*_HOUSINGS.values()])[0]
    colour = _colour(hue_deg, saturation, value * rng.uniform(0.6, 1.4))
    held_from = rng.choice([(0, 9), (0, 9), (9, 0), (-9, 0), (0, -9)])
    pen.line([(0, 0), held_from], 0.25, (rng.uniform(0.1, 0.6),) * 3)
    pen.box(half_width, (lamps + rim) / 2, rng.choice([(0.9,) * 3, (0.85, 0.75, 0.1), colour]))
    pen.box(half_width - rim / 4, (lamps + rim / 2) / 2, colour)
    return colour


def _head(scene: _Pixels, glow: _Pixels, x_px: float, rng: random.Random) -> tuple[str, str, float]:
    """Gives what it shows, its face and its shape."""
    face = rng.choices(ALL_FACES, [5, 1.3, 1.3, 1, 1.4])[0]
    lamps = list(LAMPS[:: 1 + (face == FOR_OTHERS)])
    shows = DARK if rng.random() < 0.07 else rng.choices(lamps, [3, 1.5, 3][:: 4 - len(lamps)])[0]
    is_flat = len(lamps) == 3 and x_px == _PX / 2 and rng.random() < 0.12
    is_aside = not is_flat and rng.random() < 0.08
    lamps = lamps[:: rng.choice([1, -1]) if is_flat else 1]
    pitch_px, rim = _SIDE_PX / len(lamps), rng.choice([0, 0, rng.uniform(0.05, 0.35)])
    pitch_px *= len(lamps) / (len(lamps) + rim)
    half_width, centre = rng.uniform(0.48, 0.68) + rim / 2, np.array([x_px, _PX / 2])
    pen = _Pen(scene, centre, pitch_px, math.pi / 2 * is_flat)
    housing = _housing(pen, half_width, len(lamps), rim, rng)
    # Seen from the side, a lamp is a sliver under its visor.
    squeeze = rng.uniform(0.05, 0.3) if is_aside else rng.uniform(0.75, 1.05)
    aside_px = rng.choice([-1, 1]) * pitch_px * (half_width if is_aside else (1 - squeeze) / 3)
    radius_px, unlit = pitch_px * rng.uniform(0.3, 0.46), rng.uniform(0.03, 0.28)
    for at, lamp in enumerate(lamps):
        along_px, hue_deg = (at - (len(lamps) - 1) / 2) * pitch_px, rng.uniform(*_HUES_DEG[lamp])
        place = centre + ((along_px, 0) if is_flat else (aside_px, along_px))
        pen = _Pen(scene, place, radius_px * np.array([squeeze, 1]))
        pen.disc(1.05, _colour(hue_deg, rng.uniform(0, 0.6), unlit))
        if is_aside:
            pen.fill(_VISOR * (np.sign(aside_px) / squeeze, 1), housing)
        if lamp == shows:
            lit = _colour(hue_deg, rng.uniform(0.6, 1), 1)
            turn_rad = {"left": math.pi, "straight": -math.pi / 2}.get(face, 0)
            pen = _Pen(glow, place, radius_px * np.array([squeeze, 1]), turn_rad)
            _lamp(pen, lit, face, lamp == "green_light", rng)
    shape = 2 * half_width / (len(lamps) + rim)
    return NOTHING if is_aside else shows, face, 1 / shape if is_flat else shape


def _sign(scene: _Pixels, rng: random.Random) -> str:
    """A stop sign, or one of those that are taken for it."""
    pen = _Pen(scene, np.full(2, _PX / 2), _SIDE_PX / 2 * np.array([rng.uniform(0.7, 1), 1]))
    red = _colour(rng.uniform(-12, 10), rng.uniform(0.65, 1), rng.uniform(0.5, 0.95))
    white = (rng.uniform(0.7, 1),) * 3
    kind = rng.choice(["stop", "stop", "no entry", "limit", "give way"])
    pen.line([(0, 0), (0, 4)], 0.12, (0.4,) * 3)
    if kind == "stop":
        pen.disc(1.08, white, corners=8)
        pen.disc(rng.uniform(0.96, 1.04), red, corners=8)
        pen.text(rng.choice(["STOP", "STOP", "STOP", "ALTO", "PARE"]), 1.6, white)
    elif kind == "give way":
        corners = np.array([(-1.1, -1), (1.1, -1), (0, 1)]) * (1, rng.choice([-1, 1]))
        pen.fill(corners, red)
        pen.fill(corners * 0.6 + corners.mean(axis=0) * 0.4, white)
    else:
        pen.disc(1, white)
        pen.disc(0.96, red)
        if kind == "no entry":
            pen.box(0.72, rng.uniform(0.13, 0.2), white)
        else:
            pen.disc(0.72, rng.choice([white, white, (0.1, 0.2, 0.7)]))
            pen.text(f"{rng.randrange(1, 10)}0", 1, (0.05,) * 3)
    return STOP_SIGN if kind == "stop" else NOTHING


@cache
def _plain(hue_deg: int, value: int) -> Frame:
    return np.full((_PX, _PX, 3), _bytes(_colour(hue_deg, 0.25, value / 10)), np.uint8)


def drawn(background: Frame, rng: random.Random) -> tuple[Frame, float, str, str]:
    """The picture, and its signal's width by its height, what that shows, and its face."""
    sky = _plain(rng.randrange(180, 260, 20), rng.randrange(4, 11))
    scene = (sky if rng.random() < 0.2 else resized(background, _PX, _PX)).copy()
    if rng.random() < 0.13:
        shows = _sign(scene, rng)
        return resized(scene, _PX * 3 // 4, _PX * 3 // 4), 0.9, shows, ""
    glow = np.zeros_like(scene)
    for side in (side for side in (-1, 1) if rng.random() < 0.15):
        _head(scene, glow, _PX / 2 + side * _SIDE_PX * rng.uniform(0.5, 0.9), rng)
    shows, face, shape = _head(scene, glow, _PX / 2, rng)
    # At night the housing fades, and the lamp blooms and burns out to white.
    night = rng.uniform(0.6, 0.95) if shows in LAMPS and rng.random() < 0.2 else 0.0
    lamp = glow.astype(np.float32) * rng.uniform(0.55, 1.2 + 2 * night)
    halo = cv2.blur(cv2.blur(lamp, (9, 9)), (rng.randrange(3, 19, 2),) * 2) * rng.uniform(
        0, 0.4 + 2 * night
    )
    burnt = np.maximum(lamp.max(axis=2, keepdims=True) - 255, 0) * rng.uniform(0.2, 0.8)
    pixels = np.clip(scene * np.float32(1 - night) + lamp + halo + burnt, 0, 255).astype(np.uint8)
    size_px = round(REACH * rng.uniform(13, 44))
    return resized(pixels, size_px, size_px), shape, shows, face
