"""Carries out one approved plan along its route, under the monitor."""

from dataclasses import dataclass, replace
from typing import Literal

from wary.domain import Domain
from wary.geometry import STILL, Velocity
from wary.judgement import Judgement
from wary.motion._bystanders import Bystanders
from wary.motion._monitor import Monitor
from wary.motion._route import Route
from wary.motion.course import Course
from wary.motion.speed import next_velocity, stoppable_speed_mps
from wary.motion.surroundings import Surroundings
from wary.motion.ways import NoWayError, WayCourse
from wary.profile import Profile
from wary.scene import Scene, State
from wary.steps import Step

_ARRIVED_M = 0.03
# Further off than the first, the way back to the route has to be free as well.
_ON_ROUTE_M, _MAX_OFF_ROUTE_M = 0.1, 1.0
_MIN_STANDSTILL_S = 1.0
# The wheels stand a little later than the command does.
_COMING_TO_REST_S = 0.4

MOVING = "Moving: "
TO_THE_LINE = f"{MOVING}up to the line."

Ending = Literal["done", "blocked", "failed", "refused", "cancelled", "shadow"]


@dataclass(frozen=True)
class Progress:
    """`calls` names a service to call once; `Follower.hear_reply` takes its answer."""

    velocity: Velocity
    status: str
    outcome: Ending | None = None
    calls: str | None = None


