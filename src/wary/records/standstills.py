"""How a recorded mission moved: its path, its speed, and each standstill with its causes."""

import bisect
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from wary.geometry import Pose, Velocity
from wary.records.from_ros import pose_of
from wary.records.record import ODOMETRY, Record

SHORTEST_S = 0.5
_STIRS = Velocity(0.02, 0.04)
_LONGEST_STEP_S = 0.2
# By the mission's phase, and while it executes by the executor's cause.
KINDS = {
    "observing": "looking",
    "looking": "looking",
    "asking": "waiting for an answer",
    **dict.fromkeys(("clarifying", "planning", "judging", "idle"), "deciding"),
    "step": "a planned stop or wait",
    "signal": "a signal",
    "rule": "a rule",
    "person": "a person",
    "obstacle": "something in the way",
    "unseen": "what it cannot see",
    "sensor": "a sensor",
    "route": "no way on",
    "node": "a late node",
}
HELD = "held on the way"


@dataclass(frozen=True)
class Sample:
    time_s: float
    pose: Pose
    velocity: Velocity

    @property
    def is_moving(self) -> bool:
        forward_mps, turn_radps = abs(self.velocity.forward_mps), abs(self.velocity.turn_radps)
        return forward_mps > _STIRS.forward_mps or turn_radps > _STIRS.turn_radps


@dataclass(frozen=True)
class Cause:
    """`key` is one of KINDS, or `executing` where the record does not say more."""

    key: str
    text: str
    since_s: float
    lasted_s: float

    @property
    def kind(self) -> str:
        return KINDS.get(self.key, HELD)


@dataclass(frozen=True)
class Standstill:
    """The longest of its `causes` comes first."""

    since_s: float
    lasted_s: float
    pose: Pose
    causes: list[Cause]

    @property
    def main_causes(self) -> list[Cause]:
        """Those of a second or more. The shorter ones of a kind go together, under the longest."""
        long = [own for own in self.causes if own.lasted_s >= 2 * SHORTEST_S]
        short = dict[str, Cause]()
        for own in self.causes[len(long) :]:
            first = short.get(own.kind, replace(own, lasted_s=0.0))
            short[own.kind] = replace(first, lasted_s=first.lasted_s + own.lasted_s)
        joined = sorted([*long, *short.values()], key=lambda own: -own.lasted_s)
        return [joined[0], *(own for own in joined[1:] if own.lasted_s >= SHORTEST_S)]


def span_s(record: Record) -> tuple[float, float]:
    """For a record that has events. One with no end lasts until its last word."""
    ends = record.said("end") or [*record.events[-1:], *record.heard("scene")]
    return record.events[0].time_s, max(own.time_s for own in ends)


def motion_of(record: Record) -> list[Sample]:
    """From the odometry, or with none from the velocities that were commanded."""
    samples = [
        Sample(own.time_s, pose_of(own.message), Velocity(twist.linear.x, twist.angular.z))
        for own in record.heard(ODOMETRY)
        if (twist := own.message.twist.twist)
    ]
    if samples:
        return samples
    last = Sample(0.0, Pose(), Velocity())
    for own in record.heard("velocity"):
        pose = last.pose.moved(last.velocity, min(own.time_s - last.time_s, _LONGEST_STEP_S))
        last = Sample(own.time_s, pose, Velocity(own.message.linear.x, own.message.angular.z))
        samples.append(last)
    return samples


def _states(record: Record) -> Iterator[tuple[float, str, str]]:
    """Each change of what the robot says, with the key of its cause."""
    phase, cause, text = "observing", "", ""
    for heard in record.events:
        if heard.name == "status" and heard.message.phase != "idle":
            phase, text = heard.message.phase, heard.message.text
        elif heard.name == "progress":
            cause = heard.message.cause
        elif heard is not record.events[0]:
            continue
        yield heard.time_s, (phase == "executing" and cause) or phase, text


def _causes(states: list[tuple[float, str, str]], since_s: float, until_s: float) -> list[Cause]:
    lasted_s, began_s = dict[tuple[str, str], float](), dict[tuple[str, str], float]()
    for (at_s, key, text), (next_s, *_) in pairwise([*states, (until_s, "", "")]):
        if (overlap_s := min(next_s, until_s) - max(at_s, since_s)) > 0:
            lasted_s[key, text] = lasted_s.get((key, text), 0.0) + overlap_s
            began_s.setdefault((key, text), max(at_s, since_s))
    longest = Counter(lasted_s).most_common()
    return [Cause(*own, began_s[own], seconds) for own, seconds in longest]


def standstills(record: Record, motion: list[Sample]) -> list[Standstill]:
    (start_s, end_s), states = span_s(record), list(_states(record))
    moving_s = (own.time_s for own in motion if own.is_moving)
    marks_s, found = [start_s, *(own for own in moving_s if start_s < own < end_s), end_s], []
    times_s = [own.time_s for own in motion]
    for since_s, until_s in pairwise(marks_s):
        first, last = bisect.bisect_right(times_s, since_s), bisect.bisect_left(times_s, until_s)
        # Between two samples of a slow odometry, both moving, the robot did not stand.
        is_seen = first < last or since_s == start_s or until_s == end_s
        if until_s - since_s >= SHORTEST_S and is_seen:
            pose = motion[min(first, len(motion) - 1)].pose if motion else Pose()
            found.append(
                Standstill(since_s, until_s - since_s, pose, _causes(states, since_s, until_s))
            )
    return found
