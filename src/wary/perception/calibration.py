"""Perception's calibration, and how it turns a frame's evidence into a scene."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from wary.conformal import FactSet, perception_score
from wary.conformal.curves import logistic
from wary.domain import Domain, Variable
from wary.errors import BadInputError
from wary.perception.evidence import Evidence
from wary.perception.features import facts_identity
from wary.perception.head import Head
from wary.perception.place import Place
from wary.scene import Scene, SeenObject, State
from wary.support.files import read_json
from wary.support.schema import Section, check_made_for, versioned

FORMAT = 1
# A state stays possible while its score is this share of the leading forbidding one's, or more.
_RIVAL_SHARE = 0.5

_Share = Annotated[float, Field(ge=0, le=1)]


class FactCalibration(Section):
    """A conformal set, and a logistic curve from the score to the chance that the fact is true."""

    true_from: float
    false_to: float
    miss_level: _Share
    slope: float
    intercept: float
    frames_true: int
    frames_false: int

    def state(self, score: float) -> State:
        return FactSet(self.true_from, self.false_to, self.miss_level).state(score)

    def chance(self, score: float) -> float:
        return logistic(self.slope, self.intercept, score)


class VariableCalibration(Section):
    """A forbidding state's permission lies above `permits_above` at most `false_permit_level`."""

    in_view: FactCalibration
    forbidding: FactCalibration
    permits_above: float
    false_permit_level: _Share


UNCALIBRATED = FactCalibration(
    true_from=0.15, false_to=0.5, miss_level=1, slope=1, intercept=0, frames_true=0, frames_false=0
)
UNCALIBRATED_VARIABLE = VariableCalibration(
    in_view=UNCALIBRATED, forbidding=UNCALIBRATED, permits_above=0.5, false_permit_level=1
)


class PerceptionCalibration(Section):
    """The levels hold for a run of up to `looks` looks, wherever it is broken off.

    `frames` holds a fingerprint of each frame that was used, so that none of them certifies too.
    With no `score_curve`, as in release 0.1's files, a scene's score is the paper's.
    """

    format: int = FORMAT
    made_for: dict[str, Any]
    alpha: _Share
    groups: int
    looks: int = 1
    frames: str = ""
    place: Place | None = None
    facts: dict[str, FactCalibration]
    variables: dict[str, VariableCalibration]
    object_nonconformity: tuple[_Share, ...] = Field(min_length=1)
    score_curve: tuple[float, float] | None = None

    def score_of(self, scene: Scene) -> float:
        """The chance that none of the facts that it is sure of is wrong."""
        return (
            logistic(*self.score_curve, chance_of_all(scene)) if self.score_curve else scene.score
        )


def chance_of_all(scene: Scene) -> float:
    """As if the facts erred apart from each other. One that is unsure cannot be wrong."""
    present, absent = scene.named(State.PRESENT), scene.named(State.ABSENT)
    return math.prod(
        [*(scene.chances[n] for n in present), *(1 - scene.chances[n] for n in absent)]
    )


def wrong_facts(scene: Scene, truth: Mapping[str, bool]) -> list[str]:
    opposite = {True: State.ABSENT, False: State.PRESENT}
    return [name for name, holds in truth.items() if scene.facts[name] == opposite[holds]]


def calibration_identity(domain: Domain, head: Head) -> dict[str, Any]:
    return {**head.made_for, "head": head.fingerprint, "facts": facts_identity(domain)}


def uncalibrated(domain: Domain, head: Head) -> PerceptionCalibration:
    """Takes the scores at their word, to start a new domain with. It promises nothing."""
    return PerceptionCalibration(
        made_for=calibration_identity(domain, head),
        alpha=1,
        groups=0,
        facts=dict.fromkeys(domain.facts, UNCALIBRATED),
        variables=dict.fromkeys(domain.variables, UNCALIBRATED_VARIABLE),
        object_nonconformity=tuple((step / 100) ** 4 for step in range(100)),
    )


