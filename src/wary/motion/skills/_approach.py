"""Courses over free ground: to a thing or a place, round a thing, and after one."""

import math
from dataclasses import dataclass

import numpy as np

from wary.command import RELATIONS, Leg
from wary.geometry import Points, Pose, lengths_m
from wary.motion.course import BEYOND_END_M, Course, place_of
from wary.motion.hold_line import Site
from wary.motion.lanes import LaneGraph
from wary.motion.path import Path, smoothed
from wary.motion.skills._lane_way import LaneWay
from wary.motion.skills._on_the_spot import Facing
from wary.motion.skills._quarry import Quarry
from wary.motion.skills._search import SMOOTH_M, Clearance
from wary.motion.skills._street import Street
from wary.motion.supervisor import ARRIVED_M
from wary.motion.ways import RouteSource
from wary.world.model import World

# A goal that has moved less than this is the same, and one that is nearer has been reached.
_SAME_M = 0.25
# A detour is given up for a way that is shorter by this much.
_SHORTER_M = 0.02
_BESIDE_M, _LAST_STRAIGHT_M, _FENCE_M = 0.5, 1.0, 8.0
# A way that sets off further aside than this begins with a turn on the spot.
_ASIDE_RAD, _ASKEW_RAD = math.radians(50), math.radians(5)
# A lost thing is looked for where it was, and this far to each side, for this long each.
_SWEEP_RAD, _LOOK_S = math.radians(60), 3.0
# Following ends once the other has stood for this long.
_HAS_STOPPED_S, _STIRS_M, _TRAILED_S = 8.0, 0.6, 10.0


@dataclass(frozen=True)
class _Goal:
    """With a heading, the way ends straight along it. `fences` keep it off what is not seen."""

    place: Points
    heading_rad: float | None = None
    fences: tuple[Points, ...] = ()


