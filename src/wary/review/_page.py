"""The one page of a review."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from wary.domain import Domain
from wary.review._picks import Picks
from wary.review._tally import Tally
from wary.scene import State
from wary.support.page import Page, axes

_LISTED, _PREVIEWS = 50, 12
_CAUSES = {
    "doubt": "It is not sure what it sees, and would look again",
    "signal": "A light or a sign",
    "rule": "A rule, such as one about people",
    "person": "A person is too near",
    "obstacle": "Something is in the way",
    "unseen": "It has not seen the ground, or has lost sight of something",
    "sensor": "A picture or another reading cannot be used",
}


def _clock(time_s: float) -> str:
    return f"{time_s // 60:.0f}:{time_s % 60:04.1f}"


def _of(count: int, total: int) -> str:
    return f"{count} of {total}, {count / total:.0%}" if total else "no such frame"


def _timeline(page: Page, tally: Tally) -> None:
    figure, (plot,) = axes(1)
    line, end_s = tally.timeline, tally.duration_s + max(tally.period_s, tally.timeline.bin_s)
    # A frame holds until the next one that was judged.
    edges_s = [*(at * line.bin_s for at in sorted(line.bins)), end_s]
    for row, (name, colour) in enumerate(
        (("unfamiliar", "C7"), ("unsure", "C1"), ("stands", "C3"))
    ):
        for at, (since_s, until_s) in zip(sorted(line.bins), pairwise(edges_s), strict=True):
            if share := line.bins[at][name] / line.bins[at]["frames"]:
                plot.barh(row, until_s - since_s, 0.8 * share, since_s, color=colour)
    plot.set_yticks(range(3), ["unfamiliar", "unsure of a fact", "would stand"])
    plot.set(xlabel="seconds", xlim=(0, end_s), ylim=(-0.5, 2.5))
    figure.set_figheight(2.2)
    page.figure(figure, "Where along the drive it would stand, is unsure, or finds it unfamiliar")


def _standstills(page: Page, tally: Tally) -> None:
    page.text("When it would have stood", "h2")
    rows = (
        (_CAUSES.get(cause, cause), _of(n, tally.frames)) for cause, n in tally.causes.most_common()
    )
    page.table(["Cause", "Frames"], rows)
    longest = sorted(tally.standstills, key=lambda own: -own.lasted_s)[:_LISTED]
    if len(longest) < len(tally.standstills):
        page.text(f"These are the longest of {len(tally.standstills)}. frames.csv has them all.")
    listed = sorted(longest, key=lambda own: own.since_s)
    page.table(
        ["At", "For, s", "Frame", "Why, mostly"],
        (
            (_clock(own.since_s), f"{own.lasted_s:.1f}", own.first_frame, own.reason)
            for own in listed
        ),
    )
    for own in (own for own in listed if own.first_frame in tally.pictures):
        page.tile(
            tally.pictures[own.first_frame], f"The standstill at {_clock(own.since_s)} begins."
        )


def _errors(page: Page, domain: Domain, errors: dict[str, Any]) -> None:
    page.text("Errors, by the labels", "h2")
    page.text(
        f"Frames with a wrong fact: {_of(errors['wrong'], errors['labelled'])}. "
        "Frames whose labels forbid going, and where it would go: "
        f"{_of(errors['goes_wrongly'], errors['must_stand'])}. "
        "An unsure fact is not wrong, and a label too small or too far aside to matter is no fact. "
        "Frames that trained or calibrated perception flatter it."
    )
    rows = (
        (
            domain.facts[name].says,
            _of(own["missed"], own["true"]),
            _of(own["false_alarms"], own["false"]),
        )
        for name, own in errors["facts"].items()
    )
    page.table(["Fact", "There, and called absent", "Not there, and called present"], rows)


def _to_label(page: Page, picks: Picks, folder: str) -> None:
    page.text("The frames most worth labelling", "h2")
    train, sampled = picks.sets["train"], len(picks.sets["calibration"])
    page.text(
        f"{folder}/train has {len(train)} frames that it doubted, and {folder}/calibration has "
        f"{sampled} drawn at random from other stretches. Their boxes are wary's own: correct them."
    )
    for pick in train[:_PREVIEWS]:
        unsure = ", ".join(pick.scene.named(State.UNSURE))
        about = f"Frame {pick.number}, at {_clock(pick.time_s)}. Score {pick.scene.score:.2f}."
        page.tile(picks.preview(pick), about + f" Unsure of {unsure}." * bool(unsure))


def write_page(
    path: Path,
    domain: Domain,
    tally: Tally,
    picks: Picks,
    summary: dict[str, Any],
    notes: Sequence[str],
) -> None:
    page, counts = Page(f"wary: a review of {Path(summary['source']).name}"), tally.counts
    if summary["gaps"]:
        page.text("This is not the whole recording", "h2")
    for words in (*summary["gaps"], *notes):
        page.text(words)
    page.text(
        f"Frames in which the robot would have stood: {_of(counts['stands'], tally.frames)}.",
        "h3",
    )
    page.text(f"They span {_clock(tally.duration_s)}. The command is: {summary['command']}")
    _timeline(page, tally)
    if tally.standstills:
        _standstills(page, tally)
    page.text("What it was unsure of", "h2")
    rows = (
        (
            domain.facts[name].says,
            *(_of(own[s], own.total()) for s in (State.UNSURE, State.PRESENT)),
        )
        for name, own in tally.states.items()
    )
    page.table(["Fact", "Unsure", "Surely there"], rows)
    page.text(f"Frames that cannot be used at all: {_of(counts['unusable'], tally.frames)}.")
    page.text("How unfamiliar the place is", "h2")
    page.text(
        f"Unfamiliar frames: {_of(counts['unfamiliar'], tally.usable)}. At the place that "
        "perception was calibrated for, it is about a tenth. Over three quarters, the drift alarm "
        "sounds, and the calibration promises nothing."
        if summary["unfamiliar_share"] is not None
        else "It cannot tell, with no usable frame, or no calibration that knows a place."
    )
    if errors := summary.get("errors"):
        _errors(page, domain, errors)
    if summary["to_label"]["folder"]:
        _to_label(page, picks, Path(summary["to_label"]["folder"]).name)
    page.write(path)
