"""People, cars and the town as MuJoCo geoms. Each faces along its own x axis, on the ground."""

import math
import random
import re
from collections.abc import Sequence
from itertools import pairwise, product

Colour = Sequence[float]

PAINTS = {
    "red": (0.7, 0.1, 0.1),
    "orange": (0.95, 0.4, 0.05),
    "yellow": (0.9, 0.78, 0.1),
    "green": (0.1, 0.45, 0.18),
    "blue": (0.1, 0.2, 0.6),
    "white": (0.88, 0.88, 0.88),
    "grey": (0.5, 0.52, 0.55),
    "black": (0.1, 0.1, 0.11),
    "brown": (0.5, 0.33, 0.2),
}
DARK, STEEL, _GLASS = (0.06, 0.06, 0.06), (0.42, 0.43, 0.45), (0.1, 0.14, 0.19)


def numbers(values: Sequence[float]) -> str:
    return " ".join(f"{value:.4g}" for value in values)


def geom(
    kind: str, size: Sequence[float], at: Sequence[float], colour: Colour, more: str = ""
) -> str:
    shape = f'type="{kind}" size="{numbers(size)}" pos="{numbers(at)}"'
    return f'<geom {shape} rgba="{numbers(colour)} 1" {more}/>'


def limb(start: Sequence[float], end: Sequence[float], radius_m: float, colour: Colour) -> str:
    shape = f'type="capsule" size="{radius_m}" fromto="{numbers([*start, *end])}"'
    return f'<geom {shape} rgba="{numbers(colour)} 1"/>'


def mesh(name: str, colour: Colour) -> str:
    return f'<geom type="mesh" mesh="{name}" rgba="{numbers(colour)} 1"/>'


def _hull(outline: Sequence[tuple[float, float, float]]) -> str:
    """A solid that is the same on both sides, from points of x, half its width, and z."""
    points = [value for x, y, z in outline for value in (x, y, z, x, -y, z)]
    return f'vertex="{numbers(points)}"'


def scaled(geoms: str, size: float) -> str:
    """About the origin. A mesh is swapped for its copy of that size; see `meshes`."""

    def scale(found: re.Match[str]) -> str:
        return f' {found[1]}="{numbers([size * float(own) for own in found[2].split()])}"'

    geoms = re.sub(r' (size|pos|fromto)="([^"]*)"', scale, geoms)
    return re.sub(r' mesh="(\w+)"', rf' mesh="\1 {size:g}"', geoms)


def meshes(size: float) -> str:
    turns = [math.radians(22.5 + 45 * corner) for corner in range(8)]
    rim = [(math.cos(turn) * 0.406, math.sin(turn) * 0.406) for turn in turns]
    octagon = [value for x in (0.02, 0.0) for y, z in rim for value in (x, y, z)]
    on_face = [value for y, z in rim * 2 for value in (0.5 + y / 0.75, 0.5 - z / 0.75)]
    cone = [v for y, z in rim for r, up in ((0.34, 0), (0.06, 0.7)) for v in (r * y, r * z, up)]
    body = [(2.05, 0.8, 0.3), (2.05, 0.75, 0.68), (1.8, 0.86, 0.84), (0.9, 0.88, 0.95)]
    body += [(-1.9, 0.86, 0.97), (-2.05, 0.8, 0.7), (-2.0, 0.84, 0.28), (1.7, 0.88, 0.22)]
    glass = [(1.0, 0.8, 0.93), (0.3, 0.66, 1.44), (-1.0, 0.66, 1.44), (-1.65, 0.8, 0.95)]
    roof = [(0.34, 0.68, 1.42), (0.1, 0.6, 1.5), (-0.9, 0.6, 1.5), (-1.06, 0.68, 1.42)]
    shapes = {"car_body": _hull(body), "car_glass": _hull(glass), "car_roof": _hull(roof)}
    shapes["octagon"] = f'vertex="{numbers(octagon)}" texcoord="{numbers(on_face)}"'
    shapes["cone"] = f'vertex="{numbers(cone)}"'
    scale = numbers([size] * 3)
    return "".join(
        f'<mesh name="{n} {size:g}" {own} scale="{scale}"/>' for n, own in shapes.items()
    )


