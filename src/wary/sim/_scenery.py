"""The MuJoCo model of a street: roads, buildings, and a body for each thing in it."""

import math
import random
from collections.abc import Sequence

from wary.geometry import Pose
from wary.sim import _shapes as shapes
from wary.sim._props import shape_of
from wary.sim._shapes import geom, numbers
from wary.sim._signals import signal
from wary.sim.layout import ARM_M, PAVEMENT_M, Site
from wary.sim.robot import HALF_LENGTH_M
from wary.sim.scenario import OtherLight, Signal
from wary.sim.street import Street
from wary.sim.things import CEILING_M, Thing

# Of the sensors, only the lidar finds the geoms of this group.
MAST_GROUP = 3
_WHITE, _PAVING = (0.9, 0.9, 0.88), (0.62, 0.61, 0.58)


def _body(pose: Pose, content: str, more: str = "") -> str:
    at = numbers([pose.x_m, pose.y_m, 0])
    return f'<body pos="{at}" euler="0 0 {math.degrees(pose.yaw_rad):.3f}" {more}>{content}</body>'


def _roads(site: Site, asphalt: float) -> str:
    lane_m, parts = site.spec.lane_m, []
    for turn in ("around", *site.spec.arms):
        mouth, half_m = site.arm(turn)
        reach_m = mouth.distance_m(site.centre)
        far_m = max(ARM_M, (site.spec.approach_m + 20) * (turn == "around")) - reach_m
        strips = [
            geom(
                "box",
                (far_m / 2 + reach_m + more_m, half_m + more_m, 0.01),
                (far_m / 2 - reach_m, 0, z_m),
                colour,
            )
            for more_m, z_m, colour in ((PAVEMENT_M, 0.0, _PAVING), (0.0, 0.01, (asphalt,) * 3))
        ]
        strips += [geom("box", (1, 0.06, 0.01), (5 + 4 * n, 0, 0.02), _WHITE) for n in range(4)]
        parts.append(_body(mouth, "".join(strips)))
    marks = [geom("box", (0.12, lane_m / 2, 0.01), (0.12, 0, 0.02), _WHITE)]
    stripes_m = [0.9 * n - lane_m / 2 + 0.5 for n in range(int(2 * lane_m / 0.9))]
    if (zebra_m := site.spec.entry_m - 1.7) > 1.3:
        marks += [geom("box", (1, 0.22, 0.01), (zebra_m, y_m, 0.02), _WHITE) for y_m in stripes_m]
    return "".join([*parts, _body(site.line, "".join(marks * (site.spec.control != "none")))])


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


def _surroundings(street: Street, asphalt: float, rng: random.Random) -> str:
    if not street.scenario.is_indoors:
        return "".join(_roads(site, asphalt) for site in street.sites) + _town(street, rng)
    planes = (geom("box", (40, 40, 0.01), (0, 0, z), (0.75, 0.73, 0.68)) for z in (0, CEILING_M))
    floor_and_ceiling = "".join(planes)
    return "".join(_body(site.centre, floor_and_ceiling) for site in street.sites)


def _bound(thing: Thing) -> str:
    """A hedge, or a block of rooms with doors along the two corridors."""
    (length_m, width_m, height_m), is_hedge = thing.extent_m, thing.kind == "hedge"
    colour = (0.15, 0.34, 0.13) if is_hedge else (0.72, 0.8, 0.84)
    parts = [geom("box", (length_m, width_m, height_m / 2), (0, 0, height_m / 2), colour)]
    for along_m in () if is_hedge else (2 - length_m, 7 - length_m):
        parts.append(geom("box", (0.5, 0.03, 1), (along_m, -width_m, 1), shapes.PAINTS["brown"]))
        parts.append(geom("box", (0.03, 0.5, 1), (-length_m, along_m, 1), shapes.PAINTS["brown"]))
    return "".join(parts)


def _drawn(number: int, thing: Thing, street: Street, rng: random.Random) -> str:
    if isinstance(thing.spec, Signal | OtherLight):
        return signal(number, thing, street.sites[thing.site].spec.turn, rng)
    if thing.spec is None:
        return _bound(thing)
    return shapes.scaled(shape_of(thing.kind, thing.spec.colour, rng), thing.size)


def model_of(street: Street, picture_px: Sequence[int]) -> str:
    """The mocap bodies are the things in their order, then the robot, and last the camera."""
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
    things = [
        _body(thing.pose, _drawn(number, thing, street, rng), f'name="thing{number}" mocap="true"')
        for number, thing in enumerate(street.things)
    ]
    sizes = {f"{thing.size:g}": thing.size for thing in street.things}
    mast = geom(
        "cylinder", (0.02, 1), (HALF_LENGTH_M - 0.03, 0.1, 1), _WHITE, f'group="{MAST_GROUP}"'
    )
    return f"""<mujoco>
      <statistic extent="10"/>
      <visual>
        <global offwidth="{picture_px[0]}" offheight="{picture_px[1]}"/>
        <quality offsamples="0" shadowsize="0" numslices="12" numstacks="6" numquads="1"/>
        <map znear="0.02" zfar="20"/>
        <headlight ambient="{numbers([0.5 * c for c in tint])}"
          diffuse="{numbers([0.25 * c for c in tint])}" specular="0 0 0"/>
      </visual>
      <default><geom contype="0" conaffinity="0"/></default>
      <asset>{"".join(map(shapes.meshes, sizes.values()))}
        <texture name="stop" type="2d" file="stop.png"/>
        <material name="stop" texture="stop" emission="0.45" specular="0"/>
        <material name="lamp" emission="1" specular="0"/>
        <texture type="skybox" builtin="gradient" rgb1="{numbers(sky)}" rgb2="{numbers(mist)}"
          width="32" height="192"/>
      </asset>
      <worldbody>
        <light directional="true" castshadow="false"
          dir="{numbers([math.cos(sun_rad), math.sin(sun_rad), -1.3])}"
          diffuse="{numbers([0.55 * c for c in tint])}" specular="0.1 0.1 0.1"/>
        {geom("box", (250, 250, 0.01), (0, 0, -0.02), (0.3, rng.uniform(0.38, 0.48), 0.24))}
        {"".join(things)}
        <body mocap="true">{mast * street.scenario.robot.lidar.sees_mast}</body>
        <body mocap="true"><camera name="eye" xyaxes="0 -1 0 0 0 1"/></body>
        {_surroundings(street, asphalt, rng)}
      </worldbody>
    </mujoco>"""
