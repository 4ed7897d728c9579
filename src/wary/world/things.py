"""Matches sightings to things, and decides when a thing is gone."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from wary.geometry import Points, Pose
from wary.scene import SAME_RANGE_RATIO
from wary.world.sightings import IN_LINE_RAD, OTHER, View
from wary.world.sweeps import PlacedSweep
from wary.world.thing import FAR_M, Sighting, Thing

# Nearer than this, a detector loses what fills the frame, so a miss says nothing.
CLOSE_M = 2.2
_SAME_BEARING_RAD, _SAME_PLACE_M = math.radians(6), 1.0
_TWIN_RATIO = 1.25
_RUNNING_MPS, _STAYS_M, _HOPS_M = 2.5, 0.3, 1.0
_GONE_S = 1.5
# A far one comes and goes in the picture, and would never be known to stand if it were forgotten.
_FAR_GONE_S = 15.0
# Out here, the ground has to be seen again before the robot gets there.
_OUT_OF_REACH_M, _OUT_OF_REACH_S, _FORGOTTEN_M = 4.0, 60.0, 40.0
_LASTS_FROM, _CREDIBLE, _WALKED_M = 3, 0.5, 0.5
# From this far before a stop that it once made, the robot approaches the sign anew.
_ANEW_M = 1.5
_NO_MATCH = 1e6


def _assigned(costs: Points, things: Sequence[Thing]) -> dict[int, Thing]:
    pairs = zip(*linear_sum_assignment(costs), strict=True)
    return {row: things[column] for row, column in pairs if costs[row, column] < _NO_MATCH}


def _polar(viewer: Pose, points: Sequence[Points]) -> tuple[Points, Points]:
    seen = viewer.view(np.reshape(points, (-1, 2)))
    return np.arctan2(seen[:, 1], seen[:, 0]), np.hypot(*seen.T).clip(1e-3)


class Things:
    """Things last: one is gone when it was seen to leave, or its place was found empty.

    Where `lasts` is false, as with recorded frames, a thing is gone once it is out of the picture.
    A robot that `has_depth` knows what stands on the ground without a name for it.
    """

    def __init__(self, agreeing_scenes: int, lasts: bool = True, has_depth: bool = False) -> None:
        self._agreeing, self._lasts, self._numbers = agreeing_scenes, lasts, itertools.count(1)
        self._has_depth, self._known = has_depth, list[Thing]()

    def __iter__(self) -> Iterator[Thing]:
        return iter(self._known)

    def _new(self, seen: Sighting, stamp_s: float) -> Thing:
        self._known.append(Thing(next(self._numbers), seen, stamp_s))
        return self._known[-1]

    def _match(self, sightings: Sequence[Sighting], eye: Pose, stamp_s: float) -> dict[int, Thing]:
        """By bearing and by the ratio of the ranges. The keys number the sightings."""
        if not (sightings and (things := self._known)):
            return {}
        bearings_rad, ranges_m = (own[:, None] for own in _polar(eye, [s.place for s in sightings]))
        expected_rad, expected_m = _polar(eye, [thing.expected(stamp_s) for thing in things])
        apart_rad = np.abs((bearings_rad - expected_rad + math.pi) % math.tau - math.pi)
        is_fixed, is_cut = (
            np.array([getattr(own, flag) for own in sightings], bool)[:, None]
            for flag in ("is_fixed", "is_cut")
        )
        unseen_s = np.clip([stamp_s - thing.seen_s for thing in things], 0, 1)
        slack_m = np.where(is_fixed, 0.0, _STAYS_M + _RUNNING_MPS * unseen_s)
        across = apart_rad / (_SAME_BEARING_RAD + slack_m / expected_m)
        along = np.log(ranges_m / expected_m) / math.log(SAME_RANGE_RATIO)
        along = np.where(is_cut & ~is_fixed, np.minimum(along, 0), along)
        gaps_m = np.hypot(apart_rad * expected_m, ranges_m - expected_m)
        costs = np.where(np.maximum(across, np.abs(along)) < 1, across**2 + along**2, _NO_MATCH)
        costs = np.minimum(costs, np.where(gaps_m < _SAME_PLACE_M, 2 + gaps_m, _NO_MATCH))
        # The box on a light's bearing is that light, however wrong one of the sizes is.
        costs = np.minimum(costs, np.where(is_fixed & (apart_rad < IN_LINE_RAD), 4, _NO_MATCH))
        for row, seen in ((row, seen) for row, seen in enumerate(sightings) if seen.faces):
            costs[row] += [bool(t.faces) and not {*t.faces} & {*seen.faces} for t in things]
        kinds, placed = (
            np.array([(own.kind, own.is_placed)[at] for own in sightings])[:, None] for at in (0, 1)
        )
        theirs = np.array([thing.kind for thing in things], str)
        is_alike = (kinds == theirs) | ((theirs == "") & ~is_fixed & (kinds != OTHER))
        is_alike &= placed == np.array([thing.last.is_placed for thing in things], bool)
        return _assigned(np.where(is_alike, np.where(placed, costs, 0), _NO_MATCH), things)

    def see(
        self, sightings: Sequence[Sighting], view: View, stamp_s: float, watched_s: float
    ) -> None:
        """What the quick pass has named since that frame was taken is left as it is."""
        matched = self._match(sightings, view.eye, stamp_s)
        for thing in set(self._known).difference(matched.values()):
            if thing.named_s <= stamp_s:
                thing.miss()
        for row, seen in enumerate(sightings):
            self._take(matched.get(row) or self._new(seen, stamp_s), seen, stamp_s, watched_s)
        self._merge_twins()

    def see_quickly(
        self, sightings: Sequence[Sighting], view: View, stamp_s: float, watched_s: float
    ) -> None:
        """It misses nothing, and of lights and signs it only changes those that are known."""
        matched = self._match(sightings, view.eye, stamp_s)
        for row, seen in enumerate(sightings):
            thing = matched.get(row)
            if not seen.is_fixed:
                self._take(thing or self._new(seen, stamp_s), seen, stamp_s, watched_s)
            elif thing and thing.showed != seen.sure and thing.named_s <= stamp_s:
                thing.name(seen, stamp_s)

    def _take(self, thing: Thing, seen: Sighting, stamp_s: float, watched_s: float) -> None:
        if thing.named_s <= stamp_s:
            is_behind = seen.is_fixed and seen.is_placed and _may_be_behind(seen, thing)
            thing.name(replace(seen, sure=frozenset()) if is_behind else seen, stamp_s)
            if not thing.is_ranged(stamp_s) or thing.sightings == 1:
                thing.locate(seen, stamp_s, watched_s)

    def recall(self, sightings: Sequence[Sighting], view: View, stamp_s: float) -> None:
        """Adds those of an earlier scene that are not known. What it was sure of lasts."""
        matched = self._match(sightings, view.eye, stamp_s)
        for row, seen in enumerate(sightings):
            if (thing := matched.get(row)) is None:
                thing = self._new(seen, stamp_s)
                thing.name(seen, stamp_s)
                thing.locate(seen, stamp_s, 0.0)
            thing.ever_sure |= seen.sure
            thing.sightings = max(thing.sightings, _LASTS_FROM * bool(seen.sure))

    def _merge_twins(self) -> None:
        """Two lights or signs that began apart may turn out to be one."""
        fixed = [own for own in self._known if own.is_fixed and own.last.is_placed]
        for one, other in itertools.combinations(fixed, 2):
            lost, kept = sorted((one, other), key=lambda own: -own.misses)
            has_gone_over = lost.misses >= self._agreeing > kept.misses and lost in self._known
            # A red that has dropped out of sight must not be joined to a green behind it.
            agrees = lost.kind == kept.kind and lost.showed <= kept.showed
            if has_gone_over and agrees and _is_same_place(lost, kept):
                kept.ever_sure |= lost.ever_sure
                kept.served_at = lost.served_at if kept.served_at is None else kept.served_at
                self._known.remove(lost)

    def hear(self, groups: Sequence[tuple[Sighting, bool]], placed: PlacedSweep) -> None:
        """A group of returns starts a thing only if it has come onto free ground."""
        stamp_s, things = placed.stamp_s, self.ranged(placed.stamp_s)
        centres = np.reshape([seen.place for seen, _ in groups], (-1, 1, 2))
        expected = np.reshape([thing.expected(stamp_s) for thing in things], (-1, 2))
        gaps_m = np.linalg.norm(centres - expected, axis=2)
        # A thing does not hop onto a post that has always stood there.
        limits_m = np.array([_HOPS_M if is_new else _slides_m(own) for own, is_new in groups])[
            :, None
        ]
        matched = _assigned(np.where(gaps_m < limits_m, gaps_m, _NO_MATCH), things)
        for row, (seen, is_new) in enumerate(groups):
            if thing := matched.get(row) or (self._new(seen, stamp_s) if is_new else None):
                thing.locate(seen, stamp_s, 0.0)
        for thing in self._known:
            is_missing = not thing.is_fixed and thing.last.is_placed and thing.seen_s < stamp_s
            if is_missing and placed.sees_through(thing.place[None], thing.top_m, _STAYS_M).all():
                thing.found_empty_s = stamp_s

    def ranged(self, stamp_s: float) -> list[Thing]:
        """Those that a range sensor can follow."""
        return [own for own in self._known if stamp_s - own.ranged_s <= _GONE_S + _HOPS_M]

    def look_for_missing(self, view: View, stamp_s: float, is_clear_close: bool) -> None:
        """A camera finds a place empty if nothing hides it, and it is not too close."""
        placed = [own for own in self._known if own.last.is_placed and not own.is_fixed]
        missing = [own for own in placed if own.misses >= self._agreeing and own.named]
        spans = [_polar(view.eye, list(own.last.outline)) for own in placed if own.misses == 0]
        for thing in missing:
            (bearing_rad,), (range_m,) = _polar(view.eye, [thing.place])
            is_hidden = any(
                a.min() <= bearing_rad <= a.max() and r.max() < range_m for a, r in spans
            )
            is_in_range = range_m < FAR_M if range_m > CLOSE_M else is_clear_close
            if is_in_range and not is_hidden and view.covers(thing.place[None]).all():
                thing.found_empty_s = max(thing.found_empty_s, stamp_s)
                has_stood = thing.is_ranged(stamp_s) and thing.still_s > _GONE_S
                if has_stood and range_m > CLOSE_M and thing.misses >= 2 * self._agreeing:
                    thing.unname()

    def _is_gone(self, thing: Thing, view: View | None, pose: Pose, now_s: float) -> bool:
        ahead_m, left_m = pose.sees(*thing.place)
        range_m, unseen_s = math.hypot(ahead_m, left_m), now_s - thing.seen_s
        if range_m > _FORGOTTEN_M or (thing.is_fixed and ahead_m < -FAR_M):
            return True
        is_missed = not thing.named or thing.misses >= self._agreeing
        if unseen_s < _GONE_S or not is_missed:
            return False
        if not (self._lasts and self.is_established(thing)):
            return True
        if thing.is_fixed:
            return False
        if range_m > _OUT_OF_REACH_M and unseen_s > (
            _FAR_GONE_S if range_m > FAR_M else _OUT_OF_REACH_S
        ):
            return True
        is_empty = thing.found_empty_s >= thing.seen_s + _GONE_S
        return is_empty or not thing.last.is_placed or _has_left(thing, view, pose)

    def is_established(self, thing: Thing) -> bool:
        """A mere glimpse does not last."""
        if thing.is_fixed:
            is_real = thing.ever_sure or thing.certain_sightings >= _LASTS_FROM
            return bool(is_real) and thing.sightings >= _LASTS_FROM
        has_walked = thing.travelled_m >= _WALKED_M
        if thing.named and not (has_walked and math.isfinite(thing.ranged_s)):
            is_refuted = self._has_depth and thing.kind == OTHER and math.isinf(thing.ranged_s)
            is_credible = sum(thing.chances.values()) >= _CREDIBLE and not is_refuted
            return thing.sightings >= _LASTS_FROM or is_credible
        return has_walked

    def forget_gone(self, view: View | None, pose: Pose, now_s: float) -> None:
        self._known = [own for own in self._known if not self._is_gone(own, view, pose, now_s)]
        for thing in self._known:
            if thing.served_at is not None and pose.sees(*thing.served_at)[0] > _ANEW_M:
                thing.served_at = None

    def forget_passed(self, view: View, pose: Pose, aside_m: float) -> None:
        """The signals that are out of the picture, and further aside than that."""
        signals = (own for own in self._known if own.is_fixed and own.last.is_placed)
        aside = [own for own in signals if abs(pose.sees(*own.place)[1]) > aside_m]
        self.forget([own for own in aside if not view.covers(own.place[None]).all()])

    def forget(self, things: Sequence[Thing]) -> None:
        self._known = [own for own in self._known if own not in things]

    def forget_unseen(self, since_s: float, keeps_signals: bool) -> None:
        self._known = [
            own for own in self._known if own.seen_s >= since_s or (keeps_signals and own.is_fixed)
        ]


def _slides_m(seen: Sighting) -> float:
    """The middle of a long thing's returns shifts as it turns, though little of it is new."""
    return _STAYS_M if seen.has_stayed else max(_STAYS_M, seen.width_m / 4)


