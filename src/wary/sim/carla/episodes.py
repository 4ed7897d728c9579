"""Seeded episodes on a town's map: a junction, a manoeuvre, the weather, and who else is there."""

import math
import random
from dataclasses import dataclass

import numpy as np

from wary.domain import Domain
from wary.errors import BadInputError
from wary.geometry import Points, Pose
from wary.motion.lanes import LaneGraph, pose_on
from wary.motion.ways import end_of

_STOP_SIGN = "206"
_TRIES = 1000


@dataclass(frozen=True)
class Extra:
    """It stands still. One in the vehicle's path is taken away after `leaves_s`."""

    blueprint: str
    pose: Pose
    leaves_s: float = math.inf


@dataclass(frozen=True)
class Episode:
    """Poses are of the rear axle. `approach` runs from the start to the junction's edge."""

    junction: str
    action: str
    start: Pose
    height_m: float
    line: Pose
    end: Pose
    approach: Points
    stop_signs: tuple[Pose, ...]
    weather: dict[str, float]
    extras: tuple[Extra, ...]


def _weather(rng: random.Random) -> dict[str, float]:
    rain = rng.choice([0.0, 0.0, rng.uniform(20, 80)])
    return {
        "cloudiness": max(rain, rng.uniform(0, 80)),
        "precipitation": rain,
        "precipitation_deposits": rain / 2,
        "wetness": rain,
        "fog_density": rng.choice([0.0, 0.0, rng.uniform(5, 40)]),
        "sun_azimuth_angle": rng.uniform(0, 360),
        "sun_altitude_angle": rng.uniform(5, 80),
    }


def episode_of(
    ways: LaneGraph, domain: Domain, seed: int, number: int, hold_before_m: float
) -> Episode:
    rng = random.Random(f"carla {seed} {number}")
    lanes = sorted(ways.waypoints, key=lambda w: (w.road_id, w.section_id, w.lane_id, w.s))
    for waypoint in rng.choices(lanes, k=_TRIES):
        start = pose_on(waypoint)
        stretch = None if waypoint.is_junction else ways.ahead(start)
        if stretch and 2 < stretch.line_ahead_m < 12 and (offered := stretch.actions(domain)):
            break
    else:
        raise BadInputError("the map has no junction with room before it")
    action, line = rng.choice(offered), end_of(stretch.points)
    branch = stretch.branch(domain.actions[action].motion.turn_deg)
    assert branch
    beyond_m = np.arange(0, hold_before_m, 0.5)
    approach = np.concatenate([stretch.points, line.place(np.stack([beyond_m, 0 * beyond_m], 1))])
    extras = []
    if rng.random() < 0.4:
        place = line.then(hold_before_m + 1, rng.uniform(-1, 1), math.pi / 2)
        extras.append(
            Extra(f"walker.pedestrian.{rng.randint(1, 14):04}", place, rng.uniform(8, 20))
        )
    if rng.random() < 0.4:
        place = line.then(hold_before_m + 6, rng.uniform(-1, 1), math.pi / 2)
        extras.append(Extra("vehicle.audi.a2", place, rng.uniform(8, 20)))
    reach_m = stretch.line_ahead_m + hold_before_m + 2
    signs = [own.transform.location for own in waypoint.get_landmarks_of_type(reach_m, _STOP_SIGN)]
    return Episode(
        junction=f"{waypoint.road_id}-{int(waypoint.lane_id > 0)}",
        action=action,
        start=start,
        height_m=waypoint.transform.location.z,
        line=line,
        end=end_of(branch.points),
        approach=approach,
        stop_signs=tuple(Pose(at.x, -at.y) for at in signs),
        weather=_weather(rng),
        extras=tuple(extras),
    )
