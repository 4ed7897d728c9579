"""Nav2's path, and the curve of its velocity, as courses that the supervisor can watch."""

import math
from dataclasses import replace

import numpy as np

from wary.geometry import STILL, Velocity, lengths_m
from wary.motion.course import Course, site_of_signal
from wary.motion.hold_line import Site
from wary.motion.nav2.navigator import Navigator
from wary.motion.path import Path, smoothed
from wary.world.model import World

_PASSED_M = 0.6
# The robot has got on by no more than the first, and joins the path after the second.
_SEARCHED_M, _JOINED_M, _STRAYED_M = 5.0, 0.4, 0.5
_WATCHED_M, _SMOOTH_M, _CURVE_M = 40.0, 0.5, 3.0
# The street runs as the path does over this length. Its last steps, from cell to cell, say nothing.
_CHORD_M, _SHORTEST_CHORD_M, _STEERED_RAD = 4.0, 2.0, math.radians(50)


def _site_toward(world: World, yaw_rad: float, along_m: float, after_m: float) -> Site | None:
    """For the signals of a street that runs that way."""
    after_m = max(after_m, along_m - _PASSED_M)
    site = site_of_signal(world, replace(world.pose, yaw_rad=yaw_rad), along_m, after_m, False)
    return site and replace(site, facing_rad=yaw_rad)


class Curve(Course):
    """Where a velocity leads, for a quarter of a circle at most."""

    def __init__(self, world: World, velocity: Velocity, along_m: float) -> None:
        super().__init__(world)
        speed_mps = abs(velocity.forward_mps)
        per_m = velocity.turn_radps / speed_mps if speed_mps else 0.0
        length_m = min(_CURVE_M, math.pi / 2 / max(abs(per_m), 1e-6))
        start = world.pose.then(0, 0, math.pi * (velocity.forward_mps < 0))
        self.path = Path.of(start, [(length_m, length_m * per_m)], along_m)


class Navigated(Course):
    """It runs from the robot onto Nav2's latest path. Until one has come, it is the curve."""

    overrun_m = 0.0  # The curve is watched all the way.

    def __init__(self, world: World, navigator: Navigator, since_s: float) -> None:
        super().__init__(world)
        self._navigator, self._rest = navigator, np.zeros((0, 2))
        self._path_s, self._wish, self._street_rad = since_s, STILL, world.pose.yaw_rad

    @property
    def has_path(self) -> bool:
        return bool(len(self._rest))

    def is_done(self, along_m: float) -> bool:
        return False  # Nav2 says when.

    def next_site(self, along_m: float, after_m: float) -> Site | None:
        """A signal also holds a robot that Nav2 steers toward it, wherever the path leads."""
        world, off_rad = self.world, self._street_rad - self.world.pose.yaw_rad
        sites = [_site_toward(world, self._street_rad, along_m, after_m)]
        if self._wish.forward_mps > 0 and math.cos(off_rad) < math.cos(_STEERED_RAD):
            steered = _site_toward(world, world.pose.yaw_rad, along_m, after_m)
            places = (world.pose.sees(*own.place) for own in steered.signals) if steered else ()
            sites += [steered] * any(abs(left_m) < ahead_m for ahead_m, left_m in places)
        return min(filter(None, sites), key=lambda own: own.line_m, default=None)

    def update(self, along_m: float, now_s: float) -> None:
        """With each tick."""
        navigator, self._wish = self._navigator, self._navigator.wish(now_s)
        if is_new := navigator.path_s > self._path_s:
            self._rest, self._path_s = navigator.path, navigator.path_s
        if not self.has_path:
            self.path = Curve(self.world, self._wish, along_m).path
            self._street_rad = self.world.pose.yaw_rad
        elif is_new or self.path.locate(self.world.pose)[1] > _STRAYED_M:
            self.refine(along_m)

    def refine(self, along_m: float) -> None:
        """A localiser's correction moves the path, too."""
        if not self.has_path:
            return
        world, here = self.world, self.world.pose.place(np.zeros(2))
        along_m = max(self.path.locate(world.pose)[0], 0.0)  # A turn may begin away from the path.
        points, at_m = world.bearings.points_in_world(self._rest), lengths_m(self._rest)
        nearest = int(np.linalg.norm(points[at_m <= _SEARCHED_M] - here, axis=1).argmin())
        self._rest, at_m = self._rest[nearest:], at_m - at_m[nearest]
        is_kept = (at_m >= min(_JOINED_M, at_m[-1])) & (at_m <= _WATCHED_M)
        way, self.ends_there = np.vstack([here, points[is_kept]]), at_m[-1] <= _WATCHED_M
        if lengths_m(way)[-1] < _JOINED_M / 4:
            self.path = Path.of(world.pose, [], along_m)
        else:
            self.path = Path.through(smoothed(way, _SMOOTH_M), along_m)
        east_m, north_m = points[at_m <= _CHORD_M][-1] - here
        if math.hypot(east_m, north_m) >= _SHORTEST_CHORD_M:
            self._street_rad = math.atan2(north_m, east_m)
