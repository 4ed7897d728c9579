"""A path on the ground, and the robot's progress along it."""

import math
from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from wary.geometry import Points, Pose, lengths_m, resampled

_SPACING_M = 0.05
# The path runs on straight past its end, to have a point to steer toward and to look beyond.
_RUN_ON_M = 12.0

Piece = tuple[float, float]
"""A length in metres, and the angle in radians that it turns through."""


class Path:
    """`table` has a row for every few centimetres: how far along, x, y and the heading."""

    def __init__(self, table: Points) -> None:
        self.length_m, end = float(table[-1, 0]), Pose(*table[-1, 1:])
        beyond_m = np.arange(_SPACING_M, _RUN_ON_M, _SPACING_M)
        places = end.place(np.stack([beyond_m, 0 * beyond_m], axis=1))
        run_on = np.column_stack([self.length_m + beyond_m, places, 0 * beyond_m + end.yaw_rad])
        self._table, self._nearest = np.vstack([table, run_on]), 0

    @classmethod
    def of(cls, start: Pose, pieces: Sequence[Piece], from_m: float = 0.0) -> "Path":
        """`from_m` is how far along it begins."""
        counts = [max(math.ceil(length_m / _SPACING_M), 0) for length_m, _ in pieces]
        each = np.reshape(pieces, (-1, 2)) / np.maximum(counts, 1)[:, None]
        steps_m, turns_rad = np.vstack([(0, 0), np.repeat(each, np.array(counts, int), axis=0)]).T
        yaws_rad = start.yaw_rad + turns_rad.cumsum()
        x_m = start.x_m + (steps_m * np.cos(yaws_rad - turns_rad / 2)).cumsum()
        y_m = start.y_m + (steps_m * np.sin(yaws_rad - turns_rad / 2)).cumsum()
        return cls(np.column_stack([from_m + steps_m.cumsum(), x_m, y_m, yaws_rad]))

    @classmethod
    def through(cls, points: Points, from_m: float = 0.0) -> "Path":
        """`points` must span some way."""
        x_m, y_m = resampled(points, _SPACING_M).T
        along_m = np.linspace(0, lengths_m(points)[-1], len(x_m))
        yaws_rad = np.arctan2(np.gradient(y_m), np.gradient(x_m))
        return cls(np.column_stack([from_m + along_m, x_m, y_m, yaws_rad]))

    @property
    def points(self) -> Points:
        return self._table[self._table[:, 0] <= self.length_m + 1e-6, 1:3]

    def locate(self, pose: Pose) -> tuple[float, float]:
        """How far along the path the pose is, and how far off it. It never skips a stretch."""
        last = len(self._table) - 1
        while self._nearest < last and self._gap_m(pose, 1) <= self._gap_m(pose, 0):
            self._nearest += 1
        while self._nearest and self._gap_m(pose, -1) < self._gap_m(pose, 0):
            self._nearest -= 1
        along_m, *point = self._table[self._nearest].tolist()
        return along_m + Pose(*point).sees(pose.x_m, pose.y_m)[0], self._gap_m(pose, 0)

    def _gap_m(self, pose: Pose, points_ahead: int) -> float:
        return math.dist(self._table[self._nearest + points_ahead, 1:3], (pose.x_m, pose.y_m))

    def row_at(self, along_m: float) -> int:
        return min(int(np.searchsorted(self._table[:, 0], along_m)), len(self._table) - 1)

    def between(self, from_m: float, to_m: float) -> Points:
        """Those rows of the table."""
        return self._table[self.row_at(from_m) : self.row_at(to_m) + 1]

    def pose_at(self, along_m: float) -> Pose:
        return Pose(*self._table[self.row_at(along_m), 1:].tolist())

    def ahead(self, pose: Pose, length_m: float) -> Points:
        """The next rows of the table, as a robot at that pose has them."""
        rows = self._table[self._nearest :][: round(length_m / _SPACING_M) + 1]
        along_m = rows[:, 0] - self.locate(pose)[0]
        return np.column_stack([along_m, pose.view(rows[:, 1:3]), rows[:, 3] - pose.yaw_rad])


def smoothed(points: Points, over_m: float) -> Points:
    """Its ends stay where they are."""
    spacing_m = over_m / 12
    even = resampled(points, spacing_m)
    pad = min(6, len(even) - 1)
    padded = np.pad(even, ((pad, pad), (0, 0)), "reflect", reflect_type="odd")
    return np.asarray(ndimage.uniform_filter1d(padded, 2 * pad + 1, axis=0)[pad : pad + len(even)])
