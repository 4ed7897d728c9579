"""Courses along the road: up to a line, into the next lane, and to the road's edge."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from wary.command import Leg
from wary.geometry import Pose, lengths_m, resampled
from wary.motion.course import Course
from wary.motion.hold_line import Site
from wary.motion.lanes import LaneGraph
from wary.motion.path import Path
from wary.motion.progress import NoWayError
from wary.motion.seen_course import SeenCourse
from wary.motion.skills._search import Clearance
from wary.motion.supervisor import top_speed_mps
from wary.motion.ways import OFF_ROUTE, RouteSource, WayCourse
from wary.scene import Road, Scene
from wary.world.model import World

Lay = Callable[[Leg], SeenCourse | WayCourse]

_SIDES = {"left": 1, "right": -1}
_FROM_EDGE_M, _RUN_OUT_M, _BEGUN_M = 0.2, 1.5, 0.15
# Further past a hold line than this, the robot is not at it.
_AT_THE_LINE_M = 2.0
_JUST_NOW_S = 1.0


class _OnTheRoad(Course):
    """It keeps the lines of a course that goes straight on."""

    ends_there = True
    _road: SeenCourse | WayCourse

    def pose(self) -> Pose:
        return self._road.pose()

    def next_site(self, along_m: float, after_m: float) -> Site | None:
        return self._road.next_site(along_m, after_m)


class LineStop(_OnTheRoad):
    ends_at_line = True

    def __init__(self, world: World, leg: Leg, ways: RouteSource | None, lay: Lay) -> None:
        super().__init__(world)
        if ways:
            if (stretch := ways.ahead(world.odometer.reported)) is None:
                raise NoWayError(OFF_ROUTE)
            if math.isinf(stretch.line_ahead_m):
                raise NoWayError("The route ahead has no junction.")
            leg = replace(leg, distance_m=stretch.line_ahead_m or None)
        self._road = lay(leg)
        self.refine(0.0)

    def refine(self, along_m: float) -> None:
        road = self._road
        road.refine(along_m)
        line_m = road.line_m
        self.lacks_junction = math.isnan(line_m)
        self.path = road.path
        if not self.lacks_junction:
            self.path.length_m = max(line_m, 0.0)
        if line_m < along_m - _AT_THE_LINE_M:
            self.failure = "I am past its line."


def _offsets_m(road: Road, lane_m: float) -> dict[int, float]:
    """To the middle of the lane on each side that has one."""
    count = max(round((road.left_m - road.right_m) / lane_m), 1)
    width_m = (road.left_m - road.right_m) / count
    own = min(max(math.floor(-road.right_m / width_m), 0), count - 1)
    sides = (side for side in _SIDES.values() if 0 <= own + side < count)
    return {side: road.right_m + (own + side + 0.5) * width_m for side in sides}


class Shift(_OnTheRoad):
    def __init__(
        self, world: World, leg: Leg, approved: Scene, ways: RouteSource | None, lay: Lay
    ) -> None:
        super().__init__(world)
        route = world.profile.route
        offset_m = self._offset_m(leg, approved, ways)
        length_m = max(2 * abs(offset_m), math.pi * math.sqrt(abs(offset_m) * route.turn_radius_m))
        length_m = max(length_m, 2 * route.look_ahead_m)
        length_m, out_m = self._at_speed_m(leg, ways, offset_m, length_m)
        self._road, self._aside_m = lay(Leg(distance_m=length_m + out_m)), offset_m
        path = self._road.path
        from_m = path.locate(self.pose())[0]
        along_m = np.linspace(0, length_m + out_m, max(60, round(2 * (length_m + out_m))))
        lefts_m = offset_m * (1 - np.cos(np.pi * (along_m / length_m).clip(0, 1))) / 2
        poses = [
            path.pose_at(from_m + at_m).then(0, left_m)
            for at_m, left_m in zip(along_m, lefts_m, strict=True)
        ]
        self.path = Path.through(np.array([(own.x_m, own.y_m) for own in poses]), from_m)
        self._from_m = from_m
        self.refine(from_m)

    def _at_speed_m(
        self, leg: Leg, ways: RouteSource | None, offset_m: float, least_m: float
    ) -> tuple[float, float]:
        """The shift's length and the way to a stop after it. Both end before a mapped line."""
        world, settings = self.world, self.world.profile.executor
        if not settings.cornering_mps2:
            return least_m, _RUN_OUT_M
        speed_mps = leg.speed_mps or top_speed_mps(world.profile)
        length_m = math.pi * speed_mps * math.sqrt(abs(offset_m) / settings.cornering_mps2)
        out_m = speed_mps**2 / settings.gentle_mps2
        stretch = ways.ahead(world.odometer.reported) if ways else None
        room_m = lengths_m(stretch.points)[-1] if stretch else math.inf
        share = min(room_m / (length_m + out_m), 1.0)
        return max(share * length_m, least_m), max(share * out_m, _RUN_OUT_M)

    def refine(self, along_m: float) -> None:
        """It does not begin what would leave it standing across a lane's edge."""
        world = self.world
        if along_m < self._from_m + _BEGUN_M:
            way = world.pose.place(self.pose().view(self.path.points))
            has_room = Clearance(world).allows(way, -_BEGUN_M)
            self.hindrance = "" if has_room else "Something is in the way where I would move over."
            if has_room and self._is_overtaken():
                self.hindrance = "Something is behind me, in the lane that I would move into."

    def _is_overtaken(self) -> bool:
        """On a map, others drive as fast as we may, and need that way to slow down."""
        world = self.world
        if (
            not isinstance(self._road, WayCourse)
            or abs(self._aside_m) < world.profile.route.lane_m / 2
        ):
            return False
        behind_m, half_m = world.profile.executor.slowing_m, world.profile.executor.half_width_m / 2
        ends = [(-behind_m, self._aside_m + side * half_m) for side in (-1, 0, 1)]
        lane = [resampled(np.array([end, (0.0, end[1])]), world.ground.cell_m) for end in ends]
        since_s = world.odometer.stamp_s - _JUST_NOW_S
        return bool(world.ground.is_taken(world.pose.place(np.vstack(lane)), since_s).any())

    def _offset_m(self, leg: Leg, approved: Scene, ways: RouteSource | None) -> float:
        world, route = self.world, self.world.profile.route
        to_edge = leg.does(world.domain) == "pull_over"
        side = _SIDES.get(leg.side or route.keep * to_edge, 0)
        if isinstance(ways, LaneGraph):
            edges_m, offsets_m = ways.beside(world.odometer.reported)
        else:
            roads = (
                own for own in (world.scene.road, approved.road) if own.left_m > 0 > own.right_m
            )
            if (road := next(roads, None)) is None:
                raise NoWayError("I do not see both edges of the road.")
            edges_m, offsets_m = {1: road.left_m, -1: road.right_m}, _offsets_m(road, route.lane_m)
        if to_edge:
            gap_m = world.profile.executor.half_width_m + _FROM_EDGE_M
            return side * max(side * edges_m[side] - gap_m, 0.0)
        if not side and len(offsets_m) > 1:
            raise NoWayError("There is a lane on each side. Say which.")
        if (offset_m := offsets_m.get(side or next(iter(offsets_m), 0))) is None:
            raise NoWayError(f"I find no lane {f'on my {leg.side}' if side else 'beside mine'}.")
        return offset_m
