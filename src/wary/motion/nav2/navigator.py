"""What Nav2 has told, and which of its goals may move the robot."""

import math
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import Protocol

import numpy as np

from wary.geometry import STILL, Points, Pose, Velocity

# An id that starts so is one of wary's, even after a restart.
_OURS = b"wary".hex()
# A goal from outside is taken up within this time, or cancelled.
_TAKEN_S = 5.0
_FRESH_S = 0.5


class GoalState(IntEnum):
    """As in action_msgs. Humble's result is empty, so a goal is judged by this alone."""

    UNKNOWN = 0
    ACCEPTED = 1
    EXECUTING = 2
    CANCELING = 3
    SUCCEEDED = 4
    CANCELED = 5
    ABORTED = 6

    @property
    def is_active(self) -> bool:
        return self in (GoalState.ACCEPTED, GoalState.EXECUTING)


@dataclass(frozen=True)
class Goal:
    """Its `key` is its id in hex, and `began_s` when its server accepted it."""

    key: str
    action: str
    state: GoalState
    began_s: float

    @property
    def is_ours(self) -> bool:
        return self.key.startswith(_OURS)


class Link(Protocol):
    """The way to Nav2. Unless it is patient, its progress check allows `allowance_s` of rest."""

    @property
    def allowance_s(self) -> float: ...

    def is_ready(self) -> bool: ...

    def send(self, key: str, pose: Pose) -> None: ...

    def cancel(self, goal: Goal) -> None: ...

    def be_patient(self, is_patient: bool) -> None: ...


class Navigator:
    """One goal at a time is `current`. Only the goals of the actions in `guards` may be others'.

    Times are ROS time, and `path` lies in the site's frame. A `problem` is for the operator.
    """

    def __init__(self, link: Link, guards: Iterable[str]) -> None:
        self.link, self._guards = link, set(guards)
        self.current = self.problem = ""
        self.path: Points = np.zeros((0, 2))
        self.path_s = self._wished_s = self._held_s = -math.inf
        self._wish, self._goals, self._dismissed = STILL, dict[str, Goal](), set[str]()

    def hear_velocity(self, velocity: Velocity, now_s: float) -> None:
        is_sound = math.isfinite(velocity.forward_mps) and math.isfinite(velocity.turn_radps)
        self._wish, self._wished_s = velocity if is_sound else STILL, now_s

    def hear_path(self, points: Points, now_s: float) -> None:
        if len(points) and np.isfinite(points).all():
            self.path, self.path_s = points, now_s

    def hear_goals(self, action: str, goals: Iterable[Goal]) -> None:
        """All that the action's server knows of."""
        others = {key: own for key, own in self._goals.items() if own.action != action}
        self._goals = others | {own.key: own for own in goals}
        self._dismissed &= set(self._goals)

    def wish(self, now_s: float) -> Velocity:
        return self._wish if 0 <= now_s - self._wished_s <= _FRESH_S else STILL

    @property
    def heard_s(self) -> float:
        return max(self._wished_s, self.path_s)

    @property
    def state(self) -> GoalState:
        goal = self._goals.get(self.current)
        return goal.state if goal else GoalState.UNKNOWN

    @property
    def is_guarding(self) -> bool:
        return bool(self.current) and not self.current.startswith(_OURS)

    def _strays(self) -> list[Goal]:
        """Those that Nav2 works on, and nothing watches."""
        active = (own for own in self._goals.values() if own.state.is_active)
        watched = (own for own in active if own.is_ours or own.action in self._guards)
        return [own for own in watched if own.key != self.current]

    def _may_take(self, goal: Goal, now_s: float) -> bool:
        is_new = goal.action in self._guards and abs(now_s - goal.began_s) <= _TAKEN_S
        return is_new and not goal.is_ours and goal.key not in self._dismissed

    def outside_goal(self, now_s: float) -> str:
        """The key of the newest that another client has sent, while it waits to be taken up."""
        waiting = (own for own in self._strays() if self._may_take(own, now_s))
        newest = max(waiting, key=lambda own: own.began_s, default=None)
        return newest.key if newest else ""

    def is_waiting(self, key: str, now_s: float) -> bool:
        """It may have been replaced since, which its run finds out."""
        return key in self._goals and self._may_take(self._goals[key], now_s)

    def go_to(self, pose: Pose) -> None:
        self.current = _OURS + secrets.token_hex(12)
        self.link.send(self.current, pose)

    def take_up(self, key: str) -> None:
        self.current = key

    def release(self) -> None:
        """The goal must not move the robot again."""
        if goal := self._goals.get(self.current):
            self._dismissed.add(goal.key)
            if goal.state.is_active:
                self.link.cancel(goal)
        self.current, self.problem, self._held_s = "", "", -math.inf
        self.link.be_patient(False)

    def note_hold(self, is_held: bool, now_s: float) -> None:
        """Nav2's clock for progress has run on, so it gets a whole allowance after a hold."""
        if is_held:
            self._held_s = now_s
        self.link.be_patient(now_s - self._held_s <= self.link.allowance_s)

    def tend(self, now_s: float) -> None:
        """A few times a second. A cancellation can be lost, or overtake its goal."""
        for goal in (own for own in self._strays() if not self._may_take(own, now_s)):
            self.link.cancel(goal)
