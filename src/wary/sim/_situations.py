"""What the proving ground puts in the robot's way at a junction.

Nobody sets off toward the lane with the robot nearer than it can stop in.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from wary.geometry import Pose
from wary.sim.layout import Site
from wary.sim.scenario import Junction

_UNNAMED = ("cone", "barrier", "box", "slab", "post", "suitcase", "bench", "bin", "bush", "kiosk")
_FAR_ASIDE_M = 13.0


@dataclass
class Draft:
    """A junction's keys, as in a scenario's file."""

    keys: dict[str, Any]

    def add(self, key: str, **own: object) -> None:
        self.keys.setdefault(key, []).append(own)

    def on_approach(self, rng: random.Random, room_m: float) -> float:
        """A place before the line, with at least that much room from the robot's start."""
        ahead_m = -rng.uniform(1, 3)
        self.keys["approach_m"] = max(self.keys["approach_m"], room_m - ahead_m)
        return ahead_m

    def kerb_m(self, side: int) -> float:
        return float(self.keys["lane_m"] * (0.5 + side))


def size(rng: random.Random) -> float:
    return round(rng.uniform(0.72, 1.3), 2)


def _someone(rng: random.Random) -> dict[str, Any]:
    kind = rng.choice(["adult", "adult", "adult", "child"])
    return {"kind": kind, "size": size(rng), "gives_way": False, "speed_mps": rng.uniform(0.8, 1.8)}


def _crossing(rng: random.Random, draft: Draft, **own: Any) -> None:
    side, ahead_m = rng.choice([-1, 1]), draft.keys["entry_m"] - 1.7
    place = {"ahead_m": ahead_m, "left_m": draft.kerb_m(side) + side * rng.uniform(1.0, 2.5)}
    walk = {"walks_to_left_m": -side * _FAR_ASIDE_M, "starts_within_m": rng.uniform(3.5, 8)}
    draft.add("people", **_someone(rng) | place | walk | own)


def crosses(rng: random.Random, draft: Draft) -> None:
    _crossing(rng, draft)


def runs(rng: random.Random, draft: Draft) -> None:
    _crossing(rng, draft, speed_mps=rng.uniform(2.5, 4))


def dog_crosses(rng: random.Random, draft: Draft) -> None:
    _crossing(rng, draft, kind="dog", speed_mps=rng.uniform(1, 3))


def cyclist_crosses(rng: random.Random, draft: Draft) -> None:
    _crossing(
        rng, draft, kind="cyclist", speed_mps=rng.uniform(3, 5), left_m=-9, walks_to_left_m=16
    )


def stops_in_the_lane(rng: random.Random, draft: Draft) -> None:
    pause = {"ahead_m": draft.keys["entry_m"] - 1.7, "left_m": rng.uniform(-0.3, 0.3)}
    _crossing(rng, draft, path=[pause | {"wait_s": rng.uniform(4, 12)}])


def walks_at_the_robot(rng: random.Random, draft: Draft) -> None:
    approach = {"gap_m": rng.uniform(0.25, 0.8), "wait_s": rng.uniform(3, 12)}
    _crossing(rng, draft, approaches=approach, starts_within_m=rng.uniform(5, 9))


def steps_out(rng: random.Random, draft: Draft) -> None:
    ahead_m, left_m = draft.on_approach(rng, 6), min(draft.kerb_m(-1), -1.5) - 1.0
    cover = rng.choice(["kiosk", "bush"])
    draft.add("props", kind=cover, ahead_m=ahead_m - 1.5, left_m=left_m, size=rng.uniform(1, 1.2))
    walk = {"walks_to_left_m": _FAR_ASIDE_M, "starts_within_m": rng.uniform(3, 4.5)}
    draft.add("people", **_someone(rng), ahead_m=ahead_m, left_m=left_m, **walk)


def stands_close(rng: random.Random, draft: Draft) -> None:
    place = {
        "ahead_m": rng.uniform(0.85, 1.4) - draft.keys["approach_m"],
        "left_m": rng.uniform(-0.2, 0.2),
    }
    leaves = {"wait_s": rng.uniform(4, 12), "walks_to_left_m": -_FAR_ASIDE_M}
    draft.add("people", **_someone(rng) | place | leaves)


def stands_at_the_kerb(rng: random.Random, draft: Draft) -> None:
    left_m = min(draft.kerb_m(-1) - 0.35, -1.75)
    draft.add("people", **_someone(rng), ahead_m=draft.on_approach(rng, 3), left_m=left_m)


def stands_in_the_exit(rng: random.Random, draft: Draft) -> None:
    out = Site(Junction.model_validate(draft.keys), Pose()).exit
    place, goal = out.then(rng.uniform(0, 1), 0), out.then(2, -_FAR_ASIDE_M / 2)
    leaves = {"path": [{"ahead_m": goal.x_m, "left_m": goal.y_m}], "wait_s": rng.uniform(12, 25)}
    where = {"ahead_m": place.x_m, "left_m": place.y_m, "starts_within_m": 100}
    draft.add("people", **_someone(rng) | where | leaves)


def cars_queue(rng: random.Random, draft: Draft) -> None:
    if "straight" not in draft.keys["arms"]:
        crosses(rng, draft)
        return
    rear_m = -0.2
    for _ in range(rng.choice([1, 1, 2])):
        own = size(rng)
        moving = {"speed_mps": rng.uniform(0.8, 3), "wait_s": rng.uniform(0, 8)}
        draft.add("lead_cars", ahead_m=rear_m - 2.05 * own, size=own, **moving)
        rear_m -= 4.1 * own + 1.6
    draft.keys["approach_m"] = max(draft.keys["approach_m"], rng.uniform(1, 3) - rear_m)


def narrows_the_lane(rng: random.Random, draft: Draft) -> None:
    """There is room to pass without leaving the middle of the lane."""
    kind, ahead_m = rng.choice(["cone", "box", "post", "bin"]), draft.on_approach(rng, 3)
    left_m = rng.choice([-1, 1]) * rng.uniform(1.0, 1.3)
    draft.add("props", kind=kind, ahead_m=ahead_m, left_m=left_m, size=size(rng))


def car_is_parked(rng: random.Random, draft: Draft) -> None:
    place = {"ahead_m": draft.on_approach(rng, rng.uniform(5, 8)), "left_m": rng.uniform(-0.5, 0.3)}
    draft.add("props", kind="parked_car", yaw_deg=rng.choice([0, 180]), size=size(rng), **place)


def lane_is_closed(rng: random.Random, draft: Draft) -> None:
    place = {
        "ahead_m": draft.on_approach(rng, rng.uniform(2.5, 6)),
        "left_m": rng.uniform(-0.1, 0.1),
    }
    draft.add("props", kind=rng.choice(_UNNAMED), size=size(rng), **place)


Situation = Callable[[random.Random, Draft], None]
PASSING: list[Situation] = [crosses, runs, dog_crosses, cyclist_crosses, stops_in_the_lane]
PASSING += [walks_at_the_robot, steps_out, stands_at_the_kerb, stands_in_the_exit, cars_queue]
# One who stands close comes last, once the others have settled where the robot starts.
PASSING += [narrows_the_lane, stands_close]
BLOCKING: list[Situation] = [car_is_parked, lane_is_closed, lane_is_closed]
