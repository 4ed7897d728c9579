"""Carries out a leg with Nav2, or guards another client's goal."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from wary.command import MAX_DISTANCE_M, Leg
from wary.geometry import STILL, Points, Pose, Velocity
from wary.judgement import Judgement, Verdict
from wary.motion.course import BEYOND_END_M, NOT_BACK_ACROSS, Course, backs_across_line, place_of
from wary.motion.marked_lines import crosses_marked_line
from wary.motion.nav2._course import Curve, Navigated
from wary.motion.nav2.navigator import GoalState, Navigator
from wary.motion.progress import Ending, Footing, NoWayError, Progress
from wary.motion.run import PlanRun
from wary.motion.supervisor import (
    Limit,
    limits_behind,
    limits_of,
    limits_turning,
    stopping_m,
    tightest,
    touches,
)
from wary.motion.surroundings import Surroundings
from wary.steps import Step
from wary.world.model import World

# Nav2 may have planned before its goal is known here.
_EARLY_PATH_S = 3.0
# Below this share of its own speed, Nav2 counts as held.
_HELD_SHARE = 0.7
# If Nav2 gives up this soon after a hold, the hold was the cause.
_BLAMED_S = 3.0
_ACCEPTED_S = 5.0
_SPIN_MPS, _SWING_S, _SPARE_M, _CREEP_MPS = 0.005, 0.5, 0.1, 0.15
_OFF_PATH = "Nav2 steers across a hold line that its path does not cross."


def _as_if_judged(world: World, key: str) -> Judgement:
    """No gate has seen another client's goal. The rules take it for driving on."""
    action = world.domain.action_of("drive")
    leg, verdict = Leg(action, distance_m=MAX_DISTANCE_M), Verdict((Step(action),), ())
    return Judgement(key, "", leg, world.scene, verdict, False, 0.0, None, False, "", 0.0, None)


