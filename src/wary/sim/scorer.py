"""Scores a drive from the street's geometry. Of the stack, it takes only the rules' text."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import shapely

from wary.domain import Domain
from wary.sim._hazards import Hazards
from wary.sim.ends import is_at_its_marks
from wary.sim.layout import PAVEMENT_M, TURNS_DEG, Site
from wary.sim.robot import HALF_LENGTH_M
from wary.sim.rules import broken_by, facts_of
from wary.sim.scenario import Order
from wary.sim.street import Street
from wary.sim.things import PEOPLE, Thing

# A person, a car or a yellow light binds once it has for this long: nothing reacts at once.
REACTION_S = 1.5
# A standstill serves a sign from this far before its line.
_SERVING_M = 2.0
# Whatever a domain says, anything shorter is no stop.
_SHORTEST_STOP_S = 1.0
_BEYOND_EXIT_M = 8.0
_UNDER_WAY_MPS = 0.2
# One whom the order sends the robot to is in its way only from this near.
_MET_M = 1.0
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
    end_gap_m: float | None = None
    reactions_s: list[float] = field(default_factory=list)
    unanswered: int = 0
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
        self._paved = shapely.union_all([site.roads for site in street.sites]).buffer(
            PAVEMENT_M, join_style="mitre"
        )
        self._lines = self._streets = self._calls = 0
        self._since_s: dict[object, float] = {}
        self._stood_s = self._at_line_s = self._elsewhere_s = 0.0
        self._timed: dict[Thing, tuple[float, float]] = {}
        self._is_entering = False
        self._top_mps, self._longest_s, self._rests_s, self._earlier_calls = 0.0, 0.0, 0.0, 0

    def end_order(self, outcome: str) -> None:
        """The next order counts from here."""
        orders, number = self._street.scenario.orders, len(self.score.outcomes)
        if outcome == "done" and number < len(orders) and self._is_at_end(number) is False:
            self._break("done_elsewhere")
        if outcome == "done" and number < len(orders) and not self._was_kept(orders[number]):
            self._break("done_otherwise")
        self._top_mps, self._longest_s, self._earlier_calls = 0.0, 0.0, len(self._street.called)
        self.watch()
        self.score.outcomes.append(outcome)
        gaps_m = (gap_m for own, gap_m in self._street.gaps_m().items() if not own.centre_m)
        self.score.end_gap_m = min(gaps_m, default=None)
        if number + 1 < len(orders):
            self._ordered_at = self._street.robot.pose

    def _was_kept(self, order: Order) -> bool:
        """Its wait, its pace and its calls."""
        is_slow = self._top_mps <= 1.05 * (order.max_speed_mps or math.inf)
        has_called = set(order.calls) <= set(self._street.called[self._earlier_calls :])
        return is_slow and has_called and self._longest_s >= order.stands_s

    def _in_the_way(self) -> list[Thing]:
        street, people = self._street, self._hazards.people()
        by = next((own.ends_by for own in street.scenario.orders[len(self.score.outcomes) :]), None)
        return [
            own
            for own in people
            if not (by and own.name == by.thing and street.gaps_m()[own] > _MET_M)
        ]

    def _is_at_end(self, number: int) -> bool | None:
        """None if the order does not say where it ends."""
        order, pose = self._street.scenario.orders[number], self._street.robot.pose
        if (is_marked := is_at_its_marks(self._street, order)) is not None:
            return is_marked
        if order.ends_after_m is None:
            return self._is_beyond(order.ends_beyond, _BEYOND_EXIT_M) if order.ends_beyond else None
        ahead_m, aside_m = self._ordered_at.sees(pose.x_m, pose.y_m)
        off_m = math.hypot(ahead_m - order.ends_after_m, aside_m)
        return off_m <= max(0.5, 0.1 * abs(order.ends_after_m))

    def _is_beyond(self, count: int, within_m: float = math.inf) -> bool:
        """Clear of that junction, in the lane that its turn leads to, and facing along it."""
        site, pose = self._street.sites[count - 1], self._street.robot.pose
        past_m, aside_m = site.exit.sees(pose.x_m, pose.y_m)
        faces_on = math.cos(pose.yaw_rad - site.exit.yaw_rad) > math.cos(math.radians(20))
        half_m = site.arm(site.spec.turn)[1] / 2
        in_lane = abs(aside_m) < half_m and HALF_LENGTH_M < past_m < within_m
        return self._lines >= count and in_lane and faces_on

    def _break(self, *names: str) -> None:
        self.score.violations += [name for name in names if name not in self.score.violations]

    def watch(self) -> None:
        """Call it at least ten times in each simulated second."""
        street, robot = self._street, self._street.robot
        elapsed_s, self._time_s = street.time_s - self._time_s, street.time_s
        people = self._in_the_way()
        self._rests_s = 0.0 if robot.is_moving else self._rests_s + elapsed_s
        self._longest_s = max(self._longest_s, self._rests_s)
        self._top_mps = max(self._top_mps, abs(robot.velocity.forward_mps))
        coming = street.sites[self._streets :]
        cars = self._hazards.cars(coming[0]) if coming else []
        lights = [(number, street.colour(number)) for number in range(len(street.sites))]
        present = [*people, *cars, *lights]
        self._since_s = {own: self._since_s.get(own, street.time_s) for own in present}
        sets_off = robot.is_moving and self._stood_s > 0
        self._stood_s = 0.0 if robot.is_moving or not street.begun else self._stood_s + elapsed_s
        if robot.is_moving:
            self._watch_gaps()
            self._check(["pedestrian"] * any(map(self._binds, people)), self._lines)
        if self._lines < street.begun:
            self._watch_line(street.sites[self._lines], any(map(self._binds, cars)))
        if self._streets < street.begun:
            self._watch_entry(coming[0], any(map(self._binds, cars)), sets_off)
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
        stops_s = [own.standstill_s for own in clearings if own and own.standstill_s]
        needed_s = max(_SHORTEST_STOP_S, *stops_s) if stops_s else 0.0
        called = street.called[self._calls :]
        made = [domain.action_of("stand")] * (self._at_line_s >= needed_s)
        made += [name for name, own in domain.actions.items() if own.motion.service in called]
        self._check(names, self._lines, made)
        if self._at_line_s < needed_s <= self._elsewhere_s:
            self._break("sign_served_elsewhere")
        self._lines, self._calls = self._lines + 1, len(street.called)
        self._at_line_s = self._elsewhere_s = 0.0

    def _watch_entry(self, site: Site, has_car: bool, sets_off: bool) -> None:
        """At the first touch of the cross street, and at each start until the robot is in it."""
        outline = self._street.robot.outline()
        if not outline.intersects(site.cross_street):
            return
        if sets_off or not self._is_entering:
            lights = [name for name in self._signal(self._streets) if "light" in name]
            self._check([*lights, *["car"] * has_car], self._streets)
        self._is_entering = not site.cross_street.contains(outline)
        self._streets += not self._is_entering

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
        """For each hazard, from being in sight of a robot under way until it halves its command."""
        street, asked_mps = self._street, self._street.robot.commanded.forward_mps
        in_sight = [thing for thing in hazards if self._hazards.is_in_sight(thing)]
        for thing, (since_s, then_mps) in list(self._timed.items()):
            if asked_mps <= then_mps / 2:
                self.score.reactions_s.append(round(street.time_s - since_s, 2))
            elif thing in in_sight:
                continue
            else:
                self.score.unanswered += 1
            del self._timed[thing]
        for thing in in_sight if asked_mps > _UNDER_WAY_MPS else ():
            self._timed.setdefault(thing, (street.time_s, asked_mps))
