"""The hold lines of a way that winds through free ground."""

import math
from dataclasses import replace

import numpy as np

from wary.command import Leg
from wary.geometry import Pose, lengths_m
from wary.motion.hold_line import Site
from wary.motion.path import Path
from wary.motion.seen_course import SeenCourse
from wary.world.model import World

# A way whose end lies further aside than this has left its street.
_LEAVES_RAD, _NO_BEARING_M, _FAR_M = math.radians(60), 2.0, 1000.0


class Street(SeenCourse):
    """A detour turns the robot from its signals, but their lines still lie across the street."""

    def __init__(self, world: World) -> None:
        super().__init__(world, Leg(world.domain.action_of("drive"), distance_m=1.0), world.scene)

    def pose(self) -> Pose:
        return replace(self.world.pose, yaw_rad=self._start.yaw_rad)

    def next_site_on(self, path: Path, along_m: float, after_m: float) -> Site | None:
        """Measured along the path."""
        ahead_m, left_m = self.pose().sees(*path.points[-1])
        bearing_rad = math.atan2(left_m, ahead_m)
        if abs(bearing_rad) > _LEAVES_RAD and math.hypot(ahead_m, left_m) > _NO_BEARING_M:
            self._start = self.pose().then(0, 0, bearing_rad)
        rest = np.vstack([self.pose().place(np.zeros(2)), path.points[path.row_at(along_m) :]])
        streets_m = np.maximum.accumulate(self._start.view(rest)[:, 0])
        # Behind the robot and beyond the end, the way runs with the street.
        streets_m, paths_m = (
            np.array([own[0] - _FAR_M, *own, own[-1] + _FAR_M])
            for own in (streets_m, along_m + lengths_m(rest))
        )
        site = self.next_site(streets_m[1], float(np.interp(after_m, paths_m, streets_m)))
        if site is None:
            return None
        marks_m = np.interp([site.line_m, site.edge_m, site.end_m], streets_m, paths_m)
        line_m, edge_m, end_m = marks_m.tolist()
        return replace(site, line_m=line_m, edge_m=edge_m, end_m=end_m)
