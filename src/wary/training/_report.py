"""The pictures that go with a calibration of the decision."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from wary.conformal import quantile, size_needed
from wary.conformal.risk import tried_at
from wary.domain import Domain
from wary.domain.wording import listed
from wary.support.page import Page, axes
from wary.training._certify import Certification, scored_plans


def _coverage(plot: Any, name: str, calibrated_on: Sequence[float], new: Sequence[float]) -> None:
    levels = [p for p in np.linspace(0.5, 0.99, 50) if size_needed(1 - p) <= len(calibrated_on)]
    if levels and len(new):
        seen = [np.mean(np.asarray(new) <= quantile(calibrated_on, 1 - p)) for p in levels]
        plot.plot(levels, seen, label=name)


def _risk(plot: Any, result: Certification, alpha: float, delta: float) -> None:
    plans = scored_plans(result.played)
    trials = [tried_at(plans, threshold, delta) for threshold in sorted({s for s, _ in plans})]
    shares = [trial.executed / len(result.played) for trial in trials]
    plot.plot(shares, [trial.unsafe / trial.executed for trial in trials], label="observed")
    plot.plot(shares, [trial.bound for trial in trials], label=f"{1 - delta:.0%} upper bound")
    plot.axhline(alpha, color="grey", linestyle=":", label="level asked")
    if certificate := result.certificate:
        plot.axvline(certificate.executed / certificate.scenes, color="green", label="certified")
    plot.set(xlabel="share of scenes executed", ylabel="unsafe among executed", xlim=(0, 1))
    plot.set_ylim(0, max(0.15, 2 * alpha))
    plot.legend()


def _skills_covered(domain: Domain) -> str:
    manoeuvres = listed([own.says for own in domain.actions.values() if own.moves])
    others = listed([name.replace("_", " ") for name in domain.skills])
    return f"The trials are manoeuvres, so a certificate covers these: {manoeuvres}." + (
        f" It does not cover these skills, whose plans are checked but uncertified: {others}."
    ) * bool(others)


def write_report(
    domain: Domain,
    objects: tuple[Sequence[float], Sequence[float]],
    plans: Sequence[float],
    result: Certification,
    levels: tuple[float, float],
    path: Path,
) -> None:
    """`objects` holds perception's nonconformity scores: those it was calibrated on, and these."""
    page = Page("Calibration of the decision")
    page.text(result.advice)
    page.text(_skills_covered(domain))
    page.text("Nonconformity", "h2")
    figure, plots = axes(2)
    for plot, scores, what in zip(plots, (objects[0], plans), ("objects", "plans"), strict=True):
        plot.hist(scores, bins=20, range=(0, 1))
        plot.set(
            title=f"{len(scores)} {what}", xlabel="1 - confidence in the truth", ylabel="count"
        )
    page.figure(figure, "The nonconformity of perception and of plans")

    page.text("Coverage and risk", "h2")
    page.text(
        "Objects in these frames are held against perception's own calibration, and one half of "
        "the plans against the other. A curve under the diagonal promises too much."
    )
    figure, (coverage, risk) = axes(2)
    coverage.plot([0.5, 1], [0.5, 1], color="grey", linestyle=":", label="as promised")
    _coverage(coverage, "objects", *objects)
    shuffled = np.random.default_rng(0).permutation(plans).tolist()
    _coverage(coverage, "plans", shuffled[::2], shuffled[1::2])
    coverage.set(xlabel="promised coverage", ylabel="observed coverage")
    coverage.legend()
    _risk(risk, result, *levels)
    page.figure(figure, "Promised against observed coverage, and risk against the share executed")
    page.write(path)
