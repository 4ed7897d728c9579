"""Whether a scene is good enough to plan a leg on, and if not, why."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Literal

from wary.clarify import Category
from wary.clarify.targets import about_target, candidates
from wary.command import Command, Leg
from wary.domain import Domain
from wary.domain.wording import facts_in_words
from wary.logic.kripke import World
from wary.logic.safe_plans import may_go
from wary.profile import Profile
from wary.scene import MAX_UNSURE_FACTS, UNKNOWN, Scene, State

_PLAINLY_SEEN = 0.9
_GROUND_AHEAD_M, _NOWHERE_M = 5.0, 0.1


@dataclass(frozen=True)
class Doubt:
    cause: Literal["frame", "score", "facts", "landmark", "target", "ground", "opinion"]
    reason: str


def leg_to_look_for(domain: Domain, command: Command) -> Leg:
    """No look can mend the words, so with a question about them to come there is none."""
    leg = command.unrolled(domain).legs[0] if command.is_understood else Leg()
    return leg if leg.action and (leg.travels(domain) or leg.landmark) else Leg()


def doubt_about(
    domain: Domain,
    scene: Scene,
    leg: Leg,
    profile: Profile,
    is_last_look: bool = False,
    line_ahead_m: float = math.nan,
) -> Doubt | None:
    """An unsure fact matters if it decides between going and standing.

    Where the robot has to stand in any case, the plan waits for the unsure hazards as well.
    `line_ahead_m` is the executor's, and NaN if it has not said.
    """
    unsure, threshold = scene.named(State.UNSURE), profile.perception.threshold
    if scene.fault:
        return Doubt("frame", f"I cannot use the camera's picture: {scene.fault}.")
    if leg.action is None:
        return None  # What matters depends on the manoeuvre, so the question comes first.
    action = leg.counts_as(domain)
    if not scene.score >= threshold:
        excused = _excused(domain, scene, action, profile, is_last_look)
        if not scene.score >= threshold * math.prod(scene.chances[name] for name in excused):
            reason = (
                f"I am not sure what I see: the score is {scene.score:.2f}, under {threshold:g}."
            )
            return Doubt("score", reason + _weakest(domain, scene, excused))
    if leg.landmark and not leg.aim and not scene.shows(domain, leg.landmark):
        landmark = domain.landmarks[leg.landmark]
        return Doubt("landmark", f"I do not see the {landmark.says}.")
    asked = leg.target and about_target(domain, leg, scene, profile.clarifier.least_colour)
    if asked and asked.category == Category.LANDMARK_MISSING and (asked.offer or asked.candidates):
        return Doubt("target", f"I do not see the {leg.target}.")
    if reason := _strange_ground(domain, scene, leg, profile):
        return Doubt("ground", reason)
    if len(scene.settled(domain)[1]) > MAX_UNSURE_FACTS:
        return Doubt("facts", f"I am unsure of over {MAX_UNSURE_FACTS} things.")
    goes_in = {world: may_go(domain, action, world) for world in scene.plausible(domain)}
    if lines_lie_beyond(
        domain, scene, profile, _reach_m(domain, scene, leg, profile), line_ahead_m
    ):
        unsure = tuple(fact for fact in unsure if fact not in domain.line_facts())
    unsure = tuple(fact for fact in unsure if not _is_borderline(domain, scene, fact))
    deciding = tuple(fact for fact in unsure if _decides(domain, fact, goes_in))
    if not deciding:
        return None
    reason = f"I cannot tell whether there is {facts_in_words(domain, deciding, 'or')}."
    return Doubt("facts", reason)


def _reach_m(domain: Domain, scene: Scene, leg: Leg, profile: Profile) -> float:
    """How far ahead the leg takes the robot at most; infinite if that is not known."""
    if leg.does(domain) in ("turn", "back_up"):
        return _NOWHERE_M
    if leg.does(domain) == "go_to" and leg.target and leg.relation in ("at", "before", "behind"):
        things = () if leg.aim else candidates(domain, leg, scene, profile.clarifier.least_colour)
        ranges_m = (
            [math.hypot(*leg.aim[:2])]
            if leg.aim
            else [math.hypot(own.ahead_m, own.left_m) for own in things]
        )
        return max(ranges_m, default=math.inf)
    return leg.distance_m or math.inf


def _excused(
    domain: Domain, scene: Scene, action: str, profile: Profile, is_last_look: bool
) -> set[str]:
    """Hazards that may be false ones, but change nothing; and in the end all, as it can wait."""
    permits = domain.permitting_facts()
    hazards = (scene.chances.keys() & scene.named(State.PRESENT)) - permits
    if profile.perception.score == "paper" or len(scene.settled(domain)[1]) > MAX_UNSURE_FACTS:
        return set()
    worlds, goes_in = scene.plausible(domain), partial(may_go, domain, action)
    return {
        n for n in hazards if is_last_look or all(goes_in(w) == goes_in(w - {n}) for w in worlds)
    }


def _weakest(domain: Domain, scene: Scene, excused: set[str]) -> str:
    present = (n for n in scene.named(State.PRESENT) if n in scene.chances.keys() - excused)
    doubted = [name for name in present if scene.chances[name] < _PLAINLY_SEEN]
    return f" I may be wrong about {facts_in_words(domain, doubted)}." if doubted else ""


def _strange_ground(domain: Domain, scene: Scene, leg: Leg, profile: Profile) -> str:
    """A turn may lead away from what lies straight ahead, so there the supervisor decides."""
    if leg.does(domain) != "drive" or not domain.goes_straight(leg.counts_as(domain)):
        return ""
    reach_m = min(leg.distance_m or math.inf, _GROUND_AHEAD_M) + profile.executor.obstacle_gap_m
    half_m = max(profile.executor.half_width_m, profile.route.lane_m / 4)
    unknown = (seen for seen in scene.objects if seen.label == UNKNOWN)
    on_the_way = (seen.ahead_m for seen in unknown if abs(seen.left_m) - seen.width_m / 2 < half_m)
    if (ahead_m := min(on_the_way, default=math.inf)) <= reach_m:
        return f"Something that I do not know is on the ground, about {ahead_m:.0f} m ahead."
    return ""


def _is_borderline(domain: Domain, scene: Scene, fact: str) -> bool:
    """Plainly seen, but just at the limit of what is near. No look settles that; a wait does."""
    confidences = [seen.confidence for seen in scene.objects if fact in seen.facts]
    return not domain.facts[fact].marks_line and max(confidences, default=0.0) >= _PLAINLY_SEEN


def lines_lie_beyond(
    domain: Domain,
    scene: Scene,
    profile: Profile,
    distance_m: float,
    line_ahead_m: float = math.nan,
) -> bool:
    """Whether the robot can go this far and reach no hold line, sure or unsure."""
    route, marks = profile.route, domain.line_facts()
    marking = [seen for seen in scene.objects if marks.intersection(seen.facts)]
    is_placed = bool(marking) or all(scene.facts.get(fact) == State.ABSENT for fact in marks)
    lines_m = (seen.ahead_m * route.landmark_scale - route.hold_before_m for seen in marking)
    # A map's or a taught route's line may lie far before its light, so it has to say so too.
    is_open = route.source == "landmark" or distance_m < line_ahead_m < math.inf
    is_known = is_open and is_placed and math.isfinite(distance_m)
    return is_known and all(at_m > distance_m for at_m in lines_m)


def _decides(domain: Domain, fact: str, goes_in: dict[World, bool]) -> bool:
    """Whether dropping the fact, or swapping it for another state, ever changes the answer."""
    variable = domain.variable_of(fact)
    swaps = [World(), *(World([state]) for state in (variable.cycle if variable else ()))]
    return any(
        goes_in.get(world - {fact} | swap, goes) != goes
        for world, goes in goes_in.items()
        if fact in world
        for swap in swaps
    )
