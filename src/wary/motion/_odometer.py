"""Where the robot is, and where it was when a frame was taken."""

import bisect
import math
from collections import deque

from wary.geometry import Pose

_KEPT = 4000
# No ground robot of this kind moves or turns faster.
_MAX_MPS, _MAX_RADPS = 20.0, 4.0
_JUMP_M, _JUMP_RAD = 0.5, 0.3


class Odometer:
    """`jumps` counts the times that the odometry's frame has changed under the robot."""

    def __init__(self) -> None:
        self._history: deque[tuple[float, Pose]] = deque(maxlen=_KEPT)
        self.pose, self.stamp_s = Pose(), -math.inf
        self.is_sound = True
        self.jumps = 0

    def hear(self, pose: Pose, stamp_s: float) -> None:
        self.is_sound = all(map(math.isfinite, [stamp_s, *vars(pose).values()]))
        if not self.is_sound:
            return
        if self._history and self._is_jump(pose, stamp_s - self.stamp_s):
            self._history.clear()
            self.jumps += 1
        self.pose, self.stamp_s = pose, stamp_s
        self._history.append((stamp_s, pose))

    def _is_jump(self, pose: Pose, elapsed_s: float) -> bool:
        moved_m = self.pose.distance_m(pose)
        turned_rad = abs(math.remainder(pose.yaw_rad - self.pose.yaw_rad, math.tau))
        brief_s = min(elapsed_s, 0.2)  # After a gap, what happened in it is not known either.
        return (
            elapsed_s < 0
            or moved_m > _JUMP_M + _MAX_MPS * brief_s
            or turned_rad > _JUMP_RAD + _MAX_RADPS * brief_s
        )

    def at(self, stamp_s: float) -> Pose:
        after = bisect.bisect_left(self._history, stamp_s, key=lambda entry: entry[0])
        return self._history[after][1] if after < len(self._history) else self.pose