def load_calibration(path: Path, domain: Domain, head: Head) -> PerceptionCalibration:
    stored = versioned(PerceptionCalibration, read_json(path), FORMAT, path)
    check_made_for(
        stored.made_for, calibration_identity(domain, head), path, "wary calibrate perception"
    )
    for name in {*domain.facts, *domain.variables} - {*stored.facts, *stored.variables}:
        raise BadInputError(f"{path}: there is no calibration for '{name}'")
    return stored


def _states(
    variable: Variable, own: VariableCalibration, permit: FactCalibration, evidence: Evidence
) -> dict[str, State]:
    """Only a permitting state that is seen, with nothing against it, is present."""
    states = dict.fromkeys(variable.cycle, State.ABSENT)
    there = own.in_view.state(evidence.score(variable.cycle))
    if there == State.ABSENT:
        return states
    permitting = permit.state(evidence.score([variable.permits]))
    opposed = own.forbidding.state(evidence.score(variable.forbids)) == State.PRESENT
    leads = evidence.permission(variable) > own.permits_above
    if there == permitting == State.PRESENT and leads and not opposed:
        return states | {variable.permits: State.PRESENT}
    least = _RIVAL_SHARE * max(evidence.score([state]) for state in variable.forbids)
    rivals = variable.forbids if permitting == State.ABSENT else variable.cycle
    possible = [s for s in rivals if evidence.score([s]) >= least]
    sure = there == State.PRESENT and len(possible) == 1
    return states | dict.fromkeys(possible, State.PRESENT if sure else State.UNSURE)


def _in_view(
    domain: Domain, calibration: PerceptionCalibration, evidence: Evidence
) -> Iterator[str]:
    for name, variable in domain.variables.items():
        own = calibration.variables[name]
        if own.in_view.state(evidence.score(variable.cycle)) == State.PRESENT:
            yield name


def _facts(
    domain: Domain, calibration: PerceptionCalibration, evidence: Evidence
) -> dict[str, State]:
    facts = {name: calibration.facts[name].state(evidence.score([name])) for name in domain.facts}
    for name, variable in domain.variables.items():
        permit = calibration.facts[variable.permits]
        facts |= _states(variable, calibration.variables[name], permit, evidence)
    return facts


def _objects(
    domain: Domain, head: Head, calibration: PerceptionCalibration, evidence: Evidence
) -> Iterator[SeenObject]:
    for number, proposal in enumerate(evidence.seen.proposals):
        chances, support = evidence.chances[number], evidence.support[number]
        facts = [n for n, s in support.items() if calibration.facts[n].state(s) != State.ABSENT]
        if facts or evidence.matters(number) or chances[0] < 0.5:
            # What the frame would be sure of if it held this object alone.
            alone = replace(evidence, support=[support])
            states = _facts(domain, calibration, alone) if facts else {}
            yield SeenObject(
                label=head.kinds[proposal.kind].classes[int(chances[1:].argmax())],
                box=proposal.box,
                confidence=float(chances[1:].max()),
                score=perception_score(calibration.object_nonconformity, chances.tolist()),
                matters=evidence.matters(number),
                facts=tuple(facts),
                sure=tuple(name for name, state in states.items() if state == State.PRESENT),
                faces=proposal.faces,
                in_view=tuple(_in_view(domain, calibration, alone)),
            )
    yield from (thing.seen for thing in evidence.seen.other_things)


def scene_from(
    domain: Domain, head: Head, calibration: PerceptionCalibration, evidence: Evidence
) -> Scene:
    scores = {name: evidence.score([name]) for name in domain.facts}
    objects = tuple(_objects(domain, head, calibration, evidence))
    with_no_object = perception_score(calibration.object_nonconformity, [1.0])
    scene = Scene(
        facts=_facts(domain, calibration, evidence),
        chances={name: calibration.facts[name].chance(score) for name, score in scores.items()},
        objects=objects,
        score=min((seen.score for seen in objects if seen.matters), default=with_no_object),
        in_view=frozenset(_in_view(domain, calibration, evidence)),
    )
    return replace(scene, score=calibration.score_of(scene))
