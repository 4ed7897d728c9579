"""Drives seeded episodes with a running stack and a running bridge."""

import math
from contextlib import closing
from typing import Any

from tqdm import tqdm

from wary.command import Leg
from wary.errors import BadInputError, UnavailableError
from wary.nodes.carla.bridge import Bridge
from wary.nodes.operating.operator import Operator
from wary.profile import Profile
from wary.sim.carla.episodes import Episode
from wary.sim.carla.truth import CarlaScorer

_WAIT_S = 120.0
_LONGEST_S = 240.0


def _drive(
    operator: Operator, bridge: Bridge, episode: Episode, profile: Profile
) -> dict[str, Any]:
    scorer, asked = CarlaScorer(episode, profile.route.commit_m), list[bool]()
    is_armed, words = operator.trigger("wary/arm")
    if not is_armed:
        raise UnavailableError(words)
    operator.command(
        Leg(episode.action).in_words(bridge.domain), lambda _, asks: asked.append(asks)
    )
    deadline_s = bridge.now_s + _LONGEST_S
    while (ending := operator.poll()) is None:
        speed_mps, light = bridge.latest["odometry"].twist.twist.linear.x, bridge.light
        scorer.watch(
            bridge.now_s, bridge.axle, speed_mps, light[0] if light else None, bridge.people
        )
        bridge.clear(bridge.now_s)
        if any(asked) or bridge.now_s > deadline_s:
            operator.cancel()
    return {
        "junction": episode.junction,
        "action": episode.action,
        "completed": ending[0] == "done" and scorer.has_arrived,
        "violations": sorted(scorer.violations),
        "collisions": len(bridge.collisions),
        "reason": ending[1],
    }


def bench_carla(profile: Profile, episodes: int, seed: int) -> dict[str, Any]:
    if episodes < 1:
        raise BadInputError("--episodes has to be at least 1")
    with closing(Operator(profile.network, _WAIT_S)) as operator:
        bridge = Bridge(operator, profile)
        try:
            rows = [
                _drive(operator, bridge, bridge.stage(seed, number), profile)
                for number in tqdm(range(episodes), desc="driving", unit="episode")
            ]
        finally:
            bridge.clear(math.inf)
            operator.cancel()
    return {
        "episodes": episodes,
        "completed": sum(row["completed"] for row in rows),
        "violations": sum(len(row["violations"]) for row in rows),
        "collisions": sum(row["collisions"] for row in rows),
        "each": rows,
    }