def person(rng: random.Random, colour: Colour | None) -> str:
    skin = rng.choice([(0.94, 0.74, 0.62), (0.78, 0.56, 0.42), (0.45, 0.3, 0.21)])
    shirt: Colour = [rng.uniform(0.08, 0.9) for _ in range(3)]
    shirt = colour or shirt
    trousers = rng.choice([(0.12, 0.17, 0.35), (0.1, 0.1, 0.11), (0.4, 0.33, 0.22)])
    parts = [
        geom("ellipsoid", (0.1, 0.085, 0.115), (0.01, 0, 1.575), skin),
        geom("ellipsoid", (0.105, 0.093, 0.09), (-0.015, 0, 1.61), (0.14, 0.09, 0.05)),
        limb((0, 0, 1.4), (0, 0, 1.5), 0.045, skin),
        geom("ellipsoid", (0.125, 0.185, 0.33), (0, 0, 1.14), shirt),
        limb((0, -0.14, 1.36), (0, 0.14, 1.36), 0.075, shirt),
        geom("ellipsoid", (0.12, 0.17, 0.14), (0, 0, 0.88), trousers),
    ]
    for side in (-1, 1):
        knee, ankle = (0.04 + 0.1 * side, 0.1 * side, 0.48), (0.18 * side, 0.11 * side, 0.09)
        elbow, hand = (-0.08 * side, 0.23 * side, 1.09), (0.05 - 0.14 * side, 0.23 * side, 0.85)
        parts += [
            limb((0, 0.085 * side, 0.86), knee, 0.075, trousers),
            limb(knee, ankle, 0.055, trousers),
            geom("ellipsoid", (0.13, 0.05, 0.045), (ankle[0] + 0.05, ankle[1], 0.045), DARK),
            limb((0, 0.19 * side, 1.36), elbow, 0.047, shirt),
            limb(elbow, hand, 0.036, skin),
        ]
    return "".join(parts)


def child(rng: random.Random, colour: Colour | None) -> str:
    return scaled(person(rng, colour), 0.62)


def cyclist(rng: random.Random, colour: Colour | None) -> str:
    shirt, skin = colour or [rng.uniform(0.08, 0.9) for _ in range(3)], (0.85, 0.64, 0.5)
    saddle, crank, bar, neck = (-0.25, 0, 0.98), (-0.05, 0, 0.3), (0.42, 0, 1.02), (0.05, 0, 1.42)
    hubs, frame = [(x_m, 0, 0.34) for x_m in (-0.55, 0.55)], PAINTS[rng.choice(["red", "blue"])]
    parts = [
        limb(*ends, 0.02, frame) for ends in pairwise([crank, hubs[0], saddle, crank, bar, hubs[1]])
    ]
    for x_m, _, z_m in hubs:
        turns = [math.tau * spoke / 12 for spoke in range(13)]
        tyre = [(x_m + 0.32 * math.cos(turn), 0, z_m + 0.32 * math.sin(turn)) for turn in turns]
        parts += [limb(*ends, 0.025, DARK) for ends in pairwise(tyre)]
    parts += [limb(saddle, neck, 0.15, shirt), geom("sphere", (0.11,), (0.13, 0, 1.64), skin)]
    for side in (-1, 1):
        knee, foot = (0.12, 0.14 * side, 0.75), (-0.05, 0.14 * side, 0.3 + 0.13 * side)
        parts += [limb(*ends, 0.065, (0.12, 0.17, 0.35)) for ends in pairwise([saddle, knee, foot])]
        parts.append(limb((0.03, 0.19 * side, 1.38), (0.42, 0.26 * side, 1.04), 0.04, shirt))
    return "".join(parts)


