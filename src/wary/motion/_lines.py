"""Takes a plan from one hold line to the next, and makes its standstills at the first."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from wary.motion.course import BEYOND_M, Course, in_view_from_m, is_light
from wary.motion.hold_line import HoldLine, Phase, Site
from wary.motion.marked_lines import cross_streets_signals, first_site, marked_site, only_grazes
from wary.motion.progress import Cause
from wary.motion.road_user import in_words
from wary.motion.rules import Rules, is_met
from wary.motion.supervisor import ARRIVED_M, Limit, stopping_m
from wary.motion.surroundings import Surroundings
from wary.scene import State
from wary.steps import Step
from wary.world.model import World

_MIN_STANDSTILL_S, _COMING_TO_REST_S = 1.0, 0.2
# A robot that stands does not creep up to a line that is nearer than this.
_SETTLED_M = 0.6
# After this long with no headway, whatever the cause, a decision to cross has to be made again.
_RECONSIDER_S = 1.0
# No later green would be a better one to go on.
_FRESH_S = 2.0
_SAME_LINE_M, _WELL_INSIDE = 1.0, 0.7


class Lines:
    """Unless the leg `runs_on` for a distance, a signal beyond its end holds it where it starts."""

    def __init__(
        self, world: World, rules: Rules, standstills: Sequence[Step], way: str, runs_on: bool
    ) -> None:
        self._world, self._rules, self._way, self._runs_on = world, rules, way, runs_on
        self._standstills, self._called = list(standstills), tuple[Step, ...]()
        clearings = [fact.cleared_by for fact in world.domain.facts.values() if fact.cleared_by]
        longest_s = max([_MIN_STANDSTILL_S, *(own.standstill_s or 0 for own in clearings)])
        self._standstill_s = longest_s + _COMING_TO_REST_S
        self.line: HoldLine | None = None
        self._cleared_m, self._stood_s, self._doubted_s = -math.inf, 0.0, 0.0
        self._headway_s, self._call, self.failure = -math.inf, "", ""
        self._last: Site | None = None
        self._is_at_line = self.lets_green_pass = False

    @property
    def line_m(self) -> float:
        return self.line.site.line_m if self.line else -math.inf

    @property
    def is_holding(self) -> bool:
        return bool(self.line and self.line.phase == Phase.HOLDING and self._is_at_line)

    @property
    def standstill(self) -> Step | None:
        """The plan's next."""
        return next(iter(self._standstills), None)

    def reconsider(self, along_m: float) -> None:
        """After a break, a decision to cross stands only if the robot is in the cross street."""
        if self.line and self.line.phase == Phase.COMMITTED:
            self.line.decide(False, along_m, along_m, has_stood=True)
        self._call = self.failure = ""
        self._stood_s = self._doubted_s = 0.0

    def look_rad(self) -> float | None:
        """Where to face, for a robot that has come to its line askew and cannot see its light."""
        line, pose = self.line, self._world.pose
        if not (line and self.is_holding and math.isfinite(line.site.facing_rad)):
            return None
        if (lost := line.lost_light) and lost.last.is_placed:
            ahead_m, left_m = pose.sees(*lost.place)
            bearing_rad, view = math.atan2(left_m, ahead_m), self._world.view
            is_hidden = view and view.right_rad < bearing_rad / _WELL_INSIDE < view.left_rad
            return None if is_hidden else pose.yaw_rad + bearing_rad
        return line.site.facing_rad if line.site.expects and not line.site.signals else None

    def unwatched_m(self, detour: Course, along_m: float) -> float:
        """How far it is along a way off the path to a marked line that the path lacks."""
        site, line = marked_site(detour, along_m, -math.inf), self.line
        if (
            not site
            or site.line_m < along_m < self._cleared_m
            or only_grazes(detour, site, along_m)
        ):
            return math.inf
        if line and line.site.end_m > 0:
            is_crossing = line.phase == Phase.COMMITTED and site.line_m < along_m
            if is_crossing or abs(line.site.line_m - site.line_m) <= _SAME_LINE_M:
                return math.inf
        return site.line_m - along_m

    def _had_sign(self, site: Site) -> bool:
        return bool(site.expects) and not any(map(self._world.domain.variable_of, site.expects))

    def _from_inside(
        self, course: Course, last: Site, site: Site | None, along_m: float
    ) -> Site | None:
        """The next site, for a robot that is in a crossing whose shape it does not know."""
        world = self._world
        world.leave_junction()
        if self._had_sign(last):
            # A crossing that has a sign has no light, so this one is another's.
            seen = course.next_site(along_m, along_m)
            if seen and (lights := [own for own in seen.signals if is_light(world, own)]):
                return replace(seen, signals=lights)
        if site and not site.mark:  # The cross street's signals look like those of a next line.
            return site.shifted(max(self._cleared_m - site.line_m, 0.0))
        return site

    def _site(self, course: Course, along_m: float) -> Site | None:
        line, is_first = self.line, self._cleared_m < 0
        last = self._last
        # Up to a little beyond the crossing, since a scene that was taken inside it may come late.
        if last and last.mark and not self._had_sign(last) and along_m < self._cleared_m + BEYOND_M:
            self._world.things.forget(cross_streets_signals(self._world, last.mark))
        held = line.site.mark if line and line.phase != Phase.COMMITTED else None
        site = first_site(course, along_m, max(self._cleared_m, 0.0), held)
        if last and math.isfinite(last.facing_rad) and along_m < self._cleared_m:
            site = self._from_inside(course, last, site, along_m)
        if site and site.line_m >= course.path.length_m - ARRIVED_M and self._runs_on:
            return site
        edge_m = self._world.profile.route.commit_m + self._world.nose_m
        if is_first and site and site.line_m >= course.path.length_m - ARRIVED_M:
            return replace(site, line_m=0.0, edge_m=edge_m, end_m=math.inf)
        return site or (Site(0.0, edge_m, 0.0) if is_first else None)

    def _update(self, course: Course, along_m: float) -> HoldLine | None:
        if self.line and self.line.phase == Phase.CLEARED:
            self._last = self.line.site
            self._cleared_m, self.line = max(self.line.site.end_m, along_m), None
            self._called, self._doubted_s = (), 0.0
        line, site = self.line, self._site(course, along_m)
        is_entering = line and line.phase == Phase.COMMITTED and line.site.is_ruled
        is_same = (
            line and site and site.line_m < line.site.edge_m and (site.mark or not line.site.mark)
        )
        if line and is_entering and not is_same:
            return line  # It, or its signals, have only dropped behind.
        is_settled = self._is_at_line or along_m < ARRIVED_M
        if site and is_settled and along_m < site.line_m < along_m + _SETTLED_M:
            site = replace(site, line_m=along_m)
        if site and line:
            line.move_to(site)
        else:
            self.line = HoldLine(self._world, site, self._way) if site else None
        return self.line

    def limit(
        self,
        course: Course,
        around: Surroundings,
        along_m: float,
        speed_mps: float,
        allowed_mps: float,
        elapsed_s: float,
    ) -> Limit:
        """`speed_mps` is the one last commanded, and `allowed_mps` the supervisor's limit."""
        world, self.lets_green_pass = self._world, False
        if (line := self._update(course, along_m)) is None:
            self._is_at_line = False
            return Limit()
        self._is_at_line = along_m >= line.site.line_m - ARRIVED_M
        is_standing = not speed_mps and world.odometer.is_at_rest
        self._stood_s = self._stood_s + elapsed_s if is_standing else 0.0
        # By the clock, since this is not called while a fault holds the robot.
        self._headway_s = world.odometer.stamp_s if speed_mps else self._headway_s
        if self._is_at_line and self._stood_s >= self._standstill_s:
            line.serve()
        is_served = line.is_served(world.pose.then(line.site.line_m - along_m, 0))
        speed_mps = max(speed_mps, world.odometer.velocity.forward_mps)
        stops_at_m = along_m + stopping_m(world.profile.executor, speed_mps)
        has_stood = world.odometer.stamp_s - self._headway_s > _RECONSIDER_S
        if line.phase == Phase.COMMITTED:
            held = self._held(line, around, is_served)
            line.decide(not held, along_m, stops_at_m, has_stood)
            if line.phase in (Phase.COMMITTED, Phase.CLEARED):
                return Limit()
        held = self._held(line, around, is_served)
        if any(own.showed - {own.kind} for own in line.lights):
            self._doubted_s = 0.0  # Only one green that outlasts the wait is taken as it is.
        self.lets_green_pass = not held and self._awaits_fresh_green(line, along_m, allowed_mps)
        if self.lets_green_pass:
            self._doubted_s += elapsed_s * self._is_at_line
            held = "I will lose sight of the light, so I wait for it to change."
        line.decide(not held, along_m, stops_at_m, has_stood)
        if held and (lost := line.lost_light) and lost.last.is_placed:
            held += (
                f" I saw a light {in_words(*world.pose.sees(*lost.place))}, and cannot make it out."
            )
        elif held and line.points_elsewhere:
            held += " The light may be an arrow that points another way."
        cause: Cause = "step" if self._standstills else "signal"
        return Limit(line.site.line_m - along_m, reason=held, cause=cause) if held else Limit()

    def _held(self, line: HoldLine, around: Surroundings, is_served: bool) -> str:
        """Why the line may not be crossed, or nothing."""
        # A stop past the line may lose sight of the light, so it is not made for what only stands.
        is_entering = line.phase == Phase.COMMITTED and line.lights
        domain, users = self._world.domain, around.moving_facts if is_entering else around.facts
        facts = users | line.facts()
        while self._standstills and self._is_over(self._standstills[0], facts, is_served):
            self._standstills.pop(0)
        if self._standstills:
            step = self._standstills[0]
            return f"Standing: {step.text or domain.actions[step.action].says}."
        stood = (Step(domain.action_of("stand")),) * is_served
        return self._rules.objection(facts, (*stood, *self._called))

    def _is_over(self, step: Step, facts: Mapping[str, State], is_served: bool) -> bool:
        if self._world.domain.actions[step.action].motion.service:
            if is_over := is_served and self._call == "answered":
                self._called, self._call = (*self._called, Step(step.action)), ""
            return is_over
        return is_met(self._world.domain, facts, step.until) if step.until else is_served

    def _awaits_fresh_green(self, line: HoldLine, along_m: float, allowed_mps: float) -> bool:
        """A green of unknown age may turn red while the robot drives on with it out of view."""
        world, route, pose = self._world, self._world.profile.route, self._world.pose
        lights = [own for own in line.lights if own.last.is_placed]
        if not lights or self._doubted_s >= route.fresh_green_wait_s:
            return False
        light, reaction_s = lights[0], world.paces["camera"].reaction_s
        seen_m = max(pose.sees(*light.place)[0] - in_view_from_m(world, light, pose), 0.0)
        rest_m, speed_mps = line.site.edge_m - world.nose_m - along_m, max(allowed_mps, 0.1)
        age_s = world.scene.stamp_s - max(own.changed_s for own in lights)
        lasts_s = max(route.green_s - age_s - reaction_s, seen_m / speed_mps - reaction_s / 2)
        is_fresh = age_s <= _FRESH_S + reaction_s
        return not is_fresh and rest_m / speed_mps > lasts_s + route.unseen_light_s

    def service_due(self) -> str | None:
        if self._call or not self._standstills or not self._is_at_line:
            return None
        service = self._world.domain.actions[self._standstills[0].action].motion.service
        self._call = "sent" if service else ""
        return service

    def hear_reply(self, failure: str) -> None:
        if self._call == "sent":
            self._call, self.failure = "answered", failure
