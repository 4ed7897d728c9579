"""Turning on the spot, and backing straight up."""

import math

from wary.command import HEADINGS, Leg
from wary.motion.course import NOT_BACK_ACROSS, Course, backs_across_line, site_of_signal
from wary.motion.hold_line import Site
from wary.motion.marked_lines import crosses_marked_line
from wary.motion.path import Path
from wary.motion.progress import NoWayError
from wary.motion.skills._quarry import Quarry
from wary.world.model import World

# A robot with lag overshoots, and would swing to and fro if the second were as small as the first.
_FACES_RAD, _OVERSHOT_RAD = 0.006, 0.07


class Facing:
    """A turn by that angle from now. The world's yaw runs on past a full circle."""

    def __init__(self, world: World, turn_rad: float) -> None:
        self._world, self._yaw_rad, self._is_reached = world, world.pose.yaw_rad + turn_rad, False

    def rest_rad(self) -> float:
        rest_rad = self._yaw_rad - self._world.pose.yaw_rad
        self._is_reached = abs(rest_rad) < (_OVERSHOT_RAD if self._is_reached else _FACES_RAD)
        return 0.0 if self._is_reached else rest_rad


class _InPlace(Course):
    """It crosses no line ahead, but does not begin at one that holds the robot."""

    ends_there = True

    def next_site(self, along_m: float, after_m: float) -> Site | None:
        return site_of_signal(self.world, self.world.pose, 0.0, after_m, is_anywhere=False)


class Spin(_InPlace):
    def __init__(self, world: World, leg: Leg) -> None:
        super().__init__(world)
        turn_rad = math.radians(leg.turn_deg)
        if leg.heading:
            if (north_rad := world.bearings.north_rad()) is None:
                raise NoWayError("I do not know where north is.")
            heading_rad = north_rad + HEADINGS.index(leg.heading) * math.tau / len(HEADINGS)
            turn_rad = math.remainder(heading_rad - world.pose.yaw_rad, math.tau)
        elif leg.target:
            turn_rad = math.atan2(*world.pose.sees(*Quarry(world, leg).place)[::-1])
        elif leg.place:
            if leg.place not in world.bearings.names:
                raise NoWayError(f'I know no place called "{leg.place}".')
            there = world.bearings.place(leg.place)
            turn_rad = math.atan2(*world.pose.sees(there.x_m, there.y_m)[::-1])
        self._facing = Facing(world, turn_rad)

    def turn_rad(self) -> float:
        return self._facing.rest_rad()

    def is_done(self, along_m: float) -> bool:
        return not self.turn_rad() and self.world.odometer.is_at_rest


class Reversal(_InPlace):
    is_backward = True

    def __init__(self, world: World, leg: Leg) -> None:
        super().__init__(world)
        behind, length_m = world.pose.then(0, 0, math.pi), -(leg.distance_m or 0.0)
        self.path = Path.of(behind, [(length_m, 0.0)])
        if backs_across_line(world, length_m) or crosses_marked_line(self, 0.0):
            raise NoWayError(NOT_BACK_ACROSS)
