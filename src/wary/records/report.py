"""One page about one record or many: how each mission ended, and where and why it stood."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from wary.motion.base import STOPS
from wary.records._evidence import evidence_for, look_evidence
from wary.records.bag import METADATA
from wary.records.doubts import DOUBTS, interventions
from wary.records.from_ros import seconds
from wary.records.record import LOOK_IMAGE, Record
from wary.records.standstills import Sample, Standstill, motion_of, span_s, standstills
from wary.support.images import encode_image
from wary.support.page import Link, Page, axes

_PICTURE_PX, _PLOT_IN = 480, 4.6
# With more missions than this, each is folded away, so that the page stays a list.
_UNFOLDED = 3
# The base's word on a stop may be recorded this long after the mission's.
_TOGETHER_S = 0.5


def _command_of(record: Record) -> str:
    events = [own.message for own in record.said("command")]
    return (
        f"{'Resumed: ' * bool(events[0].result)}{events[0].text}" if events else record.folder.name
    )


def _ending_of(record: Record) -> tuple[str, str]:
    if ends := record.said("end"):
        end, until_s = ends[0].message, ends[0].time_s + _TOGETHER_S
        bases = [own.message for own in record.heard("base_state") if own.time_s <= until_s]
        if end.result == "blocked" and bases and bases[-1].mode == "stopped":
            words = STOPS.get(getattr(bases[-1], "cause", ""))  # Release 0.1 recorded no cause.
            return "stopped", f"{words}." if words else end.text
        return end.result, end.text
    if (record.folder / METADATA).exists():
        return "no ending", "The recording was closed before the mission had ended."
    return "no ending", "The record is cut off before its end, or still being written."


def _motion(page: Page, record: Record, motion: list[Sample], stood: list[Standstill]) -> None:
    (start_s, end_s), origin = span_s(record), motion[0].pose
    figure, (plot,) = axes(1, _PLOT_IN)
    ahead_m, left_m = origin.view(np.array([(own.pose.x_m, own.pose.y_m) for own in motion])).T
    plot.plot(ahead_m, left_m, ahead_m[-1], left_m[-1], "sk")
    numbers, near_m = (
        defaultdict[tuple[float, float], list[int]](list),
        max(np.ptp(ahead_m), np.ptp(left_m), 1.0) / 20,
    )
    for number, own in enumerate(stood, start=1):
        place = origin.sees(own.pose.x_m, own.pose.y_m)
        numbers[next((at for at in numbers if math.dist(at, place) < near_m), place)] += [number]
    for place, here in numbers.items():
        plot.plot(*place, "oC3")
        plot.annotate(",".join(map(str, here)), place, (4, 5), textcoords="offset points")
    plot.update_datalim([(-0.5, -0.5), (0.5, 0.5)])
    plot.set(xlabel="metres ahead of the start", ylabel="metres to the left")
    plot.axis("equal")
    page.tile(figure, "The path, with the standstills by number. The square is its end.")
    figure, (plot,) = axes(1, _PLOT_IN)
    plot.plot([own.time_s - start_s for own in motion], [s.velocity.forward_mps for s in motion])
    for own in stood:
        since_s = own.since_s - start_s
        plot.axvspan(since_s, since_s + own.lasted_s, color="C3", alpha=0.15, linewidth=0)
    plot.update_datalim([(0, 0), (end_s - start_s, 0.2)])
    plot.set(xlabel="seconds since the command", ylabel="metres a second")
    page.tile(figure, "The speed. Standstills are shaded.")


def _standstills(page: Page, record: Record, stood: list[Standstill]) -> None:
    page.text("Standstills", "h3")
    start_s, rows = span_s(record)[0], []
    for number, own in enumerate(stood, start=1):
        why = "\n".join(
            f"{cause.kind.capitalize()}, {cause.lasted_s:.1f} s: {cause.text}"
            for cause in own.main_causes
        )
        rows.append((number, f"{own.since_s - start_s:.1f}", f"{own.lasted_s:.1f}", why))
    page.table(["", "At, s", "For, s", "Why"], rows)
    for number, evidence in enumerate(evidence_for(record, stood), start=1):
        if evidence:
            picture = encode_image(evidence.frame, "jpeg", _PICTURE_PX)
            page.tile(picture, f"Standstill {number}. {evidence.words}")


def _scores(page: Page, record: Record, start_s: float) -> None:
    figure, (plot,) = axes(1, _PLOT_IN)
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
    plot.set(xlabel="seconds since the command", ylim=(-0.03, 1.03))
    plot.legend(loc="lower right")
    page.tile(figure, "Both scores over time, with their thresholds.")


def _speaker(topic: str, message: Any) -> str:
    """Empty for a message that holds nobody's words."""
    kind = getattr(message, "kind", "")
    if kind in ("command", "answer"):
        return "Resume" if message.result else "operator"
    return "wary" * (topic == "status" or kind == "reading")


