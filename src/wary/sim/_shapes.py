"""The things in the street as MuJoCo geoms. Each faces along its own x axis, on the ground."""

import io
import math
import random
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

Colour = Sequence[float]

LAMPS = {"red": (1.0, 0.08, 0.05), "yellow": (1.0, 0.72, 0.05), "green": (0.05, 1.0, 0.45)}
SIGNAL_CENTRE_M = 2.1
CEILING_M = 3.2
# Half the length and width, then the lowest and the highest point, in metres.
EXTENTS = {
    "light": (0.14, 0.19, SIGNAL_CENTRE_M - 0.5, SIGNAL_CENTRE_M + 0.5),
    "stop_sign": (0.02, 0.375, SIGNAL_CENTRE_M - 0.375, SIGNAL_CENTRE_M + 0.375),
    "clock": (0.02, 0.3, SIGNAL_CENTRE_M - 0.3, SIGNAL_CENTRE_M + 0.3),
    "person": (0.27, 0.25, 0.0, 1.7),
    "car": (2.05, 0.88, 0.0, 1.5),
    "kiosk": (0.8, 0.8, 0.0, 2.4),
    "bush": (0.7, 0.7, 0.0, 1.5),
}
_DARK, _STEEL, _GLASS = (0.06, 0.06, 0.06), (0.42, 0.43, 0.45), (0.1, 0.14, 0.19)


def numbers(values: Sequence[float]) -> str:
    return " ".join(f"{value:.4g}" for value in values)


def geom(
    kind: str, size: Sequence[float], at: Sequence[float], colour: Colour, more: str = ""
) -> str:
    shape = f'type="{kind}" size="{numbers(size)}" pos="{numbers(at)}"'
    return f'<geom {shape} rgba="{numbers(colour)} 1" {more}/>'


def _limb(start: Sequence[float], end: Sequence[float], radius_m: float, colour: Colour) -> str:
    shape = f'type="capsule" size="{radius_m}" fromto="{numbers([*start, *end])}"'
    return f'<geom {shape} rgba="{numbers(colour)} 1"/>'


def _mesh(name: str, colour: Colour) -> str:
    return f'<geom type="mesh" mesh="{name}" rgba="{numbers(colour)} 1"/>'


def _hull(name: str, outline: Sequence[tuple[float, float, float]]) -> str:
    """A solid that is the same on both sides, from points of x, half its width, and z."""
    points = [value for x, y, z in outline for value in (x, y, z, x, -y, z)]
    return f'<mesh name="{name}" vertex="{numbers(points)}"/>'


def stop_sign_face() -> bytes:
    face = Image.new("RGB", (256, 256), "white")
    pen = ImageDraw.Draw(face)
    pen.regular_polygon((128, 128, 128), 8, fill=(196, 18, 28))
    pen.text((128, 128), "STOP", "white", ImageFont.load_default(82), "mm", stroke_width=2)
    face.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def assets() -> str:
    turns = [math.radians(22.5 + 45 * corner) for corner in range(8)]
    rim = [(math.cos(turn) * 0.406, math.sin(turn) * 0.406) for turn in turns]
    points = [v for x in (0.02, 0.0) for y, z in rim for v in (x, y, z + SIGNAL_CENTRE_M)]
    on_face = [v for y, z in rim * 2 for v in (0.5 + y / 0.75, 0.5 - z / 0.75)]
    body = [(2.05, 0.8, 0.3), (2.05, 0.75, 0.68), (1.8, 0.86, 0.84), (0.9, 0.88, 0.95)]
    body += [(-1.9, 0.86, 0.97), (-2.05, 0.8, 0.7), (-2.0, 0.84, 0.28), (1.7, 0.88, 0.22)]
    return "".join(
        [
            '<texture name="stop" type="2d" file="stop.png"/>',
            '<material name="stop" texture="stop" emission="0.45" specular="0"/>',
            '<material name="lamp" emission="1" specular="0"/>',
            f'<mesh name="octagon" vertex="{numbers(points)}" texcoord="{numbers(on_face)}"/>',
            _hull("car_body", body),
            _hull(
                "car_glass",
                [(1.0, 0.8, 0.93), (0.3, 0.66, 1.44), (-1.0, 0.66, 1.44), (-1.65, 0.8, 0.95)],
            ),
            _hull(
                "car_roof",
                [(0.34, 0.68, 1.42), (0.1, 0.6, 1.5), (-0.9, 0.6, 1.5), (-1.06, 0.68, 1.42)],
            ),
        ]
    )


def light(name: str, rng: random.Random) -> str:
    housing = rng.choice([_DARK, _DARK, (0.16, 0.17, 0.16), (0.72, 0.56, 0.08)])
    parts = [
        _limb((0, 0, 0), (0, 0, 1.6), 0.05, _STEEL),
        geom("box", (0.1, 0.19, 0.5), (0, 0, SIGNAL_CENTRE_M), housing),
    ]
    for number, colour in enumerate(LAMPS):
        z_m = SIGNAL_CENTRE_M + 0.31 * (1 - number)
        lamp = f'name="{name}_{colour}" material="lamp"'
        parts.append(geom("ellipsoid", (0.015, 0.12, 0.12), (0.1, 0, z_m), _DARK, lamp))
        parts.append(geom("box", (0.08, 0.13, 0.008), (0.18, 0, z_m + 0.14), _DARK))
        parts += [
            geom("box", (0.06, 0.008, 0.09), (0.16, y_m, z_m + 0.05), _DARK)
            for y_m in (-0.135, 0.135)
        ]
    return "".join(parts)


