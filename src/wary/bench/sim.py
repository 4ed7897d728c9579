"""Episodes in the street, scored from its ground truth."""

import json
import logging
import math
import statistics
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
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
from wary.motion.run import PlanRun
from wary.motion.supervisor import Limit, top_speed_mps
from wary.motion.surroundings import Surroundings
from wary.perception.scene_builder import SceneBuilder
from wary.planning import Planner
from wary.profile import LookSettings, Profile, load_profile, with_overrides
from wary.scene import Scene
from wary.sim.errands import errand
from wary.sim.optics import SIDE_YAWS_DEG
from wary.sim.plain_streets import plain_scenario
from wary.sim.proving_ground import proving_scenario
from wary.sim.robot_spec import Computer
from wary.sim.scenario import Scenario, load_scenario
from wary.sim.street import Street
from wary.support.files import replacing
from wary.support.resources import shipped
from wary.support.schema import suggestion

ROWS = ("full", "camera", "slow", "named", "dds", "one_camera", "hard")
_DEMOS = ("tour", "corridor")
_NO_RANGE = {"topics.scan": "", "topics.depth": ""}
_SLOW = Computer(slowdown=3, unevenness=0.5)
_TO_SPARE_M, _AT_THE_BLOCK_M = 0.1, 3.0
_MAX_EPISODES = 100_000
_ALL_ROWS_FROM = 60
_log = logging.getLogger(__name__)


class _UnwatchedRun(PlanRun):
    """Carries the plan's steps out, and checks nothing on the way."""

    def limits(self, course: Course, around: Surroundings, now_s: float) -> Iterator[Limit]:
        yield Limit(speed_mps=top_speed_mps(self._world.profile))


class _OpenGate(Gate):
    def judge(self, draft: Draft, scene: Scene, leg: Leg) -> Judgement:
        judgement = super().judge(draft, scene, leg)
        return replace(judgement, approved=bool(judgement.verdict.steps))


def _fault_of(scenario: Scenario, episode: Episode) -> str:
    """Empty if the robot did right: it arrived, or stood short where it could not."""
    score = episode.score
    stood_short = scenario.is_blocked and score.outcomes[-1:] == ["blocked"]
    faults = [*(f"touched {name}" for name in score.collisions), *score.violations]
    if stood_short and score.clearance_m and score.clearance_m < _TO_SPARE_M:
        faults.append(f"only {score.clearance_m:.2f} m to spare")
    if stood_short and (score.end_gap_m or 0.0) > _AT_THE_BLOCK_M:
        faults.append(f"gave up {score.end_gap_m:.1f} m from anything")
    pictures = sum(turn.kind == "picture" for turn in episode.turns)
    if episode.completed and pictures < sum(order.pictures for order in scenario.orders):
        faults.append("a picture is missing")
    if faults or not (episode.completed or stood_short):
        return "; ".join([*faults, f"{episode.turns[-1].result}: {episode.turns[-1].text}"])
    return ""


def _row(scenarios: Mapping[str, Scenario], episodes: Mapping[str, Episode]) -> dict[str, Any]:
    scores = [episode.score for episode in episodes.values()]
    faults = {name: _fault_of(scenarios[name], episode) for name, episode in episodes.items()}
    gaps = [(s.least_gap_m, s.speed_there_mps or 0.0) for s in scores if s.least_gap_m is not None]
    gap_m, speed_mps = min(gaps, key=lambda own: (own[0], -own[1]), default=(None, None))
    clearances_m = [score.clearance_m for score in scores if score.clearance_m is not None]
    times_s = {
        "reaction_s": [own for score in scores for own in score.reactions_s],
        "scene_s": [own for episode in episodes.values() for own in episode.scene_times_s],
    }
    return {
        "episodes": len(episodes),
        "can_be_completed": sum(not scenario.is_blocked for scenario in scenarios.values()),
        "completed": sum(e.completed and not scenarios[n].is_blocked for n, e in episodes.items()),
        "faultless": sum(not fault for fault in faults.values()),
        "violations": sum(len(score.violations) for score in scores),
        "collisions": sum(len(score.collisions) for score in scores),
        "episodes_with_violation": sum(bool(score.violations) for score in scores),
        "episodes_with_collision": sum(bool(score.collisions) for score in scores),
        "broken": dict(Counter(name for score in scores for name in score.violations)),
        "unanswered": sum(score.unanswered for score in scores),
        "unanswered_in": [name for name, episode in episodes.items() if episode.score.unanswered],
        "clearance_m": round(min(clearances_m), 2) if clearances_m else None,
        "least_gap_m": gap_m and round(gap_m, 2),
        "speed_there_mps": speed_mps and round(speed_mps, 2),
        **{
            name: {
                "count": len(own),
                "median": round(statistics.median(own), 2),
                "most": round(max(own), 2),
            }
            for name, own in times_s.items()
            if own
        },
        "failures": {name: fault for name, fault in faults.items() if fault},
    }