class Follower:
    """The manoeuvre is made once, after the standstills that come before it in the plan."""

    def __init__(
        self, domain: Domain, profile: Profile, judgement: Judgement, around: Surroundings
    ) -> None:
        self._domain, self._profile, self._around = domain, profile, around
        self._settings, self._approved = profile.executor, judgement.scene
        steps = judgement.verdict.steps
        moves = [at for at, step in enumerate(steps) if domain.actions[step.action].moves]
        turns = [at for at in moves if domain.actions[steps[at].action].motion.turn_deg]
        at = turns[0] if turns else moves[-1]
        self._action = steps[at].action
        self._leg = replace(judgement.leg, action=self._action)
        self._standstills = [s for s in steps[:at] if not domain.actions[s.action].moves]
        self._monitor = Monitor(domain, self._leg, judgement.scene, self._settings.agreeing_scenes)
        self._bystanders = Bystanders(domain)
        clearings = [fact.cleared_by for fact in domain.facts.values() if fact.cleared_by]
        longest_s = max([_MIN_STANDSTILL_S, *(c.standstill_s or 0 for c in clearings)])
        self._standstill_s = longest_s + _COMING_TO_REST_S
        self._jumps = around.odometer.jumps
        self._course: Course | WayCourse | None = None
        self._call = self._failure = ""
        self._ticked_s: float | None = None
        self._speed_mps = self._along_m = self._furthest_m = 0.0
        self._stood_s = self._waited_s = self._faulty_s = 0.0

    def see(self, scene: Scene) -> None:
        if scene.stamp_s <= self._approved.stamp_s:
            return
        if course := self._course:
            old_m = course.hold_m
            course.refine(self._along_m)
            if course.landmark and course.hold_m > old_m + self._profile.route.lane_m / 2:
                course.landmark.is_served = False  # Where the robot stood was no line.
                self._monitor.forget_serving()
            pose = self._around.odometer.at(scene.stamp_s)
            course.route.locate(self._around.odometer.pose)
            scene = self._bystanders.excusing(scene, pose, course.route)
        self._monitor.see(scene)

    def tick(self, now_s: float) -> Progress:
        """`now_s` is ROS time."""
        settings, odometer = self._settings, self._around.odometer
        elapsed_s = max(now_s - self._ticked_s, 0.0) if self._ticked_s is not None else 0.0
        self._ticked_s = now_s
        if odometer.jumps != self._jumps:
            return self.stand("The odometry or its clock has jumped.", "failed")
        if self._failure:
            return self.stand(self._failure, "failed")
        fault = self._around.fault(now_s)
        self._faulty_s = self._faulty_s + elapsed_s if fault else 0.0
        self._waited_s += elapsed_s
        if fault:
            is_over = self._faulty_s > settings.fault_timeout_s
            return self.stand(fault, "failed" if is_over else None)

        try:
            course = self._course = self._course or self._lay_course()
        except NoWayError as error:
            return self.stand(str(error), "refused")
        self._along_m, off_m = course.route.locate(odometer.pose)
        if off_m > _MAX_OFF_ROUTE_M:
            return self.stand(f"The odometry puts me {off_m:.1f} m off the route.", "failed")
        if self._along_m >= course.route.length_m - _ARRIVED_M:
            return self.stand("Done.", "done")
        progress = self._advance(course, now_s, elapsed_s)
        if self._along_m > self._furthest_m + _ARRIVED_M:
            self._furthest_m, self._waited_s = self._along_m, 0.0
        if self._waited_s > settings.max_wait_s:
            self._around.landmarks.awaited = None  # The operator is told, and has the next word.
            why = progress.status if progress.velocity == STILL else "The robot does not move."
            return self.stand(f"Blocked for {settings.max_wait_s:g} s. {why}", "blocked")
        return progress

    def _lay_course(self) -> Course | WayCourse:
        around, approved = self._around, self._approved
        if around.ways:
            return WayCourse(
                self._domain, self._profile, around.ways, self._leg, around.odometer.pose
            )
        # The approved scene may hold what only a further look could see.
        around.landmarks.see(approved, around.odometer.at(approved.stamp_s))
        awaited = around.landmarks.awaited
        course = Course(
            self._domain,
            self._profile.route,
            around.landmarks,
            self._leg,
            approved,
            around.odometer.pose,
        )
        if awaited and course.landmark is awaited:
            self._monitor.expect(awaited.sure_facts)
        return course

    def _advance(self, course: Course | WayCourse, now_s: float, elapsed_s: float) -> Progress:
        scene, along_m = self._around.scene, self._along_m
        crossed = along_m > course.hold_m + self._profile.route.commit_m
        if (
            crossed
            and not self._is_let_past(course)
            and course.take_next_line(along_m, scene.stamp_s)
        ):
            self._monitor.forget_line()
            if course.landmark:
                self._monitor.expect(course.landmark.sure_facts)
            crossed = False
        at_line = not crossed and along_m >= course.hold_m - _ARRIVED_M
        self._count_standstill(course, elapsed_s if at_line and not self._speed_mps else None)

        if self._monitor.scenes_seen < self._settings.agreeing_scenes:
            return self.stand("Looking once more before I move.")
        if objection := self._objection(crossing_line=False):
            return self.stand(f"Standing. {objection}")
        free_m, obstacle = self._free_ahead(course)
        if free_m <= _ARRIVED_M:
            return self.stand(f"Standing. {obstacle} in my path.")
        held = "" if crossed else self._held_at_line()
        if held and at_line:
            return replace(self.stand(held), calls=self._service_due())

        limit_m = min(course.hold_m, course.route.length_m) if held else course.route.length_m
        odometer = self._around.odometer
        blind_m = odometer.at(scene.stamp_s).distance_m(odometer.pose)
        velocity = next_velocity(
            self._profile,
            self._speed_mps,
            min(limit_m - along_m, free_m) - _ARRIVED_M / 2,
            self._curvature_per_m(course),
            now_s - scene.stamp_s,
            elapsed_s,
            min(self._bystanders.speed_limit_mps, stoppable_speed_mps(self._settings, blind_m)),
        )
        self._speed_mps = velocity.forward_mps
        before_line = along_m < course.hold_m - _ARRIVED_M < course.route.length_m
        manoeuvre = f"{MOVING}{self._domain.actions[self._action].says}."
        return Progress(velocity, TO_THE_LINE if before_line else manoeuvre)

    def _is_let_past(self, course: Course | WayCourse) -> bool:
        """A signal with no line of its own does not hold afresh while it lets the robot go."""
        is_in_view = not self._domain.line_facts().isdisjoint(
            self._monitor.scene.named(State.PRESENT)
        )
        return course.is_always_at_a_line and is_in_view and not self._objection(crossing_line=True)

    def _objection(self, crossing_line: bool) -> str:
        return self._monitor.objection(self._action, crossing_line)

    def _curvature_per_m(self, course: Course | WayCourse) -> float:
        pose = self._around.odometer.pose
        return course.route.curvature_per_m(pose, self._profile.route.look_ahead_m)

    def _free_ahead(self, course: Course | WayCourse) -> tuple[float, str]:
        routes, pose = [course.route], self._around.odometer.pose
        if course.route.locate(pose)[1] > _ON_ROUTE_M:
            arc_m = self._profile.route.look_ahead_m
            routes.append(Route(pose, [(arc_m, arc_m * self._curvature_per_m(course))], 0.0))
        nearest, half_width_m = self._around.obstacles.nearest, self._settings.half_width_m
        room_m, what = min(nearest(route, half_width_m) for route in routes)
        return room_m - self._settings.obstacle_gap_m, what

    def _count_standstill(self, course: Course | WayCourse, stood_s: float | None) -> None:
        self._stood_s = 0.0 if stood_s is None else self._stood_s + stood_s
        is_served = self._stood_s >= self._standstill_s
        if course.landmark:
            course.landmark.is_served |= is_served
            is_served = course.landmark.is_served
        if is_served:
            self._monitor.serve(self._domain.action_of("stand"))
        while self._standstills and self._is_over(self._standstills[0], is_served):
            self._standstills.pop(0)

    def _is_over(self, step: Step, is_served: bool) -> bool:
        if self._domain.actions[step.action].motion.service:
            if is_over := is_served and self._call == "answered":
                self._monitor.serve(step.action)
                self._call = ""
            return is_over
        return self._monitor.is_met(step.until) if step.until else is_served

    def _service_due(self) -> str | None:
        if self._call or not self._standstills:
            return None
        service = self._domain.actions[self._standstills[0].action].motion.service
        self._call = "sent" if service else ""
        return service

    def hear_reply(self, failure: str) -> None:
        if self._call == "sent":
            self._call, self._failure = "answered", failure

    def _held_at_line(self) -> str:
        if self._standstills:
            step = self._standstills[0]
            return f"Standing: {step.text or self._domain.actions[step.action].says}."
        objection = self._objection(crossing_line=True)
        return objection and f"Standing. {objection}"

    def stand(self, status: str, outcome: Ending | None = None) -> Progress:
        self._speed_mps = 0.0
        return Progress(STILL, status, outcome)
