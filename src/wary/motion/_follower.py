"""Carries out one approved plan along its route, under the monitor."""

import math
from dataclasses import dataclass
from typing import Literal

from wary.domain import Domain
from wary.gate import Judgement
from wary.motion._geometry import STILL, Pose, Velocity
from wary.motion._monitor import Monitor
from wary.motion._route import Route
from wary.profile import ExecutorSettings
from wary.scene import Scene
from wary.steps import Step

_ARRIVED_M = 0.03
_MAX_OFF_ROUTE_M = 1.0
_RUN_OUT_M = 0.5
_MIN_STANDSTILL_S = 1.0
# Two computers' clocks never agree exactly.
_CLOCK_SLACK_S = 0.1
# A tick that comes late must not make the speed jump.
_MAX_TICK_S = 0.2

Ending = Literal["done", "blocked", "failed", "refused", "cancelled"]


@dataclass(frozen=True)
class Progress:
    velocity: Velocity
    status: str
    outcome: Ending | None = None


def staleness(what: str, stamp_s: float, now_s: float, max_age_s: float) -> str:
    age_s = now_s - stamp_s
    if -_CLOCK_SLACK_S <= age_s <= max_age_s:  # The good case, so that NaN is stale.
        return ""
    if math.isinf(age_s):
        return f"There is no {what}."
    return (
        f"The {what} is stamped in the future."
        if age_s < 0
        else f"The {what} is over {max_age_s:g} s old."
    )


class Follower:
    """The manoeuvre is made once, after the standstills that come before it in the plan."""

    def __init__(self, domain: Domain, settings: ExecutorSettings, judgement: Judgement) -> None:
        self._domain, self._settings, self._leg = domain, settings, judgement.leg
        steps = judgement.verdict.steps
        moves = [at for at, step in enumerate(steps) if domain.actions[step.action].moves]
        turns = [at for at in moves if domain.actions[steps[at].action].motion.turn_deg]
        at = turns[0] if turns else moves[-1]
        self._manoeuvre = steps[at]
        self._standstills = [s for s in steps[:at] if not domain.actions[s.action].moves]
        self._monitor = Monitor(domain, judgement.leg, judgement.scene, settings.agreeing_scenes)
        clearings = [fact.cleared_by for fact in domain.facts.values() if fact.cleared_by]
        self._standstill_s = max([_MIN_STANDSTILL_S, *(c.standstill_s or 0 for c in clearings)])
        self._route: Route | None = None
        self._speed_mps = 0.0
        self._ticked_s: float | None = None
        self._stood_s = self._waited_s = self._faulty_s = 0.0
        self._furthest_m = 0.0

    def see(self, scene: Scene) -> None:
        # A scene that is repeated or late must not count as one more that agrees.
        if scene.stamp_s > self._monitor.scene.stamp_s:
            self._monitor.see(scene)

    def tick(self, now_s: float, pose: Pose, pose_stamp_s: float) -> Progress:
        """`now_s` and the stamps are ROS time."""
        settings = self._settings
        elapsed_s = max(now_s - self._ticked_s, 0.0) if self._ticked_s is not None else 0.0
        self._ticked_s = now_s
        fault = staleness("odometry", pose_stamp_s, now_s, settings.max_odometry_age_s)
        if not all(map(math.isfinite, vars(pose).values())):
            fault = "The odometry holds no numbers."
        fault = fault or staleness(
            "scene", self._monitor.scene.stamp_s, now_s, settings.max_scene_age_s
        )
        self._faulty_s = self._faulty_s + elapsed_s if fault else 0.0
        if fault:
            return self._stand(
                fault, "failed" if self._faulty_s > settings.fault_timeout_s else None
            )
        self._route = self._route or self._route_from(pose)
        along_m, off_m = self._route.locate(pose)
        if off_m > _MAX_OFF_ROUTE_M:
            return self._stand(f"The odometry puts me {off_m:.1f} m off the route.", "failed")
        if along_m >= self._route.length_m - _ARRIVED_M:
            return self._stand("Done.", "done")
        progress = self._advance(self._route, pose, along_m, elapsed_s)
        self._waited_s += elapsed_s
        if along_m > self._furthest_m + _ARRIVED_M:
            self._furthest_m, self._waited_s = along_m, 0.0
        if self._waited_s > settings.max_wait_s:
            why = progress.status if progress.velocity == STILL else "The robot does not move."
            return self._stand(f"Blocked for {settings.max_wait_s:g} s. {why}", "blocked")
        return progress

    def _route_from(self, pose: Pose) -> Route:
        turn_rad = math.radians(self._domain.actions[self._manoeuvre.action].motion.turn_deg)
        if not turn_rad:
            return Route(pose, [(self._leg.distance_m or self._settings.leg_distance_m, 0.0)], 0.0)
        arc_m = abs(turn_rad) * self._settings.turn_radius_m
        return Route(pose, [(arc_m, turn_rad), (_RUN_OUT_M, 0.0)], 0.0)

    def _advance(self, route: Route, pose: Pose, along_m: float, elapsed_s: float) -> Progress:
        monitor, action = self._monitor, self._manoeuvre.action
        crossed = along_m > route.hold_m + self._settings.commit_distance_m
        at_line = not crossed and along_m >= route.hold_m - _ARRIVED_M
        self._stood_s = self._stood_s + elapsed_s if at_line and not self._speed_mps else 0.0
        if self._stood_s >= self._standstill_s:
            monitor.serve()
        while self._standstills and self._is_over(self._standstills[0]):
            self._standstills.pop(0)
        if monitor.scenes_seen < self._settings.agreeing_scenes:
            return self._stand("Looking once more before I move.")
        if objection := monitor.objection(action, crossing_line=False):
            return self._stand(f"Standing. {objection}")
        held = "" if crossed else self._held_at_line()
        if held and at_line:
            return self._stand(held)
        limit_m = route.hold_m if held else route.length_m
        velocity = self._drive(limit_m - along_m, route.curvature_per_m(pose), elapsed_s)
        return Progress(velocity, f"Moving: {self._domain.actions[action].says}.")

    def _is_over(self, step: Step) -> bool:
        return (
            self._monitor.is_met(step.until) if step.until else self._stood_s >= self._standstill_s
        )

    def _held_at_line(self) -> str:
        if self._standstills:
            step = self._standstills[0]
            return f"Standing: {step.text or self._domain.actions[step.action].says}."
        objection = self._monitor.objection(self._manoeuvre.action, crossing_line=True)
        return objection and f"Standing. {objection}"

    def _drive(self, room_m: float, curvature_per_m: float, elapsed_s: float) -> Velocity:
        settings = self._settings
        change_mps = settings.max_acceleration_mps2 * min(elapsed_s, _MAX_TICK_S)
        wanted_mps = min(
            settings.max_speed_mps,
            settings.max_turn_rate_radps / max(abs(curvature_per_m), 1e-6),
            # Planned at half the limit, so that the limit is enough to follow it.
            math.sqrt(settings.max_acceleration_mps2 * max(room_m - _ARRIVED_M / 2, 0.0)),
        )
        self._speed_mps = min(
            max(wanted_mps, self._speed_mps - change_mps), self._speed_mps + change_mps
        )
        limit_radps = settings.max_turn_rate_radps
        turn_radps = min(max(self._speed_mps * curvature_per_m, -limit_radps), limit_radps)
        return Velocity(self._speed_mps, turn_radps)

    def _stand(self, status: str, outcome: Ending | None = None) -> Progress:
        self._speed_mps = 0.0
        return Progress(STILL, status, outcome)
