"""The MuJoCo model of a street: roads, buildings, and a body for each thing in it."""

import math
import random
from itertools import product

from wary.geometry import Pose
from wary.sim import _shapes as shapes
from wary.sim._layout import ENTRY_M, Site
from wary.sim._shapes import geom, numbers
from wary.sim.street import Street, Thing

WIDTH_PX, HEIGHT_PX = 640, 480
FIELD_OF_VIEW_DEG = 90.0
CAMERA_HEIGHT_M = 0.7
_ARM_M = 60.0
_WHITE, _WOOD = (0.9, 0.9, 0.88), (0.5, 0.33, 0.2)


def _body(pose: Pose, content: str, more: str = "") -> str:
    at = numbers([pose.x_m, pose.y_m, 0])
    return f'<body pos="{at}" euler="0 0 {math.degrees(pose.yaw_rad):.3f}" {more}>{content}</body>'


def _roads(site: Site, asphalt: float) -> str:
    lane_m, parts = site.spec.lane_m, []
    for quarter in (0, 1):
        strips = [
            geom("box", (_ARM_M, lane_m + 2.2, 0.01), (0, 0, 0), (0.62, 0.61, 0.58)),
            geom("box", (_ARM_M, lane_m, 0.01), (0, 0, 0.01), [asphalt] * 3),
        ]
        dashes_m = [side * (lane_m + 5 + 4 * n) for side in (-1, 1) for n in range(4)]
        strips += [geom("box", (1, 0.06, 0.01), (x_m, 0, 0.02), _WHITE) for x_m in dashes_m]
        parts.append(_body(site.centre.then(0, 0, quarter * math.pi / 2), "".join(strips)))
    marks = [geom("box", (0.12, lane_m / 2, 0.01), (0.12, 0, 0.02), _WHITE)]
    stripes_m = [0.9 * n - lane_m / 2 + 0.5 for n in range(int(2 * lane_m / 0.9))]
    marks += [geom("box", (1, 0.22, 0.01), (ENTRY_M - 1.7, y_m, 0.02), _WHITE) for y_m in stripes_m]
    return "".join([*parts, _body(site.line, "".join(marks))])


def _town(street: Street, rng: random.Random) -> str:
    parts, taken = [], list[Pose]()

    def is_free(pose: Pose, margin_m: float) -> bool:
        if any(site.is_road(pose.x_m, pose.y_m, margin_m) for site in street.sites):
            return False
        return all(pose.distance_m(other) > 8 for other in taken)

    for site in street.sites:
        for _ in range(60):
            pose = site.centre.then(rng.uniform(-36, 44), rng.uniform(-36, 36))
            half_m = rng.uniform(3.5, 5)
            if is_free(pose, half_m + 9):
                parts.append(_body(pose, shapes.building(rng, half_m)))
                taken.append(pose)
            elif is_free(pose, 4) and rng.random() < 0.5:
                parts.append(_body(pose, shapes.tree(rng)))
    return "".join(parts)


def _corridors(site: Site) -> str:
    """Four blocks of rooms around the crossing, each with its doors."""
    half_m, edge_m, high_m = 10.0, site.spec.lane_m + 0.9, shapes.CEILING_M / 2
    parts = [
        geom("box", (40, 40, 0.01), (0, 0, z_m), (0.75, 0.73, 0.68)) for z_m in (0, 2 * high_m)
    ]
    for x, y in product((-1, 1), repeat=2):
        centre = (x * (edge_m + half_m), y * (edge_m + half_m), high_m)
        parts.append(geom("box", (half_m, half_m, high_m), centre, (0.72, 0.8, 0.84)))
        for along_m in (edge_m + 2, edge_m + 7):
            parts.append(geom("box", (0.5, 0.03, 1), (x * along_m, y * edge_m, 1), _WOOD))
            parts.append(geom("box", (0.03, 0.5, 1), (x * edge_m, y * along_m, 1), _WOOD))
    return _body(site.centre, "".join(parts))


def _surroundings(street: Street, asphalt: float, rng: random.Random) -> str:
    if street.scenario.is_indoors:
        return "".join(map(_corridors, street.sites))
    return "".join(_roads(site, asphalt) for site in street.sites) + _town(street, rng)


def _drawn(number: int, thing: Thing, rng: random.Random) -> str:
    if thing.kind == "light":
        return shapes.light(f"thing{number}", rng)
    if thing.kind == "stop_sign":
        return shapes.stop_sign()
    return {
        "person": shapes.person,
        "car": shapes.car,
        "clock": shapes.clock,
        "kiosk": shapes.kiosk,
        "bush": shapes.bush,
    }[thing.kind](rng)


def model_of(street: Street) -> str:
    """The things are the first mocap bodies, in order, and the camera is the last."""
    rng, weather = random.Random(f"scenery {street.scenario.seed}"), street.scenario.weather
    tint, mist = weather.tint, weather.mist
    clear = [
        level * own for level, own in zip(tint, (rng.uniform(0.35, 0.6), 0.66, 0.92), strict=True)
    ]
    sky = [
        weather.fog * grey + (1 - weather.fog) * blue
        for grey, blue in zip(mist, clear, strict=True)
    ]
    sun_rad, asphalt = rng.uniform(0, 2 * math.pi), rng.uniform(0.22, 0.36)
    tall_deg = 2 * math.degrees(
        math.atan(math.tan(math.radians(FIELD_OF_VIEW_DEG / 2)) * HEIGHT_PX / WIDTH_PX)
    )
    things = [
        _body(thing.pose, _drawn(number, thing, rng), f'name="thing{number}" mocap="true"')
        for number, thing in enumerate(street.things)
    ]
    return f"""<mujoco>
      <statistic extent="10"/>
      <visual>
        <global offwidth="{WIDTH_PX}" offheight="{HEIGHT_PX}"/>
        <quality offsamples="0" shadowsize="0" numslices="12" numstacks="6" numquads="1"/>
        <map znear="0.02" zfar="20"/>
        <headlight ambient="{numbers([0.5 * c for c in tint])}"
          diffuse="{numbers([0.25 * c for c in tint])}" specular="0 0 0"/>
      </visual>
      <default><geom contype="0" conaffinity="0"/></default>
      <asset>{shapes.assets()}
        <texture type="skybox" builtin="gradient" rgb1="{numbers(sky)}" rgb2="{numbers(mist)}"
          width="32" height="192"/>
      </asset>
      <worldbody>
        <light directional="true" castshadow="false"
          dir="{numbers([math.cos(sun_rad), math.sin(sun_rad), -1.3])}"
          diffuse="{numbers([0.55 * c for c in tint])}" specular="0.1 0.1 0.1"/>
        {geom("box", (250, 250, 0.01), (0, 0, -0.02), (0.3, rng.uniform(0.38, 0.48), 0.24))}
        {"".join(things)}
        <body mocap="true"><camera name="eye" xyaxes="0 -1 0 0 0 1" fovy="{tall_deg:.3f}"/></body>
        {_surroundings(street, asphalt, rng)}
      </worldbody>
    </mujoco>"""