class _FreeCourse(Course):
    """The way is laid again when the goal has moved, or something has come onto it."""

    ends_there = True

    def __init__(self, world: World, leg: Leg, ways: RouteSource | None) -> None:
        super().__init__(world)
        self._leg, self._street = leg, Street(world)
        stays_behind = leg.does(world.domain) == "follow" or leg.relation in ("at", "behind")
        self._lanes = LaneWay(world, ways) if isinstance(ways, LaneGraph) and stays_behind else None
        self._quarry = Quarry(world, leg) if leg.target else None
        self._aimed_at: Points | None = None
        self._facing: Facing | None = None
        self._looks_rad, self._looked_s = [0.0, _SWEEP_RAD, -_SWEEP_RAD], math.inf
        self._end_yaw_rad = math.nan

    def _goal(self) -> _Goal:
        raise NotImplementedError

    def _standoff_m(self) -> float:
        """Where the rules let the robot pass, they also let it come."""
        berth_m = self._quarry.berth_m + 2 * BEYOND_END_M if self._quarry else 0.0
        return max(self.world.profile.executor.obstacle_gap_m, berth_m)

    def _short_of(self, outline: Points) -> _Goal:
        here = self.world.pose.place(np.zeros(2))
        nearest = outline[np.linalg.norm(outline - here, axis=1).argmin()]
        middle = (outline.min(axis=0) + outline.max(axis=0)) / 2
        rest_m = max(math.dist(nearest, here) - self._standoff_m(), 0.0)
        return _Goal(here + (middle - here) * rest_m / max(math.dist(middle, here), 1e-6))

    def refine(self, along_m: float) -> None:
        world, quarry = self.world, self._quarry
        if quarry:
            quarry.update()
            if math.isfinite(quarry.lost_s):
                return None if self._trails(quarry) else self._look_for(quarry)
        self._looks_rad, self._looked_s = [0.0, _SWEEP_RAD, -_SWEEP_RAD], math.inf
        goal, here = self._goal(), world.pose.place(np.zeros(2))
        if self._keeps_to_lanes(self._standoff_m()):
            return None
        clearance = Clearance(world, goal.fences, self.leader)
        rest = self.path.points[self.path.row_at(along_m) :]
        is_same = self._aimed_at is not None and math.dist(goal.place, self._aimed_at) < _SAME_M
        if (
            is_same
            and not self.hindrance
            and (len(rest) < 2 or clearance.allows(rest, -_SAME_M / 2))
        ):
            return self._cut_short(clearance, here, goal, along_m)
        self._aimed_at, self.hindrance = goal.place, ""
        if goal.heading_rad is not None and world.profile.base.turns_on_the_spot:
            self._end_yaw_rad = goal.heading_rad
        if math.dist(here, goal.place) < _SAME_M:
            self.path = Path.of(world.pose, [], along_m)
        elif (way := self._way(clearance, here, goal)) is not None:
            self.path = Path.through(way, along_m)
        else:
            self.hindrance = f"I find no free way {self._where()}."
        return None

    def _cut_short(self, clearance: Clearance, here: Points, goal: _Goal, along_m: float) -> None:
        """Whoever a detour was to go round may have left while the robot stood."""
        world, worth_m = self.world, self.path.length_m - along_m - _SHORTER_M
        may_change = world.odometer.is_at_rest and world.profile.base.turns_on_the_spot
        if may_change and math.dist(here, goal.place) < worth_m:
            way = self._way(clearance, here, goal)
            if way is not None and lengths_m(way)[-1] < worth_m:
                self.path = Path.through(way, along_m)

    def _trails(self, quarry: Quarry) -> bool:
        """One that has turned a corner comes back into the picture once the robot has, too."""
        is_far = math.hypot(*self.world.pose.sees(*quarry.place)) > 2 * self.world.nose_m
        is_recent = self.world.odometer.stamp_s - quarry.lost_s < _TRAILED_S
        return bool(self.leader and is_far and is_recent and self._keeps_to_lanes(0.0))

    def _keeps_to_lanes(self, standoff_m: float) -> bool:
        if not (self._lanes and self._quarry):
            return False
        if (way := self._lanes.behind(self._quarry.outline, standoff_m)) is None:
            return False
        along_m = self.path.locate(self.world.pose)[0]
        is_there = len(way) < 2 or math.dist(*way[[0, -1]]) < _SAME_M
        self.path = (
            Path.of(self.world.pose, [], along_m) if is_there else Path.through(way, along_m)
        )
        self._aimed_at, self.hindrance = None, ""
        return True

    def _where(self) -> str:
        leg = self._leg
        relation = (
            "to"
            if leg.relation == "at"
            else f"to stop {RELATIONS[leg.relation]}"
            if leg.relation
            else "round"
        )
        return f"{'to' if self.leader else relation} the {leg.target or leg.place}"

    def _way(self, clearance: Clearance, here: Points, goal: _Goal) -> Points | None:
        if goal.heading_rad is not None:
            end = Pose(goal.place[0], goal.place[1], goal.heading_rad)
            last = end.place(np.array([[-_LAST_STRAIGHT_M, 0.0], [0.0, 0.0]]))
            if end.sees(*here)[0] < -2 * _LAST_STRAIGHT_M and clearance.room_m(last).min() >= 0:
                way = clearance.way(here, last[0])
                return None if way is None else smoothed(np.vstack([way, last[1:]]), SMOOTH_M)
        way = clearance.way(here, goal.place)
        return way if way is not None and math.dist(*way[[0, -1]]) > ARRIVED_M else None

    def _look_for(self, quarry: Quarry) -> None:
        world, now_s = self.world, self.world.odometer.stamp_s
        self.hindrance = f"I am looking for the {self._leg.target}."
        if self._facing and self._facing.rest_rad():
            return
        if now_s - self._looked_s < _LOOK_S and math.isfinite(self._looked_s):
            return
        if not math.isfinite(self._looked_s) and len(self._looks_rad) < 3:
            self._looked_s = now_s
        elif self._looks_rad:
            ahead_m, left_m = world.pose.sees(*quarry.place)
            turn_rad = math.atan2(left_m, ahead_m) + self._looks_rad.pop(0)
            self._facing = Facing(world, turn_rad * world.profile.base.turns_on_the_spot)
            self._looked_s = math.inf
        else:
            self.failure = f"I have lost the {self._leg.target}, and cannot find it again."

    def turn_rad(self) -> float:
        world = self.world
        if self._facing and (rest_rad := self._facing.rest_rad()):
            return rest_rad
        self._facing, along_m = None, self.path.locate(world.pose)[0]
        if self.hindrance:
            return 0.0
        if along_m >= self.path.length_m - ARRIVED_M:
            turn_rad = math.remainder(
                np.nan_to_num(self._end_yaw_rad - world.pose.yaw_rad), math.tau
            )
            self._end_yaw_rad, turn_rad = math.nan, turn_rad * (abs(turn_rad) > _ASKEW_RAD)
        else:
            aim = self.path.pose_at(along_m + world.profile.route.look_ahead_m)
            turn_rad = math.atan2(*world.pose.sees(aim.x_m, aim.y_m)[::-1])
            turn_rad *= abs(turn_rad) > _ASIDE_RAD
        if turn_rad and not world.profile.base.turns_on_the_spot:
            self.failure = f"I find no way {self._where()} without turning on the spot."
        elif turn_rad:
            self._facing = Facing(world, turn_rad)
        return self._facing.rest_rad() if self._facing else 0.0

    def next_site(self, along_m: float, after_m: float) -> Site | None:
        if self._lanes and self._lanes.is_taken:
            return self._lanes.next_site(along_m, after_m)
        return self._street.next_site_on(self.path, along_m, after_m)


