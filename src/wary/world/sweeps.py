"""What a range sensor found at one instant. Scans, depth images and clouds all become a sweep."""

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.ndimage import minimum_filter1d

from wary.geometry import Points, Pose
from wary.lens import Lens
from wary.profile import ExecutorSettings
from wary.world.frames import Transform

Flags = NDArray[np.bool_]
BINS = 720
_BEARINGS_RAD = (np.arange(BINS) + 0.5) * math.tau / BINS
DIRECTIONS = np.stack([np.cos(_BEARINGS_RAD), np.sin(_BEARINGS_RAD)], axis=1)
_FEWEST_READINGS, _LEAST_SHARE = 8, 0.05
# A beam that finds nothing says little about the far half of a long range.
_MAX_SILENT_M = 15.0
_DEPTH_COLUMNS, _CLOUD_POINTS, _CLOUD_BINS = 128, 20_000, 5
# Anything lower is ground. A mount may be off by the second and third, before the ground is fitted.
_STEP_M, _STEP_PER_M, _OFF_M, _OFF_PER_M = 0.045, 0.008, 0.08, 0.05
_MAX_SLOPE = 0.15
# The ground is fitted within this reach, and further from a sensor that is over a metre high.
_FITTED_M = 5.0


@dataclass(frozen=True)
class Body:
    """The robot's outline on the ground, its height, and the height that it passes over."""

    outline: shapely.Polygon
    height_m: float
    clearance_m: float = 0.0

    @classmethod
    def of(cls, settings: ExecutorSettings) -> "Body":
        shapely.prepare(outline := shapely.Polygon(settings.outline))
        return cls(outline, settings.height_m, settings.clearance_m)

    def holds(self, points: Points) -> Flags:
        return np.asarray(shapely.intersects_xy(self.outline, points[:, 0], points[:, 1]))

    def gaps_m(self, points: Points) -> Points:
        return np.asarray(shapely.distance(self.outline, shapely.points(points)))


@dataclass(frozen=True)
class Sweep:
    """As seen from the robot. Round `origin`, each half degree is free from `near_m` to `far_m`.

    That holds for things at least `above_m` high, and at `ground_m` for the lowest ones too.
    Something stands at each of the `returns`, and is at least as high as its `tops_m`.
    """

    origin: Points
    near_m: float
    far_m: Points
    above_m: float
    ground_m: Points
    returns: Points
    tops_m: Points

    def sees_through(self, points: Points, top_m: float | Points, beyond_m: float) -> Flags:
        """Whether it would have found a thing of that height at each point, and found none."""
        bins, ranges_m = _polar(points - self.origin)
        far_m = self.far_m[(bins[:, None] + np.arange(-1, 2)) % BINS].min(axis=1)
        # The lowest ray falls from the sensor's height to where it meets the ground.
        shares = np.clip(1 - (top_m - _STEP_M) / max(self.above_m, _STEP_M), 1e-3, 1)
        lowest_m = np.where(top_m >= self.above_m - 1e-3, 0, shares * self.ground_m[bins])
        from_m = np.maximum(lowest_m, self.near_m)
        return np.asarray((ranges_m >= from_m) & (ranges_m + beyond_m <= far_m))


@dataclass(frozen=True)
class PlacedSweep:
    """With where the robot was when it was taken."""

    sweep: Sweep
    pose: Pose
    stamp_s: float

    @property
    def returns(self) -> Points:
        return self.pose.place(self.sweep.returns)

    def sees_through(self, points: Points, top_m: float | Points, beyond_m: float) -> Flags:
        return self.sweep.sees_through(self.pose.view(points), top_m, beyond_m)


class Reading(Protocol):
    def sweep(self, mount: Transform, body: Body) -> Sweep | None:
        """None if it holds too few valid ranges to say anything."""


def _polar(offsets: Points) -> tuple[NDArray[np.int_], Points]:
    bearings_rad = np.arctan2(offsets[:, 1], offsets[:, 0])
    bins = np.floor(bearings_rad * BINS / math.tau).astype(int) % BINS
    return bins, np.hypot(offsets[:, 0], offsets[:, 1])


def _least(bins: NDArray[np.int_], values: Points, spread: int) -> Points:
    """In each bin. An empty one takes after its neighbours, and is infinite if they are empty."""
    least = np.full(BINS, np.inf)
    np.minimum.at(least, bins, values)
    return np.where(np.isinf(least), minimum_filter1d(least, spread | 1, mode="wrap"), least)


def _moved(mount: Transform, points: Points) -> Points:
    return np.asarray(points @ mount[:3, :3].T + mount[:3, 3], float)


