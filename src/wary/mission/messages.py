"""What goes into the mission's state machine, and what it asks to have done.

Each request has a number, and its reply repeats it, so that a late reply can be dropped.
"""

from dataclasses import dataclass
from typing import Literal

from wary.clarify import Question
from wary.command import Command, Leg
from wary.judgement import Draft, Judgement
from wary.mission.doubt import Doubt
from wary.motion.progress import Footing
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
class Guarded:
    """Another program has given Nav2 a goal, which the executor knows by that id."""

    goal_id: str


@dataclass(frozen=True)
class Answered:
    text: str


@dataclass(frozen=True)
class Cancelled:
    reason: str
    outcome: Outcome = "cancelled"


@dataclass(frozen=True)
class Located:
    """To the next junction's line: infinite if none is known, and NaN off a route or a map."""

    line_ahead_m: float


@dataclass(frozen=True)
class Placed:
    """Where the robot is as to the executor's latest plan. It has no `footing` while that runs."""

    plan_id: str = ""
    footing: Footing | None = None


@dataclass(frozen=True)
class Resumed:
    pass


@dataclass(frozen=True)
class Tick:
    pass


@dataclass(frozen=True)
class Proposals:
    readings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Replied:
    """A port's answer. An outcome with its reason ends a plan, or any request that has failed."""

    request: int
    answer: Scene | Question | Proposals | Draft | Judgement | tuple[Outcome, str] | None


Event = Commanded | Guarded | Answered | Cancelled | Located | Placed | Resumed | Tick | Replied


@dataclass(frozen=True)
class Observe:
    """A scene from a frame taken after this request. With a `doubt`, it is a second look.

    `wanted` holds the labels of the target that is looked for.
    """

    request: int
    doubt: Doubt | None = None
    wanted: tuple[str, ...] = ()


@dataclass(frozen=True)
class Clarify:
    request: int
    command: Command
    scene: Scene


@dataclass(frozen=True)
class Propose:
    request: int
    words: str
    scene: Scene
    places: tuple[str, ...]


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
    resumes: bool = False


@dataclass(frozen=True)
class Abandon:
    """Cancel whatever is under way; the robot stands."""


@dataclass(frozen=True)
class Turn:
    """One decision, with the command as it stood and the scene: all that replay needs.

    `result` is the doubt's cause, the question's category, `approved` or `refused`, or the outcome.
    The rest of a command is `resumed` with its old plan, or `retried` with a new one.
    """

    kind: Literal[
        "command", "look", "clarify", "propose", "answer", "plan", "reading", "picture", "end"
    ]
    result: str = ""
    text: str = ""
    command: Command | None = None
    scene: Scene | None = None


Request = Observe | Clarify | Propose | MakePlan | Judge | Follow
Effect = Request | Abandon | Turn
