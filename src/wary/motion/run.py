"""Carries out one approved plan: its standstills at the hold line, and then its manoeuvre."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from wary.geometry import STILL
from wary.judgement import Judgement
from wary.motion._glance import Glance
from wary.motion._lines import Lines
from wary.motion._retreat import Retreat
from wary.motion._rules import Rules
from wary.motion.course import BEYOND_END_M, Course
from wary.motion.follower import Follower
from wary.motion.path import Path
from wary.motion.progress import Ending, NoWayError, Progress
from wary.motion.skills import lay_course
from wary.motion.status import MOVING, TO_THE_LINE
from wary.motion.supervisor import (
    ARRIVED_M,
    Limit,
    limits_behind,
    limits_beside,
    limits_of,
    limits_turning,
    tightest,
    top_speed_mps,
)
from wary.motion.surroundings import HORIZON_M, Surroundings
from wary.motion.ways import RouteSource
from wary.scene import way_of
from wary.world.model import World

# Further off than the first, the way back to the path has to be free as well.
_ON_PATH_M, _MAX_OFF_PATH_M = 0.1, 1.0
_LINGER_S = 0.4
# One who has left the path is out of the picture this much later.
_LEAVING_S = 3.0
# A robot that stands this near the line that it was sent to is at it.
_AT_THE_LINE_M = 0.7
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
        self._has_begun = False
        self._follower, self._glance = Follower(world.profile), Glance(world)
        self._retreat, self._is_busy = Retreat(world), False
        self._jumps, self._scenes = world.odometer.jumps, 0
        self._course: Course | None = None
        self._ticked_s: float | None = None
        self.along_m = self._furthest_m = self._waited_s = self._faulty_s = 0.0
        self.limit, self._held, self._hidden_s = Limit(), (Limit(), -math.inf), -math.inf

    def see(self) -> None:
        """The world has a new scene."""
        self._scenes += self._world.scene.stamp_s > self._approved.stamp_s
        if self._course:
            self._course.refine(self.along_m)

    def hear_reply(self, failure: str) -> None:
        self.lines.hear_reply(failure)

    def tick(self, now_s: float) -> Progress:
        """`now_s` is ROS time."""
        settings, world = self._settings, self._world
        elapsed_s = max(now_s - self._ticked_s, 0.0) if self._ticked_s is not None else 0.0
        self._ticked_s = now_s
        if world.odometer.jumps != self._jumps:
            return self.stand("The odometry or its clock has jumped.", "failed")
        if self.lines.failure:
            return self.stand(self.lines.failure, "failed")
        fault = world.fault(now_s)
        self._faulty_s = self._faulty_s + elapsed_s if fault else 0.0
        is_waiting = not (self.lines.lets_green_pass or self._is_busy)
        self._waited_s += elapsed_s * (bool(fault) or is_waiting)
        if fault:
            return self.stand(
                fault, "failed" if self._faulty_s > settings.fault_timeout_s else None
            )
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
        if self.along_m > self._furthest_m + ARRIVED_M and progress.velocity != STILL:
            self._furthest_m, self._waited_s = self.along_m, 0.0
        if self._waited_s > settings.max_wait_s:
            why = "The robot does not move." if progress.velocity.forward_mps else progress.status
            return self.stand(f"Blocked for {settings.max_wait_s:g} s. {why}", "blocked")
        return progress

    def _lay_course(self) -> Course:
        self._world.recall(self._approved)
        return lay_course(self._world, self._leg, self._action, self._approved, self._ways)

    def _is_done(self, course: Course) -> bool:
        if course.ends_at_line and self.lines.is_holding:
            return course.is_done(self.along_m + _AT_THE_LINE_M)
        return (course.ends_there or not self.lines.is_holding) and course.is_done(self.along_m)

    def _objections(self, around: Surroundings) -> Iterator[Limit]:
        """What holds the robot whichever way it moves."""
        world = self._world
        if world.scene.fault:
            yield Limit(0.0, reason=f"I cannot use the camera's picture: {world.scene.fault}.")
        binding = {
            n: s for n, s in around.facts.items() if world.domain.facts[n].binds == "in_path"
        }
        if objection := self._rules.objection(binding):
            lost = around.lost()
            yield Limit(0.0, reason=lost or objection, is_unseen=bool(lost))
        yield Limit(speed_mps=self.pace_mps or self._leg.speed_mps or math.inf)

    def limits(self, course: Course, around: Surroundings, now_s: float) -> Iterator[Limit]:
        """All that the supervisor holds against moving on, anywhere along the path."""
        world, pose = self._world, course.pose()
        yield from self._objections(around)
        rest_m = course.path.length_m - self.along_m
        yield from limits_of(world, around, rest_m, now_s)
        began_s = -math.inf if self._furthest_m else self._approved.stamp_s
        yield from limits_beside(world, around.ahead, began_s, now_s)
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
            return self.stand("Looking once more before I move.")
        if turn_rad := course.turn_rad():
            return self._turn(course, turn_rad, now_s, elapsed_s)
        if course.hindrance:
            self._is_busy = False
            return self.stand(f"Standing. {course.hindrance}")
        horizon_m = max(HORIZON_M, 2 * settings.obstacle_gap_m)
        if course.ends_there:
            horizon_m = min(horizon_m, max(course.path.length_m - along_m, 0.0) + BEYOND_END_M)
        ahead = course.path.ahead(course.pose(), horizon_m)
        around = Surroundings(world, ahead, now_s, course.leader)
        if course.is_backward:
            return self._reverse(course, around, now_s, elapsed_s)
        limits = [*self.limits(course, around, now_s), Limit(course.path.length_m - along_m)]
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
            return Progress(turn, "Looking at the ground that I am about to enter.")
        if limit.holds and limit.reason:
            return self._held_by(limit)
        self._has_begun = True
        velocity = self._follower.track(course.path, course.pose(), limit, elapsed_s)
        is_early = along_m < self.lines.line_m - ARRIVED_M < course.path.length_m
        doing = f"{MOVING}{self._says}{', here and not at a junction' * course.turns_here}."
        return Progress(velocity, TO_THE_LINE if is_early else doing)

    def _held_by(self, limit: Limit) -> Progress:
        is_step = limit.reason.startswith("Standing")
        status = f"{'' if is_step else 'Standing. '}{limit.reason}{_IF_CLEAR * limit.is_unseen}"
        return replace(self.stand(status), calls=self.lines.service_due())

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
        status = course.hindrance or f"{MOVING}{self._says}."
        return Progress(self._follower.turn(turn_rad, most_radps), status)

    def _reverse(
        self, course: Course, around: Surroundings, now_s: float, elapsed_s: float
    ) -> Progress:
        own = limits_behind(self._world, course.path.length_m - self.along_m, now_s)
        limit = self._in_place(course, around, own, now_s, elapsed_s)
        if limit.holds:
            return self._held_by(limit)
        onto = course.path.pose_at(self.along_m).then(0, 0, math.pi)
        return Progress(self._follower.back(onto, course.pose(), limit), f"{MOVING}{self._says}.")

    def _without_junction(self, limit: Limit, now_s: float) -> Progress:
        """What is in the way may also hide the junction, so it looks on until that has gone."""
        world, status = self._world, "I do not see the junction for sure."
        if limit.holds and limit.reason and not limit.blind_rad:
            self._hidden_s = now_s
            return self.stand(f"Standing. {limit.reason}{_IF_CLEAR * limit.is_unseen}")
        finding_s = _LEAVING_S + self._settings.agreeing_scenes * world.paces["camera"].reaction_s
        is_final = world.scene.stamp_s > self._hidden_s + finding_s
        return self.stand(status, "blocked" if is_final else None)

    def _back_up(self, course: Course, limits: list[Limit]) -> Progress:
        limit = self.limit = tightest(self._settings, limits)
        if limit.holds:
            return self.stand(f"Standing. I have lost sight of the light. {limit.reason}")
        self._is_busy, onto = True, course.path.pose_at(self.along_m)
        velocity = self._follower.back(onto, course.pose(), limit)
        return Progress(velocity, f"{MOVING}back to the line, to see the light.")

    def _lingering(self, limit: Limit, now_s: float) -> Limit:
        """What holds the robot on and off holds it throughout."""
        if limit.holds and limit.reason:
            self._held = limit, now_s
        held, since_s = self._held
        return held if now_s - since_s < _LINGER_S else limit

    def stand(self, status: str, outcome: Ending | None = None) -> Progress:
        return Progress(self._follower.stand(), status, outcome)