def _details(record: Record, start_s: float) -> Page:
    page, asides = Page(""), list(record.heard(LOOK_IMAGE))
    told: list[tuple[str, str, str]] = []
    for heard in record.events:
        if speaker := _speaker(heard.name, heard.message):
            words = (speaker, heard.message.text)
            told += [(f"{heard.time_s - start_s:.1f}", *words)] * (
                not told or told[-1][1:] != words
            )
    page.table(["At, s", "Who", "Words"], told)
    if found := list(interventions(record)):
        rows = [(f"{i.at_s:.1f}", f"{i.lasted_s:.1f}", DOUBTS[i.doubt], i.cause) for i in found]
        page.table(["At, s", "For, s", "Unsure of", "Cause"], rows)
    _scores(page, record, start_s)
    for look in record.said("look"):
        if evidence := look_evidence(record, look, asides):
            picture = encode_image(evidence.frame, "jpeg", _PICTURE_PX)
            page.tile(picture, f"At {look.time_s - start_s:.1f} s. {evidence.words}")
    return page


def _mission(record: Record, motion: list[Sample], stood: list[Standstill]) -> Page:
    page, start_s = Page(""), span_s(record)[0]
    if any(own.is_moving for own in motion):
        _motion(page, record, motion, stood)
    else:
        page.text("The robot did not move.")
    if stood:
        _standstills(page, record, stood)
    for heard in record.said("picture"):
        if (frame := record.frame_at(seconds(heard.message.scene.header.stamp))) is not None:
            about = f"The picture that was asked for, at {heard.time_s - start_s:.1f} s."
            page.tile(encode_image(frame, "jpeg", _PICTURE_PX), about)
    page.fold("All that it said, heard and decided on", _details(record, start_s))
    return page


def _in_force(numbers: dict[tuple[tuple[str, str], ...], list[int]]) -> Page:
    page = Page("")
    for parts, own in numbers.items():
        page.text(f"In mission{'s' * (len(own) > 1)} {', '.join(map(str, own))}", "h3")
        page.table(["Setting", "Identity"], parts)
    return page


def write_report(records: Iterable[Record], path: Path) -> dict[str, float]:
    """Gives the seconds that each doubt cost."""
    doubt_s, stood_s, outcomes = (
        dict.fromkeys(DOUBTS, 0.0),
        defaultdict[str, float](float),
        Counter[str](),
    )
    rows: list[Sequence[object]] = []
    is_simulated = False
    missions, in_force = list[tuple[str, str, Page]](), defaultdict(list)
    for number, record in enumerate(records, start=1):
        command, (outcome, reason) = _command_of(record), _ending_of(record)
        body, took_s, stood = Page(""), 0.0, []
        if record.events:
            stood = standstills(record, motion := motion_of(record))
            body, took_s = _mission(record, motion, stood), float(np.ptp(span_s(record)))
        for own in interventions(record):
            doubt_s[own.doubt] += own.lasted_s
        for cause in (cause for own in stood for cause in own.causes):
            stood_s[cause.kind] += cause.lasted_s
        outcomes[outcome] += 1
        is_simulated |= bool(record.manifest.profile["topics"].get("clock"))
        in_force[tuple((record.manifest.models | record.manifest.files).items())].append(number)
        link, still_s = Link(command, f"mission-{number}"), sum(own.lasted_s for own in stood)
        rows.append((number, link, outcome, f"{took_s:.0f}", f"{still_s:.0f}"))
        missions.append((command, f"{outcome}: {reason} ({record.folder.name})", body))
    page = Page("wary: a report of missions")
    page.text(f"{', '.join(f'{count} {name}' for name, count in outcomes.most_common())}.")
    page.table(["", "Command", "Outcome", "Took, s", "Stood, s"], rows)
    if is_simulated:
        page.text("Times are by the simulator's clock, which a busy computer slows down.")
    longest = sorted(stood_s.items(), key=lambda own: -own[1])
    page.text("Why the robot stood", "h2")
    page.table(
        ["Cause", "Seconds"], ((k.capitalize(), f"{s:.1f}") for k, s in longest if s >= 0.05)
    )
    for number, (command, ending, body) in enumerate(missions, start=1):
        page.text(
            f"{number}. {command}", "h2" if len(rows) <= _UNFOLDED else "h4", f"mission-{number}"
        )
        if len(rows) <= _UNFOLDED:
            page.text(ending)
            page.extend(body)
        else:
            page.fold(ending, body)
    page.fold("The models and calibrations in force", _in_force(in_force))
    page.write(path)
    return doubt_s
