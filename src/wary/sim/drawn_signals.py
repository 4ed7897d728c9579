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
from wary.sim._pen import Colour, Pen, bytes_of, colour_of
from wary.sim.signal_views import LAMPS, STOP_SIGN
from wary.support.images import Frame

# A drawing is this many times as large as its signal.
REACH = 3.2
_PX = 176
_SIDE_PX = _PX / REACH
# Cameras turn red into pink or orange, and green into cyan.
_HUES_DEG = {"red_light": (-20, 16), "yellow_light": (32, 54), "green_light": (115, 185)}
# Black, green, grey and yellow as hue, saturation and value, and how common each is.
_HOUSINGS = {(0, 0.0, 0.04): 5, (130, 0.3, 0.16): 2, (0, 0.0, 0.3): 2, (48, 0.85, 0.7): 1.5}
_VISOR = np.array([(0, -1.2), (1.3, -1), (0, 0.3)])
_Pixels = NDArray[Any]


def _arrow(pen: Pen, colour: Colour, rng: random.Random) -> None:
    """It points to the right."""
    back, wide, stem = rng.uniform(-0.1, 0.2), rng.uniform(0.55, 0.8), rng.uniform(0.2, 0.4)
    if rng.random() < 0.5:
        pen.fill([(0.95, 0), (back, wide), (back, -wide)], colour)
    else:
        pen.line([(back, wide), (0.8, 0), (back, -wide)], stem, colour)
    pen.line([(-0.8, 0), (rng.uniform(0.1, 0.6), 0)], stem, colour)


def _figure(pen: Pen, colour: Colour, walks: bool, rng: random.Random) -> None:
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


def _lamp(pen: Pen, colour: Colour, face: str, is_green: bool, rng: random.Random) -> None:
    if face == "round":
        pen.disc(1, colour)
    elif face == FOR_OTHERS:
        is_white = is_green and rng.random() < 0.3
        _figure(pen, (0.9, 0.95, 1) if is_white else colour, is_green, rng)
    else:
        _arrow(pen, colour, rng)


def _housing(pen: Pen, half_width: float, lamps: int, rim: float, rng: random.Random) -> Colour:
    """With its pole or arm, and its backboard. Gives its colour."""
    hue_deg, saturation, value = rng.choices([*_HOUSINGS], [*_HOUSINGS.values()])[0]
    if rng.random() < 0.08:  # A model or a toy.
        hue_deg, saturation, value = rng.randrange(360), rng.random(), rng.uniform(0.2, 0.7)
    colour = colour_of(hue_deg, saturation, value * rng.uniform(0.6, 1.4))
    held_from = rng.choice([(0, 9), (0, 9), (9, 0), (-9, 0), (0, -9)])
    pen.line([(0, 0), held_from], 0.25, (rng.uniform(0.1, 0.6),) * 3)
    pen.box(half_width, (lamps + rim) / 2, rng.choice([(0.9,) * 3, (0.85, 0.75, 0.1), colour]))
    pen.box(half_width - rim / 4, (lamps + rim / 2) / 2, colour)
    return colour


def _lit(pen: Pen, lamp: str, face: str, is_day: bool, rng: random.Random) -> None:
    """A visor may hide its top. Its colour may be washed out, if its housing shows which it is."""
    saturation = rng.uniform(0.1, 0.6) if is_day and rng.random() < 0.3 else rng.uniform(0.6, 1)
    colour = colour_of(rng.uniform(*_HUES_DEG[lamp]), saturation, 1)
    _lamp(pen, colour, face, lamp == "green_light", rng)
    if face == "round" and rng.random() < 0.3:
        pen.disc(1.2, (0, 0, 0), (rng.gauss(0, 0.4), -rng.uniform(1.2, 1.9)))


def _lamps_of(face: str, rng: random.Random) -> tuple[list[str], set[str]]:
    """From the top down, and those that are lit. Red may come with yellow, and is red then."""
    lamps = list(LAMPS[:: 1 + (face == FOR_OTHERS or rng.random() < 0.04)])
    lit = set(rng.choices(lamps, [3, 1.5, 3][:: 4 - len(lamps)]))
    if lit == {"red_light"} and rng.random() < 0.12:
        lit.add("yellow_light")
    return lamps, set() if rng.random() < 0.06 else lit


