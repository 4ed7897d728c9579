"""Whatever is in the robot's way, seen by the camera or by a lidar."""

import math
from collections import deque
from collections.abc import Sequence

import numpy as np

from wary.domain import Domain
from wary.geometry import Points, Pose
from wary.motion._route import Route
from wary.scene import Scene

_MIN_CONFIDENCE = 0.3


def scan_points(
    ranges_m: Sequence[float], first_rad: float, step_rad: float, min_m: float, max_m: float
) -> Points:
    """A LaserScan's returns, ahead and to the left. Minus infinity means too near to measure."""
    ranges = np.asarray(ranges_m, float)
    ranges = np.where(np.isneginf(ranges), min_m, ranges)
    angles = first_rad + step_rad * np.arange(len(ranges))
    valid = (ranges >= min_m) & (ranges <= max_m) & (ranges > 0) & np.isfinite(ranges)
    directions = np.stack([np.cos(angles[valid]), np.sin(angles[valid])], axis=1)
    return np.asarray(directions * ranges[valid, None], float)


class Obstacles:
    """An object stays in the way until several scenes in a row have gone without it."""

    def __init__(self, domain: Domain, agreeing_scenes: int) -> None:
        facts = domain.facts.values()
        self._overhead = {name for fact in facts if fact.marks_line for name in fact.classes}
        self._seen: deque[list[tuple[str, Points]]] = deque(maxlen=agreeing_scenes)
        self._returns: list[tuple[str, Points]] = []
        self.scan_stamp_s = -math.inf

    def see(self, scene: Scene, pose: Pose) -> None:
        if scene.fault:
            return
        self._seen.append(
            [
                (
                    f"I see something ({seen.label.replace('_', ' ')})",
                    pose.across(seen.ahead_m, seen.left_m, seen.width_m),
                )
                for seen in scene.objects
                if seen.confidence >= _MIN_CONFIDENCE
                and math.isfinite(seen.ahead_m)
                and seen.label not in self._overhead
            ]
        )

    def hear_scan(self, points: Points, pose: Pose, stamp_s: float) -> None:
        self._returns, self.scan_stamp_s = (
            [("The lidar finds something", pose.place(points))],
            stamp_s,
        )

    def nearest(self, route: Route, half_width_m: float) -> tuple[float, str]:
        """How far along the route the first one lies, and what it is."""
        every = [*self._returns, *(obstacle for scene in self._seen for obstacle in scene)]
        rooms = ((route.room_m(points, half_width_m), what) for what, points in every)
        return min(rooms, default=(math.inf, ""))
