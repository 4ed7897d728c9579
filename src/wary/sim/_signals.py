"""Lights and signs as MuJoCo geoms. A lamp's name is its thing's number, its colour and a count."""

import io
import math
import random
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

from wary.sim._shapes import DARK, STEEL, geom, limb, numbers, scaled
from wary.sim.scenario import OtherLight, Signal
from wary.sim.things import CEILING_M, Thing

LAMPS = {"red": (1.0, 0.08, 0.05), "yellow": (1.0, 0.72, 0.05), "green": (0.05, 1.0, 0.45)}
# The strokes of a lamp's symbol, from y and z to y and z. It faces us, so its y is our right.
_LEFT = [(0.08, 0, -0.08, 0), (-0.08, 0, -0.01, 0.07), (-0.08, 0, -0.01, -0.07)]
_LIMBS = [(0, z, y, z - 0.07) for z in (0.06, -0.02) for y in (-0.055, 0.055)]
_SYMBOLS: dict[str, Sequence[Sequence[float]]] = {
    "left": _LEFT,
    "right": [(-y, z, -end_y, end_z) for y, z, end_y, end_z in _LEFT],
    "straight": [(z, -y, end_z, -end_y) for y, z, end_y, end_z in _LEFT],
    "pedestrian": [(0, 0.1, 0, -0.02), *_LIMBS],
}


def stop_sign_face() -> bytes:
    face = Image.new("RGB", (256, 256), "white")
    pen = ImageDraw.Draw(face)
    pen.regular_polygon((128, 128, 128), 8, fill=(196, 18, 28))
    pen.text((128, 128), "STOP", "white", ImageFont.load_default(82), "mm", stroke_width=2)
    face.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def _light(number: int, symbol: str, rng: random.Random) -> str:
    housing = rng.choice([DARK, DARK, (0.16, 0.17, 0.16), (0.72, 0.56, 0.08)])
    colours = ["red", "green"] if symbol == "pedestrian" else list(LAMPS)
    parts = [geom("box", (0.1, 0.19, 0.035 + 0.155 * len(colours)), (0, 0, 0), housing)]
    for at, colour in enumerate(colours):
        z_m, name = 0.31 * ((len(colours) - 1) / 2 - at), f'material="lamp" name="{number} {colour}'
        lit = "" if symbol in _SYMBOLS else f'{name} 0"'
        parts.append(geom("ellipsoid", (0.015, 0.12, 0.12), (0.1, 0, z_m), DARK, lit))
        for count, (y, z, end_y, end_z) in enumerate(_SYMBOLS.get(symbol, ())):
            stroke = limb((0.11, y, z_m + z), (0.11, end_y, z_m + end_z), 0.022, DARK)
            parts.append(stroke.replace("/>", f' {name} {count}"/>'))
        parts.append(geom("box", (0.08, 0.13, 0.008), (0.18, 0, z_m + 0.14), DARK))
        parts += [
            geom("box", (0.06, 0.008, 0.09), (0.16, y_m, z_m + 0.05), DARK)
            for y_m in (-0.135, 0.135)
        ]
    return "".join(parts)


def _stop_sign() -> str:
    back = f'<geom type="mesh" mesh="octagon" pos="-0.015 0 0" rgba="{numbers(STEEL)} 1"/>'
    return f'{back}<geom type="mesh" mesh="octagon" material="stop"/>'


def _clock(rng: random.Random) -> str:
    def mark(hour: float, start_m: float, end_m: float, radius_m: float) -> str:
        y, z = math.sin(hour * math.pi / 6), math.cos(hour * math.pi / 6)
        start, end = ((0.03, y * at_m, z * at_m) for at_m in (start_m, end_m))
        return limb(start, end, radius_m, DARK)

    centre, facing = (0, 0, 0), 'zaxis="1 0 0"'
    parts = [
        geom("cylinder", (0.3, 0.015), centre, DARK, facing),
        geom("cylinder", (0.27, 0.02), centre, (0.95, 0.95, 0.92), f'{facing} material="lamp"'),
        mark(rng.uniform(9, 11), 0, 0.14, 0.014),
        mark(rng.uniform(1, 3), 0, 0.21, 0.011),
    ]
    return "".join([*parts, *(mark(hour, 0.21, 0.245, 0.009) for hour in range(12))])


def _holder(thing: Thing) -> str:
    (lowest_m, highest_m), pole_m = thing.heights_m, thing.pole_m
    if thing.kind == "clock":
        return limb((0, 0, highest_m), (0, 0, max(CEILING_M, highest_m + 0.1)), 0.015, STEEL)
    if pole_m:
        top = (0, pole_m, highest_m + 0.05)
        return limb((0, pole_m, 0), top, 0.05, STEEL) + limb(top, (0, 0, top[2]), 0.05, STEEL)
    if thing.kind == "stop_sign":
        return limb((-0.06, 0, 0), (-0.06, 0, thing.centre_m), 0.035, STEEL)
    return limb((0, 0, 0), (0, 0, max(lowest_m, 0.1)), 0.05, STEEL)


def signal(number: int, thing: Thing, turn: str, rng: random.Random) -> str:
    """`turn` is the way that the junction's own arrow points."""
    spec = thing.spec
    assert isinstance(spec, Signal | OtherLight)
    if isinstance(spec, OtherLight):
        head = _light(number, spec.kind, rng)
    elif thing.kind == "light":
        head = _light(number, turn.replace("around", "left") * spec.is_arrow, rng)
        cover = f'name="{number} cover 0"'
        leaves = geom("ellipsoid", (0.2, 0.55, 0.8), (0.5, 0, -0.1), (0.14, 0.33, 0.12), cover)
        head += leaves * (spec.fails == "hidden")
    else:
        head = _stop_sign() if thing.kind == "stop_sign" else _clock(rng)
    return f'{_holder(thing)}<frame pos="0 0 {thing.centre_m:g}">{scaled(head, spec.size)}</frame>'