def _head(
    scene: _Pixels, glow: _Pixels, x_px: float, is_day: bool, rng: random.Random
) -> tuple[str, str, float]:
    """Gives what it shows, its face and its shape."""
    face = rng.choices(ALL_FACES, [8, 1.3, 1.3, 1, 1.4])[0]
    lamps, lit = _lamps_of(face, rng)
    is_flat = len(lamps) == 3 and x_px == _PX / 2 and rng.random() < 0.12
    is_aside = not is_flat and rng.random() < 0.08
    lamps = lamps[:: rng.choice([1, -1]) if is_flat else 1]
    pitch_px, rim = _SIDE_PX / len(lamps), rng.choice([0, 0, rng.uniform(0.05, 0.35)])
    rim = rng.uniform(0.4, 1) if rng.random() < 0.1 else rim
    pitch_px *= len(lamps) / (len(lamps) + rim)
    half_width, centre = rng.uniform(0.48, 0.68) + rim / 2, np.array([x_px, _PX / 2])
    pen = Pen(scene, centre, pitch_px, math.pi / 2 * is_flat)
    housing = _housing(pen, half_width, len(lamps), rim, rng)
    shape = (2 * half_width / (len(lamps) + rim)) ** (-1 if is_flat else 1)
    if rng.random() < 0.06:  # From behind.
        return NOTHING, face, shape
    # Seen from the side, a lamp is a sliver under its visor.
    squeeze = rng.uniform(0.05, 0.3) if is_aside else rng.uniform(0.75, 1.05)
    aside_px = rng.choice([-1, 1]) * pitch_px * (half_width if is_aside else (1 - squeeze) / 3)
    radius_px = pitch_px * rng.uniform(0.27, 0.46) * np.array([squeeze, 1])
    unlit, dye = rng.uniform(0.02 if lit else 0.14, 0.3), rng.choice([0.3, 0.6, 1])
    for at, lamp in enumerate(lamps):
        along_px, hue_deg = (at - (len(lamps) - 1) / 2) * pitch_px, rng.uniform(*_HUES_DEG[lamp])
        place = centre + ((along_px, 0) if is_flat else (aside_px, along_px))
        pen = Pen(scene, place, radius_px)
        pen.disc(1.05, colour_of(hue_deg, dye * rng.uniform(0.5, 1), unlit))
        if is_aside:
            pen.fill(_VISOR * (np.sign(aside_px) / squeeze, 1), housing)
        if lamp in lit:
            turn_rad = {"left": math.pi, "straight": -math.pi / 2}.get(face, 0)
            _lit(Pen(glow, place, radius_px, turn_rad), lamp, face, is_day, rng)
    return NOTHING if is_aside else next((n for n in LAMPS if n in lit), DARK), face, shape


def _board(scene: _Pixels, rng: random.Random) -> None:
    """A warning plate or a shop's sign, in a signal's colours."""
    pen = Pen(scene, np.full(2, _PX / 2), _SIDE_PX / 2)
    hue_deg, half_width = rng.uniform(*_HUES_DEG[rng.choice(LAMPS)]), rng.uniform(0.3, 1)
    pen.line([(0, -4), (0, 4)], 0.12, (rng.random(),) * 3)
    pen.box(half_width, rng.uniform(0.4, 1), colour_of(hue_deg, 0.9, rng.uniform(0.6, 1)))
    pen.text(str(rng.randrange(10**5)), 1.6 * half_width, (rng.choice([0.05, 0.9]),) * 3)


def _sign(scene: _Pixels, rng: random.Random) -> str:
    """A stop sign, or one of those that are taken for it."""
    pen = Pen(scene, np.full(2, _PX / 2), _SIDE_PX / 2 * np.array([rng.uniform(0.7, 1), 1]))
    red = colour_of(rng.uniform(-12, 10), rng.uniform(0.65, 1), rng.uniform(0.5, 0.95))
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
    return np.full((_PX, _PX, 3), bytes_of(colour_of(hue_deg, 0.25, value / 10)), np.uint8)


def drawn(background: Frame, rng: random.Random) -> tuple[Frame, float, str, str]:
    """The picture, and its signal's width by its height, what that shows, and its face."""
    sky = _plain(rng.randrange(180, 260, 20), rng.randrange(4, 11))
    scene = (sky if rng.random() < 0.2 else resized(background, _PX, _PX)).copy()
    if rng.random() < 0.13:
        shows = _sign(scene, rng)
        return resized(scene, _PX * 3 // 4, _PX * 3 // 4), 0.9, shows, ""
    if rng.random() < 0.04:
        _board(scene, rng)
        return resized(scene, _PX // 2, _PX // 2), 0.7, NOTHING, ""
    glow, is_day = np.zeros_like(scene), rng.random() > 0.2
    for side in (side for side in (-1, 1) if rng.random() < 0.15):
        _head(scene, glow, _PX / 2 + side * _SIDE_PX * rng.uniform(0.5, 0.9), is_day, rng)
    shows, face, shape = _head(scene, glow, _PX / 2, is_day, rng)
    # At night the housing fades, and the lamp blooms and burns out to white.
    night = rng.uniform(0.6, 0.95) if shows in LAMPS and not is_day else 0.0
    lamp = glow.astype(np.float32) * rng.uniform(0.4, 1.2 + 2 * night)
    halo = cv2.blur(cv2.blur(lamp, (9, 9)), (rng.randrange(3, 19, 2),) * 2) * rng.uniform(
        0, 0.4 + 2 * night
    )
    burnt = np.maximum(lamp.max(axis=2, keepdims=True) - 255, 0) * rng.uniform(0.2, 0.8)
    pixels = np.clip(scene * np.float32(1 - night) + lamp + halo + burnt, 0, 255).astype(np.uint8)
    size_px = round(REACH * math.exp(rng.uniform(math.log(12), math.log(50))))
    return resized(pixels, size_px, size_px), shape, shows, face
