"""Certifies the verified gate's threshold on independent labelled scenes."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from tqdm import tqdm

from wary.conformal import Trial, certify_threshold, risk_bound, trials_needed
from wary.conformal.curves import logistic_fit
from wary.conformal.risk import tried_at
from wary.domain import Domain
from wary.domain.formula import atoms_of, parse_ltl
from wary.domain.wording import listed
from wary.gate import Gate
from wary.gate.certificate import Certificate, Curve, certified_parts
from wary.gate.chance import chance_of_safety
from wary.mission import Decision
from wary.profile import Profile, with_overrides
from wary.steps import Step
from wary.training.decision import (
    Case,
    Certifier,
    as_commanded,
    forbids_moving,
    is_unsafe,
    labelled_facts,
    one_of_each_scene,
)
from wary.training.parts import unused

_GRID = (0.99, 0.98, 0.97, 0.96, 0.95, 0.94, 0.92, 0.9, 0.85, 0.8, 0.75, 0.7, 0.6, 0.5)
# With this many scenes to spare, a share of them fits the score and picks where the tests start.
_FIT_FROM, _FIT_SHARE = 200, 0.2


@dataclass(frozen=True)
class CaseResult:
    """`score` is None where no plan passed the model check."""

    score: float | None
    unsafe: bool
    forbidding: bool


@dataclass(frozen=True)
class Certification:
    """`advice` says what was certified; or what can be, and what is missing for the level asked."""

    certificate: Certificate | None
    advice: str
    played: tuple[CaseResult, ...] = ()


def played(domain: Domain, case: Case, decision: Decision) -> CaseResult:
    last = decision.judgements[-1] if decision.judgements else None
    if last is None or not last.verdict.ok or not last.verdict.steps:
        return CaseResult(None, False, forbids_moving(domain, case))
    unsafe = is_unsafe(domain, case, last.verdict.steps, decision.scene)
    return CaseResult(last.decision_score, unsafe, forbids_moving(domain, case))


def scored_plans(scenes: Sequence[CaseResult]) -> list[tuple[float, bool]]:
    return [(own.score, own.unsafe) for own in scenes if own.score is not None]


def _fitted_curve(domain: Domain, runs: Sequence[tuple[Case, Decision]]) -> Curve:
    """On the plans that were written, and on the bare manoeuvre, which often fails."""
    chances: tuple[list[float], list[float]] = ([], [])
    for case, decision in runs:
        action = str(case.leg.action)
        for steps in {(Step(action),), *(j.verdict.steps for j in decision.judgements)}:
            chance = chance_of_safety(domain, steps, decision.scene, action)
            chances[is_unsafe(domain, case, steps, decision.scene)].append(chance)
    slope, intercept = logistic_fit(*chances) if all(chances) else (0.0, 0.0)
    return Curve(slope=slope, intercept=intercept) if slope > 0 else Curve()


def _order(
    fitted_on: Sequence[CaseResult], lowest: float, spare: float, alpha: float, delta: float
) -> list[float]:
    """From the threshold that looks likeliest to pass, down to the profile's own."""
    grid, plans = [*(value for value in _GRID if value > lowest), lowest], scored_plans(fitted_on)
    if not plans:
        return [lowest]

    def promise(threshold: float) -> float:
        # A plan's own score is a steadier guess of its risk than the few errors seen here.
        risks = [(1 - score + unsafe) / 2 for score, unsafe in plans if score >= threshold]
        expected = risk_bound(round(sum(risks) * spare), round(len(risks) * spare), delta)
        return max(expected, alpha / 2)

    start = min(reversed(grid), key=promise)
    return grid[grid.index(start) :]


def _fitted_count(scenes: int, alpha: float, delta: float) -> int:
    has_spare = scenes >= (trials_needed(alpha, delta) or 0) + _FIT_FROM
    return round(scenes * _FIT_SHARE) if has_spare else 0


def _is_cut_short(decision: Decision, profile: Profile) -> bool:
    """The robot would have looked again, but the set has no such view."""
    looks = 1 + len(decision.scene.looks)
    return decision.outcome in ("look_again", "ask") and looks < profile.mission.max_looks


