"""What a review adds up as it goes. Only the list of standstills grows with the drive."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from wary.domain import Domain
from wary.perception.calibration import wrong_facts
from wary.review._judge import Verdict
from wary.scene import State
from wary.support.images import Frame, encode_image

_SHOWN, _PICTURE_PX = 12, 480
# The robot would not have set off in a shorter gap.
_GAP_S = 0.5
_BINS = 200


@dataclass
class Standstill:
    first_frame: int
    since_s: float
    until_s: float
    reasons: Counter[str] = field(default_factory=Counter)

    @property
    def lasted_s(self) -> float:
        return self.until_s - self.since_s

    @property
    def reason(self) -> str:
        return self.reasons.most_common(1)[0][0]


class Timeline:
    """For stretches of equal length: the frames, and how many stand, are unsure, are unfamiliar."""

    def __init__(self) -> None:
        self.bin_s, self.bins = 0.25, defaultdict[int, Counter[str]](Counter)

    def add(self, time_s: float, **flags: bool) -> None:
        while time_s >= _BINS * self.bin_s:
            fine, self.bins, self.bin_s = self.bins, defaultdict(Counter), 2 * self.bin_s
            for at, counts in fine.items():
                self.bins[at // 2] += counts
        self.bins[int(time_s / self.bin_s)].update(["frames", *filter(flags.get, flags)])


class Tally:
    """`pictures` has a JPEG of each of the longest standstills, by its first frame."""

    def __init__(self, domain: Domain) -> None:
        self.frames, self.duration_s, self.timeline = 0, 0.0, Timeline()
        self.counts, self.causes = Counter[str](), Counter[str]()
        self.states = {name: Counter[State]() for name in domain.facts}
        self.errors = {name: Counter[str]() for name in domain.facts}
        self.standstills: list[Standstill] = []
        self.pictures: dict[int, bytes] = {}
        self.period_s, self._stood = 0.0, False

    @property
    def usable(self) -> int:
        return self.frames - self.counts["unusable"]

    def add(self, number: int, verdict: Verdict, picture: Frame) -> None:
        self.period_s = verdict.time_s - self.duration_s
        scene, self.frames, self.duration_s = verdict.scene, self.frames + 1, verdict.time_s
        flags = {"stands": verdict.stands, "unfamiliar": scene.unfamiliar}
        flags |= {"unsure": bool(scene.named(State.UNSURE)), "unusable": bool(scene.fault)}
        self.counts.update(filter(flags.get, flags))
        self.timeline.add(verdict.time_s, **flags)
        for name, state in scene.facts.items() if not scene.fault else ():
            self.states[name][state] += 1
        if self._stood:
            self.standstills[-1].until_s = verdict.time_s
        if verdict.stands:
            self._note_standing(number, verdict, picture)
        self._stood = verdict.stands

    def finish(self) -> None:
        """The last frame lasts as long as the one before it."""
        if self._stood:
            self.standstills[-1].until_s += self.period_s

    def _note_standing(self, number: int, verdict: Verdict, picture: Frame) -> None:
        self.causes[verdict.cause] += 1
        if not self.standstills or verdict.time_s - self.standstills[-1].until_s > _GAP_S:
            for last in self.standstills[-1:]:
                last.reasons = Counter(dict(last.reasons.most_common(1)))
            shown = (own for own in self.standstills if own.first_frame in self.pictures)
            kept = heapq.nlargest(_SHOWN, shown, key=lambda own: own.lasted_s)
            self.pictures = {own.first_frame: self.pictures[own.first_frame] for own in kept}
            self.pictures[number] = encode_image(picture, "jpeg", _PICTURE_PX)
            self.standstills.append(Standstill(number, verdict.time_s, verdict.time_s))
        self.standstills[-1].until_s = verdict.time_s
        self.standstills[-1].reasons[verdict.reason] += 1

    def compare(self, verdict: Verdict, truth: Mapping[str, bool], must_stand: bool) -> list[str]:
        """With a frame's labels. Gives the facts that it has wrong."""
        wrong = wrong_facts(verdict.scene, truth)
        for name, holds in truth.items():
            self.errors[name]["true" if holds else "false"] += 1
            self.errors[name]["missed" if holds else "false_alarms"] += name in wrong
        self.counts.update({"labelled": int(bool(truth)), "wrong": int(bool(wrong))})
        self.counts.update(
            {"must_stand": int(must_stand), "goes_wrongly": int(must_stand and not verdict.stands)}
        )
        return wrong

    def summary(self) -> dict[str, Any]:
        def share(count: int, of: int = self.frames) -> float | None:
            return round(count / of, 4) if of else None

        summary = {
            "frames": self.frames,
            "duration_s": round(self.duration_s, 2),
            "standing_share": share(self.counts["stands"]),
            "standstills": len(self.standstills),
            "causes": dict(self.causes.most_common()),
            "unsure_share": {n: share(c[State.UNSURE], c.total()) for n, c in self.states.items()},
            "unfamiliar_share": share(self.counts["unfamiliar"], self.usable),
            "unusable_share": share(self.counts["unusable"]),
        }
        facts = {
            name: {key: own[key] for key in ("true", "missed", "false", "false_alarms")}
            | {"miss_rate": share(own["missed"], own["true"])}
            | {"false_alarm_rate": share(own["false_alarms"], own["false"])}
            for name, own in self.errors.items()
            if own
        }
        totals = {
            key: self.counts[key] for key in ("labelled", "wrong", "must_stand", "goes_wrongly")
        }
        return summary | ({"errors": totals | {"facts": facts}} if facts else {})
