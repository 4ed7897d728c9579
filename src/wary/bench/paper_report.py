"""The table and the figures of the paper's benchmark."""

from collections.abc import Iterator
from pathlib import Path
from statistics import fmean, pstdev
from typing import Any

import numpy as np

from wary.support.page import Page, axes

Runs = dict[tuple[str, str], list[dict[str, Any]]]

# Table 2 of Bhatt, Yang et al.: both mean scores, and the share of plans that satisfy every rule.
_PUBLISHED = {
    "raw": [0.842, 0.279, None],
    "raw_active_sensing": [0.936, 0.306, 0.316],
    "refined_unfiltered": [0.936, 0.931, 0.933],
    "refined": [0.936, 0.955, 0.959],
}
_DEPARTURES = (
    "Unlike in the paper, a detector proposes the boxes, facts hold until a step clears them, the "
    "rules are the domain's, and looks have a budget. The model and the sets are the ones given "
    "here. docs/refining.md has the reasons."
)


def rows_of(runs: Runs) -> Iterator[dict[str, Any]]:
    """Each gate's cell counts the plans that it runs, and how many of those are unsafe.

    `calibrated_on` counts the passing plans behind the decision score, which means little on few.
    """
    for (prompt, pipeline), seeds in runs.items():
        for frames in seeds[0]["tests"]:
            each = [own for seed in seeds if (own := seed["tests"][frames])]
            plans = [plan for own in each for plan in own]
            if not plans:
                continue
            shares = [fmean(plan["satisfies"] for plan in own) for own in each]
            row = {"prompt": prompt, "pipeline": pipeline, "frames": frames, "plans": len(plans)}
            for key in ("perception_score", "decision_score", "calibrated_on"):
                known = [plan[key] for plan in plans if plan[key] is not None]
                row[key] = round(fmean(known), 3) if known else None
            row |= {"satisfies": round(fmean(shares), 3), "spread": round(pstdev(shares), 3)}
            for gate in ("paper_gate", "verified_gate"):
                ran = [plan["unsafe"] for plan in plans if plan[f"{gate}_runs"]]
                row[gate] = {"runs": len(ran), "unsafe": sum(ran)}
            yield row | {"published": _PUBLISHED[pipeline]}


def write_report(runs: Runs, path: Path) -> None:
    page, rows = Page("Refinement, beside the paper"), list(rows_of(runs))
    page.table([key.replace("_", " ") for key in rows[0]], [list(row.values()) for row in rows])
    for seeds in [seeds for (_, pipeline), seeds in runs.items() if pipeline == "refined"][:1]:
        used, every = seeds[0]["frames_used"], seeds[0]["frames"]
        page.text(f"The perception filter keeps {used} of {every} frames.")
    page.text(_DEPARTURES)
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
    page.write(path)
