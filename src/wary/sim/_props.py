"""Street furniture and obstacles as MuJoCo geoms, in the colour asked for or a usual one."""

import random
from collections.abc import Callable

from wary.sim import _shapes as shapes
from wary.sim._shapes import DARK, PAINTS, STEEL, Colour, geom, limb, mesh
from wary.sim.things import EXTENTS


def _block(kind: str, colour: Colour) -> str:
    length_m, width_m, height_m = EXTENTS[kind]
    return geom("box", (length_m, width_m, height_m / 2), (0, 0, height_m / 2), colour)


def _cone(colour: Colour) -> str:
    band = geom("cylinder", (0.078, 0.05), (0, 0, 0.42), PAINTS["white"])
    return mesh("cone", colour) + band + geom("box", (0.18, 0.18, 0.015), (0, 0, 0.015), DARK)


def _barrier(colour: Colour) -> str:
    """A lidar looks under its boards, and finds only the legs."""
    parts = [
        geom(
            "box",
            (0.02, 0.125, 0.1),
            (0, 0.25 * n - 0.875, z_m),
            PAINTS["white"] if n % 2 else colour,
        )
        for n in range(8)
        for z_m in (0.58, 0.9)
    ]
    legs = ((x_m, y_m) for x_m in (-0.22, 0.22) for y_m in (-0.9, 0.9))
    return "".join([*parts, *(limb((x, y, 0), (0, y, 0.95), 0.025, STEEL) for x, y in legs)])


def _suitcase(colour: Colour) -> str:
    handle = [limb((0, y_m, 0.6), (0, y_m, 0.69), 0.01, DARK) for y_m in (-0.08, 0.08)]
    handle.append(limb((0, -0.08, 0.69), (0, 0.08, 0.69), 0.012, DARK))
    wheels = [geom("sphere", (0.03,), (0, y_m, 0.03), DARK) for y_m in (-0.18, 0.18)]
    ribs = [geom("box", (0.13, 0.008, 0.25), (0, 0.09 * n, 0.33), DARK) for n in range(-2, 3)]
    return "".join(
        [geom("box", (0.125, 0.23, 0.28), (0, 0, 0.33), colour), *handle, *wheels, *ribs]
    )


def _bench(colour: Colour) -> str:
    parts = [geom("box", (0.06, 0.9, 0.02), (x_m, 0, 0.45), colour) for x_m in (-0.1, 0.04, 0.18)]
    parts += [geom("box", (0.02, 0.9, 0.06), (-0.22, 0, z_m), colour) for z_m in (0.65, 0.83)]
    for y_m in (-0.8, 0.8):
        parts.append(limb((0.2, y_m, 0), (0.2, y_m, 0.43), 0.03, DARK))
        parts.append(limb((-0.22, y_m, 0), (-0.22, y_m, 0.86), 0.03, DARK))
    return "".join(parts)


def _bin(colour: Colour) -> str:
    lid = geom("cylinder", (0.28, 0.04), (0, 0, 0.96), DARK)
    return geom("cylinder", (0.26, 0.46), (0, 0, 0.46), colour) + lid


_PLAIN: dict[str, tuple[Callable[[Colour], str], str]] = {
    "cone": (_cone, "orange"),
    "barrier": (_barrier, "red"),
    "box": (lambda colour: _block("box", colour), "brown"),
    "slab": (lambda colour: _block("slab", colour), "grey"),
    "post": (lambda colour: geom("cylinder", (0.06, 0.5), (0, 0, 0.5), colour), "grey"),
    "suitcase": (_suitcase, "blue"),
    "bench": (_bench, "brown"),
    "bin": (_bin, "green"),
}


def shape_of(kind: str, colour: str | None, rng: random.Random) -> str:
    if kind in _PLAIN:
        draw, usual = _PLAIN[kind]
        return draw(PAINTS[colour or usual])
    varied = {"adult": shapes.person, "child": shapes.child, "cyclist": shapes.cyclist}
    varied |= {"dog": shapes.dog, "car": shapes.car, "kiosk": shapes.kiosk, "bush": shapes.bush}
    return varied[kind](rng, PAINTS[colour] if colour else None)