def _is_same_place(lost: Thing, kept: Thing) -> bool:
    """As near as a box can tell, which is less along the line of sight than across it."""
    bearings_rad, ranges_m = _polar(kept.last.viewer, [lost.place, kept.place])
    is_in_line = np.ptp(bearings_rad) * ranges_m.min() < _SAME_PLACE_M / 2
    is_close = is_in_line and ranges_m.max() < _TWIN_RATIO * ranges_m.min()
    # A few stray boxes can draw a place far off, though each of them lay on the other light.
    pairs = (lost.place, kept.place), (lost.last.place, kept.last.place)
    return bool(is_close or any(math.dist(*pair) < _SAME_PLACE_M for pair in pairs))


def _may_be_behind(seen: Sighting, thing: Thing) -> bool:
    """A light behind a hidden one looks much smaller, or somewhat smaller and lower.

    Lower alone says nothing: at night a box holds only the lit lamp, and green is the lowest.
    """
    known_m, was = math.dist(thing.place, seen.origin), thing.plainly_seen
    if (range_m := math.dist(seen.place, seen.origin)) > SAME_RANGE_RATIO * known_m:
        return True
    if not was or was.sure == seen.sure or known_m > math.dist(thing.place, was.origin) + _STAYS_M:
        return False
    is_smaller = range_m > _TWIN_RATIO * math.dist(was.place, seen.origin)
    return is_smaller and seen.elevation_rad < was.elevation_rad - IN_LINE_RAD


def _has_left(thing: Thing, view: View | None, pose: Pose) -> bool:
    """It was on its way out of sight, and away from the robot's line."""
    if not thing.is_moving:
        return False
    later = thing.place + thing.velocity_mps * _GONE_S
    (ahead_m, was_m), (_, will_m) = pose.sees(*thing.place), pose.sees(*later)
    is_out = thing.last.is_ranged or not (view and view.covers(later[None]).all())
    is_away = was_m * (will_m - was_m) > 0 and abs(was_m) > _STAYS_M
    return is_out and (is_away or math.hypot(ahead_m, was_m) > _OUT_OF_REACH_M)
