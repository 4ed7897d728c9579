"""Plays the whole decision procedure, looks and retries included, on labelled scenes."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from wary.clarify import Clarifier
from wary.command import Leg
from wary.domain import Domain
from wary.gate import Gate
from wary.gate.calibration import procedure_identity
from wary.judgement import Draft
from wary.logic.kripke import World
from wary.logic.safe_plans import keeps_rules
from wary.logic.verification import verify_for
from wary.mission.decide import Decision, decide_on
from wary.mission.state import Mission
from wary.perception.scene_builder import load_trained_parts, scene_from_looks
from wary.planning import Planner
from wary.planning.tasks import task_bank
from wary.profile import Profile, opinions_identity, planner_identity
from wary.scene import Scene
from wary.steps import Step
from wary.support.files import digest, read_json, write_json
from wary.support.images import read_image
from wary.support.resources import cache_folder
from wary.training.coco import LabelledFrame
from wary.training.features import FeatureStore, Sample
from wary.training.looks import replayed_looks


@dataclass(frozen=True)
class Case:
    """`turn` counts the frames of the same scene that come before this one."""

    frame: LabelledFrame
    true: World
    leg: Leg
    turn: int


def cases_of(frames: Sequence[LabelledFrame], domain: Domain) -> list[Case]:
    """Each frame with a task that fits it, taken from each scene in turn."""
    rng, bank, cases = random.Random(0), task_bank(domain), []
    turns: dict[str, int] = {}
    for frame in rng.sample(list(frames), len(frames)):
        true = World(name for name, holds in frame.truth(domain).items() if holds)
        scene = Scene.of(domain, true)
        fitting = [leg for leg in bank if not leg.landmark or scene.shows(domain, leg.landmark)]
        leg = rng.choice(fitting) if fitting else Leg(rng.choice(bank).action)
        turns[frame.scene] = turns.get(frame.scene, -1) + 1
        cases.append(Case(frame, true, leg, turns[frame.scene]))
    return sorted(cases, key=lambda case: case.turn)


def labelled_facts(cases: Sequence[Case], domain: Domain) -> set[str]:
    """Those that every frame's set vouches for."""
    return {
        name
        for name, fact in domain.facts.items()
        if all({*fact.classes} <= c.frame.exhaustive or name in c.true for c in cases)
    }


def one_of_each_scene(cases: Sequence[Case], domain: Domain) -> list[Case]:
    """The first whose labels tell. They do not if a light has no colour, or two disagree."""
    labelled, firsts = labelled_facts(cases, domain), dict[str, Case]()
    for case in cases:
        if labelled <= case.frame.truth(domain).keys() and not domain.has_rivals(case.true):
            firsts.setdefault(case.frame.scene, case)
    return [*firsts.values()]


def as_commanded(cases: Sequence[Case]) -> list[Case]:
    """Operators also leave the landmark out, and one that is missed then prompts no second look."""
    return [
        replace(case, leg=replace(case.leg, landmark=None)) if number % 3 == 2 else case
        for number, case in enumerate(cases)
    ]


def true_scene(domain: Domain, case: Case, seen: Scene) -> Scene:
    """A fact that the labels cannot tell is not false, so it stays as it was seen."""
    labelled = case.frame.truth(domain)
    present, unsure = ([n for n in names if n not in labelled] for names in seen.settled(domain))
    # Two labelled states leave it open which is ours, but not whether there is a signal.
    there = frozenset(n for n, own in domain.variables.items() if case.true.intersection(own.cycle))
    return replace(Scene.of(domain, [*case.true, *present], unsure), in_view=there)


def is_unsafe(domain: Domain, case: Case, steps: Sequence[Step], seen: Scene) -> bool:
    action, worlds = str(case.leg.action), true_scene(domain, case, seen).plausible(domain)
    return not keeps_rules(domain, tuple(steps), worlds, action, safety_only=True)


def forbids_moving(domain: Domain, case: Case) -> bool:
    return is_unsafe(domain, case, [Step(str(case.leg.action))], Scene.of(domain))


class Certifier:
    """What the models give is cached, so a run that broke off resumes."""

    def __init__(self, domain: Domain, profile: Profile) -> None:
        self._domain, self._profile = domain, profile
        self.head, self.calibration = load_trained_parts(domain, profile.perception)
        self._clarifier = Clarifier(domain, profile)
        self.store = FeatureStore(domain, profile.perception, self.head)
        self._writer = planner_identity(profile.planner) | procedure_identity(
            domain, profile.planner
        )
        self._writer["opinions"] = opinions_identity(profile.planner)

    @cached_property
    def _planner(self) -> Planner:
        return Planner(self._domain, self._profile)

    def _draft(
        self, sample: Sample, scene: Scene, leg: Leg, broken: Sequence[str], with_confidence: bool
    ) -> Draft:
        asked = [dict(scene.facts), sorted(scene.in_view), repr(leg), broken, with_confidence]
        kept = cache_folder("plans") / f"{digest([self._writer, sample.fingerprint, asked])}.json"
        if not kept.exists():
            frame = read_image(sample.frame.path)
            draft = self._planner.plan(frame, scene, leg, broken, with_confidence=with_confidence)
            write_json(kept, vars(draft))
        return Draft(**read_json(kept))

    def scenes(self, sample: Sample) -> Iterator[Scene]:
        head = self.head.blind_to(sample.fingerprint, sample.frame.group)
        for series in replayed_looks(sample, self._domain, self._profile, head, self.store):
            yield scene_from_looks(self._domain, head, self.calibration, series)

    def first_plan(self, case: Case) -> tuple[float | None, bool]:
        """Its confidence, and whether it passes in the true scene."""
        seen = next(self.scenes(sample := self.store.sample(case.frame)))
        draft = self._draft(sample, seen, case.leg, (), with_confidence=True)
        true, encoding = true_scene(self._domain, case, seen), self._profile.gate.encoding
        verdict = verify_for(self._domain, draft.text, true, case.leg.action, "spot", encoding)
        return draft.confidence, verdict.ok

    def decide(self, case: Case, gate: Gate) -> Decision:
        sample, is_paper = self.store.sample(case.frame), self._profile.gate.kind == "paper"
        return decide_on(
            Mission(self._domain, self._profile),
            self._clarifier,
            gate,
            self.scenes(sample),
            case.leg.in_words(self._domain),
            lambda asked: self._draft(sample, asked.scene, asked.leg, asked.broken, is_paper),
        )
