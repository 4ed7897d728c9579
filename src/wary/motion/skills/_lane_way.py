"""The way along a map's lanes to a thing that is on them."""

import math

import numpy as np

from wary.command import Leg
from wary.geometry import Points
from wary.motion.hold_line import Site
from wary.motion.lanes import LaneGraph
from wary.motion.progress import NoWayError
from wary.motion.ways import WayCourse
from wary.world.model import World

# The robot is on a course that it is this near to, and out of a junction this near its end.
_ON_IT_M, _OUT_M = 0.6, 4.0
# A thing is ahead on a course as far as this beyond its end.
_BEYOND_M = 12.0


class LaneWay:
    """It keeps one course for each branch of the next junction, until the other has taken one."""

    def __init__(self, world: World, lanes: LaneGraph) -> None:
        self._world, self._lanes = world, lanes
        self._courses: list[WayCourse] = []
        self._taken: WayCourse | None = None

    def _lay(self) -> list[WayCourse]:
        world = self._world
        stretch = self._lanes.ahead(world.odometer.reported)
        actions = stretch.actions(world.domain) if stretch else []
        onward = (own for own in actions if abs(world.domain.actions[own].motion.turn_deg) < 135)
        try:
            return [WayCourse(world, self._lanes, Leg(action)) for action in onward]
        except NoWayError:
            return []

    def _is_on(self, course: WayCourse) -> bool:
        along_m, off_m = course.path.locate(course.pose())
        return off_m < _ON_IT_M and along_m < course.path.length_m - _OUT_M

    def behind(self, outline: Points, standoff_m: float) -> Points | None:
        """In the world's frame. None if the thing is on no lane that the robot's leads into."""
        world, best = self._world, (math.inf, 0.0, 0.0)
        self._courses = [own for own in self._courses if self._is_on(own)] or self._lay()
        points, taken = world.odometer.reported.place(world.pose.view(outline)), None
        for course in self._courses:
            from_m = course.path.locate(course.pose())[0]
            rows = course.path.between(from_m, course.path.length_m + _BEYOND_M)
            gaps_m = np.linalg.norm(rows[:, None, 1:3] - points[:: len(points) // 8 + 1], axis=2)
            off_m = float(np.median(gaps_m.min(axis=0)))
            if off_m < min(best[0], world.profile.route.lane_m / 2):
                taken, best = course, (off_m, from_m, float(rows[gaps_m.argmin(axis=0), 0].min()))
        self._taken, (_, from_m, at_m) = taken, best
        if taken is None:
            return None
        rows = taken.path.between(from_m, min(at_m - standoff_m, taken.path.length_m))
        return world.pose.place(taken.pose().view(rows[:, 1:3]))

    @property
    def is_taken(self) -> bool:
        return self._taken is not None

    def next_site(self, along_m: float, after_m: float) -> Site | None:
        """Measured as `along_m` is."""
        assert self._taken
        shift_m = along_m - self._taken.path.locate(self._taken.pose())[0]
        site = self._taken.next_site(along_m - shift_m, after_m - shift_m)
        return site and site.shifted(shift_m)
