"""The world's movable things, as they bear on the path ahead."""

import itertools
import math
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import cKDTree

from wary.domain import Fact, Harmless
from wary.geometry import Points, Pose
from wary.motion.road_user import RoadUser, is_unknown
from wary.scene import State
from wary.world.model import World
from wary.world.sightings import kind_of
from wary.world.thing import Thing

HORIZON_M = 10.0
# One that moves is taken to go on for this long.
_FORESEEN_S = 3.0
_STIRRED_M, _STEP_M, _MAX_STEPS = 0.25, 0.3, 80

Numbers = NDArray[np.int_]


def _joined(groups: list[Points]) -> tuple[Points, Numbers]:
    """With the group of each point. In a crowd, one call for all is much quicker than one each."""
    owners = np.repeat(np.arange(len(groups)), np.array([*map(len, groups)], int))
    return np.concatenate([np.zeros((0, 2)), *groups]), owners


def _least(values: Points, owners: Numbers, count: int) -> list[float]:
    np.minimum.at(least := np.full(count, np.inf), owners, values)
    return list(least.tolist())


def _users(world: World, now_s: float) -> Iterator[RoadUser]:
    movable = {name: fact for name, fact in world.domain.facts.items() if not fact.marks_line}
    kinds: dict[str, dict[str, Fact]] = {"": movable}
    for name, fact in movable.items():
        kinds.setdefault(kind_of(world.domain, name), {})[name] = fact
    things = [t for t in world.things if not t.is_fixed and (t.named or t.travelled_m > _STIRRED_M)]
    points, owners = _joined(outlines := [thing.outline for thing in things])
    points = world.pose.view(points)
    gaps_m = _least(world.body.gaps_m(points), owners, len(things))
    spans = itertools.pairwise([0, *itertools.accumulate(map(len, outlines))])
    for thing, (start, end), gap_m in zip(things, spans, gaps_m, strict=True):
        facts = kinds.get("" if is_unknown(thing, now_s) else thing.kind, {})
        yield RoadUser(thing, world, facts, now_s, points[start:end], gap_m)


class Surroundings:
    """`ahead` has a row for each pose of the path, as in `Path.ahead`.

    The robot follows the `leader`, and so does not pass it.
    """

    def __init__(
        self, world: World, ahead: Points, now_s: float, leader: Thing | None = None
    ) -> None:
        self.leader = leader
        self._world, self.ahead, self._tree = world, ahead, cKDTree(ahead[:, 1:3])
        self._all = list(_users(world, now_s))
        self.users = [own for own in self._all if own.thing.last.is_placed]
        self._outlines = _joined([own.outline for own in self.users])
        self._movers = _joined([own.foreseen for own in self.users])
        velocities_mps = np.reshape([own.thing.velocity_mps for own in self.users], (-1, 2))
        self._velocities_mps = Pose(yaw_rad=world.pose.yaw_rad).view(velocities_mps)
        self._meetings_m: dict[tuple[float, float], dict[RoadUser, float]] = {}

    def along_m(self, points: Points, half_width_m: float) -> Points:
        """How far along the path each point lies; infinite for those outside the strip."""
        (x_m, y_m), path = points.T, self.ahead[:, 1:3]
        low, high = path.min(axis=0) - half_width_m, path.max(axis=0) + half_width_m
        near = np.flatnonzero((x_m > low[0]) & (x_m < high[0]) & (y_m > low[1]) & (y_m < high[1]))
        gaps_m, rows = self._tree.query(points[near], distance_upper_bound=half_width_m)
        is_inside = np.isfinite(gaps_m) & ((rows > 0) | (x_m[near] >= 0))
        along_m = np.full(len(points), np.inf)
        along_m[near[is_inside]] = self.ahead[rows[is_inside], 0]
        return along_m

    def meets_m(self, user: RoadUser, half_width_m: float, within_s: float = _FORESEEN_S) -> float:
        """How far along the path it is in the strip, or will be by then."""
        if (key := (half_width_m, within_s)) not in self._meetings_m:
            points, owners = self._swept(within_s) if within_s else self._outlines
            firsts_m = _least(self.along_m(points, half_width_m), owners, len(self.users))
            self._meetings_m[key] = dict(zip(self.users, firsts_m, strict=True))
        return self._meetings_m[key][user]

    def _swept(self, duration_s: float) -> tuple[Points, Numbers]:
        """Where each user is, and where it is going, with the user that each point belongs to."""
        (points, owners), (movers, whose) = self._outlines, self._movers
        ways_m = self._velocities_mps[whose] * duration_s
        steps = np.ceil(np.hypot(*ways_m.T) / _STEP_M).clip(1, _MAX_STEPS)
        counts = steps.astype(int) + 1
        taken = np.arange(counts.sum()) - (counts.cumsum() - counts).repeat(counts)
        strides_m = (ways_m / steps[:, None]).repeat(counts, axis=0)
        later = movers.repeat(counts, axis=0) + strides_m * taken[:, None]
        return np.concatenate([points, later]), np.concatenate([owners, whose.repeat(counts)])

    def nears_m(self, user: RoadUser, within_m: float) -> float:
        """How far along the path the robot first comes that near."""
        if user.gap_m <= within_m:
            return 0.0
        reach_m = within_m + self._world.reach_m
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
            return math.isinf(self.meets_m(user, terms.off_path_m, 0.0))
        foreseen_s = terms.foreseen_s or _FORESEEN_S * (thing is self.leader)
        is_foreseen = foreseen_s > 0 and thing.is_tracked(user.now_s)
        return is_foreseen and math.isinf(self.meets_m(user, terms.off_path_m, foreseen_s))

    def harmless(self, user: RoadUser) -> Harmless | None:
        """The terms on which the domain lets the robot pass it."""
        facts = (fact for fact in user.facts.values() if self._is_harmless(user, fact))
        return next((fact.harmless for fact in facts), None)

    def _counts(self, user: RoadUser, name: str, fact: Fact) -> bool:
        if user.is_near and name in user.thing.near_facts and not self._is_harmless(user, fact):
            return True
        if not (user.thing.last.is_placed and user.is_current):
            return False
        if fact.binds == "at_line" and not user.goes_on:
            return False
        is_real = self._world.things.is_established(user.thing)
        return is_real and math.isfinite(self.meets_m(user, self._off_path_m(fact)))

    @cached_property
    def facts(self) -> dict[str, State]:
        """Of each fact that comes and goes, whether a thing that bears on this path shows it."""
        return self._facts_of(self._all)

    @property
    def moving_facts(self) -> dict[str, State]:
        """As `facts`, of the things that are seen to move."""
        return self._facts_of(own for own in self._all if own.is_seen and own.thing.is_moving)

    def _facts_of(self, users: Iterable[RoadUser]) -> dict[str, State]:
        facts = self._world.domain.facts
        states = {name: State.ABSENT for name, fact in facts.items() if not fact.marks_line}
        for user in users:
            named = user.thing.named
            for name, fact in user.facts.items():
                is_sure = named and not user.thing.misses and name in named.sure
                state = State.PRESENT if is_sure else State.UNSURE
                if states[name] not in (state, State.PRESENT) and self._counts(user, name, fact):
                    states[name] = state
        return states

    def lost(self) -> str:
        """Of one that holds the robot though no sensor finds it any more, or nothing."""
        unseen = (own for own in self.users if not (own.is_seen or own.is_near))
        holding = (u for u in unseen if any(self._counts(u, *own) for own in u.facts.items()))
        return next((own.in_the_way() for own in holding), "")
