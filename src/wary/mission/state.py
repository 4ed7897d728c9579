"""What a mission holds between one event and the next."""

import math
from dataclasses import dataclass, field
from enum import Enum

from wary.clarify import Question
from wary.command import Command, Leg
from wary.domain import Domain
from wary.mission.look_round import LookRound
from wary.mission.messages import Placed
from wary.places import names_in
from wary.profile import Profile
from wary.scene import Scene


class Phase(str, Enum):
    IDLE = "idle"
    OBSERVING = "observing"
    CLARIFYING = "clarifying"
    ASKING = "asking"
    PLANNING = "planning"
    JUDGING = "judging"
    EXECUTING = "executing"


SERVED_BY = {
    Phase.OBSERVING: "perception",
    Phase.CLARIFYING: "clarifier",
    Phase.PLANNING: "planner",
    Phase.JUDGING: "gate",
    Phase.EXECUTING: "executor",
}


@dataclass(frozen=True)
class Mission:
    """`command` holds the legs that are still to drive, and `status` is for the operator.

    `pace_mps` outlasts a command, and `corrected_mps` is for the leg under way; 0 is no word on it.
    `aimed_in` is the scene that the leg's target was picked in. `unread` is the grammar's
    question, while a model is asked for readings to offer in its place. `misheard` is an answer
    that was not understood, and `plan_id` that of the command's latest plan to be followed.

    While idle, `ended` is the last mission as it stood at its `outcome`, and `broken_off` the
    last that can be resumed.
    """

    domain: Domain = field(repr=False)
    profile: Profile = field(repr=False)
    phase: Phase = Phase.IDLE
    status: str = "Ready for a command."
    request: int = 0
    deadline_s: float = math.inf
    command: Command = field(default=Command(()))
    scene: Scene = field(default=Scene({}))
    question: Question | None = None
    unread: Question | None = None
    looks: int = 0
    plans: int = 0
    questions: int = 0
    may_seek_m: float = 0.0
    is_seeking: bool = False
    is_under_way: bool = False
    line_ahead_m: float = math.nan
    pace_mps: float = 0.0
    corrected_mps: float = 0.0
    aimed_in: Scene = field(default=Scene({}))
    look_round: LookRound = field(default=LookRound())
    told_places: tuple[str, ...] = ()
    misheard: str = ""
    legs_done: tuple[str, ...] = ()
    plan_id: str = ""
    is_guarding: bool = False
    placed: Placed = field(default=Placed())
    outcome: str = ""
    ended: "Mission | None" = field(default=None, repr=False, compare=False)
    broken_off: "Mission | None" = field(default=None, repr=False, compare=False)

    @property
    def places(self) -> tuple[str, ...]:
        return (*names_in(self.profile.mission.places), *self.told_places)

    @property
    def leg(self) -> Leg:
        return self.command.legs[0]

    def legs_in_words(self) -> list[str]:
        """None until the whole command is understood."""
        is_read = self.command.is_understood and not self.is_guarding
        return [leg.in_words(self.domain) for leg in self.command.legs if is_read]