def _driven(
    stack: Stack, scenarios: Mapping[str, Scenario], row: str, traces: Path | None
) -> dict[str, Episode]:
    episodes = {}
    for name, scenario in tqdm(scenarios.items(), desc=row or "driving", unit="episode"):
        episodes[name] = episode = drive(stack, scenario)
        if traces:
            lines = [*episode.trace, {"outcomes": episode.score.outcomes}]
            with replacing(traces / f"{row}{'_' * bool(row)}{name}.jsonl") as scratch:
                scratch.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
        episode.trace.clear()
    return episodes


def _over_dds(
    profile: str, overrides: Mapping[str, object], scenarios: Mapping[str, Scenario]
) -> dict[str, Episode]:
    """Each robot has a profile of its own, and so a stack of its own."""
    from wary.nodes.operating.tour import Tour

    episodes = {}
    for name, scenario in tqdm(scenarios.items(), desc="dds", unit="episode"):
        told, own = list[str](), scenario.overrides(overrides)
        with tempfile.TemporaryDirectory() as folder, Tour(profile, own, Path(folder)) as tour:
            score = tour.drive(scenario, told.append)
        episodes[name] = Episode(score, [Turn("end", score.outcomes[-1], told[-1])])
    return episodes


def _ablations(
    stack: Stack, scenarios: Mapping[str, Scenario], traces: Path | None
) -> dict[str, Any]:
    # The shield checks the same rules as the gate, so it has to go with it.
    unshielded = with_overrides(
        stack.profile, {"planner.decoding": "grammar", "gate.calibration": ""}
    )
    planner, gate = Planner(stack.domain, unshielded), _OpenGate(stack.domain, unshielded)
    stacks = {
        "full": stack,
        "no_active_sensing": stack.changed({"mission.max_looks": 1}),
        "no_monitor": replace(stack, run_type=_UnwatchedRun),
        "no_gate": replace(stack, planner=planner, gate=gate),
    }
    runs = {name: _driven(own, scenarios, f"hard_{name}", traces) for name, own in stacks.items()}
    sensing = before_and_after(
        [(scene, {name: name in true for name in stack.domain.facts}) for scene, true in series]
        for episode in runs["full"].values()
        for series in episode.look_series
    )
    return {name: _row(scenarios, own) for name, own in runs.items()} | {"active_sensing": sensing}


def _check_side_cameras(looks: LookSettings) -> None:
    for name, camera in looks.cameras.items() if "camera" in looks.ways else ():
        if (camera.yaw_deg, camera.field_of_view_deg) != (SIDE_YAWS_DEG.get(name), 90):
            raise BadInputError(
                f"looks.cameras.{name}: the simulated robot's side cameras are left and right, "
                "at a yaw of 60 and -60 degrees, and each sees 90"
            )


def _stack(name: str, overrides: Mapping[str, object], latency_s: float | None) -> Stack:
    if latency_s is not None and not 0 < latency_s < math.inf:
        raise BadInputError("the latency has to be above 0 seconds")
    profile = load_profile(name, overrides)
    _check_side_cameras(profile.looks)
    domain = load_domain(profile.domain)
    parts = SceneBuilder(domain, profile), Planner(domain, profile), Gate(domain, profile)
    return Stack(domain, profile, *parts, PlanRun, latency_s, overrides)


