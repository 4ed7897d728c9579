"""Turns the robot on the spot to see the ground that its path leads into, and back again."""

import math

from wary.motion.supervisor import Limit
from wary.world.model import World

_ASIDE_RAD, _MOST_RAD = math.radians(15), math.radians(60)
# One glance for this much of the path; if it has not helped, another would not.
_EVERY_M = 0.3


class Glance:
    def __init__(self, world: World) -> None:
        self._world, self._headings_rad = world, list[float]()
        self._made_at_m, self._faced_s = -math.inf, math.inf

    def heading_rad(self, limit: Limit, along_m: float) -> float | None:
        """Where to face now, or None while no glance is under way."""
        if limit.holds and limit.blind_rad is None:
            return None  # Whatever holds the robot holds its turn as well.
        is_blind = limit.holds and abs(limit.blind_rad or 0.0) > _ASIDE_RAD
        can_turn = self._world.profile.base.dialect != "carla" and "scan" not in self._world.sensors
        is_due = along_m > self._made_at_m + _EVERY_M and not self._headings_rad
        if is_blind and can_turn and is_due and self._world.odometer.is_at_rest:
            yaw_rad, aside_rad = self._world.pose.yaw_rad, limit.blind_rad or 0.0
            self._headings_rad = [yaw_rad + min(max(aside_rad, -_MOST_RAD), _MOST_RAD), yaw_rad]
            self._made_at_m = along_m
        return self._headings_rad[0] if self._headings_rad else None

    def note(self, faces_there: bool, now_s: float) -> None:
        """Each heading is kept until a frame from there has been seen."""
        self._faced_s = min(self._faced_s, now_s) if faces_there else math.inf
        if self._world.scene.stamp_s > self._faced_s:
            self._headings_rad, self._faced_s = self._headings_rad[1:], math.inf