def dog(rng: random.Random, colour: Colour | None) -> str:
    coat = colour or PAINTS[rng.choice(["brown", "black", "white"])]
    parts = [limb((-0.22, 0, 0.38), (0.14, 0, 0.39), 0.11, coat)]
    parts += [limb((0.16, 0, 0.42), (0.27, 0, 0.54), 0.07, coat)]
    parts += [limb((0.29, 0, 0.53), (0.41, 0, 0.5), 0.04, coat)]
    parts += [limb((-0.3, 0, 0.44), (-0.43, 0, 0.56), 0.02, coat)]
    for x_m, y_m in product((-0.23, 0.15), (-0.08, 0.08)):
        parts.append(limb((x_m, y_m, 0.35), (x_m + y_m / 2, y_m, 0.03), 0.03, coat))
    parts += [limb((0.25, y_m, 0.6), (0.23, 1.4 * y_m, 0.52), 0.02, DARK) for y_m in (-0.06, 0.06)]
    return "".join(parts)


def car(rng: random.Random, colour: Colour | None) -> str:
    paint: Colour = rng.choice(
        [(0.7, 0.1, 0.1), (0.1, 0.2, 0.6), (0.85, 0.85, 0.87), (0.2, 0.2, 0.22), (0.55, 0.57, 0.6)]
    )
    paint = colour or paint
    parts = [mesh("car_body", paint), mesh("car_glass", _GLASS), mesh("car_roof", paint)]
    parts.append(geom("box", (0.02, 0.38, 0.09), (2.05, 0, 0.52), DARK))
    parts += [
        geom("box", (0.02, 0.22, 0.05), (x_m, 0, 0.38), (0.9, 0.9, 0.85)) for x_m in (2.06, -2.03)
    ]
    for side in (-1, 1):
        parts.append(geom("box", (0.03, 0.16, 0.06), (2.03, 0.58 * side, 0.62), (1, 1, 0.9)))
        parts.append(geom("box", (0.03, 0.16, 0.06), (-2.01, 0.6 * side, 0.78), (0.7, 0.03, 0.03)))
        parts.append(limb((-0.35, 0.8 * side, 0.95), (-0.35, 0.66 * side, 1.43), 0.04, paint))
        for x_m in (-1.25, 1.3):
            for radius_m, tone, out_m in ((0.33, DARK, 0.11), (0.19, (0.7, 0.7, 0.72), 0.12)):
                parts.append(
                    geom(
                        "cylinder",
                        (radius_m, out_m),
                        (x_m, 0.79 * side, 0.33),
                        tone,
                        'zaxis="0 1 0"',
                    )
                )
    return "".join(parts)


def kiosk(rng: random.Random, colour: Colour | None) -> str:
    paint = colour or rng.choice([(0.2, 0.35, 0.3), (0.5, 0.35, 0.25), (0.3, 0.33, 0.45)])
    return geom("box", (0.75, 0.75, 1.15), (0, 0, 1.15), paint) + geom(
        "box", (0.8, 0.8, 0.05), (0, 0, 2.35), STEEL
    )


def bush(rng: random.Random, colour: Colour | None) -> str:
    leaves = colour or (0.15, rng.uniform(0.3, 0.42), 0.13)
    return geom("ellipsoid", (0.7, 0.7, 0.8), (0, 0, 0.7), leaves)


def tree(rng: random.Random) -> str:
    crown = geom("ellipsoid", (1.3, 1.3, 1.6), (0, 0, 4.0), (0.14, rng.uniform(0.28, 0.45), 0.12))
    return geom("cylinder", (0.15, 1.5), (0, 0, 1.5), (0.3, 0.2, 0.12)) + crown


def building(rng: random.Random, half_m: float) -> str:
    storeys = rng.randint(2, 4)
    wall = rng.choice([(0.62, 0.38, 0.3), (0.8, 0.75, 0.62), (0.6, 0.62, 0.65), (0.75, 0.6, 0.45)])
    parts = [geom("box", (half_m, half_m, 1.5 * storeys), (0, 0, 1.5 * storeys), wall)]
    for storey in range(storeys):
        for along_m in (-half_m / 2, half_m / 2):
            z_m = 3 * storey + 1.7
            parts.append(geom("box", (half_m + 0.02, 0.8, 0.6), (0, along_m, z_m), _GLASS))
            parts.append(geom("box", (0.8, half_m + 0.02, 0.6), (along_m, 0, z_m), _GLASS))
    return "".join(parts)
