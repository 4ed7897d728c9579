"""Carries out one approved plan: its standstills at the hold line, and then its manoeuvre."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from wary.geometry import STILL, Points, Pose
from wary.judgement import Judgement
from wary.motion._glance import Glance
from wary.motion._lines import Lines
from wary.motion._retreat import Retreat
from wary.motion.course import Course
from wary.motion.follower import Follower
from wary.motion.hold_line import Phase
from wary.motion.path import Path
from wary.motion.progress import Cause, Ending, Footing, NoWayError, Progress
from wary.motion.rules import Rules
from wary.motion.skills import lay_course
from wary.motion.supervisor import (
    ARRIVED_M,
    Limit,
    limits_behind,
    limits_beside,
    limits_of,
    limits_turning,
    objections,
    stopping_m,
    tightest,
    top_speed_mps,
)
from wary.motion.surroundings import HORIZON_M, Surroundings
from wary.motion.ways import RouteSource
from wary.scene import way_of
from wary.world.model import World

# Further off than the first, the way back to the path has to be free as well.
_ON_PATH_M, _MAX_OFF_PATH_M = 0.1, 1.0
_LINGER_S, _BRIEF_S = 0.4, 0.12
_IN_VIEW_RAD = math.radians(10)
# One who has left the path is out of the picture this much later.
_LEAVING_S = 3.0
# A robot that stands this near the line that it was sent to is at it.
_AT_THE_LINE_M = 0.7
_ASKEW_RAD = math.radians(60)
_IF_CLEAR = " If the way is free, run `wary clear`."


class PlanRun:
    """The manoeuvre is made once, after the standstills that come before it in the plan."""

    def __init__(self, world: World, judgement: Judgement, ways: RouteSource | None) -> None:
        domain, steps = world.domain, judgement.verdict.steps
        self._world, self._ways, self._approved = world, ways, judgement.scene
        self._settings = world.profile.executor
        moves = [at for at, step in enumerate(steps) if domain.actions[step.action].moves]
        turns = [at for at in moves if domain.actions[steps[at].action].motion.turn_deg]
        # A plan to stop at a line has no step that moves: the way there is part of the stop.
        at = turns[0] if turns else moves[-1] if moves else 0
        action = self._action = steps[at].action if moves else domain.action_of("drive")
        leg = self._leg = judgement.leg
        is_manoeuvre = leg.does(domain) == "drive"
        words = leg.in_words(domain, "")
        self._says = domain.actions[action].says if is_manoeuvre else words[0].lower() + words[1:]
        self._rules, self.pace_mps = Rules(domain, action), 0.0
        standstills = [step for step in steps[:at] if not domain.actions[step.action].moves]
        way = way_of(domain.actions[action].motion.turn_deg, world.profile.route.keep)
        runs_on = bool(leg.distance_m) or leg.does(domain) not in ("drive", "keep_lane")
        self.lines = Lines(world, self._rules, standstills, way, runs_on)
        self._steps, self._manoeuvre = steps, at
        self._has_begun = self._has_moved = False
        self._set_off_m, self._set_off_s, self._askew_rad = 0.0, judgement.scene.stamp_s, 0.0
        self._follower, self._glance = Follower(world.profile), Glance(world)
        self._retreat, self._is_busy = Retreat(world), False
        self._jumps, self._scenes = world.odometer.jumps, 0
        self._course: Course | None = None
        self._ticked_s: float | None = None
        self.along_m = self._furthest_m = self._waited_s = self._faulty_s = self._paused_mps = 0.0
        self.limit, self._held, self._hidden_s = Limit(), (Limit(), -math.inf), -math.inf

    @property
    def route(self) -> Points:
        """What is left of the path, as the robot sees it."""
        if not (course := self._course):
            return np.zeros((0, 2))
        return course.pose().view(course.path.between(self.along_m, course.path.length_m)[:, 1:3])

    @property
    def step(self) -> int:
        """Which of the plan's steps it is at."""
        numbers = (at for at, own in enumerate(self._steps) if own is self.lines.standstill)
        return next(numbers, self._manoeuvre)

    def footing(self) -> Footing:
        """For a run that was broken off. Somebody may have driven the robot since."""
        if not ((course := self._course) and self._has_moved):
            return "unmoved"
        along_m, off_m = course.path.locate(course.pose())
        turned_rad = math.remainder(self._askew(course, along_m) - self._askew_rad, math.tau)
        line, braking_m = self.lines.line, stopping_m(self._settings, self._settings.max_speed_mps)
        is_held = line and line.site.is_ruled and line.phase in (Phase.APPROACHING, Phase.HOLDING)
        furthest_m = max(self.lines.line_m, self.along_m) if is_held else course.path.length_m
        is_beyond = along_m > furthest_m + braking_m + _MAX_OFF_PATH_M
        is_off = off_m > _MAX_OFF_PATH_M or abs(turned_rad) > _ASKEW_RAD or is_beyond
        return "off_route" if is_off or course.failure else "on_route"

    def _askew(self, course: Course, along_m: float) -> float:
        return course.pose().to(course.path.pose_at(along_m)).yaw_rad

    def resume(self, now_s: float) -> None:
        """For one that is on its route. It sets off with the care of a new plan."""
        assert self._course
        assert self._ticked_s is not None
        self._course.resume(now_s - self._ticked_s)
        self._set_off_m = self._furthest_m = self._course.path.locate(self._course.pose())[0]
        self.lines.reconsider(self._set_off_m)
        self._follower.stand()
        self._glance, self._set_off_s, self._ticked_s = Glance(self._world), now_s, None
        self._scenes, self._waited_s, self._faulty_s, self._paused_mps = 0, 0.0, 0.0, 0.0

    def pose_after(self, length_m: float) -> Pose:
        """That much further along the path, as the robot sees it."""
        course = self._course
        return course.pose().to(course.path.pose_at(self.along_m + length_m)) if course else Pose()

    def see(self) -> None:
        """The world has a new scene."""
        self._scenes += self._world.scene.stamp_s > self._set_off_s
        if self._course:
            self._course.refine(self.along_m)

    def hear_reply(self, failure: str) -> None:
        self.lines.hear_reply(failure)

    def tick(self, now_s: float) -> Progress:
        """`now_s` is ROS time."""
        settings, world = self._settings, self._world
        elapsed_s = max(now_s - self._ticked_s, 0.0) if self._ticked_s is not None else 0.0
        self._ticked_s = now_s
        if self._paused_mps and elapsed_s <= _BRIEF_S:
            self._follower.speed_mps = self._paused_mps
        self._paused_mps = 0.0
        if world.odometer.jumps != self._jumps:
            return self.stand("The odometry or its clock has jumped.", "failed")
        if self.lines.failure:
            return self.stand(self.lines.failure, "failed")
        fault = world.fault(now_s)
        self._faulty_s = self._faulty_s + elapsed_s if fault else 0.0
        is_waiting = not (self.lines.lets_green_pass or self._is_busy)
        self._waited_s += elapsed_s * (bool(fault) or is_waiting)
        if fault and self._faulty_s > settings.fault_timeout_s:
            return self.stand(fault, "failed")
        if fault:
            return self._wait("sensor", fault)
        if disagreement := world.odometer.disagreement(now_s):
            return self.stand(disagreement, "failed")
        try:
            course = self._course = self._course or self._lay_course()
        except NoWayError as error:
            return self.stand(str(error), "refused")
        self.along_m, off_m = course.path.locate(course.pose())
        if off_m > _MAX_OFF_PATH_M:
            return self.stand(f"The odometry puts me {off_m:.1f} m off the route.", "failed")
        if self._is_done(course):
            course.leave()
            return self.stand(course.last_words, "done")
        if course.failure:
            return self.stand(course.failure, "blocked")
        progress = self._advance(course, now_s, elapsed_s)
        self._has_moved |= progress.velocity != STILL
        self._askew_rad = self._askew(course, self.along_m)
        if self.along_m > self._furthest_m + ARRIVED_M and progress.velocity != STILL:
            self._furthest_m, self._waited_s = self.along_m, 0.0
        if self._waited_s > settings.max_wait_s:
            why = self._why_stuck(progress)
            return self.stand(f"Blocked for {settings.max_wait_s:g} s. {why}", "blocked")
        return progress

    def _why_stuck(self, progress: Progress) -> str:
        if not progress.velocity.forward_mps:
            return progress.status
        if self.along_m < self._furthest_m - ARRIVED_M:
            return "I had to go back, and have got no further."
        return "The robot does not move."

    def _lay_course(self) -> Course:
        self._world.recall(self._approved)
        return lay_course(self._world, self._leg, self._action, self._approved, self._ways)

    def _is_done(self, course: Course) -> bool:
        if course.ends_at_line and self.lines.is_holding:
            return course.is_done(self.along_m + _AT_THE_LINE_M)
        return (course.ends_there or not self.lines.is_holding) and course.is_done(self.along_m)

    def _objections(self, around: Surroundings) -> Iterator[Limit]:
        yield from objections(self._world, around, self._rules)
        yield Limit(speed_mps=self.pace_mps or self._leg.speed_mps or math.inf, cause="pace")

    def limits(self, course: Course, around: Surroundings, now_s: float) -> Iterator[Limit]:
        """All that the supervisor holds against moving on, anywhere along the path."""
        world = self._world
        yield from self._objections(around)
        rest_m = course.path.length_m - self.along_m
        yield from limits_of(world, around, rest_m, now_s)
        began_s = -math.inf if self._furthest_m > self._set_off_m else self._set_off_s
        yield from limits_beside(world, around.ahead, began_s, now_s)
        yield from self._off_the_path(course, now_s)

    def _off_the_path(self, course: Course, now_s: float) -> Iterator[Limit]:
        world, pose = self._world, course.pose()
        if course.path.locate(pose)[1] > _ON_PATH_M:
            arc_m = world.profile.route.look_ahead_m
            arc = Path.of(
                pose, [(arc_m, arc_m * self._follower.curvature_per_m(course.path, pose))]
            )
            on_the_way = Surroundings(world, arc.ahead(pose, arc_m), now_s, course.leader)
            yield from limits_of(world, on_the_way, arc_m, now_s)

    def _advance(self, course: Course, now_s: float, elapsed_s: float) -> Progress:
        world, settings, along_m = self._world, self._settings, self.along_m
        if self._scenes < settings.agreeing_scenes:
            return self._wait("looking", "Looking once more before I move.")
        if turn_rad := course.turn_rad():
            return self._turn(course, turn_rad, now_s, elapsed_s)
        if course.hindrance:
            self._is_busy = False
            return self._wait("route", f"Standing. {course.hindrance}")
        around = self._around(course, now_s)
        if course.is_backward:
            return self._reverse(course, around, now_s, elapsed_s)
        limits = [
            *self.limits(course, around, now_s),
            Limit(course.path.length_m - along_m, cause="goal"),
        ]
        limits = [self._lingering(tightest(settings, limits), now_s)]
        self._is_busy = False
        if course.lacks_junction:
            return self._without_junction(limits[0], now_s)
        speeds_mps = self._follower.speed_mps, limits[0].speed_mps
        limits.append(self.lines.limit(course, around, along_m, *speeds_mps, elapsed_s))
        limit = self.limit = tightest(settings, limits)
        if back_m := self._retreat.rest_m(self.lines.line, along_m):
            # Whatever holds the robot, apart from its line, holds it from backing up as well.
            return self._back_up(course, [limits[0], *limits_behind(world, back_m, now_s)])
        if (heading_rad := self._glance.heading_rad(limits[0], limits[1], along_m)) is not None:
            turn = self._follower.face(heading_rad, world.pose)
            self._glance.note(turn == STILL, now_s)
            self._is_busy = not self._glance.is_overdue
            return Progress(
                turn, "Looking at the ground that I am about to enter.", cause="looking"
            )
        if limit.holds and limit.reason:
            return self._look_for_light(limits[0], now_s) or self._held_by(limit)
        self._has_begun = True
        velocity = self._follower.track(course.path, course.pose(), limit, elapsed_s)
        is_early = along_m < self.lines.line_m - ARRIVED_M < course.path.length_m
        doing = f"Moving: {self._says}{', here and not at a junction' * course.turns_here}."
        return Progress(velocity, "Moving: up to the line." if is_early else doing)

    def _around(self, course: Course, now_s: float) -> Surroundings:
        horizon_m = max(HORIZON_M, 2 * self._settings.obstacle_gap_m, self._settings.watched_m)
        if course.ends_there:
            horizon_m = min(
                horizon_m, max(course.path.length_m - self.along_m, 0.0) + course.overrun_m
            )
        ahead = course.path.ahead(course.pose(), horizon_m)
        return Surroundings(self._world, ahead, now_s, course.leader)

    def _look_for_light(self, free: Limit, now_s: float) -> Progress | None:
        """`free` is the limit apart from the line's."""
        world, heading_rad = self._world, self.lines.look_rad()
        if heading_rad is None or free.holds or not world.profile.base.turns_on_the_spot:
            return None
        turn_rad = math.remainder(heading_rad - world.pose.yaw_rad, math.tau)
        around = Surroundings(world, np.zeros((1, 4)), now_s)
        limits = [*self._objections(around), *limits_turning(world, around, turn_rad, now_s)]
        if abs(turn_rad) < _IN_VIEW_RAD or (limit := tightest(self._settings, limits)).holds:
            return None
        velocity = self._follower.turn(turn_rad, limit.speed_mps / world.reach_m)
        return Progress(velocity, "Turning on the spot, to see the line's signal.")

    def _held_by(self, limit: Limit) -> Progress:
        opening = "" if limit.cause == "step" else "Standing. "
        status = f"{opening}{limit.reason}{_IF_CLEAR * limit.is_unseen}"
        return replace(self._wait(limit.cause, status), calls=self.lines.service_due())

    def _in_place(
        self,
        course: Course,
        around: Surroundings,
        own: Iterator[Limit],
        now_s: float,
        elapsed_s: float,
    ) -> Limit:
        """A line holds such a move only before it begins, as its signals then leave the picture."""
        limits = [
            self._lingering(tightest(self._settings, [*self._objections(around), *own]), now_s)
        ]
        if not self._has_begun:
            line = self.lines.limit(
                course, around, 0.0, 0.0, top_speed_mps(self._world.profile), elapsed_s
            )
            limits += [line] * line.holds
        limit = self.limit = tightest(self._settings, limits)
        self._has_begun |= not limit.holds
        return limit

    def _turn(self, course: Course, turn_rad: float, now_s: float, elapsed_s: float) -> Progress:
        world = self._world
        around = Surroundings(world, np.zeros((1, 4)), now_s, course.leader)
        own = limits_turning(world, around, turn_rad, now_s)
        limit = self._in_place(course, around, own, now_s, elapsed_s)
        self._is_busy = not limit.holds
        if limit.holds:
            return self._held_by(limit)
        share = (self.pace_mps or self._leg.speed_mps or math.inf) / top_speed_mps(world.profile)
        most_radps = min(
            limit.speed_mps / world.reach_m, share * self._settings.max_turn_rate_radps
        )
        status = course.hindrance or f"Moving: {self._says}."
        return Progress(self._follower.turn(turn_rad, most_radps), status)

    def _reverse(
        self, course: Course, around: Surroundings, now_s: float, elapsed_s: float
    ) -> Progress:
        own = limits_behind(self._world, course.path.length_m - self.along_m, now_s)
        limit = self._in_place(course, around, own, now_s, elapsed_s)
        if limit.holds:
            return self._held_by(limit)
        onto = course.path.pose_at(self.along_m).then(0, 0, math.pi)
        return Progress(self._follower.back(onto, course.pose(), limit), f"Moving: {self._says}.")

    def _without_junction(self, limit: Limit, now_s: float) -> Progress:
        """What is in the way may also hide the junction, so it looks on until that has gone."""
        world, status = self._world, "I do not see the junction for sure."
        if limit.holds and limit.reason and not limit.blind_rad:
            self._hidden_s = now_s
            return self._wait(limit.cause, f"Standing. {limit.reason}{_IF_CLEAR * limit.is_unseen}")
        finding_s = _LEAVING_S + self._settings.agreeing_scenes * world.paces["camera"].reaction_s
        is_final = world.scene.stamp_s > self._hidden_s + finding_s
        return self.stand(status, "blocked") if is_final else self._wait("route", status)

    def _back_up(self, course: Course, limits: list[Limit]) -> Progress:
        limit = self.limit = tightest(self._settings, limits)
        if limit.holds:
            return self._wait("signal", f"Standing. I have lost sight of the light. {limit.reason}")
        self._is_busy, onto = True, course.path.pose_at(self.along_m)
        velocity = self._follower.back(onto, course.pose(), limit)
        return Progress(velocity, "Moving: back to the line, to see the light.")

    def _lingering(self, limit: Limit, now_s: float) -> Limit:
        """What holds the robot on and off holds it throughout."""
        if limit.holds and limit.reason:
            self._held = limit, now_s
        held, since_s = self._held
        return held if now_s - since_s < _LINGER_S else limit

    def pause(self, status: str) -> Progress:
        """While a simulator in lock step stalls, no time passes, and so no speed is lost."""
        self._paused_mps = max(self._paused_mps, self._follower.speed_mps)
        return self._wait("node", status)

    def _wait(self, cause: Cause, status: str) -> Progress:
        return replace(self.stand(status), cause=cause)

    def stand(self, status: str, outcome: Ending | None = None) -> Progress:
        return Progress(self._follower.stand(), status, outcome)
