"""One page about one record or many: what happened, and which doubt cost the most time."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from wary.perception.drawing import annotated
from wary.records.from_ros import scene_of, seconds
from wary.records.record import Message, Record
from wary.support.images import encode_image
from wary.support.page import Page, axes

DOUBTS = {"sight": "what it saw", "command": "what was asked", "plan": "whether a plan was safe"}
_PICTURE_PX = 480


@dataclass(frozen=True)
class Intervention:
    """It lasts until the next decision, which is when the doubt was settled or met again."""

    at_s: float
    lasted_s: float
    doubt: str
    cause: str


def _doubt_of(heard: Message) -> tuple[str, str] | None:
    event = heard.message
    if heard.name == "verdict":
        return None if event.approved else ("plan", event.reason)
    doubt = {"look": "sight", "clarify": "command"}.get(event.kind)
    return (doubt, event.text) if doubt and event.result else None


def interventions(record: Record) -> Iterator[Intervention]:
    turns = [heard for heard in record.events if heard.name in ("event", "verdict")]
    for heard, following in pairwise([*turns, *record.events[-1:]]):
        if found := _doubt_of(heard):
            lasted_s = max(following.time_s - heard.time_s, 0.0)
            yield Intervention(heard.time_s - record.events[0].time_s, lasted_s, *found)


def _said(record: Record, kind: str) -> Iterator[Message]:
    return (h for h in record.events if h.name == "event" and h.message.kind == kind)


def _timeline(page: Page, record: Record, start_s: float) -> None:
    figure, (plot,) = axes(1)
    figure.set_figwidth(9)
    scenes = [(h.time_s - start_s, h.message.score) for h in record.heard("scene")]
    verdicts = [h for h in record.events if h.name == "verdict"]
    plot.plot([at for at, _ in scenes], [score for _, score in scenes], label="perception score")
    plot.axhline(record.manifest.profile["perception"]["threshold"], color="C0", linestyle=":")
    scores = [h.message.decision_score for h in verdicts]
    plot.plot(
        [h.time_s - start_s for h in verdicts], scores, "D", color="C1", label="decision score"
    )
    for threshold in {h.message.threshold for h in verdicts}:
        plot.axhline(threshold, color="C1", linestyle="--", linewidth=0.8)
    for own in interventions(record):
        plot.axvspan(own.at_s, own.at_s + own.lasted_s, color="C3", alpha=0.15)
    plot.set(xlabel="seconds since the command; shaded: in doubt", ylim=(-0.03, 1.03))
    plot.legend(loc="lower right")
    page.figure(figure, "Both scores over time, with their thresholds")


def _mission(page: Page, record: Record) -> None:
    command = next((h.message.text for h in _said(record, "command")), "")
    page.text(command or record.folder.name, "h2")
    ends = (f"{h.message.result}: {h.message.text}" for h in _said(record, "end"))
    page.text(f"{record.folder.name}. {next(ends, 'The record is cut off before its end.')}")
    if not record.events:
        return
    start_s = record.events[0].time_s
    _timeline(page, record, start_s)
    if found := list(interventions(record)):
        rows = [(f"{i.at_s:.1f}", f"{i.lasted_s:.1f}", DOUBTS[i.doubt], i.cause) for i in found]
        page.table(["At, s", "For, s", "Unsure of", "Cause"], rows)
    page.text("What it said and heard", "h3")
    told = [
        (f"{h.time_s - start_s:.1f}", "wary" if h.name == "status" else "operator", h.message.text)
        for h in record.events
        if h.name == "status" or getattr(h.message, "kind", "") in ("command", "answer")
    ]
    page.table(["At, s", "Who", "Words"], told)
    for heard in _said(record, "picture"):
        if (frame := record.frame_at(seconds(heard.message.scene.header.stamp))) is not None:
            about = f"The picture that was asked for, at {heard.time_s - start_s:.1f} s"
            page.text(about, "h3")
            page.image(encode_image(frame, "jpeg", _PICTURE_PX), "jpeg", about)
    page.text("What it decided on", "h3")
    for heard in _said(record, "look"):
        if (frame := record.frame_at(seconds(heard.message.scene.header.stamp))) is not None:
            about = f"At {heard.time_s - start_s:.1f} s. {heard.message.text or 'Sure enough.'}"
            picture = annotated(frame, scene_of(heard.message.scene))
            page.image(encode_image(picture, "jpeg", _PICTURE_PX), "jpeg", about)
            page.text(about)
    page.table(["In force", ""], (record.manifest.models | record.manifest.files).items())


def write_report(records: Iterable[Record], path: Path) -> dict[str, float]:
    """Gives the seconds that each doubt cost."""
    page, missions = Page("wary: a report of missions"), Page("")
    lost_s, counts = dict.fromkeys(DOUBTS, 0.0), Counter[str]()
    for record in records:
        _mission(missions, record)
        for own in interventions(record):
            lost_s[own.doubt] += own.lasted_s
            counts[own.doubt] += 1
    worst = max(lost_s, key=lost_s.__getitem__)
    has_cost = not math.isclose(lost_s[worst], 0)
    page.text(
        f"Most time went to doubt about {DOUBTS[worst]}." if has_cost else "No doubt cost any time."
    )
    rows = [(words, counts[doubt], f"{lost_s[doubt]:.1f}") for doubt, words in DOUBTS.items()]
    page.table(["Unsure of", "Times", "Seconds"], rows)
    page.extend(missions)
    page.write(path)
    return lost_s
