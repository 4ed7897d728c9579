"""A path in the odometry's frame, with a hold line on it."""

import math
from collections.abc import Sequence

from wary.motion._geometry import Pose, Velocity

_SPACING_M = 0.05
_LOOK_AHEAD_M = 0.5


class Route:
    """`pieces` are lengths in metres, each with the angle in radians that it turns through."""

    def __init__(self, start: Pose, pieces: Sequence[tuple[float, float]], hold_m: float) -> None:
        self.hold_m = hold_m
        self.length_m = sum(length_m for length_m, _ in pieces)
        self._points = [(0.0, start)]
        # The path runs on past its end, so that there is always a point to steer toward.
        for length_m, turn_rad in [*pieces, (2 * _LOOK_AHEAD_M, 0.0)]:
            count = math.ceil(length_m / _SPACING_M)
            for _ in range(count):
                along_m, pose = self._points[-1]
                step = Velocity(length_m / count, turn_rad / count)
                self._points.append((along_m + step.forward_mps, pose.moved(step, 1.0)))
        self._nearest = 0

    def locate(self, pose: Pose) -> tuple[float, float]:
        """How far along the path the pose is, and how far off it. Progress only goes forward."""

        def gap_m(index: int) -> float:
            return math.hypot(*pose.sees(self._points[index][1].x_m, self._points[index][1].y_m))

        while self._nearest + 1 < len(self._points) and gap_m(self._nearest + 1) <= gap_m(
            self._nearest
        ):
            self._nearest += 1
        along_m, point = self._points[self._nearest]
        return along_m + point.sees(pose.x_m, pose.y_m)[0], gap_m(self._nearest)

    def curvature_per_m(self, pose: Pose) -> float:
        """Pure pursuit: the arc from the pose through a point a little further along."""
        index = min(self._nearest + round(_LOOK_AHEAD_M / _SPACING_M), len(self._points) - 1)
        ahead_m, left_m = pose.sees(self._points[index][1].x_m, self._points[index][1].y_m)
        return 2 * left_m / max(ahead_m**2 + left_m**2, _SPACING_M**2)
