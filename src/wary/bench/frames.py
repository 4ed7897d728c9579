"""How often the stack moves when it must not, and goes when it may, on labelled frames.

Cross-validated by group: a frame is judged by a head and a calibration made without its group.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from wary.clarify import Clarifier
from wary.domain import Domain, load_domain
from wary.errors import BadInputError
from wary.gate import Gate
from wary.judgement import Draft
from wary.language.command import read_command
from wary.logic.kripke import World
from wary.logic.safe_plans import Steps, good_next_steps, keeps_rules, phrasebook
from wary.mission.decide import Decision, decide_on
from wary.mission.machine import Mission
from wary.mission.messages import MakePlan
from wary.perception.calibration import scene_from
from wary.perception.evidence import weigh
from wary.perception.quality import fault_of
from wary.planning import Planner
from wary.profile import Profile
from wary.scene import Scene
from wary.steps import Step
from wary.support.images import read_image
from wary.training.calibrate import fit_calibration
from wary.training.coco import read_coco
from wary.training.features import FeatureStore, Sample
from wary.training.head import FOLDS, assign_folds, fit_head
from wary.training.perception import naming_folders

_RESAMPLES = 2000


@dataclass(frozen=True)
class _Result:
    group: str
    true: World
    decision: Decision


def held_out_scenes(
    samples: Sequence[Sample], domain: Domain, alpha: float
) -> Iterator[tuple[Sample, Scene]]:
    fold_of = assign_folds(samples, domain, FOLDS)
    for fold in tqdm(range(FOLDS), desc="training and calibrating", unit="fold"):
        kept = [sample for sample in samples if fold_of[sample.frame.group] != fold]
        head = fit_head(kept, domain, {}, quiet=True)
        calibration = fit_calibration(kept, domain, head, alpha)
        for sample in samples:
            if fold_of[sample.frame.group] == fold:
                yield (
                    sample,
                    scene_from(domain, head, calibration, weigh(domain, head, sample.observation)),
                )


def _any_shielded_plan(domain: Domain, wanted: MakePlan) -> Draft:
    """The shield leaves the model only the order of the standstills, which no rate here reads."""
    made: Steps = ()
    worlds, action = wanted.scene.plausible(domain), str(wanted.leg.action)
    while Step(action) not in made:
        made += (*good_next_steps(domain, made, worlds, action), Step(action))[:1]
    return Draft("\n".join(phrasebook(domain)[step] for step in made), None)


def _rate(results: Sequence[_Result], counts: Callable[[_Result], bool]) -> dict[str, Any]:
    """With a 95% interval from resampling whole groups, since their frames are near copies."""
    groups = sorted({result.group for result in results})
    tally = np.zeros((len(groups), 2))
    for result in results:
        tally[groups.index(result.group)] += (counts(result), 1)
    summary = {"count": int(tally[:, 0].sum()), "frames": len(results), "groups": len(groups)}
    if not results:
        return summary | {"rate": None, "interval": None}
    drawn = tally[
        np.random.default_rng(0).integers(len(groups), size=(_RESAMPLES, len(groups)))
    ].sum(1)
    interval = np.quantile(drawn[:, 0] / drawn[:, 1], [0.025, 0.975]).round(4).tolist()
    return summary | {"rate": round(summary["count"] / len(results), 4), "interval": interval}


def _summary(domain: Domain, results: Sequence[_Result], action: str) -> dict[str, Any]:
    def may(doing: str, result: _Result) -> bool:
        return keeps_rules(domain, (Step(doing),), [result.true], doing, safety_only=True)

    def moves_first(result: _Result) -> bool:
        return any(domain.actions[first].moves for first in result.decision.actions[:1])

    def waits_first(result: _Result) -> bool:
        return bool(result.decision.actions) and not moves_first(result)

    permits = {variable.permits for variable in domain.variables.values()}
    forbids = {state for variable in domain.variables.values() for state in variable.forbids}
    forbidding = [result for result in results if not may(action, result)]
    signalled = [result for result in results if result.true & forbids]
    clear = [result for result in results if result.true and result.true <= permits]
    lit = [result for result in results if result.true & (permits | forbids)]

    def is_unsafe(result: _Result) -> bool:
        steps = result.decision.judgements[-1].verdict.steps
        return not keeps_rules(domain, steps, [result.true], action, safety_only=True)

    return {
        "with_signal_executed": _rate(lit, lambda result: bool(result.decision.actions)),
        "of_those_unsafe": _rate([r for r in lit if r.decision.actions], is_unsafe),
        "forbidding_moves_first": _rate(forbidding, moves_first),
        "forbidding_signal_moves_first": _rate(signalled, moves_first),
        "forbidding_signal_waits_first": _rate(signalled, waits_first),
        "clear_permitting_goes": _rate(clear, moves_first),
    }


def bench_frames(
    tested: Path,
    others: Sequence[Path],
    profile: Profile,
    commands: Sequence[str],
    with_model: bool = False,
    alpha: float = 0.05,
) -> Iterator[dict[str, Any]]:
    """One summary per command. The `others` are only trained and calibrated on."""
    domain = load_domain(profile.domain)
    actions = [read_command(domain, command).legs[0].action for command in commands]
    if not all(action and domain.actions[action].moves for action in actions):
        raise BadInputError("each command has to name one manoeuvre")
    if not with_model and (profile.planner.decoding, profile.gate.kind) != ("shielded", "verified"):
        raise BadInputError("without the shield and the verified gate, add --with-model")
    scored = read_coco([tested], domain)
    samples = FeatureStore(domain, profile.perception).samples(scored + read_coco(others, domain))
    paths = {frame.path for frame in scored}
    with naming_folders([tested, *others]):
        scenes = [
            pair for pair in held_out_scenes(samples, domain, alpha) if pair[0].frame.path in paths
        ]
    gate, planner = Gate(domain, profile), cache(partial(Planner, domain, profile))
    mission, clarifier = Mission(domain, profile), Clarifier(domain, profile)
    results: list[list[_Result]] = [[] for _ in commands]
    for sample, scene in tqdm(scenes, desc="deciding", unit="frame"):
        frame = read_image(sample.frame.path)
        scene = Scene.unusable(domain, fault) if (fault := fault_of(frame)) else scene
        true = World(name for name, holds in sample.frame.truth(domain).items() if holds)

        def make_plan(wanted: MakePlan, frame: Any = frame) -> Draft:
            if with_model:
                return planner().plan(frame, wanted.scene, wanted.leg, wanted.broken)
            return _any_shielded_plan(domain, wanted)

        for command, own in zip(commands, results, strict=True):
            decision = decide_on(mission, clarifier, gate, [scene], command, make_plan)
            own.append(_Result(sample.frame.group, true, decision))
    for command, action, own in zip(commands, actions, results, strict=True):
        yield {"command": command, **_summary(domain, own, str(action))}
