"""The table and the figures of the paper's benchmark."""

import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean, pstdev
from typing import Any

import numpy as np

from wary.support.page import Page, axes

Runs = dict[tuple[str, str], list[dict[str, Any]]]
Plans = Sequence[dict[str, Any]]

_RESAMPLES = 1000
# Table 2 of Bhatt, Yang et al.: both mean scores, and the share of plans that satisfy every rule.
_PUBLISHED = {
    "raw": [0.842, 0.279, None],
    "raw_active_sensing": [0.936, 0.306, 0.316],
    "refined_unfiltered": [0.936, 0.931, 0.933],
    "refined": [0.936, 0.955, 0.959],
    "profile": [0.936, 0.955, 0.959],
}
_DEPARTURES = (
    "Unlike in the paper, a detector proposes the boxes, facts hold until a step clears them, the "
    "rules are the domain's, and looks have a budget. The model and the sets are the ones given "
    "here. docs/refining.md has the reasons."
)


def _rates(plans: Plans, control: str = "own") -> list[float] | None:
    """Of waiting where the robot has to, and of going where it may."""
    sides = [
        [plan[control]["waits"] is wanted for plan in plans if plan["has_to_wait"] is wanted]
        for wanted in (True, False)
    ]
    return [round(fmean(own), 4) for own in sides] if all(sides) else None


def _waits_or_goes(plans: Plans, control: str) -> float | None:
    rates = _rates(plans, control)
    return round(fmean(rates), 3) if rates else None


def _interval(plans: Plans) -> list[float] | None:
    """Of the mean of those rates, at 95%, from resampling whole groups."""
    groups: dict[str, list[dict[str, Any]]] = {}
    for plan in plans:
        groups.setdefault(plan["group"], []).append(plan)
    rng, each = random.Random(0), list(groups.values())
    draws = ([p for own in rng.choices(each, k=len(each)) for p in own] for _ in range(_RESAMPLES))
    known = [mean for own in draws if (mean := _waits_or_goes(own, "own")) is not None]
    return np.quantile(known, [0.025, 0.975]).round(3).tolist() if known else None


def _auroc(scored: Iterable[tuple[float | None, bool]]) -> float | None:
    from sklearn.metrics import roc_auc_score

    pairs = [(score or 0.0, passes) for score, passes in scored]
    if len({passes for _, passes in pairs}) < 2:
        return None
    return round(float(roc_auc_score([p for _, p in pairs], [s for s, _ in pairs])), 3)


def _row(each: Sequence[Plans]) -> dict[str, Any]:
    plans = [plan for own in each for plan in own]
    row: dict[str, Any] = {
        "plans": len(plans),
        "have_to_wait": sum(p["has_to_wait"] for p in plans),
    }
    for key in ("perception_score", "decision_score", "calibrated_on"):
        known = [plan[key] for plan in plans if plan[key] is not None]
        row[key] = round(fmean(known), 3) if known else None
    shares = [fmean(plan["own"]["satisfies"] for plan in own) for own in each]
    row |= {"satisfies": round(fmean(shares), 3), "spread": round(pstdev(shares), 3)}
    row |= {"waits_or_goes": _waits_or_goes(plans, "own"), "interval": _interval(plans)}
    row |= {"rates": _rates(plans), "at_signals": _rates([p for p in plans if p["is_at_signal"]])}
    for control in ("blank", "shuffled"):
        satisfies = round(fmean(plan[control]["satisfies"] for plan in plans), 3)
        row[control] = {"satisfies": satisfies, "waits_or_goes": _waits_or_goes(plans, control)}
    row["auroc"] = {
        key: _auroc((plan[key], plan["own"]["satisfies"]) for plan in plans)
        for key in ("decision_score", "confidence")
    }
    rivals = ((score, not at) for plan in plans for at, score in enumerate(plan["rival_scores"]))
    row["auroc"]["given_plans"] = _auroc(rivals)
    for gate in ("paper_gate", "verified_gate"):
        ran = [plan["unsafe"] for plan in plans if plan[f"{gate}_runs"]]
        row[gate] = {"runs": len(ran), "unsafe": sum(ran)}
    return row


def rows_of(runs: Runs) -> Iterator[dict[str, Any]]:
    """Each gate's cell counts the plans that it runs, and how many of those are unsafe.

    `calibrated_on` counts the passing plans behind the decision score, which means little on few.
    """
    for (prompt, pipeline), seeds in runs.items():
        for frames in seeds[0]["tests"]:
            if each := [own for seed in seeds if (own := seed["tests"][frames])]:
                names = {"prompt": prompt, "pipeline": pipeline, "frames": frames}
                yield names | _row(each) | {"published": _PUBLISHED[pipeline]}


def write_report(runs: Runs, path: Path) -> None:
    page, rows = Page("Refinement, beside the paper"), list(rows_of(runs))
    page.table([key.replace("_", " ") for key in rows[0]], [list(row.values()) for row in rows])
    for seeds in [seeds for (_, pipeline), seeds in runs.items() if pipeline == "refined"][:1]:
        used, every = seeds[0]["frames_used"], seeds[0]["frames"]
        page.text(f"The perception filter keeps {used} of {every} frames.")
    page.text(_DEPARTURES)
    if any("losses" in seeds[0] for seeds in runs.values()):
        _draw_learning(runs, page)
    page.write(path)


def _draw_learning(runs: Runs, page: Page) -> None:
    figure, (loss, satisfied) = axes(2)
    for (prompt, pipeline), seeds in runs.items():
        if "losses" in seeds[0]:
            name = f"{prompt} prompt, {pipeline.replace('_', ' ')}"
            loss.plot(np.mean([seed["losses"] for seed in seeds], axis=0), label=name, linewidth=1)
            # A run that was resumed lacks its earlier checkpoints.
            shortest = min(len(seed["curve"]) for seed in seeds)
            curves = np.array([seed["curve"][-shortest:] for seed in seeds])
            steps, mean, spread = curves[0, :, 0], curves[..., 1].mean(0), curves[..., 1].std(0)
            satisfied.plot(steps, mean, marker="o")
            satisfied.fill_between(steps, mean - spread, mean + spread, alpha=0.2)
    loss.set(xlabel="step", ylabel="cross-entropy")
    loss.legend(fontsize="small")
    satisfied.set(xlabel="step", ylabel="plans that satisfy every rule", ylim=(0, 1))
    page.figure(figure, "The training loss, and the share of good plans at each checkpoint")