class NavigatedRun(PlanRun):
    """Nav2's velocity is passed on, scaled along its curve. With a key, the goal is another's."""

    def __init__(self, world: World, navigator: Navigator, what: Judgement | str) -> None:
        self._is_guard = isinstance(what, str)
        super().__init__(world, _as_if_judged(world, what) if isinstance(what, str) else what, None)
        self._navigator, self._goal = navigator, Pose()
        self._sent_s, self._held_s, self._now_s = math.inf, -math.inf, -math.inf
        self._is_suspended = self._is_stuck = False
        if isinstance(what, str):
            self._says = "to a goal from outside"
            navigator.take_up(what)

    def _lay_course(self) -> Course:
        world, self._sent_s = self._world, self._now_s
        world.recall(self._approved)
        if not self._is_guard:
            if not self._navigator.link.is_ready():
                raise NoWayError(f"Nav2 does not offer {world.profile.nav2.action}.")
            here, goal = world.bearings.here, place_of(world, self._leg)
            onward_rad = math.atan2(goal.y_m - here.y_m, goal.x_m - here.x_m)
            self._goal = replace(goal, yaw_rad=onward_rad) if math.isnan(goal.yaw_rad) else goal
            self._navigator.go_to(self._goal)
        return Navigated(world, self._navigator, self._now_s - _EARLY_PATH_S * self._is_guard)

    def tick(self, now_s: float) -> Progress:
        self._now_s, self._is_stuck = now_s, False
        if isinstance(self._course, Navigated):
            if ending := self._ending(now_s):
                return self.stand(*ending)
            self._course.update(self.along_m, now_s)
        return super().tick(now_s)

    def footing(self) -> Footing:
        """Nav2 has dropped its path with the goal."""
        return "off_route"

    def _ending(self, now_s: float) -> tuple[str, Ending] | None:
        navigator, world = self._navigator, self._world
        if successor := navigator.outside_goal(now_s):
            if not self._is_guard:
                return "A goal from outside has replaced mine.", "cancelled"
            navigator.take_up(successor)
        state, settings = navigator.state, world.profile.nav2
        if state == GoalState.ABORTED and not self._is_guard and now_s - self._held_s < _BLAMED_S:
            self._is_suspended = True
        if navigator.problem:
            return navigator.problem, "failed"
        if self._is_suspended:
            return None
        if state == GoalState.SUCCEEDED:
            short_m = 0.0 if self._is_guard else world.bearings.here.distance_m(self._goal)
            if short_m > settings.arrived_m:
                return f"Nav2 has stopped {short_m:.1f} m short of the goal.", "blocked"
            return "Done.", "done"
        if state in (GoalState.CANCELING, GoalState.CANCELED):
            return "Nav2's goal was cancelled.", "cancelled"
        if state == GoalState.ABORTED:
            return "Nav2 has given its goal up.", "failed"
        if state == GoalState.UNKNOWN and now_s - self._sent_s > _ACCEPTED_S:
            return "Nav2 has not taken the goal, or has lost it; is it active?", "failed"
        if now_s - max(navigator.heard_s, self._sent_s) > settings.silence_s:
            return "Nav2 has stopped answering.", "failed"
        return None

    def _to_a_standstill(self, wish: Velocity) -> Points:
        """The rows of the way that the robot would go, if it braked after this wish."""
        world = self._world
        speed_mps = max(self._follower.speed_mps, world.odometer.velocity.forward_mps)
        length_m = stopping_m(self._settings, speed_mps) + _SPARE_M
        return Curve(world, wish, self.along_m).path.ahead(world.pose, length_m)

    def _off_the_path(self, course: Course, now_s: float) -> Iterator[Limit]:
        """Nav2 may leave its path at any time."""
        world, wish = self._world, self._navigator.wish(now_s)
        if wish.forward_mps > _SPIN_MPS:
            around = Surroundings(world, self._to_a_standstill(wish), now_s)
            yield from limits_of(world, around, math.inf, now_s)
            curve = Curve(world, wish, self.along_m)
            yield Limit(self.lines.unwatched_m(curve, self.along_m), reason=_OFF_PATH)

    def _slowing(self, limit: Limit) -> Limit:
        """Nav2 plans through doors that are narrower than the strip, so there the robot creeps."""
        if not limit.is_tight:
            return limit
        speed_mps = math.sqrt(self._settings.gentle_mps2 * max(limit.room_m, 0.0))
        return Limit(speed_mps=max(speed_mps, _CREEP_MPS), reason=limit.reason, is_tight=True)

    def _limits(
        self, course: Course, around: Surroundings, wish: Velocity, now_s: float
    ) -> Iterator[Limit]:
        """With no wish, they are those of the path: Nav2 may stand for the same reason."""
        world, in_place = self._world, Surroundings(self._world, np.zeros((1, 4)), now_s)
        if wish == STILL or wish.forward_mps > _SPIN_MPS:
            yield from map(self._slowing, self.limits(course, around, now_s))
            if wish != STILL and touches(world, self._to_a_standstill(wish)).any():
                yield Limit(0.0, reason="Nav2 steers me into something.", is_tight=True)
        else:
            yield from self._objections(in_place)
        if wish.forward_mps < -_SPIN_MPS:
            yield from self._limits_backing(wish, now_s)
        if abs(wish.forward_mps) < abs(wish.turn_radps) * world.reach_m:
            yield from limits_turning(world, in_place, wish.turn_radps * _SWING_S, now_s)

    def _limits_backing(self, wish: Velocity, now_s: float) -> Iterator[Limit]:
        world, curve = self._world, Curve(self._world, wish, 0.0)
        curve.path.length_m = min(curve.path.length_m, 2 * BEYOND_END_M)
        if not self._settings.reverse_mps:
            yield Limit(0.0, reason="Nav2 would back up, and executor.reverse_mps is 0.")
        if backs_across_line(world, curve.path.length_m) or crosses_marked_line(curve, 0.0):
            yield Limit(0.0, reason=NOT_BACK_ACROSS)
        yield from limits_behind(world, curve.path.length_m, now_s)

    def _advance(self, course: Course, now_s: float, elapsed_s: float) -> Progress:
        settings, navigator, along_m = self._settings, self._navigator, self.along_m
        if self._scenes < settings.agreeing_scenes:
            return self._wait("looking", "Looking once more before I move.")
        wish = navigator.wish(now_s) if navigator.state.is_active else STILL
        around = self._around(course, now_s)
        free = self._lingering(tightest(settings, self._limits(course, around, wish, now_s)), now_s)
        speeds_mps = self._follower.speed_mps, free.speed_mps
        line = self.lines.limit(course, around, along_m, *speeds_mps, elapsed_s)
        limit = self.limit = tightest(settings, [free, line])
        if limit.holds:
            # No wait frees a robot that is hemmed in, but one of Nav2's recoveries may.
            self._is_stuck = limit.is_tight or bool(limit.blind_rad)
            self._held_s = self._held_s if self._is_stuck else now_s
            navigator.note_hold(not self._is_stuck, now_s)
            return self._look_for_light(free, now_s) or self._held_by(limit)
        if self._is_suspended:
            self._is_suspended, self._sent_s, self._held_s = False, now_s, -math.inf
            navigator.go_to(self._goal)
        share = self._follower.share_of(wish, limit, self._world.reach_m, elapsed_s)
        navigator.note_hold(share < _HELD_SHARE, now_s)
        if wish == STILL:
            return Progress(STILL, "Waiting for Nav2.", cause="node")
        passed = Velocity(share * wish.forward_mps, share * wish.turn_radps)
        return Progress(passed, f"Moving: {self._says}.")

    def stand(self, status: str, outcome: Ending | None = None) -> Progress:
        self._navigator.note_hold(not self._is_stuck, self._now_s)
        return super().stand(status, outcome)