class Approach(_FreeCourse):
    def __init__(self, world: World, leg: Leg, ways: RouteSource | None) -> None:
        super().__init__(world, leg, ways)
        self._side = {"left": 1, "right": -1}.get(leg.side, 0)
        self._place = None if self._quarry else place_of(world, leg)
        if self._place:
            self._end_yaw_rad = world.bearings.in_world(self._place).yaw_rad
        self.refine(0.0)

    def _goal(self) -> _Goal:
        world, leg = self.world, self._leg
        if self._place:
            there = world.bearings.in_world(self._place)
            return _Goal(np.array([there.x_m, there.y_m]))
        assert self._quarry
        return (
            self._short_of(self._quarry.outline) if leg.relation == "at" else self._by(self._quarry)
        )

    def _by(self, quarry: Quarry) -> _Goal:
        """In the frame of the road where that tells the relation, else of the line of sight."""
        world, relation, frame = self.world, self._leg.relation, quarry.viewer
        if relation in ("behind", "in_front") and not quarry.kind.has_front:
            frame = frame.then(0, 0, math.atan2(*frame.sees(*quarry.place)[::-1]))
            relation = "behind" if relation == "in_front" else "in_front"
        (near_m, right_m), (far_m, left_m) = (
            f(frame.view(quarry.outline), axis=0) for f in (np.min, np.max)
        )
        # Its far end is hidden until the robot is beside it.
        is_abreast = frame.sees(world.pose.x_m, world.pose.y_m)[0] > far_m
        depth_m = (
            0.8 * quarry.kind.length_m if quarry.kind.has_front else min(left_m - right_m, 0.5)
        )
        far_m = (
            far_m if is_abreast and far_m - near_m > 0.3 * depth_m else max(far_m, near_m + depth_m)
        )
        middle_m, standoff_m = (right_m + left_m) / 2, self._standoff_m()
        aside_m = max(world.profile.executor.half_width_m + _BESIDE_M, quarry.berth_m + _BESIDE_M)
        is_in_the_way = right_m < 0 < left_m
        if not self._side and is_in_the_way and world.profile.knows_lanes:
            self._side = world.profile.route.oncoming_side
        side = self._side or (1 if middle_m < 0 else -1)
        ahead_m, at_m = {
            "behind": (near_m - standoff_m, middle_m),
            "in_front": (far_m + standoff_m, middle_m),
            "beside": ((near_m + far_m) / 2, left_m + aside_m if side > 0 else right_m - aside_m),
            "before": (near_m - standoff_m, 0.0),
            "opposite": ((near_m + far_m) / 2, 0.0),
        }.get(relation, (far_m + standoff_m + 2 * _LAST_STRAIGHT_M, 0.0))
        if ahead_m < 0 and abs(at_m) < _BESIDE_M:  # It is that near already.
            return _Goal(world.pose.place(np.zeros(2)))
        fences = [[(near_m, right_m), (far_m, right_m), (far_m, left_m), (near_m, left_m)]]
        if self._side and ahead_m > near_m:
            fences.append([(near_m, middle_m), (near_m, middle_m - self._side * _FENCE_M)])
        placed = tuple(frame.place(np.array(own)) for own in fences)
        return _Goal(frame.place(np.array([ahead_m, at_m])), frame.yaw_rad, placed)


class Pursuit(_FreeCourse):
    """It ends after the leg's distance or time, or once the other has stopped."""

    def __init__(self, world: World, leg: Leg, ways: RouteSource | None) -> None:
        super().__init__(world, leg, ways)
        self._began_s = self._stirred_s = world.odometer.stamp_s
        self._stood_at = self._followed.place
        self.refine(0.0)

    @property
    def _followed(self) -> Quarry:
        assert self._quarry
        return self._quarry

    def _goal(self) -> _Goal:
        quarry, self.leader = self._followed, self._followed.thing or self.leader
        if math.dist(quarry.place, self._stood_at) > _STIRS_M:
            self._stood_at, self._stirred_s = quarry.place, self.world.odometer.stamp_s
        return self._short_of(quarry.outline)

    def resume(self, break_s: float) -> None:
        self._began_s, self._stirred_s = self._began_s + break_s, self._stirred_s + break_s

    def is_done(self, along_m: float) -> bool:
        leg, now_s = self._leg, self.world.odometer.stamp_s
        if along_m >= (leg.distance_m or math.inf) or now_s - self._began_s >= (
            leg.duration_s or math.inf
        ):
            return True
        if not (now_s - self._stirred_s > _HAS_STOPPED_S and super().is_done(along_m)):
            return False
        self.last_words = f"The {leg.target} has stopped."
        if leg.distance_m or leg.duration_s:
            self.failure = f"The {leg.target} has stopped after {along_m:.0f} m."
        return not self.failure
