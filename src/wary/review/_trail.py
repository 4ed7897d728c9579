"""The way that the recorded robot took, which stands in for a plan's path."""

import array
import bisect
import math

import numpy as np

from wary.geometry import Points, Pose, lengths_m
from wary.motion.path import Path

_STEP_M, _JUMP_M, _SHORTEST_M = 0.25, 5.0, 0.5
_BEHIND_RAD = math.radians(100)


class Trail:
    """A pose for each quarter of a metre. It is false while it has none."""

    def __init__(self) -> None:
        self._stamps_s, self._places = array.array("d"), array.array("d")

    def __bool__(self) -> bool:
        return bool(self._stamps_s)

    def add(self, pose: Pose, stamp_s: float) -> None:
        place = (pose.x_m, pose.y_m)
        is_sound = all(map(math.isfinite, vars(pose).values()))
        if is_sound and (not self or math.dist(self._places[-2:], place) >= _STEP_M):
            self._stamps_s.append(stamp_s)
            self._places.extend(place)

    def ahead(self, pose: Pose, stamp_s: float, length_m: float) -> Points:
        """As `Path.ahead`, for the odometry's pose then. It ends where the robot turned back."""
        first = bisect.bisect_right(self._stamps_s, stamp_s)
        coming = self._places[2 * first : 2 * (first + math.ceil(length_m / _STEP_M))]
        points = np.vstack([np.zeros(2), pose.view(np.reshape(coming, (-1, 2)))])
        points = points[np.r_[True, np.hypot(*points[1:].T) >= _STEP_M / 2]]
        steps = np.diff(points, axis=0)
        turns_rad = np.diff(np.unwrap(np.r_[0.0, np.arctan2(steps[:, 1], steps[:, 0])]))
        breaks = np.flatnonzero((np.hypot(*steps.T) > _JUMP_M) | (abs(turns_rad) > _BEHIND_RAD))
        points = points[: breaks[0] + 1] if len(breaks) else points
        is_way = len(points) > 1 and lengths_m(points)[-1] >= _SHORTEST_M
        return (Path.through(points) if is_way else Path.of(Pose(), [])).ahead(Pose(), length_m)
