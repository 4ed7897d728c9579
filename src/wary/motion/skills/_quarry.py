"""The thing that a leg is aimed at, followed through the world."""

import math

import numpy as np

from wary.command import Leg
from wary.geometry import Points
from wary.language.command import read_description
from wary.motion.progress import NoWayError
from wary.world.model import World
from wary.world.thing import Thing

_SAME_BEARING_RAD, _SAME_RATIO, _STRAY_M = math.radians(5), 1.8, 0.5
_UNSEEN_S, _WALKING_MPS, _FURTHEST_M = 2.5, 1.5, 4.0


class Quarry:
    """`outline` holds points of it, as last known. Since `lost_s`, nothing shows it.

    The `viewer` is where the robot was when the thing was picked.
    """

    def __init__(self, world: World, leg: Leg) -> None:
        domain, kind = world.domain, read_description(world.domain, leg.target).kind
        if not (kind and leg.aim):
            raise NoWayError(f"I do not know where the {leg.target} is.")
        self._world, self.kind, self._labels = (
            world,
            domain.targets()[kind],
            domain.target_labels(kind),
        )
        facts = (domain.facts[name] for name in domain.target_facts(kind))
        self.berth_m = max(
            (f.harmless.off_path_m for f in facts if f.harmless and f.binds == "in_path"),
            default=0.0,
        )
        self.viewer, self._aim = world.odometer.at(leg.aim[2]), leg.aim
        self.outline: Points = self.viewer.place(np.array([leg.aim[:2]]))
        self.thing: Thing | None = min(self._alike(), key=self._misfit, default=None)
        if self.thing and self._misfit(self.thing) > 1:
            self.thing = None
        self._others = set(self._alike()) - {self.thing}
        self._is_followed = leg.does(domain) == "follow"
        self.lost_s, self._has_moved, self._speed_mps = math.inf, False, _WALKING_MPS
        self._furthest_m = max(_FURTHEST_M, world.profile.executor.slowing_m)
        self.update()

    @property
    def place(self) -> Points:
        return np.asarray((self.outline.min(axis=0) + self.outline.max(axis=0)) / 2)

    @property
    def _may_go_on(self) -> bool:
        """A vehicle's side looks the same as it slides by, so its last sighting says little."""
        return self._has_moved or (self._is_followed and self.kind.has_front)

    def _alike(self) -> list[Thing]:
        things = (own for own in self._world.things if own.named and own.last.is_placed)
        return [own for own in things if own.named and {own.label, own.named.label} & self._labels]

    def _misfit(self, thing: Thing) -> float:
        """Of where it was when the operator's choice was seen; over 1, it is another."""
        ahead_m, left_m, stamp_s = self._aim
        x_m, y_m = self.viewer.sees(*thing.place_at(stamp_s))
        range_m, aimed_m = max(math.hypot(x_m, y_m), 0.1), max(math.hypot(ahead_m, left_m), 0.1)
        apart_rad = abs(
            math.remainder(math.atan2(y_m, x_m) - math.atan2(left_m, ahead_m), math.tau)
        )
        slack_rad = _SAME_BEARING_RAD + (_STRAY_M + thing.last.width_m / 4) / range_m
        return max(apart_rad / slack_rad, abs(math.log(range_m / aimed_m)) / math.log(_SAME_RATIO))

    def _found_again(self, now_s: float) -> Thing | None:
        """The only new one of its kind within the way that it may have gone."""
        gone_s = _UNSEEN_S + max(now_s - self.lost_s, 0.0)
        reach_m = min(1 + self._speed_mps * gone_s * self._may_go_on, self._furthest_m)
        fresh = (own for own in self._alike() if own not in self._others and not own.misses)
        near = [
            own for own in fresh if np.linalg.norm(self.outline - own.place, axis=1).min() < reach_m
        ]
        return near[0] if len(near) == 1 else None

    def update(self) -> None:
        world, now_s = self._world, self._world.odometer.stamp_s
        thing = self.thing if self.thing in list(world.things) else None
        if not thing or now_s - thing.seen_s > _UNSEEN_S:
            thing = self._found_again(now_s) or thing
        self.thing, is_seen = thing, bool(thing and now_s - thing.seen_s <= _UNSEEN_S)
        # A sensor sees one side at a time, and the ground remembers them all.
        stays = not self._is_followed and world.ground.is_taken(self.outline).mean() > 0.5
        if thing and is_seen and not stays:
            self.outline, self._has_moved = thing.last.outline, thing.is_moving
            self._speed_mps = max(self._speed_mps, thing.speed_mps)
        whole = world.ground.lump(self.outline, self.kind.length_m)
        if is_whole := len(whole) and (stays or not self._has_moved):
            self.outline = whole
        is_there = is_seen or is_whole or (thing and not self._may_go_on)
        self.lost_s = math.inf if is_there else min(self.lost_s, now_s)
