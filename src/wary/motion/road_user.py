"""One of the world's movable things, as the robot has it now."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from wary.domain import Fact
from wary.geometry import Points
from wary.scene import UNKNOWN
from wary.world.model import World
from wary.world.sightings import OTHER
from wary.world.thing import Thing

# Within this distance, a camera may be unable to say what a thing is, or that it has gone.
CLOSE_M = 3.0
_PERSON_WIDTH_M, _BEHIND_M, _FOLLOWS_M, _WALKING_MPS = 2.2, 0.5, 1.5, 2.0
_KEEPS_UP = 1.5


def in_words(ahead_m: float, left_m: float) -> str:
    """
    >>> in_words(0.94, -0.5)
    '0.9 m ahead and 0.5 m to the right'
    """
    aside = f" and {abs(left_m):.1f} m to the {'left' if left_m > 0 else 'right'}"
    along = f"{abs(ahead_m):.1f} m {'ahead' if ahead_m >= 0 else 'behind'}"
    return along + aside * (abs(left_m) >= 0.25)


def is_unknown(thing: Thing, now_s: float) -> bool:
    """It has no name, or moves under one that the domain lacks, as feet taken for a skateboard."""
    return not thing.named or (thing.kind == OTHER and thing.is_ranged(now_s) and thing.is_moving)


@dataclass(frozen=True, eq=False)
class RoadUser:
    """`facts` are those that it may stand for. `outline` is as the robot sees it."""

    thing: Thing
    world: World
    facts: dict[str, Fact]
    now_s: float
    outline: Points
    gap_m: float

    @cached_property
    def place(self) -> tuple[float, float]:
        return self.world.pose.sees(*self.thing.place.tolist())

    @cached_property
    def goes_on(self) -> bool:
        """Whether its way can be foreseen. A box alone tells its speed too poorly for that."""
        return self.thing.is_ranged(self.now_s) and self.thing.is_moving and not self._follows

    @property
    def foreseen(self) -> Points:
        """A few points of its outline, whose way stands for its own; none unless it goes on."""
        sparse = self.outline[:: math.ceil(len(self.outline) / 8)]
        return sparse if self.goes_on else sparse[:0]

    @property
    def is_behind(self) -> bool:
        return self.place[0] < -self.world.nose_m - _BEHIND_M

    @property
    def _follows(self) -> bool:
        """As an operator or the next vehicle does. They keep behind, and stop with the robot."""
        most_mps = max(_WALKING_MPS, _KEEPS_UP * self.world.profile.executor.max_speed_mps)
        return (
            self.is_behind and self.thing.speed_mps < most_mps and abs(self.place[1]) < _FOLLOWS_M
        )

    @property
    def is_seen(self) -> bool:
        return self.thing.is_ranged(self.now_s) or (
            bool(self.thing.named) and not self.thing.misses
        )

    @property
    def is_lost(self) -> bool:
        return bool(self.thing.named) and not self.is_seen

    @cached_property
    def is_near(self) -> bool:
        """Whether the camera lately found it near enough to count as a fact."""
        thing, agreeing = self.thing, self.world.profile.executor.agreeing_scenes
        if not thing.near_facts:
            return False
        clearings = (self.world.domain.facts[name].cleared_by for name in thing.near_facts)
        gone_for_s = max((own.gone_for_s or 0.0 for own in clearings if own), default=0.0)
        return thing.not_near < agreeing or self.world.scene.stamp_s - thing.near_s < gone_for_s

    @cached_property
    def is_current(self) -> bool:
        """Whether it still counts where it was last seen. Further off, a new look comes first."""
        if not self.thing.named:
            is_large = self.thing.last.width_m > _PERSON_WIDTH_M
            return self.thing.is_moving or (self.gap_m < CLOSE_M and not is_large)
        return self.is_seen or self.is_near or self.gap_m < CLOSE_M

    @cached_property
    def may_be_a_person(self) -> bool:
        binds = any(fact.binds == "in_path" for fact in self.facts.values())
        return binds and self.is_current and self.world.things.is_established(self.thing)

    def may_be(self, labels: Collection[str]) -> bool:
        """Something unknown that moves may be anything that moves."""
        thing = self.thing
        if thing.named and (thing.label in labels or thing.named.label in labels):
            return True
        is_real = self.is_current and self.world.things.is_established(thing)
        return is_real and is_unknown(thing, self.now_s)

    @property
    def described(self) -> str:
        if self.facts and not is_unknown(self.thing, self.now_s):
            return next(iter(self.facts.values())).says
        label = self.thing.label.replace("_", " ")
        return f"something ({label})" if label not in ("", UNKNOWN) else "something"

    def in_the_way(self) -> str:
        if not self.is_lost:
            where = "coming into" if self.goes_on else "in"
            return f"I see {self.described} {where} my path."
        return f"I saw {self.described} {in_words(*self.place)}, and did not see it leave."