def _shortfall(trial: Trial, scenes: int, fitted: int, alpha: float, delta: float) -> str:
    can = (
        f"{trial.unsafe} of the {trial.executed} plans executed in {scenes} independent scenes are "
        f"unsafe, which certifies {trial.bound:.1%} but not {100 * alpha:g}%."
    )
    if not trial.executed:
        return f"No plan is executed in these {scenes} independent scenes, so nothing is certified."
    needed = trials_needed(alpha, delta, trial.unsafe, trial.unsafe / trial.executed)
    if needed is None:
        return f"{can} At this rate of errors no number of scenes would; perception has to improve."
    total = math.ceil(needed * scenes / trial.executed)
    if _fitted_count(total, alpha, delta):
        total = math.ceil(total / (1 - _FIT_SHARE))
    return f"{can} At these rates it takes about {max(total - scenes - fitted, 1)} more scenes."


def _rules_over(domain: Domain, facts: Collection[str]) -> tuple[str, ...]:
    """The safety rules that speak of no other facts."""
    unknown = {atom for atom, own in domain.fact_atoms().items() if not own <= {*facts}}
    rules = {name: rule for name, rule in domain.rules.items() if rule.kind == "safety"}
    return tuple(n for n, rule in rules.items() if not unknown & atoms_of(parse_ltl(rule.ltl)))


def certify(
    cases: Sequence[Case],
    domain: Domain,
    profile: Profile,
    certifier: Certifier,
    alpha: float,
    delta: float,
) -> Certification:
    needed = trials_needed(alpha, delta) or 0
    if profile.gate.kind != "verified":
        return Certification(None, "Only the verified gate can be certified.")
    labelled = labelled_facts(cases, domain)
    rules, unknown = _rules_over(domain, labelled), sorted(set(domain.facts) - labelled)
    if unknown and set(rules) <= set(_rules_over(domain, ())):
        return Certification(
            None, f"Nothing is certified: the labels leave out {', '.join(unknown)}."
        )
    fresh = set(unused([case.frame for case in cases], certifier.head, certifier.calibration))
    scenes = as_commanded(one_of_each_scene([c for c in cases if c.frame in fresh], domain))
    if not scenes:
        return Certification(
            None,
            "Nothing is certified: perception was trained or calibrated on these scenes. "
            f"It takes at least {needed} others.",
        )
    gate = Gate(domain, with_overrides(profile, {"gate.certificate": "", "gate.calibration": ""}))
    runs = [
        (case, certifier.decide(case, gate)) for case in tqdm(scenes, desc="deciding", unit="scene")
    ]
    fitted = _fitted_count(len(runs), alpha, delta)
    curve = _fitted_curve(domain, runs[:fitted]) if fitted else Curve()
    every = [played(domain, *run) for run in runs]
    every = [own if own.score is None else replace(own, score=curve.of(own.score)) for own in every]
    tested, plans = tuple(every[fitted:]), scored_plans(every[fitted:])
    order = _order(
        every[:fitted], profile.gate.threshold, len(tested) / max(fitted, 1), alpha, delta
    )
    found = certify_threshold(plans, order, alpha, delta)
    if found is None:
        first = tried_at(plans, order[0], delta)
        return Certification(None, _shortfall(first, len(tested), fitted, alpha, delta), tested)
    certificate = Certificate(
        made_for=certified_parts(domain, profile),
        alpha=alpha,
        delta=delta,
        threshold=found.threshold,
        curve=curve,
        scenes=len(tested),
        executed=found.executed,
        unsafe=found.unsafe,
        covers_rival_signals=not any(domain.has_rivals(case.true) for case in cases),
        rules=rules if unknown else (),
        covers_further_looks=not any(_is_cut_short(decision, profile) for _, decision in runs),
    )
    advice = (
        f"Certified at the threshold {found.threshold:g}: with a confidence of {1 - delta:.0%}, at "
        f"most {100 * alpha:g}% of executed plans are unsafe. Of {len(tested)} independent scenes, "
        f"{sum(own.forbidding for own in tested)} forbid moving, {found.executed} are executed and "
        f"{found.unsafe} of those are unsafe."
    )
    if certificate.rules:
        advice += (
            f" The labels leave out {listed(unknown)}, so that holds only {certificate.scope}."
        )
    if not certificate.covers_rival_signals:
        advice += " Labels do not say which of two signals is ours, so such scenes are uncertified."
    if not certificate.covers_further_looks:
        advice += " The set lacks other views, so a plan that takes a further look is uncertified."
    return Certification(certificate, advice, tested)
