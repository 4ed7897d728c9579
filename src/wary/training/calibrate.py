"""Calibrates perception on frames that the head, or the fold of it that is used, never saw."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from wary.conformal import fit_fact_set, quantile, share_below, size_needed
from wary.domain import Domain, Variable
from wary.errors import BadInputError
from wary.perception.calibration import (
    FactCalibration,
    PerceptionCalibration,
    VariableCalibration,
    calibration_identity,
    log_odds,
)
from wary.perception.evidence import Evidence, weigh
from wary.perception.head import Head
from wary.training.features import Sample
from wary.training.head import possible_classes

# The detector proposes nothing under 0.03, so a threshold much lower could rule nothing out.
FLOOR = 0.05
# The reader so seldom errs that any faint score would otherwise be a sure one.
_LIKELY = 0.5
# A false permission moves the robot, so it is held to this share of alpha, if the data allow.
_PERMIT_SHARE_OF_ALPHA = 0.2

Run = Sequence[Evidence]
"""The evidence after each look at one scene."""
_Case = tuple[Run, dict[str, bool]]


def _split(cases: Sequence[_Case], facts: Collection[str]) -> tuple[list[Run], list[Run]]:
    """The frames where one of the facts is true, and those where none is."""
    true = [run for run, truth in cases if any(truth.get(fact) for fact in facts)]
    false = [run for run, truth in cases if all(truth.get(f) is False for f in facts)]
    return true, false


def logistic_fit(when_true: Sequence[float], when_false: Sequence[float]) -> tuple[float, float]:
    """Platt's scaling, with his softened targets, so that no chance comes out as 0 or 1."""
    x = np.array([log_odds(score) for score in (*when_true, *when_false)])
    trues, falses = len(when_true), len(when_false)
    target = np.repeat([(trues + 1) / (trues + 2), 1 / (falses + 2)], [trues, falses])

    def loss(line: Sequence[float]) -> float:
        logits = line[0] * x + line[1]
        return float(np.mean(np.logaddexp(0, logits) - target * logits))

    slope, intercept = minimize(loss, [1.0, 0.0]).x
    return float(slope), float(intercept)


def _fact(
    cases: Sequence[_Case], facts: Collection[str], alpha: float, read: Collection[str] = ()
) -> FactCalibration:
    """`read` are the facts that a signal reader gives."""
    true, false = _split(cases, facts)
    # The mission may stop at any look, so each scene counts with its most misleading one.
    when_true = [min(evidence.score(facts) for evidence in run) for run in true]
    when_false = [max(evidence.score(facts) for evidence in run) for run in false]
    for scores, word in ((when_true, "with"), (when_false, "without")):
        if len(scores) < size_needed(alpha):
            raise BadInputError(
                f"alpha={alpha:g} needs at least {size_needed(alpha)} frames {word} "
                f"'{' or '.join(facts)}' near enough to matter, got {len(scores)}"
            )
    fitted = fit_fact_set(when_true, when_false, alpha, false_alarm=alpha, floor=FLOOR)
    if set(facts) <= set(read):
        fitted = replace(fitted, false_to=max(fitted.false_to, _LIKELY))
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
    cases: Sequence[_Case], variable: Variable, alpha: float, read: Collection[str]
) -> VariableCalibration:
    forbidding = _fact(cases, variable.forbids, alpha, read)
    permissions = [
        max(evidence.permission(variable) for evidence in run)
        for run in _split(cases, variable.forbids)[0]
    ]
    level = max(alpha * _PERMIT_SHARE_OF_ALPHA, 1 / (len(permissions) + 1))
    threshold = max(quantile(permissions, level), FLOOR)
    return VariableCalibration(
        in_view=_fact(cases, variable.cycle, alpha, read),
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
        cases.append((looks_at(sample, blind) or [evidence], sample.frame.truth(domain)))
        objects += object_nonconformity(head, sample, evidence)
    shows = set(head.reader.shows if head.reader else ())
    read = [name for name, fact in domain.facts.items() if shows.issuperset(fact.classes)]
    facts = {name: _fact(cases, [name], alpha, read) for name in domain.facts}
    if not objects:
        raise BadInputError("the detector finds none of the labelled objects")
    return PerceptionCalibration(
        made_for=calibration_identity(domain, head),
        alpha=alpha,
        groups=len({sample.frame.group for sample in samples}),
        looks=max(len(run) for run, _ in cases),
        frames=" ".join(sorted(sample.fingerprint[:8] for sample in samples)),
        facts=facts,
        variables={name: _variable(cases, v, alpha, read) for name, v in domain.variables.items()},
        object_nonconformity=tuple(sorted(objects)),
    )
