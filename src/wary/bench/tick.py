"""What the world and the supervisor cost, among more things and after a longer time."""

import math
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from tqdm import trange

from wary.command import Leg
from wary.domain import Domain, load_domain
from wary.gate import Gate
from wary.geometry import Points, Pose
from wary.judgement import Draft
from wary.motion.run import PlanRun
from wary.profile import load_profile
from wary.scene import Scene, SeenObject
from wary.world.frames import mounted
from wary.world.model import World
from wary.world.sweeps import Scan

_BEAMS, _WIDTH_M, _STEP_S, _TIMED_S = 1000, 0.4, 0.05, 5.0
# How many things, and for how long.
_ROWS = ((50, 15), (500, 15), (50, 150))
_SETTINGS = {"topics.scan": "scan", "gate.calibration": "", "executor.max_wait_s": 1000}


def _places(count: int, now_s: float) -> Points:
    """A crowd before the robot. Every other one is a person, who walks to and fro."""
    numbers = np.arange(count)
    ranges_m, bearings_rad = 3 + 11 * np.sqrt(numbers / count), 1.4 * (numbers * 0.618 % 1 - 0.5)
    bearings_rad += numbers % 2 * np.sin(now_s + numbers) / ranges_m
    return np.column_stack([ranges_m * np.cos(bearings_rad), ranges_m * np.sin(bearings_rad)])


def _scan(places: Points) -> Scan:
    angles_rad = np.arange(_BEAMS) * math.tau / _BEAMS
    along_m = places @ np.stack([np.cos(angles_rad), np.sin(angles_rad)])
    is_hit = ((places**2).sum(axis=1)[:, None] - along_m**2 < _WIDTH_M**2 / 4) & (along_m > 0)
    return Scan(np.where(is_hit, along_m, 18.0).min(axis=0), 0.0, math.tau / _BEAMS, 0.1, 25.0)


def _objects(domain: Domain, places: Points) -> Iterator[SeenObject]:
    person = next(name for name, fact in domain.facts.items() if fact.binds == "in_path")
    for number, (ahead_m, left_m) in enumerate(places.tolist()):
        label, facts = (person, (person,)) if number % 2 else ("suitcase", ())
        yield SeenObject(label, (0.4,) * 4, 0.9, 1.0, True, facts, ahead_m, left_m, _WIDTH_M)


def _row(count: int, duration_s: float) -> dict[str, float]:
    profile = load_profile("default", _SETTINGS)
    world = World(domain := load_domain(profile.domain), profile)
    leg, empty = Leg("move_forward", distance_m=20), Scene.of(domain)
    run = PlanRun(world, Gate(domain, profile).judge(Draft("Go straight.", None), empty, leg), None)
    times_s: dict[str, list[float]] = defaultdict(list)

    def timed(name: str, work: Callable[[], object]) -> None:
        started_s = time.perf_counter()
        work()
        if now_s > duration_s - _TIMED_S:
            times_s[name].append(time.perf_counter() - started_s)

    for step in trange(round(duration_s / _STEP_S), desc=f"{count} things", unit="tick"):
        places = _places(count, now_s := step * _STEP_S)
        world.hear_odometry(Pose(), now_s)
        if step % 2 == 0:
            reading = ("scan", _scan(places), mounted(profile.lidar))
            timed("scan", partial(world.hear_range, *reading, now_s, now_s))
        if step % 6 == 0:
            scene = replace(empty, objects=(*_objects(domain, places),), stamp_s=now_s)
            timed("scene", partial(world.see, scene, now_s))
            run.see()
        timed("tick", partial(run.tick, now_s))
    medians = {
        f"{name}_ms": round(1e3 * statistics.median(own), 1) for name, own in times_s.items()
    }
    return {"things": count, "known": len([*world.things]), "after_s": duration_s, **medians}


def bench_tick() -> Iterator[dict[str, float]]:
    return (_row(*row) for row in _ROWS)
