"""The world's movable things, as they bear on the path ahead."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from scipy.spatial import cKDTree

from wary.domain import Fact, Harmless
from wary.geometry import Points
from wary.scene import State
from wary.world.model import World
from wary.world.sightings import kind_of
from wary.world.thing import Thing

HORIZON_M = 10.0
# One that moves is taken to go on for this long.
_FORESEEN_S = 3.0
# Within this distance, a camera may be unable to say what a thing is, or that it has gone.
CLOSE_M = 3.0
_PERSON_WIDTH_M, _BEHIND_M, _NEAREST_SHARE = 2.2, 0.5, 0.3
_STIRRED_M = 0.25


def in_words(ahead_m: float, left_m: float) -> str:
    """
    >>> in_words(0.94, -0.5)
    '0.9 m ahead and 0.5 m to the right'
    """
    aside = f" and {abs(left_m):.1f} m to the {'left' if left_m > 0 else 'right'}"
    along = f"{abs(ahead_m):.1f} m {'ahead' if ahead_m >= 0 else 'behind'}"
    return along + aside * (abs(left_m) >= 0.25)


@dataclass(frozen=True, eq=False)
class RoadUser:
    """One thing as the robot has it now. `facts` are those that it may stand for."""

    thing: Thing
    world: World
    facts: dict[str, Fact]
    now_s: float

    @cached_property
    def place(self) -> tuple[float, float]:
        return self.world.pose.sees(*self.thing.place)

    @cached_property
    def outline(self) -> Points:
        """A box that the frame cuts off may belong to something much nearer."""
        seen = self.thing.last
        points = seen.outline + (self.thing.place - seen.place)
        if seen.is_cut and self.thing.sightings == self.thing.cut_sightings:
            shares = np.linspace(_NEAREST_SHARE, 1, 8)[:, None, None]
            points = (seen.origin + shares * (points - seen.origin)).reshape(-1, 2)
        return self.world.pose.view(np.vstack([points, seen.outline]))

    def swept(self, duration_s: float) -> Points:
        """Where it is, and where it is going. A box alone tells its speed too poorly for that."""
        thing = self.thing
        if not (thing.is_moving and thing.is_ranged(self.now_s)):
            return self.outline
        pose = self.world.pose
        velocity_mps = pose.view(thing.velocity_mps[None]) - pose.view(np.zeros((1, 2)))
        count = math.ceil(math.hypot(*velocity_mps[0]) * duration_s / 0.3) + 1
        times_s = np.linspace(0, duration_s, min(count, 80))[:, None, None]
        sparse = self.outline[:: math.ceil(len(self.outline) / 8)]
        return np.vstack([self.outline, (sparse + times_s * velocity_mps).reshape(-1, 2)])

    @cached_property
    def reach(self) -> Points:
        return self.swept(_FORESEEN_S)

    @cached_property
    def gap_m(self) -> float:
        return float(shapely.distance(self.world.body.outline, shapely.multipoints(self.outline)))

    @property
    def is_behind(self) -> bool:
        return self.place[0] < -self.world.nose_m - _BEHIND_M

    @property
    def is_seen(self) -> bool:
        return self.thing.is_ranged(self.now_s) or (
            bool(self.thing.named) and not self.thing.misses
        )

    @property
    def is_lost(self) -> bool:
        return bool(self.thing.named) and not self.is_seen

    @property
    def is_near(self) -> bool:
        """Whether the camera lately found it near enough to count as a fact."""
        thing, agreeing = self.thing, self.world.profile.executor.agreeing_scenes
        if not thing.near_facts:
            return False
        clearings = (self.world.domain.facts[name].cleared_by for name in thing.near_facts)
        gone_for_s = max((own.gone_for_s or 0.0 for own in clearings if own), default=0.0)
        return thing.not_near < agreeing or self.world.scene.stamp_s - thing.near_s < gone_for_s

    @property
    def is_current(self) -> bool:
        """Whether it still counts where it was last seen. Further off, a new look comes first."""
        if not self.thing.named:
            is_large = self.thing.last.width_m > _PERSON_WIDTH_M
            return self.thing.is_moving or (self.gap_m < CLOSE_M and not is_large)
        return self.is_seen or self.is_near or self.gap_m < CLOSE_M

    @property
    def may_be_a_person(self) -> bool:
        binds = any(fact.binds == "in_path" for fact in self.facts.values())
        return binds and self.is_current and self.world.things.is_established(self.thing)

    def may_be(self, labels: Collection[str]) -> bool:
        """Something that moves and has no name may be anything that moves."""
        if self.thing.named:
            return self.thing.label in labels or self.thing.named.label in labels
        return self.is_current and self.world.things.is_established(self.thing)

    @property
    def described(self) -> str:
        if fact := next(iter(self.facts.values()), None) if self.thing.named else None:
            return fact.says
        label = self.thing.label.replace("_", " ")
        return f"something ({label})" if label else "something"

    def in_the_way(self) -> str:
        if not self.is_lost:
            where = "in" if self.reach is self.outline else "coming into"
            return f"I see {self.described} {where} my path."
        return f"I saw {self.described} {in_words(*self.place)}, and did not see it leave."


class Traffic:
    """`ahead` has a row for each pose of the path, as in `Path.ahead`."""

    def __init__(self, world: World, ahead: Points, now_s: float) -> None:
        self._world, self.ahead, self._tree = world, ahead, cKDTree(ahead[:, 1:3])
        domain = world.domain
        movable = {name: fact for name, fact in domain.facts.items() if not fact.marks_line}
        kinds: dict[str, dict[str, Fact]] = {"": movable}
        for name, fact in movable.items():
            kinds.setdefault(kind_of(domain, name), {})[name] = fact
        self._all = [
            RoadUser(thing, world, kinds.get(thing.kind, {}), now_s)
            for thing in world.things
            if not thing.is_fixed and (thing.named or thing.travelled_m > _STIRRED_M)
        ]
        self.users = [own for own in self._all if own.thing.last.is_placed]

    def meets_m(self, points: Points, half_width_m: float) -> float:
        """How far along the path the first point lies that is within the strip."""
        gaps_m, rows = self._tree.query(points, distance_upper_bound=half_width_m)
        is_inside = np.isfinite(gaps_m) & ((rows > 0) | (points[:, 0] >= 0))
        return float(self.ahead[rows[is_inside], 0].min(initial=math.inf))

    def nears_m(self, user: RoadUser, within_m: float) -> float:
        """How far along the path the robot first comes that near."""
        if user.gap_m <= within_m:
            return 0.0
        reach_m = within_m + float(
            np.linalg.norm(self._world.body.outline.exterior.coords, axis=1).max()
        )
        rows = [row for own in self._tree.query_ball_point(user.outline, reach_m) for row in own]
        return max(float(self.ahead[rows, 0].min(initial=math.inf)), 0.0)

    def _off_path_m(self, fact: Fact) -> float:
        return (
            fact.harmless.off_path_m if fact.harmless else self._world.profile.executor.half_width_m
        )

    def _is_harmless(self, user: RoadUser, fact: Fact) -> bool:
        thing, terms = user.thing, fact.harmless
        if not (terms and thing.last.is_placed):
            return False
        if thing.still_s >= terms.still_for_s:
            return math.isinf(self.meets_m(user.outline, terms.off_path_m))
        is_foreseen = terms.foreseen_s > 0 and thing.is_tracked(user.now_s)
        return is_foreseen and math.isinf(
            self.meets_m(user.swept(terms.foreseen_s), terms.off_path_m)
        )

    def harmless(self, user: RoadUser) -> Harmless | None:
        """The terms on which the domain lets the robot pass it."""
        facts = (fact for fact in user.facts.values() if self._is_harmless(user, fact))
        return next((fact.harmless for fact in facts), None)

    def _counts(self, user: RoadUser, name: str, fact: Fact) -> bool:
        if user.is_near and name in user.thing.near_facts and not self._is_harmless(user, fact):
            return True
        if not (user.thing.last.is_placed and user.is_current):
            return False
        if fact.binds == "at_line" and user.reach is user.outline:
            return False
        is_real = self._world.things.is_established(user.thing)
        return is_real and math.isfinite(self.meets_m(user.reach, self._off_path_m(fact)))

    @cached_property
    def facts(self) -> dict[str, State]:
        """Of each fact that comes and goes, whether a thing that bears on this path shows it."""
        facts = self._world.domain.facts
        states = {name: State.ABSENT for name, fact in facts.items() if not fact.marks_line}
        for user in self._all:
            named = user.thing.named
            for name in (n for n, fact in user.facts.items() if self._counts(user, n, fact)):
                is_sure = named and not user.thing.misses and name in named.sure
                states[name] = (
                    State.PRESENT if is_sure or states[name] == State.PRESENT else State.UNSURE
                )
        return states

    def lost(self) -> str:
        """Of one that holds the robot though no sensor finds it any more, or nothing."""
        unseen = (own for own in self.users if not (own.is_seen or own.is_near))
        holding = (u for u in unseen if any(self._counts(u, *own) for own in u.facts.items()))
        return next((own.in_the_way() for own in holding), "")
