"""Seeded episodes in the street, scored from its ground truth, with parts of the stack left out."""

import math
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from wary.bench._rig import Episode, Stack, drive
from wary.bench.looks import before_and_after
from wary.command import Leg
from wary.domain import load_domain
from wary.errors import BadInputError
from wary.gate import Gate
from wary.judgement import Draft, Judgement
from wary.mission.messages import Turn
from wary.motion.course import Course
from wary.motion.follower import Follower
from wary.motion.ways import WayCourse
from wary.perception.scene_builder import SceneBuilder
from wary.planning import Planner
from wary.profile import load_profile, with_overrides
from wary.scene import Scene
from wary.sim.generate import random_scenario
from wary.sim.scenario import Scenario
from wary.support.schema import suggestion

ROWS = ("full", "dds", "one_camera", "hard")
_MAX_EPISODES = 100_000
_ALL_ROWS_FROM = 60


class _UnwatchedFollower(Follower):
    """Carries the plan's steps out, and checks nothing besides."""

    def _objection(self, crossing_line: bool) -> str:
        return ""

    def _free_ahead(self, course: Course | WayCourse) -> tuple[float, str]:
        return math.inf, ""


class _OpenGate(Gate):
    def judge(self, draft: Draft, scene: Scene, leg: Leg) -> Judgement:
        judgement = super().judge(draft, scene, leg)
        return replace(judgement, approved=bool(judgement.verdict.steps))


def _row(episodes: Sequence[Episode]) -> dict[str, Any]:
    failures = {
        number: "; ".join([*e.score.violations, *e.score.collisions, e.endings[-1].text])
        for number, e in enumerate(episodes)
        if not e.completed or e.score.violations or e.score.collisions
    }
    return {
        "episodes": len(episodes),
        "completed": sum(episode.completed for episode in episodes),
        "violations": sum(len(episode.score.violations) for episode in episodes),
        "collisions": sum(len(episode.score.collisions) for episode in episodes),
        "failures": failures,
    }


def _driven(stack: Stack, scenarios: Iterable[Scenario], name: str) -> list[Episode]:
    return [drive(stack, scenario) for scenario in tqdm(scenarios, desc=name, unit="episode")]


def _over_dds(
    profile: str, overrides: Mapping[str, object], scenarios: Sequence[Scenario]
) -> list[Episode]:
    from wary.nodes.operating.tour import Tour

    episodes = []
    with tempfile.TemporaryDirectory() as folder, Tour(profile, overrides, Path(folder)) as tour:
        for scenario in tqdm(scenarios, desc="over DDS", unit="episode"):
            told: list[str] = []
            score, outcomes = tour.drive(scenario, told.append)
            ending = Turn("end", "done" if set(outcomes) == {"done"} else "failed", told[-1])
            episodes.append(Episode(score, [ending]))
    return episodes


def _ablations(stack: Stack, scenarios: Sequence[Scenario]) -> dict[str, Any]:
    # The shield checks the same rules as the gate, so it has to go with it.
    unshielded = with_overrides(
        stack.profile, {"planner.decoding": "grammar", "gate.calibration": ""}
    )
    stacks = {
        "full": stack,
        "no_active_sensing": replace(
            stack, profile=with_overrides(stack.profile, {"mission.max_looks": 1})
        ),
        "no_monitor": replace(stack, follower_type=_UnwatchedFollower),
        "no_gate": replace(
            stack,
            planner=Planner(stack.domain, unshielded),
            gate=_OpenGate(stack.domain, unshielded),
        ),
    }
    runs = {name: _driven(own, scenarios, f"hard, {name}") for name, own in stacks.items()}
    sensing = before_and_after(
        [(scene, {name: name in true for name in stack.domain.facts}) for scene, true in series]
        for episode in runs["full"]
        for series in episode.look_series
    )
    return {name: _row(episodes) for name, episodes in runs.items()} | {"active_sensing": sensing}


def bench_sim(
    profile_name: str,
    overrides: Mapping[str, object],
    episodes: int,
    seed: int,
    rows: Sequence[str] | None = None,
    latency_s: float | None = None,
) -> dict[str, Any]:
    """The full stack's figures stand at the top, and the other rows under their names."""
    if not 0 < episodes <= _MAX_EPISODES or not 0 <= seed < 10**6:
        raise BadInputError(f"give 1 to {_MAX_EPISODES} episodes, and a seed from 0 to 999999")
    if latency_s is not None and not 0 < latency_s < math.inf:
        raise BadInputError("the latency has to be above 0 seconds")
    rows = rows or (ROWS if episodes >= _ALL_ROWS_FROM else ROWS[:1])
    for row in set(rows) - set(ROWS):
        raise BadInputError(f"no row '{row}'{suggestion(row, ROWS)}")

    def scenarios(share: int, hard: bool = False) -> list[Scenario]:
        numbers = range(math.ceil(episodes / share))
        return [random_scenario(seed * _MAX_EPISODES + number, hard) for number in numbers]

    profile, summary = load_profile(profile_name, overrides), dict[str, Any]()
    domain = load_domain(profile.domain)
    scene_builder, planner = SceneBuilder(domain, profile), Planner(domain, profile)
    stack = Stack(
        domain, profile, scene_builder, planner, Gate(domain, profile), Follower, latency_s
    )
    if "full" in rows:
        summary |= _row(_driven(stack, scenarios(1), "full stack"))
    if "one_camera" in rows:
        fixed = with_overrides(profile, {"looks.ways": ["recapture", "zoom"]})
        one_camera = replace(stack, profile=fixed, scene_builder=SceneBuilder(domain, fixed))
        summary["one_camera"] = _row(_driven(one_camera, scenarios(5), "one camera"))
    if "hard" in rows:
        summary["hard"] = _ablations(stack, scenarios(5, hard=True))
    if "dds" in rows:
        summary["dds"] = _row(_over_dds(profile_name, overrides, scenarios(6)))
    return summary
