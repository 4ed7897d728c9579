"""The time that each of the three doubts cost a recorded mission."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from wary.records.record import Message, Record

DOUBTS = {"sight": "what it saw", "command": "what was asked", "plan": "whether a plan was safe"}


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
