"""What no photograph is labelled with, drawn onto one: a covered lens, and a blocked way."""

import math
import random
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from wary.perception.pixels import resized
from wary.sim._pen import Colour, Pen, colour_of
from wary.support.images import Frame

Mask = NDArray[np.float32]
_WHITE = (0.92, 0.92, 0.9)


def _clouds(shape: tuple[int, ...], cells: int, rng: random.Random) -> NDArray[Any]:
    coarse = np.random.default_rng(rng.getrandbits(32)).normal(size=(cells, cells))
    return cv2.resize(coarse.astype(np.float32), shape[1::-1], interpolation=cv2.INTER_CUBIC)


def _over(frame: Frame, layer: NDArray[Any], mask: Mask) -> Frame:
    mixed = frame + (layer - frame.astype(np.float32)) * mask[..., None]
    return np.asarray(mixed.clip(0, 255), np.uint8)


def _cover_shape(height_px: int, width_px: int, rng: random.Random) -> NDArray[np.bool_]:
    y, x = np.meshgrid(np.linspace(-1, 1, height_px), np.linspace(-1, 1, width_px), indexing="ij")
    turn_rad = rng.choice([0, math.pi, rng.randrange(4) * math.pi / 2, rng.uniform(0, math.tau)])
    along = x * math.cos(turn_rad) + y * math.sin(turn_rad)
    across = y * math.cos(turn_rad) - x * math.sin(turn_rad)
    edge, width = rng.uniform(-0.4, 0.55), rng.uniform(0.35, 0.9)
    finger = np.hypot((along - 1) / (1.3 - edge), (across - rng.gauss(0, 0.3)) / width) < 1
    strip = np.abs(along - edge) < width / 2
    blot = np.hypot(along - edge, across - rng.gauss(0, 0.3)) < width + 0.1
    return np.asarray(rng.choice([along > edge] * 4 + [finger, finger, strip, blot]))


def covered(frame: Frame, rng: random.Random) -> tuple[Frame, Mask]:
    """By tape, paper, a finger, mud or mist."""
    shape = _cover_shape(len(frame), frame.shape[1], rng).astype(np.float32)
    softness_px = len(frame) * rng.choice([0.001, rng.uniform(0.005, 0.04)])
    mask = np.asarray(cv2.GaussianBlur(shape, (0, 0), softness_px), np.float32)
    skin = colour_of(rng.uniform(0, 35), rng.uniform(0.3, 0.8), rng.uniform(0.2, 0.9))
    any_colour = colour_of(rng.uniform(0, 360), rng.random(), rng.random())
    greys = [(level,) * 3 for level in (0, rng.uniform(0, 0.2), rng.random(), rng.uniform(0.8, 1))]
    shade = 1 + rng.choice([0, rng.uniform(0, 0.2)]) * _clouds(frame.shape, 4, rng)
    layer = 255 * np.array(rng.choice([*greys, skin, skin, any_colour])) * shade[..., None]
    if rng.random() < 0.15:
        misted = cv2.resize(resized(frame, 6, 4), frame.shape[1::-1], interpolation=cv2.INTER_CUBIC)
        layer = 0.8 * misted + 0.2 * layer
    grain = np.random.default_rng(rng.getrandbits(32)).normal(size=frame.shape)
    return _over(frame, layer + grain * rng.choice([0, rng.uniform(0, 5)]), mask), mask


def boxed(frame: Frame, rng: random.Random) -> Frame:
    """With the black bars of a video in another shape, which hide nothing."""
    axis, bars = rng.randrange(2), [(0, 0)] * 3
    bars[axis] = (round(frame.shape[axis] * rng.uniform(0.05, 0.18)),) * 2
    return np.pad(frame, bars)


def _cones(pen: Pen, paint: Colour, rng: random.Random) -> None:
    gap, height, bands = rng.uniform(0.5, 1.5), rng.uniform(0.5, 1.0), rng.randrange(3)
    foot, tip = np.multiply(rng.choice([(0.22, 0.04), (0.22, 0.04), (0.3, 0.24)]), height)
    for x in (np.arange(count := rng.randint(1, 7)) - (count - 1) / 2) * gap:

        def band(low: float, high: float, colour: Colour, x: float = x) -> None:
            edges = [(foot + (tip - foot) * up, -up * height) for up in (low, high)]
            corners = [*edges, *((-half, y) for half, y in edges[::-1])]
            pen.fill(np.add(corners, (x, 0)), colour)

        band(0, 1, paint)
        for low in (0.55, 0.25)[:bands]:
            band(low, low + 0.17, _WHITE)
        pen.line([(x - 1.2 * foot, 0), (x + 1.2 * foot, 0)], 0.05, rng.choice([paint, (0.1,) * 3]))


