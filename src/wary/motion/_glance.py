"""Turns the robot on the spot to see the ground that its path leads into, and back again."""

import math

import numpy as np

from wary.motion.supervisor import Limit, touches
from wary.world.model import World

_ASIDE_RAD, _MOST_RAD = math.radians(15), math.radians(60)
# It glances this often at most for this much of the path. Beyond that, a glance does not help.
_TRIES, _EVERY_M = 3, 0.3
_HEADINGS, _LONGEST_S = 30, 30.0


def _turns_rad(blind_rad: tuple[float, ...]) -> list[float]:
    """One for each blind side. That of the first bearing comes last, and so stays seen longest."""
    sides = (-1, 1) if blind_rad[0] > 0 else (1, -1)
    outermost = ((side, max(side * own for own in blind_rad)) for side in sides)
    return [side * min(own, _MOST_RAD) for side, own in outermost if own > _ASIDE_RAD]


class Glance:
    def __init__(self, world: World) -> None:
        self._world, self._headings_rad = world, list[float]()
        self._made_at_m, self._faced_s = -math.inf, math.inf
        self._began_s, self._tries = -math.inf, 0

    @property
    def is_overdue(self) -> bool:
        """As when the robot cannot hold a heading."""
        return self._world.scene.stamp_s - self._began_s > _LONGEST_S

    def heading_rad(self, limit: Limit, line: Limit, along_m: float) -> float | None:
        """Where to face now, or None while no glance is under way.

        The hold `line` keeps one from beginning, but not from ending: its light is the other way.
        """
        if limit.holds and not limit.blind_rad:
            return None  # Whatever else holds the robot holds its turn as well.
        world = self._world
        can_turn = world.profile.base.turns_on_the_spot and "scan" not in world.sensors
        is_new_place = along_m > self._made_at_m + _EVERY_M
        is_outdated = world.scene.stamp_s > self._began_s + world.lately_s and self._tries < _TRIES
        is_due = (is_new_place or is_outdated) and not (self._headings_rad or line.holds)
        if limit.holds and can_turn and is_due and world.odometer.is_at_rest:
            turns_rad = [own for own in _turns_rad(limit.blind_rad) if self._has_room(own)]
            if turns_rad:
                self._headings_rad = [world.pose.yaw_rad + own for own in (*turns_rad, 0.0)]
                self._made_at_m, self._began_s = along_m, world.scene.stamp_s
                self._tries = 1 if is_new_place else self._tries + 1
        return self._headings_rad[0] if self._headings_rad else None

    def _has_room(self, turn_rad: float) -> bool:
        poses = np.linspace(np.zeros(4), (0, 0, 0, turn_rad), _HEADINGS)
        return not touches(self._world, poses).any()

    def note(self, faces_there: bool, now_s: float) -> None:
        """Each heading is kept until a frame from there has been seen."""
        self._faced_s = min(self._faced_s, now_s) if faces_there else math.inf
        if self._world.scene.stamp_s > self._faced_s:
            self._headings_rad, self._faced_s = self._headings_rad[1:], math.inf
