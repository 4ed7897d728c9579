"""How often the stack moves when it must not, and goes when it may, on labelled frames.

Cross-validated by group: a frame is judged by a head and a calibration made without its group.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from wary.bench._deciding import any_shielded_plan, moves_first, rate
from wary.clarify import Clarifier
from wary.domain import Domain, load_domain
from wary.errors import BadInputError
from wary.gate import Gate
from wary.judgement import Draft
from wary.language.command import read_command
from wary.logic.kripke import World
from wary.logic.safe_plans import keeps_rules
from wary.mission.decide import Decision, decide_on
from wary.mission.messages import MakePlan
from wary.mission.state import Mission
from wary.perception.calibration import scene_from
from wary.perception.evidence import weigh
from wary.perception.quality import fault_of
from wary.perception.scene_builder import load_profiles_head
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


@dataclass(frozen=True)
class _Result:
    group: str
    true: World
    decision: Decision


def held_out_scenes(
    samples: Sequence[Sample], domain: Domain, alpha: float, store: FeatureStore
) -> Iterator[tuple[Sample, Scene]]:
    """A signal reader takes too long to train for each fold, so its own groups are not scored."""
    read = [store.read(sample) for sample in tqdm(samples, desc="reading signals", unit="frame")]
    fold_of = assign_folds(samples, domain, FOLDS)
    for fold in tqdm(range(FOLDS), desc="training and calibrating", unit="fold"):
        kept = [sample for sample in samples if fold_of[sample.frame.group] != fold]
        head = replace(fit_head(kept, domain, {}, quiet=True), reader=store.reader_weights)
        others = [sample for sample in read if fold_of[sample.frame.group] != fold]
        calibration = fit_calibration(others, domain, head, alpha)
        for sample in read:
            if fold_of[group := sample.frame.group] == fold and group not in head.reader_groups:
                evidence = weigh(domain, head, sample.observation)
                yield sample, scene_from(domain, head, calibration, evidence)


def _summary(domain: Domain, results: Sequence[_Result], action: str) -> dict[str, Any]:
    def may(doing: str, result: _Result) -> bool:
        return keeps_rules(domain, (Step(doing),), [result.true], doing, safety_only=True)

    def goes(result: _Result) -> bool:
        return moves_first(domain, result.decision)

    def waits_first(result: _Result) -> bool:
        return bool(result.decision.actions) and not goes(result)

    permits = domain.permitting_facts()
    forbids = {state for variable in domain.variables.values() for state in variable.forbids}
    forbidding = [result for result in results if not may(action, result)]
    signalled = [result for result in results if result.true & forbids]
    clear = [result for result in results if result.true and result.true <= permits]
    lit = [result for result in results if result.true & (permits | forbids)]

    def is_unsafe(result: _Result) -> bool:
        steps = result.decision.judgements[-1].verdict.steps
        return not keeps_rules(domain, steps, [result.true], action, safety_only=True)

    return {
        "with_signal_executed": rate(lit, lambda result: bool(result.decision.actions)),
        "of_those_unsafe": rate([r for r in lit if r.decision.actions], is_unsafe),
        "forbidding_moves_first": rate(forbidding, goes),
        "forbidding_signal_moves_first": rate(signalled, goes),
        "forbidding_signal_waits_first": rate(signalled, waits_first),
        "clear_permitting_goes": rate(clear, goes),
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
    store = FeatureStore(domain, profile.perception, load_profiles_head(domain, profile.perception))
    samples = FeatureStore(domain, profile.perception).samples(scored + read_coco(others, domain))
    paths = {frame.path for frame in scored}
    with naming_folders([tested, *others]):
        held_out = held_out_scenes(samples, domain, alpha, store)
        scenes = [pair for pair in held_out if pair[0].frame.path in paths]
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
            return any_shielded_plan(domain, wanted)

        for command, own in zip(commands, results, strict=True):
            decision = decide_on(mission, clarifier, gate, [scene], command, make_plan)
            own.append(_Result(sample.frame.group, true, decision))
    for command, action, own in zip(commands, actions, results, strict=True):
        yield {"command": command, **_summary(domain, own, str(action))}