@dataclass(frozen=True)
class Scan:
    """As a LaserScan has it: infinity is no return, and minus infinity too near to measure.

    With `blank_is_free`, NaN and 0 are no return as well.
    """

    ranges_m: Points
    first_rad: float
    step_rad: float
    min_m: float
    max_m: float
    blank_is_free: bool = False

    def _valid(self) -> tuple[Points, Flags]:
        ranges_m = np.where(np.isneginf(self.ranges_m), max(self.min_m, 1e-3), self.ranges_m)
        return ranges_m, (ranges_m >= self.min_m) & (ranges_m > 0)

    @property
    def is_usable(self) -> bool:
        is_sound = 0 < abs(self.step_rad) < 1 and math.isfinite(self.first_rad) and self.max_m > 0
        needed = max(_FEWEST_READINGS, _LEAST_SHARE * len(self.ranges_m))
        return is_sound and bool(self._valid()[1].sum() >= needed)

    def sweep(self, mount: Transform, body: Body) -> Sweep | None:
        if not self.is_usable:
            return None
        ranges_m, is_valid = self._valid()
        hits = is_valid & (ranges_m < self.max_m)
        if self.blank_is_free:
            is_valid |= np.isnan(ranges_m) | (ranges_m == 0)
        angles_rad = self.first_rad + self.step_rad * np.arange(len(ranges_m))
        beams = np.stack([np.cos(angles_rad), np.sin(angles_rad), 0 * angles_rad], axis=1)
        lengths_m = np.where(hits, ranges_m, min(self.max_m, _MAX_SILENT_M))
        ends, origin = _moved(mount, beams * lengths_m[:, None]), mount[:3, 3]
        is_own = hits & body.holds(ends)
        # A lidar that is tilted down finds the ground.
        hits &= ~is_own & (ends[:, 2] > min(_STEP_M, origin[2] - _STEP_M))
        bins, reaches_m = _polar(ends[:, :2] - origin[:2])
        spread = math.ceil(abs(self.step_rad) * BINS / math.tau) + 1
        far_m = _least(bins, np.where(is_valid & ~is_own, reaches_m, 0.0), spread)
        height_m = float(origin[2])
        return Sweep(
            origin[:2],
            self.min_m,
            np.nan_to_num(far_m, posinf=0.0),
            height_m,
            np.full(BINS, np.inf),
            ends[hits, :2],
            np.full(hits.sum(), height_m),
        )


@dataclass(frozen=True)
class Cloud:
    """One row of x, y and z for each point, in the sensor's frame."""

    points: Points
    min_m: float

    def sweep(self, mount: Transform, body: Body) -> Sweep | None:
        given = self.points[:: math.ceil(len(self.points) / _CLOUD_POINTS) or 1]
        valid = given[np.isfinite(given).all(axis=1) & given.any(axis=1)]
        points, origin = _moved(mount, valid), mount[:3, 3]
        points = points[~body.holds(points)]
        if len(points) < max(_FEWEST_READINGS, _LEAST_SHARE * len(given)):
            return None
        bins, ranges_m = _polar(points[:, :2] - origin[:2])
        fitted_m = _FITTED_M * max(float(origin[2]), 1.0)
        heights_m = _above_ground_m(points, ranges_m, fitted_m)
        # A kerb on one side tilts the plane.
        slack_per_m = _STEP_PER_M + body.clearance_m / fitted_m
        is_raised = heights_m > max(_STEP_M, body.clearance_m) + slack_per_m * ranges_m
        hits = is_raised & (heights_m <= body.height_m)
        first_m = _least(bins, np.where(hits, ranges_m, 1e6), _CLOUD_BINS)
        last_m = -_least(bins, -ranges_m, _CLOUD_BINS)
        return Sweep(
            origin[:2],
            self.min_m,
            np.minimum(first_m, last_m).clip(0),
            float(origin[2]),
            _least(bins[~is_raised], ranges_m[~is_raised], _CLOUD_BINS),
            points[hits, :2],
            heights_m[hits],
        )


def _above_ground_m(points: Points, ranges_m: Points, fitted_m: float) -> Points:
    """Over a plane through the lowest points, since no mount is exact and no ground is level."""
    terms = np.column_stack([points[:, :2], np.ones(len(points))])
    heights_m, is_near = points[:, 2], ranges_m < fitted_m
    for slack_m in (_OFF_M + _OFF_PER_M * ranges_m, _STEP_M, _STEP_M / 2):
        is_ground = is_near & (np.abs(heights_m) < slack_m)
        if is_ground.sum() < 10 * _FEWEST_READINGS:
            break
        plane = np.linalg.lstsq(terms[is_ground], points[is_ground, 2], rcond=None)[0]
        if np.abs(plane[:2]).max() > _MAX_SLOPE or abs(plane[2]) > 2 * _OFF_M:
            break  # The foot of a wall is no ground.
        heights_m = points[:, 2] - terms @ plane
    return heights_m


@dataclass(frozen=True)
class DepthImage:
    """Along the camera's axis, in steps of `unit_m`. NaN and 0 are no reading."""

    depths: NDArray[np.number]
    unit_m: float
    lens: Lens
    min_m: float

    def sweep(self, mount: Transform, body: Body) -> Sweep | None:
        height, width = self.depths.shape
        stride = math.ceil(width / _DEPTH_COLUMNS) or 1
        rows, columns = np.mgrid[0:height:stride, 0:width:stride].reshape(2, -1)
        if not len(rows):
            return None
        shares = np.stack([(columns + 0.5) / width, (rows + 0.5) / height], axis=1)
        rays = np.column_stack(
            [self.lens.fitted(width / height).sights(shares), np.ones(len(rows))]
        )
        depths_m = np.nan_to_num(
            self.depths[rows, columns, None] * self.unit_m, posinf=0, neginf=self.min_m
        )
        return Cloud(rays * depths_m, self.min_m).sweep(mount, body)
