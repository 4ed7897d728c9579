"""Calibrates perception on frames that the head, or the fold of it that is used, never saw."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from wary.conformal import fit_fact_set, quantile, share_below, size_needed
from wary.conformal.curves import logistic_fit
from wary.domain import Domain, Variable
from wary.errors import BadInputError
from wary.perception.calibration import (
    UNCALIBRATED,
    UNCALIBRATED_VARIABLE,
    FactCalibration,
    PerceptionCalibration,
    VariableCalibration,
    calibration_identity,
    chance_of_all,
    scene_from,
    wrong_facts,
)
from wary.perception.evidence import Evidence, weigh
from wary.perception.head import Head
from wary.training.coco import LabelledFrame
from wary.training.features import Sample
from wary.training.head import possible_classes

# The detector proposes nothing under 0.03, so a threshold much lower could rule nothing out.
FLOOR = 0.05
# A signal that was once sure is remembered, so a faint one never is, however seldom those err.
# Above this, only one that permits is held to more: sets leave many a far light without a label.
_LIKELY = 0.5
# Some errors move the robot with no other guard, so they are held to a share of alpha, if the data
# allow: a false permission or a missed signal, and a miss of something that binds in the path.
_SIGNAL_SHARE_OF_ALPHA, _IN_PATH_SHARE_OF_ALPHA = 0.2, 0.5
_FEWEST_ERRORS = 20

Run = Sequence[Evidence]
"""The evidence after each look at one scene."""
_Case = tuple[Run, dict[str, bool]]


def _split(cases: Sequence[_Case], facts: Collection[str]) -> tuple[list[Run], list[Run]]:
    """The frames where one of the facts is true, and those where none is."""
    true = [run for run, truth in cases if any(truth.get(fact) for fact in facts)]
    false = [run for run, truth in cases if all(truth.get(f) is False for f in facts)]
    return true, false


def _stricter(alpha: float, share: float, count: int) -> float:
    return max(alpha * share, 1 / (count + 1))


def _fact(
    cases: Sequence[_Case], facts: Sequence[str], alpha: float, domain: Domain
) -> FactCalibration:
    true, false = _split(cases, facts)
    if not true:
        return UNCALIBRATED
    # The mission may stop at any look, so each scene counts with its most misleading one.
    when_true = [min(evidence.score(facts) for evidence in run) for run in true]
    when_false = [max(evidence.score(facts) for evidence in run) for run in false]
    for scores, word in ((when_true, "with"), (when_false, "without")):
        if len(scores) < size_needed(alpha):
            raise BadInputError(
                f"alpha={alpha:g} needs at least {size_needed(alpha)} frames {word} "
                f"'{' or '.join(facts)}' near enough to matter, got {len(scores)}"
            )
    fact = domain.facts[facts[0]]
    share = _SIGNAL_SHARE_OF_ALPHA if fact.marks_line else _IN_PATH_SHARE_OF_ALPHA
    is_strict = fact.marks_line or fact.binds == "in_path"
    level = _stricter(alpha, share, len(when_true)) if is_strict else alpha
    fitted = fit_fact_set(when_true, when_false, level, false_alarm=alpha, floor=FLOOR)
    if fact.marks_line:
        permits = any([own.permits] == [*facts] for own in domain.variables.values())
        fitted = replace(fitted, false_to=max(fitted.false_to * permits, _LIKELY))
    slope, intercept = logistic_fit(
        *([run[0].score(facts) for run in side] for side in (true, false))
    )
    return FactCalibration(
        **vars(fitted),
        slope=slope,
        intercept=intercept,
        frames_true=len(when_true),
        frames_false=len(when_false),
    )


def _variable(
    cases: Sequence[_Case], variable: Variable, alpha: float, domain: Domain
) -> VariableCalibration:
    forbidding = _fact(cases, variable.forbids, alpha, domain)
    if not forbidding.frames_true:
        return UNCALIBRATED_VARIABLE
    # Where both are labelled, the permission is real, and the labels do not say which is ours.
    alone = [case for case in cases if not case[1].get(variable.permits)]
    permissions = [
        max(evidence.permission(variable) for evidence in run)
        for run in _split(alone, variable.forbids)[0] or _split(cases, variable.forbids)[0]
    ]
    level = _stricter(alpha, _SIGNAL_SHARE_OF_ALPHA, len(permissions))
    threshold = max(quantile(permissions, level), _LIKELY)
    return VariableCalibration(
        in_view=_fact(cases, variable.cycle, alpha, domain),
        forbidding=forbidding,
        permits_above=threshold,
        false_permit_level=1 - share_below(permissions, threshold),
    )


def object_nonconformity(head: Head, sample: Sample, evidence: Evidence) -> list[float]:
    scores = []
    for number, proposal in enumerate(evidence.seen.proposals):
        allowed = possible_classes(sample.frame, proposal, head.kinds[proposal.kind])
        if evidence.matters(number) and sum(allowed) == 1:
            scores.append(round(1 - float(evidence.chances[number][allowed.index(True)]), 4))
    return scores


def untaught(frame: LabelledFrame, domain: Domain, head: Head) -> dict[str, bool]:
    """What the labels tell, less what a signal reader learned from them. It has no folds."""
    read = set(head.reader.shows if head.reader and frame.group in head.reader.groups else ())
    truth = frame.truth(domain)
    return {name: truth[name] for name in truth if not read.issuperset(domain.facts[name].classes)}


def fit_calibration(
    samples: Sequence[Sample],
    domain: Domain,
    head: Head,
    alpha: float,
    looks_at: Callable[[Sample, Head], Run] = lambda *_: (),
) -> PerceptionCalibration:
    """`looks_at` plays the further looks at a sample, where it has views for them."""
    cases: list[_Case] = []
    objects: list[float] = []
    for sample in samples:
        blind = head.blind_to(sample.fingerprint, sample.frame.group)
        evidence = weigh(domain, blind, sample.observation)
        cases.append((looks_at(sample, blind) or [evidence], untaught(sample.frame, domain, head)))
        if sample.frame.group not in head.reader_groups:
            objects += object_nonconformity(head, sample, evidence)
    facts = {name: _fact(cases, [name], alpha, domain) for name in domain.facts}
    if not objects:
        raise BadInputError("the detector finds none of the labelled objects")
    calibration = PerceptionCalibration(
        made_for=calibration_identity(domain, head),
        alpha=alpha,
        groups=len({sample.frame.group for sample in samples}),
        looks=max(len(run) for run, _ in cases),
        frames=" ".join(sorted(sample.fingerprint[:8] for sample in samples)),
        facts=facts,
        variables={
            name: _variable(cases, v, alpha, domain) for name, v in domain.variables.items()
        },
        object_nonconformity=tuple(sorted(objects)),
    )
    return calibration.model_copy(
        update={"score_curve": _score_curve(cases, domain, head, calibration)}
    )


def _score_curve(
    cases: Sequence[_Case], domain: Domain, head: Head, calibration: PerceptionCalibration
) -> tuple[float, float]:
    """Over the facts that each frame has labels for. With too few errors, the chance as it is."""
    chances: tuple[list[float], list[float]] = ([], [])
    for run, truth in (case for case in cases if case[1]):
        scene = scene_from(domain, head, calibration, run[0])
        labelled = replace(scene, facts={name: scene.facts[name] for name in truth})
        chances[bool(wrong_facts(scene, truth))].append(chance_of_all(labelled))
    return logistic_fit(*chances) if min(map(len, chances)) >= _FEWEST_ERRORS else (1.0, 0.0)
