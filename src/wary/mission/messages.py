"""What goes into the mission's state machine, and what it asks to have done.

Each request has a number, and its reply repeats it, so that a late reply can be dropped.
"""

from dataclasses import dataclass
from typing import Literal

from wary.clarify import Question
from wary.command import Command, Leg
from wary.judgement import Draft, Judgement
from wary.mission.doubt import Doubt
from wary.scene import Scene

Outcome = Literal[
    "done",
    "shadow",
    "cancelled",
    "bad_command",
    "unsure",
    "unclear",
    "refused",
    "blocked",
    "failed",
]


@dataclass(frozen=True)
class Commanded:
    text: str


@dataclass(frozen=True)
class Answered:
    text: str


@dataclass(frozen=True)
class Cancelled:
    reason: str


@dataclass(frozen=True)
class Blocked:
    """The base will not move, whatever the plan."""

    reason: str


@dataclass(frozen=True)
class Located:
    """On a taught route or a map; NaN where the robot is on none."""

    line_ahead_m: float


@dataclass(frozen=True)
class Tick:
    pass


@dataclass(frozen=True)
class Reply:
    request: int


@dataclass(frozen=True)
class Observed(Reply):
    scene: Scene


@dataclass(frozen=True)
class Clarified(Reply):
    question: Question | None


@dataclass(frozen=True)
class Planned(Reply):
    draft: Draft


@dataclass(frozen=True)
class Judged(Reply):
    judgement: Judgement


@dataclass(frozen=True)
class Followed(Reply):
    outcome: Outcome
    reason: str


@dataclass(frozen=True)
class Failed(Reply):
    reason: str


Event = Commanded | Answered | Cancelled | Blocked | Located | Tick | Reply


@dataclass(frozen=True)
class Observe:
    """A scene from a frame taken after this request. With a `doubt`, it is a second look."""

    request: int
    doubt: Doubt | None = None


@dataclass(frozen=True)
class Clarify:
    request: int
    command: Command
    scene: Scene


@dataclass(frozen=True)
class Ask:
    question: Question


@dataclass(frozen=True)
class MakePlan:
    request: int
    leg: Leg
    scene: Scene
    broken: tuple[str, ...]


@dataclass(frozen=True)
class Judge:
    request: int
    leg: Leg
    scene: Scene
    draft: Draft


@dataclass(frozen=True)
class Follow:
    request: int
    plan_id: str


@dataclass(frozen=True)
class Abandon:
    """Cancel whatever is under way; the robot stands."""


@dataclass(frozen=True)
class Finish:
    outcome: Outcome
    reason: str


Effect = Observe | Clarify | Ask | MakePlan | Judge | Follow | Abandon | Finish
