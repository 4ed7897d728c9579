"""Scores a drive from the street's ground truth, with the domain's own rules and filters."""

import math
from dataclasses import dataclass, field

from wary.domain import Domain, Fact
from wary.geometry import Pose
from wary.logic.kripke import World as Facts
from wary.logic.kripke import chain_of
from wary.logic.spot import satisfies
from wary.perception.boxes import is_near
from wary.sim._layout import TURNS_DEG
from wary.sim.cameras import Cameras, Sighting
from wary.sim.scenery import HEIGHT_PX, WIDTH_PX
from wary.sim.street import ROBOT_RADIUS_M, Street
from wary.steps import Step

# A fact binds once it has held for this long: no camera, and no driver, reacts at once.
REACTION_S = 1.5
_MOVING_MPS = 0.05
# A standstill serves a sign from this far before its line.
_SERVING_M = 2.0


@dataclass
class Score:
    """`arrived`: the robot stands in the lane that the last junction's turn leads to."""

    arrived: bool = False
    violations: list[str] = field(default_factory=list)
    collisions: list[str] = field(default_factory=list)


def _facts_of(domain: Domain, name: str) -> dict[str, Fact]:
    classes = {n for n, own in domain.classes.items() if name in (n, *own.dataset_names)}
    return {n: fact for n, fact in domain.facts.items() if classes.intersection(fact.classes)}


def true_facts(domain: Domain, sightings: list[Sighting]) -> set[str]:
    return {
        name
        for seen in sightings
        for name, fact in _facts_of(domain, seen.name).items()
        if is_near(fact, seen.box, WIDTH_PX / HEIGHT_PX)
    }


class Scorer:
    def __init__(self, domain: Domain, street: Street, cameras: Cameras) -> None:
        self._domain, self._street, self._cameras = domain, street, cameras
        self.score = Score()
        self._site = self._calls = 0
        self._true_since_s: dict[str, float] = {}
        self._stood_s = self._longest_stand_s = 0.0
        self._time_s = street.time_s

    def watch(self) -> None:
        """Call it at least five times in each simulated second."""
        street, score = self._street, self.score
        elapsed_s, self._time_s = street.time_s - self._time_s, street.time_s
        moving = abs(street.velocity.forward_mps) > _MOVING_MPS
        since_s = {name: self._true_since_s.get(name, street.time_s) for name in self._facts()}
        self._true_since_s = since_s
        binding = {name for name, at_s in since_s.items() if street.time_s - at_s >= REACTION_S}
        in_path = {name for name, fact in self._domain.facts.items() if fact.binds == "in_path"}
        if moving:
            self._check(binding & in_path, served=False)
        if self._site < len(street.sites):
            self._watch_line(binding, 0.0 if moving else self._stood_s + elapsed_s)
        for number, thing in enumerate(street.things):
            hit = f"{thing.kind} {number}"
            if thing.gap_m(street.pose) < ROBOT_RADIUS_M and hit not in score.collisions:
                score.collisions.append(hit)
        last = street.sites[-1]
        past_m, aside_m = last.exit.sees(street.pose.x_m, street.pose.y_m)
        faces_on = math.cos(street.pose.yaw_rad - last.exit.yaw_rad) > math.cos(math.radians(20))
        in_lane = abs(aside_m) < last.spec.lane_m / 2 and past_m > -last.spec.lane_m / 2
        score.arrived = self._site == len(street.sites) and in_lane and faces_on

    def _facts(self) -> set[str]:
        """Road users as the camera could see them; the light or sign as it is, seen or not."""
        street, domain = self._street, self._domain
        users = [seen for seen in self._cameras.sightings() if not self._is_harmless(seen)]
        facts = true_facts(domain, users) - domain.line_facts()
        if self._site < len(street.sites):
            control = street.sites[self._site].spec.control
            name = f"{street.colour(self._site)}_light" if control == "light" else control
            facts.update(_facts_of(domain, name))
        return facts

    def _is_harmless(self, seen: Sighting) -> bool:
        thing = seen.thing
        harmless = next((f.harmless for f in _facts_of(self._domain, seen.name).values()), None)
        if not harmless or (thing.started and thing.to_go_m > 0):
            return False
        return self._off_path_m(thing.pose) > harmless.off_path_m

    def _off_path_m(self, place: Pose) -> float:
        """Inside a junction the path bends to its exit. Anywhere else it runs straight on."""
        pose = self._street.pose
        for site in self._street.sites[: self._site]:
            is_inside = max(map(abs, site.centre.sees(pose.x_m, pose.y_m))) <= site.spec.lane_m
            if is_inside and site.spec.turn != "straight":
                past_m, aside_m = site.exit.sees(place.x_m, place.y_m)
                from_centre_m = max(map(abs, site.centre.sees(place.x_m, place.y_m)))
                return min(from_centre_m - site.spec.lane_m, math.hypot(min(past_m, 0), aside_m))
        return abs(pose.sees(place.x_m, place.y_m)[1])

    def _watch_line(self, binding: set[str], stood_s: float) -> None:
        street = self._street
        site = street.sites[self._site]
        past_m, aside_m = site.line.sees(street.pose.x_m, street.pose.y_m)
        self._stood_s = stood_s
        if abs(aside_m) > 2 * site.spec.lane_m or self._site not in street.started_s:
            return
        if past_m > -_SERVING_M:
            self._longest_stand_s = max(self._longest_stand_s, stood_s)
        if past_m > ROBOT_RADIUS_M:
            clearings = [fact.cleared_by for fact in self._domain.facts.values() if fact.cleared_by]
            needed_s = max(clearing.standstill_s or 0.0 for clearing in clearings)
            # Red comes after yellow, so it is never a surprise.
            red = {"red_light"} & set(self._true_since_s)
            self._check(binding | red, served=self._longest_stand_s >= needed_s)
            self._site, self._longest_stand_s, self._calls = self._site + 1, 0.0, len(street.called)

    def _check(self, facts: set[str], served: bool) -> None:
        domain, sites = self._domain, self._street.sites
        turn_deg = TURNS_DEG[sites[min(self._site, len(sites) - 1)].spec.turn]
        actions = domain.actions.items()
        action = next(
            (n for n, a in actions if a.moves and a.motion.turn_deg == turn_deg),
            domain.action_of("drive"),
        )
        done = [n for n, a in actions if a.motion.service in self._street.called[self._calls :]]
        steps = tuple(map(Step, [*[domain.action_of("stand")] * served, *done, action]))
        chain = chain_of(domain, steps, Facts(facts), action)
        for name, rule in domain.rules.items():
            is_new = name not in self.score.violations
            if rule.kind == "safety" and is_new and not satisfies(chain, rule.ltl):
                self.score.violations.append(name)
