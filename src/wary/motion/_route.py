"""A path in the odometry's frame, and the robot's progress along it."""

import math
from collections.abc import Sequence

import numpy as np

from wary.geometry import Points, Pose, Velocity, lengths_m

_SPACING_M = 0.05
# The path runs on past its end, to have a point to steer toward and a gap to keep there.
_RUN_ON_M = 2.0
# Nothing further along than this can slow the robot down.
_HORIZON_M = 30.0

Piece = tuple[float, float]
"""A length in metres, and the angle in radians that it turns through."""


class Route:
    def __init__(self, start: Pose, pieces: Sequence[Piece], run_on_m: float = _RUN_ON_M) -> None:
        self.length_m = sum(length_m for length_m, _ in pieces)
        self._points = [(0.0, start)]
        for length_m, turn_rad in [*pieces, (run_on_m, 0.0)]:
            count = math.ceil(length_m / _SPACING_M)
            for _ in range(count):
                along_m, pose = self._points[-1]
                step = Velocity(length_m / count, turn_rad / count)
                self._points.append((along_m + step.forward_mps, pose.moved(step, 1.0)))
        self._index()

    def _index(self) -> None:
        self._table = np.array([(at, p.x_m, p.y_m, p.yaw_rad) for at, p in self._points])
        self._nearest = 0

    @classmethod
    def through(cls, points: Points, run_on_m: float) -> "Route":
        """`points` must span some way."""
        known_m = lengths_m(points)
        along_m = np.linspace(0, known_m[-1], math.ceil(known_m[-1] / _SPACING_M) + 1)
        x_m, y_m = (np.interp(along_m, known_m, points[:, axis]) for axis in (0, 1))
        yaws_rad = np.arctan2(np.gradient(y_m), np.gradient(x_m))
        poses = [Pose(*row) for row in np.stack([x_m, y_m, yaws_rad], axis=1).tolist()]
        route = cls(poses[-1], [], run_on_m)
        route.length_m = float(known_m[-1])
        beyond = [(route.length_m + at_m, pose) for at_m, pose in route._points[1:]]
        route._points = [*zip(along_m.tolist(), poses, strict=True), *beyond]
        route._index()
        return route

    @property
    def points(self) -> Points:
        return self._table[self._table[:, 0] <= self.length_m + 1e-6, 1:3]

    def locate(self, pose: Pose) -> tuple[float, float]:
        """How far along the path the pose is, and how far off it. Progress only goes forward."""
        last = len(self._points) - 1
        while self._nearest < last and self._gap_m(pose, 1) <= self._gap_m(pose, 0):
            self._nearest += 1
        along_m, point = self._points[self._nearest]
        return along_m + point.sees(pose.x_m, pose.y_m)[0], self._gap_m(pose, 0)

    def _gap_m(self, pose: Pose, points_ahead: int) -> float:
        point = self._points[self._nearest + points_ahead][1]
        return math.hypot(point.x_m - pose.x_m, point.y_m - pose.y_m)

    def curvature_per_m(self, pose: Pose, look_ahead_m: float) -> float:
        """Pure pursuit: the arc from the pose through a point a little further along."""
        index = min(self._nearest + round(look_ahead_m / _SPACING_M), len(self._points) - 1)
        ahead_m, left_m = pose.sees(self._points[index][1].x_m, self._points[index][1].y_m)
        return 2 * left_m / max(ahead_m**2 + left_m**2, _SPACING_M**2)

    def room_m(self, points: Points, half_width_m: float) -> float:
        """How far on the first point lies that is within the strip; infinite if none is."""
        rest = self._table[self._nearest :][: round(_HORIZON_M / _SPACING_M) : 2]
        east_m, north_m = (points[:, None, axis] - rest[:, 1 + axis] for axis in (0, 1))
        cos, sin = np.cos(rest[:, 3]), np.sin(rest[:, 3])
        ahead_m, left_m = east_m * cos + north_m * sin, north_m * cos - east_m * sin
        inside = (np.abs(left_m) <= half_width_m) & (ahead_m >= 0) & (ahead_m <= 3 * _SPACING_M)
        return float((rest[:, 0] + ahead_m - rest[0, 0])[inside].min(initial=math.inf))
