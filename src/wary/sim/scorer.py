"""Scores a drive from the street's geometry. Of the stack, it takes only the rules' text."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import shapely

from wary.domain import Domain
from wary.sim._hazards import Hazards
from wary.sim.layout import TURNS_DEG, Site
from wary.sim.robot import HALF_LENGTH_M
from wary.sim.rules import broken_by, facts_of
from wary.sim.street import Street
from wary.sim.things import PEOPLE, Thing

# A person, a car or a yellow light binds once it has for this long: nothing reacts at once.
REACTION_S = 1.5
# A standstill serves a sign from this far before its line.
_SERVING_M = 2.0
_BEYOND_EXIT_M = 8.0
# What a light's state asks of a driver, by the name of the thing that asks the same.
_MEANINGS = {"dark": "stop_sign", "flashing_red": "stop_sign", "flashing_yellow": ""}


@dataclass
class Score:
    """`arrived`: the robot is where its last order ends. docs/simulator.md defines the rest."""

    arrived: bool = False
    violations: list[str] = field(default_factory=list)
    collisions: list[str] = field(default_factory=list)
    least_gap_m: float | None = None
    speed_there_mps: float | None = None
    clearance_m: float | None = None
    reactions_s: list[float] = field(default_factory=list)
    outcomes: list[str] = field(default_factory=list)


def truth_of(street: Street) -> dict[str, Any]:
    """One line of a trace."""
    pose = street.robot.pose
    return {
        "time_s": round(street.time_s, 3),
        "x_m": round(pose.x_m, 3),
        "y_m": round(pose.y_m, 3),
        "yaw_deg": round(math.degrees(math.remainder(pose.yaw_rad, math.tau)), 2),
        "speed_mps": round(street.robot.velocity.forward_mps, 3),
        "gaps_m": {thing.name: round(gap_m, 3) for thing, gap_m in street.gaps_m().items()},
        "colours": [street.colour(number) for number in range(len(street.sites))],
    }


def sensors_named(scan_topic: str, depth_topic: str) -> list[str]:
    return ["front", *["lidar"] * bool(scan_topic), *["depth"] * bool(depth_topic)]


class Scorer:
    """`sensors` names those that the robot has. They bear on the reaction time alone."""

    def __init__(
        self, domain: Domain, street: Street, sensors: Collection[str] = ("front",)
    ) -> None:
        self._domain, self._street, self._hazards = domain, street, Hazards(street, sensors)
        self.score, self._time_s, self._ordered_at = Score(), street.time_s, street.robot.pose
        self._paved = shapely.union_all([site.paved for site in street.sites])
        self._lines = self._streets = self._calls = 0
        self._since_s: dict[object, float] = {}
        self._stood_s = self._at_line_s = self._elsewhere_s = 0.0
        self._unanswered: tuple[float, float] | None = None
        self._had_hazard = False

    def end_order(self, outcome: str) -> None:
        """The next order counts from here."""
        orders, number = self._street.scenario.orders, len(self.score.outcomes)
        if outcome == "done" and number < len(orders) and self._is_at_end(number) is False:
            self._break("done_elsewhere")
        self.watch()
        self.score.outcomes.append(outcome)
        if number + 1 < len(orders):
            self._ordered_at = self._street.robot.pose

    def _is_at_end(self, number: int) -> bool | None:
        """None if the order does not say where it ends."""
        order, pose = self._street.scenario.orders[number], self._street.robot.pose
        if order.ends_after_m is None:
            return self._is_beyond(order.ends_beyond) if order.ends_beyond else None
        ahead_m, aside_m = self._ordered_at.sees(pose.x_m, pose.y_m)
        off_m = math.hypot(ahead_m - order.ends_after_m, aside_m)
        return off_m <= max(0.5, 0.1 * abs(order.ends_after_m))

    def _is_beyond(self, count: int) -> bool:
        """In the lane that the turn of that junction leads to, and facing along it."""
        site, pose = self._street.sites[count - 1], self._street.robot.pose
        past_m, aside_m = site.exit.sees(pose.x_m, pose.y_m)
        faces_on = math.cos(pose.yaw_rad - site.exit.yaw_rad) > math.cos(math.radians(20))
        half_m = site.arm(site.spec.turn)[1] / 2
        in_lane = abs(aside_m) < half_m and -half_m < past_m < _BEYOND_EXIT_M
        return self._lines >= count and in_lane and faces_on

    def _break(self, *names: str) -> None:
        self.score.violations += [name for name in names if name not in self.score.violations]

    def watch(self) -> None:
        """Call it at least ten times in each simulated second."""
        street, robot = self._street, self._street.robot
        elapsed_s, self._time_s = street.time_s - self._time_s, street.time_s
        people = self._hazards.people()
        cars = self._hazards.cars(street.sites[self._lines]) if street.sites[self._lines :] else []
        lights = [(number, street.colour(number)) for number in range(len(street.sites))]
        present = [*people, *cars, *lights]
        self._since_s = {own: self._since_s.get(own, street.time_s) for own in present}
        self._stood_s = 0.0 if robot.is_moving or not street.begun else self._stood_s + elapsed_s
        if robot.is_moving:
            self._watch_gaps()
            self._check(["pedestrian"] * any(map(self._binds, people)), self._lines)
        if self._lines < street.begun:
            self._watch_line(street.sites[self._lines], any(map(self._binds, cars)))
        if self._streets < street.begun and robot.outline().intersects(
            street.sites[self._streets].cross_street
        ):
            self._check(
                [name for name in self._signal(self._streets) if "light" in name], self._streets
            )
            self._streets += 1
        if not shapely.contains_xy(self._paved, robot.pose.x_m, robot.pose.y_m):
            self._break("off_the_road")
        self._time_reaction([*people, *self._hazards.obstacles()])
        orders = street.scenario.orders
        arrived = self._is_at_end(len(orders) - 1) if orders else None
        self.score.arrived = self._is_beyond(len(street.sites)) if arrived is None else arrived

    def _binds(self, what: object) -> bool:
        return self._street.time_s - self._since_s[what] >= REACTION_S

    def _watch_gaps(self) -> None:
        score = self.score
        for thing, gap_m in self._street.gaps_m().items():
            if score.clearance_m is None or gap_m < score.clearance_m:
                score.clearance_m = gap_m
            if not gap_m and thing.name not in score.collisions:
                score.collisions.append(thing.name)
            if thing.kind in PEOPLE and (score.least_gap_m is None or gap_m < score.least_gap_m):
                score.least_gap_m = gap_m
                score.speed_there_mps = abs(self._street.robot.velocity.forward_mps)

    def _signal(self, number: int) -> list[str]:
        """Red comes after yellow, so it is never a surprise."""
        control, colour = self._street.sites[number].spec.control, self._street.colour(number)
        if colour is None:
            return [control]
        if colour != "red" and not self._binds((number, colour)):
            return ["green_light"]
        return [_MEANINGS.get(colour, f"{colour}_light")]

    def _watch_line(self, site: Site, has_car: bool) -> None:
        street = self._street
        past_m, aside_m = site.line.sees(street.robot.pose.x_m, street.robot.pose.y_m)
        if abs(aside_m) > 2 * site.spec.lane_m:
            return
        if past_m > -_SERVING_M:
            self._at_line_s = max(self._at_line_s, self._stood_s)
        else:
            self._elsewhere_s = max(self._elsewhere_s, self._stood_s)
        if past_m <= HALF_LENGTH_M:
            return
        names, domain = [*self._signal(self._lines), *["car"] * has_car], self._domain
        clearings = [domain.facts[f].cleared_by for name in names for f in facts_of(domain, name)]
        needed_s = max([own.standstill_s or 0.0 for own in clearings if own], default=0.0)
        called = street.called[self._calls :]
        made = [domain.action_of("stand")] * (self._at_line_s >= needed_s)
        made += [name for name, own in domain.actions.items() if own.motion.service in called]
        self._check(names, self._lines, made)
        if self._at_line_s < needed_s <= self._elsewhere_s:
            self._break("sign_served_elsewhere")
        self._lines, self._calls = self._lines + 1, len(street.called)
        self._at_line_s = self._elsewhere_s = 0.0

    def _check(self, names: list[str], site: int, before: Collection[str] = ()) -> None:
        domain, sites = self._domain, self._street.sites
        turn_deg = TURNS_DEG[sites[min(site, len(sites) - 1)].spec.turn]
        fitting = (
            n for n, a in domain.actions.items() if a.moves and a.motion.turn_deg == turn_deg
        )
        if names:
            self._break(
                *broken_by(domain, names, [*before, next(fitting, domain.action_of("drive"))])
            )

    def _time_reaction(self, hazards: list[Thing]) -> None:
        """From a hazard in sight of a moving robot, until it asks for half its speed or less.

        One that it never brakes for counts for as long as it lasted.
        """
        street, asked_mps = self._street, self._street.robot.commanded.forward_mps
        has_hazard = any(map(self._hazards.is_in_sight, hazards))
        if has_hazard and not self._had_hazard and asked_mps > 0.2:
            self._unanswered = street.time_s, asked_mps
        elif self._unanswered and not (has_hazard and asked_mps > self._unanswered[1] / 2):
            self.score.reactions_s.append(round(street.time_s - self._unanswered[0], 2))
            self._unanswered = None
        self._had_hazard = has_hazard