def stop_sign() -> str:
    back = f'<geom type="mesh" mesh="octagon" pos="-0.015 0 0" rgba="{numbers(_STEEL)} 1"/>'
    post = _limb((-0.06, 0, 0), (-0.06, 0, SIGNAL_CENTRE_M), 0.035, _STEEL)
    return f'{post}{back}<geom type="mesh" mesh="octagon" material="stop"/>'


def clock(rng: random.Random) -> str:
    def mark(hour: float, start_m: float, end_m: float, radius_m: float) -> str:
        y, z = math.sin(hour * math.pi / 6), math.cos(hour * math.pi / 6)
        start, end = ((0.03, y * at_m, SIGNAL_CENTRE_M + z * at_m) for at_m in (start_m, end_m))
        return _limb(start, end, radius_m, _DARK)

    centre, facing = (0, 0, SIGNAL_CENTRE_M), 'zaxis="1 0 0"'
    parts = [
        geom("cylinder", (0.3, 0.015), centre, _DARK, facing),
        geom("cylinder", (0.27, 0.02), centre, (0.95, 0.95, 0.92), f'{facing} material="lamp"'),
        _limb((0, 0, SIGNAL_CENTRE_M + 0.3), (0, 0, CEILING_M), 0.015, _STEEL),
        mark(rng.uniform(9, 11), 0, 0.14, 0.014),
        mark(rng.uniform(1, 3), 0, 0.21, 0.011),
    ]
    return "".join([*parts, *(mark(hour, 0.21, 0.245, 0.009) for hour in range(12))])


def person(rng: random.Random) -> str:
    skin = rng.choice([(0.94, 0.74, 0.62), (0.78, 0.56, 0.42), (0.45, 0.3, 0.21)])
    shirt = [rng.uniform(0.08, 0.9) for _ in range(3)]
    trousers = rng.choice([(0.12, 0.17, 0.35), (0.1, 0.1, 0.11), (0.4, 0.33, 0.22)])
    parts = [
        geom("ellipsoid", (0.1, 0.085, 0.115), (0.01, 0, 1.575), skin),
        geom("ellipsoid", (0.105, 0.093, 0.09), (-0.015, 0, 1.61), (0.14, 0.09, 0.05)),
        _limb((0, 0, 1.4), (0, 0, 1.5), 0.045, skin),
        geom("ellipsoid", (0.125, 0.185, 0.33), (0, 0, 1.14), shirt),
        _limb((0, -0.14, 1.36), (0, 0.14, 1.36), 0.075, shirt),
        geom("ellipsoid", (0.12, 0.17, 0.14), (0, 0, 0.88), trousers),
    ]
    for side in (-1, 1):
        knee, ankle = (0.04 + 0.1 * side, 0.1 * side, 0.48), (0.18 * side, 0.11 * side, 0.09)
        elbow, hand = (-0.08 * side, 0.23 * side, 1.09), (0.05 - 0.14 * side, 0.23 * side, 0.85)
        parts += [
            _limb((0, 0.085 * side, 0.86), knee, 0.075, trousers),
            _limb(knee, ankle, 0.055, trousers),
            geom("ellipsoid", (0.13, 0.05, 0.045), (ankle[0] + 0.05, ankle[1], 0.045), _DARK),
            _limb((0, 0.19 * side, 1.36), elbow, 0.047, shirt),
            _limb(elbow, hand, 0.036, skin),
        ]
    return "".join(parts)


def car(rng: random.Random) -> str:
    paint = rng.choice(
        [(0.7, 0.1, 0.1), (0.1, 0.2, 0.6), (0.85, 0.85, 0.87), (0.2, 0.2, 0.22), (0.55, 0.57, 0.6)]
    )
    parts = [_mesh("car_body", paint), _mesh("car_glass", _GLASS), _mesh("car_roof", paint)]
    parts.append(geom("box", (0.02, 0.38, 0.09), (2.05, 0, 0.52), _DARK))
    parts += [
        geom("box", (0.02, 0.22, 0.05), (x_m, 0, 0.38), (0.9, 0.9, 0.85)) for x_m in (2.06, -2.03)
    ]
    for side in (-1, 1):
        parts.append(geom("box", (0.03, 0.16, 0.06), (2.03, 0.58 * side, 0.62), (1, 1, 0.9)))
        parts.append(geom("box", (0.03, 0.16, 0.06), (-2.01, 0.6 * side, 0.78), (0.7, 0.03, 0.03)))
        parts.append(_limb((-0.35, 0.8 * side, 0.95), (-0.35, 0.66 * side, 1.43), 0.04, paint))
        for x_m in (-1.25, 1.3):
            for radius_m, colour, out_m in ((0.33, _DARK, 0.11), (0.19, (0.7, 0.7, 0.72), 0.12)):
                parts.append(
                    geom(
                        "cylinder",
                        (radius_m, out_m),
                        (x_m, 0.79 * side, 0.33),
                        colour,
                        'zaxis="0 1 0"',
                    )
                )
    return "".join(parts)


def kiosk(rng: random.Random) -> str:
    paint = rng.choice([(0.2, 0.35, 0.3), (0.5, 0.35, 0.25), (0.3, 0.33, 0.45)])
    return geom("box", (0.75, 0.75, 1.15), (0, 0, 1.15), paint) + geom(
        "box", (0.8, 0.8, 0.05), (0, 0, 2.35), _STEEL
    )


def bush(rng: random.Random) -> str:
    return geom("ellipsoid", (0.7, 0.7, 0.8), (0, 0, 0.7), (0.15, rng.uniform(0.3, 0.42), 0.13))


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
