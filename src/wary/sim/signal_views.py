"""Frames of streets that are crowded with lights, labelled from the street's geometry."""

import math
import random
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Any, get_args

from wary.perception.signal_crops import DARK, FOR_OTHERS, NOTHING
from wary.scene import Box
from wary.sim._situations import size
from wary.sim.plain_streets import weather_of
from wary.sim.proving_ground import proving_scenario
from wary.sim.scenario import Junction, Obstacle, OtherLight, Scenario, Signal
from wary.sim.sensors import Sensors
from wary.sim.street import Street
from wary.sim.things import Thing
from wary.support.images import Frame

LAMPS, STOP_SIGN = ("red_light", "yellow_light", "green_light"), "stop_sign"
# What a reader that is trained on these tells apart.
SHOWS = (NOTHING, *LAMPS, DARK, STOP_SIGN)
VIEWS = 8
# Far from the seeds that the benchmarks drive, and from those that are collected.
_FIRST_SEED = 2 * 10**12
# A signal faces the robot up to the first angle, and another street from the second.
_FACING_DEG, _ASIDE_DEG = 46, 53
_MIN_VISIBLE_SHARE = 0.6
_FACES = ("round", "round", "round", "left", "right", "straight", "pedestrian")


@dataclass(frozen=True)
class ShownSignal:
    """`shows` is empty where it is too hidden or too slanted to say. `box` may leave the frame."""

    box: Box
    shows: str
    face: str


def _clutter(rng: random.Random) -> Iterator[dict[str, Any]]:
    """Half are barriers, whose red boards end in what looks like a lamp."""
    for ahead_m in range(-7, 12, 3):
        yield {
            "kind": rng.choice(["barrier", rng.choice(get_args(Obstacle))]),
            "colour": rng.choice([None, None, "red", "orange", "yellow", "green"]),
            "ahead_m": ahead_m,
            "left_m": rng.uniform(-2, 2),
            "yaw_deg": rng.gauss(180, 25),
            "size": size(rng),
        }


def _scenario(seed: int, rng: random.Random, is_cluttered: bool) -> Scenario:
    scenario = proving_scenario(_FIRST_SEED + seed)
    keys: dict[str, Any] = scenario.junctions[0].model_dump() | {"approach_m": 14}
    keys["props"] = [*keys["props"], *(_clutter(rng) if is_cluttered else ())]
    lights = []
    for _ in range(rng.choice([0, 2, 4, 5])):
        is_overhead = rng.random() < 0.2
        light = {
            "ahead_m": rng.uniform(0, 16),
            "left_m": rng.uniform(-1, 3)
            if is_overhead
            else rng.choice([-1, -1, 2]) * rng.uniform(1.6, 3.4),
            "height_m": rng.uniform(4.3, 5.6) if is_overhead else rng.uniform(1.5, 2.9),
            "size": size(rng),
            "yaw_deg": rng.choice([180, 180, 180, rng.gauss(180, 12), rng.uniform(0, 360)]),
        }
        for at in range(rng.choice([1, 1, 2])):
            shows = rng.choices(["red", "yellow", "green", "dark"], [4, 2, 4, 1])[0]
            own = {
                "kind": rng.choice(_FACES),
                "shows": shows,
                "left_m": light["left_m"] - 0.55 * at,
            }
            lights.append(light | own)
    junction = Junction.model_validate(keys | {"other_lights": [*keys["other_lights"], *lights]})
    weather = weather_of(rng, hard=rng.random() < 0.25)
    return scenario.model_copy(update={"junctions": (junction,), "weather": weather})


def _shown(street: Street, thing: Thing, box: Box, visible_share: float) -> ShownSignal:
    ahead_m, aside_m = thing.pose.sees(street.robot.pose.x_m, street.robot.pose.y_m)
    slant_deg, spec = abs(math.degrees(math.atan2(aside_m, ahead_m))), thing.spec
    face: str = spec.kind if isinstance(spec, OtherLight) else "round"
    if isinstance(spec, Signal) and spec.is_arrow:
        face = street.sites[thing.site].spec.turn.replace("around", "left")
    shows = thing.kind
    if thing.kind == "light":
        lamp = street.lamp_of(thing)
        is_dark = lamp == "dark" or (face, lamp) == ("pedestrian", "yellow")
        shows = DARK if is_dark else f"{lamp}_light"
    if slant_deg > _FACING_DEG or visible_share < _MIN_VISIBLE_SHARE:
        shows = NOTHING * (slant_deg > _ASIDE_DEG)
    return ShownSignal(box, shows, face.replace("pedestrian", FOR_OTHERS))


def signal_views(
    seed: int, is_cluttered: bool = False
) -> Iterator[tuple[Frame, list[ShownSignal]]]:
    """Some views of one street, with one robot's camera, as its traffic moves on."""
    rng = random.Random(f"signal views {seed}")
    street = Street(_scenario(seed, rng, is_cluttered))
    street.begin()
    with closing(Sensors(street)) as sensors:
        for _ in range(VIEWS):
            turn_rad = rng.gauss(0, rng.choice([0.04, 0.04, 0.5]))
            place = rng.triangular(-10, 6, 0), rng.gauss(0, 0.3)
            street.robot.pose = street.sites[0].line.then(*place, turn_rad)
            for _ in range(5):
                street.step(0.3)
            signals = (own for own in sensors.in_view() if own[0].kind in ("light", "stop_sign"))
            shown = [_shown(street, *own) for own in signals]
            yield sensors.frame(), shown