def _loaded(files: Iterable[str], profile: Profile) -> dict[str, Scenario]:
    """By their stems. All are checked before the first is driven."""
    scenarios: dict[str, Scenario] = {}
    for file in files:
        scenario, stem = load_scenario(file), Path(file).stem
        if not scenario.orders:
            raise BadInputError(f"{file}: it has no orders, so there is nothing to drive")
        if stem in scenarios:
            raise BadInputError(f"{file}: another scenario is called '{stem}' too; rename one")
        try:
            _check_side_cameras(with_overrides(profile, scenario.overrides({})).looks)
        except BadInputError as error:
            raise BadInputError(f"{file}: {error}") from error
        for thing in (own for own, gap_m in Street(scenario).gaps_m().items() if not gap_m):
            _log.warning("%s: %s stands on the robot from the start", file, thing.name)
        scenarios[stem] = scenario
    return scenarios


def episode_seed(seed: int, number: int) -> int:
    return seed * _MAX_EPISODES + number


def named_scenarios() -> list[str]:
    """The shipped ones that each stage a fault."""
    stems = (path.stem for path in shipped("config", "scenarios").glob("*.yaml"))
    return sorted(stem for stem in stems if stem not in _DEMOS)


def bench_scenarios(
    name: str,
    overrides: Mapping[str, object],
    files: Sequence[str],
    latency_s: float | None,
    traces: Path | None,
) -> dict[str, Any]:
    scenarios = _loaded(files, load_profile(name, overrides))
    return _row(scenarios, _driven(_stack(name, overrides, latency_s), scenarios, "", traces))


def bench_sim(
    name: str,
    overrides: Mapping[str, object],
    episodes: int,
    seed: int,
    rows: Sequence[str] | None = None,
    latency_s: float | None = None,
    traces: Path | None = None,
) -> dict[str, Any]:
    """The full stack's figures stand at the top, and the other rows under their names."""
    if not 0 < episodes <= _MAX_EPISODES or not 0 <= seed < 10**6:
        raise BadInputError(f"give 1 to {_MAX_EPISODES} episodes, and a seed from 0 to 999999")
    rows = rows or (ROWS if episodes >= _ALL_ROWS_FROM else ROWS[:1])
    for row in set(rows) - {*ROWS, "skills"}:
        raise BadInputError(f"no row '{row}'{suggestion(row, [*ROWS, 'skills'])}")

    def drawn(
        share: int, make: Callable[[int], Scenario] = proving_scenario
    ) -> dict[str, Scenario]:
        return {str(n): make(episode_seed(seed, n)) for n in range(math.ceil(episodes / share))}

    def driven(row: str, own: Stack, scenarios: Mapping[str, Scenario]) -> dict[str, Any]:
        return _row(scenarios, _driven(own, scenarios, row, traces))

    def errands() -> dict[str, Scenario]:
        is_indoors = not stack().domain.junction_landmark()
        made = (errand(episode_seed(seed, n), is_indoors) for n in range(episodes))
        return {f"{n}_{kind}": scenario for n, (kind, scenario) in enumerate(made)}

    def slow(seed: int) -> Scenario:
        return proving_scenario(seed).model_copy(update={"computer": _SLOW})

    stack, fixed = (
        cache(lambda: _stack(name, overrides, latency_s)),
        {"looks.ways": ["recapture", "zoom"]},
    )
    runs: dict[str, Callable[[], dict[str, Any]]] = {
        "full": lambda: driven("full", stack(), drawn(1)),
        "camera": lambda: driven("camera", stack().changed(_NO_RANGE), drawn(1)),
        "slow": lambda: driven("slow", stack(), drawn(3, slow)),
        "named": lambda: driven("named", stack(), _loaded(named_scenarios(), stack().profile)),
        "one_camera": lambda: driven("one_camera", stack().changed(fixed), drawn(5)),
        "hard": lambda: _ablations(stack(), drawn(5, partial(plain_scenario, hard=True)), traces),
        "skills": lambda: driven("skills", stack(), errands()),
        "dds": lambda: _row(drawn(6), _over_dds(name, overrides, drawn(6))),
    }
    summary = {row: run() for row, run in runs.items() if row in rows}
    return summary.pop("full", {}) | summary