def _barrier(pen: Pen, paint: Colour, rng: random.Random) -> None:
    half, top, thick = rng.uniform(0.7, 3), rng.uniform(0.7, 1.4), rng.uniform(0.15, 0.35)
    for x in np.linspace(-0.9 * half, 0.9 * half, rng.randint(2, 4)):
        pen.line([(x, 0), (x, -top)], 0.06, (rng.random(),) * 3)
    other, slant = rng.choice([_WHITE, _WHITE, (0.08,) * 3]), rng.choice([0, thick, -thick])
    stripe, thick = rng.uniform(0.15, 0.5), rng.choice([thick, thick, top])
    for y in np.arange(-top, -0.2, 0.45)[: 1 if thick == top else rng.randint(1, 3)]:
        for number, x in enumerate(np.arange(-half, half, stripe)):
            corners = [(0, 0), (stripe, 0), (stripe + slant, thick), (slant, thick)]
            pen.fill(np.add(corners, (x, y)), (paint, other)[number % 2])


def _texture(donor: Frame, rng: random.Random) -> Frame:
    """A piece of what stands beside some street, and by choice a leafy one."""
    side_px = round(len(donor) * rng.uniform(0.15, 0.35))
    corners = (
        (rng.randrange(len(donor) // 4), rng.randrange(max(donor.shape[1] - 3 * side_px, 1)))
        for _ in range(12)
    )
    pieces = [donor[top : top + side_px, left : left + 3 * side_px] for top, left in corners]
    leafy = rng.choice([0, 1, 1])

    def worth(piece: Frame) -> float:
        red, green, blue = piece.mean(axis=(0, 1))
        detail = np.median(np.abs(np.diff(piece[..., 1].astype(int), axis=1)))
        return float(detail + leafy * (green - blue - abs(green - red) / 2) / 4)

    return max(pieces, key=worth)


def _leaves(shape: tuple[int, ...], rng: random.Random) -> NDArray[Any]:
    green = colour_of(rng.uniform(70, 140), rng.uniform(0.4, 0.9), rng.uniform(0.2, 0.55))
    light = sum(_clouds(shape, cells, rng) * rng.uniform(0, 0.3) for cells in (20, 70, 160))
    return np.asarray(255 * np.array(green) * np.exp(light)[..., None])


def obstructed(frame: Frame, donor: Frame, rng: random.Random) -> tuple[Frame, Mask]:
    """With cones, a barrier, a hedge or a wall on the ground ahead."""
    (height_px, width_px), foot = frame.shape[:2], rng.uniform(0.62, 0.97)
    metre_px = height_px * (foot - 0.47) / rng.uniform(0.7, 1.6)
    layer, place = np.zeros_like(frame), np.array([rng.gauss(0.5, 0.04), foot])
    pen = Pen(layer, place * (width_px, height_px), metre_px)
    if (draw := rng.choice([_cones, _barrier, None])) is not None:
        paint = colour_of(rng.choice([0, 15, 20, 25, 52]), rng.uniform(0.7, 1), rng.uniform(0.7, 1))
        draw(pen, paint, rng)
        filling = layer * np.exp(0.1 * _clouds(frame.shape, 30, rng))[..., None]
        filling *= min(frame.mean() / 255 + rng.uniform(0.3, 0.7), 1)
    else:
        half, height = rng.uniform(1, 8), rng.uniform(0.6, 2)
        xs, rough = np.linspace(-half, half, 60), rng.choice([0, 0.05])
        pen.fill([(half, 0), (-half, 0), *((x, rng.gauss(-height, rough)) for x in xs)], _WHITE)
        top_px = max(round(height_px * foot - metre_px * height), 0)
        piece = resized(_texture(donor, rng), width_px, round(height_px * foot) - top_px)
        wall = np.pad(piece, [(top_px, height_px - top_px - len(piece)), (0, 0), (0, 0)], "edge")
        filling = _leaves(frame.shape, rng) if rng.random() < 0.3 else wall
    mask = np.asarray(cv2.blur((layer.max(axis=2) > 12).astype(np.float32), (2, 2)), np.float32)
    return _over(frame, filling, mask), mask
