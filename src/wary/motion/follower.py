"""Tracks a path, or another controller, within the supervisor's limit."""

import math

import numpy as np

from wary.geometry import STILL, Pose, Velocity
from wary.motion.path import Path
from wary.motion.supervisor import ARRIVED_M, Limit
from wary.profile import Profile

# A tick that comes late must not make the speed jump.
_MAX_TICK_S = 0.2
# A curve is measured over this many rows of the path, which is some metres.
_LOOK_AHEAD_S, _CURVE_ROWS = 0.5, 50
_FACING_RAD, _TURN_GAIN_PER_S, _SLOWEST_RADPS = 0.02, 2.0, 0.1


def _arc_per_m(pose: Pose, aim: Pose) -> float:
    ahead_m, left_m = pose.sees(aim.x_m, aim.y_m)
    return 2 * left_m / max(ahead_m**2 + left_m**2, ARRIVED_M**2)


class Follower:
    def __init__(self, profile: Profile) -> None:
        self._settings, self._look_ahead_m = profile.executor, profile.route.look_ahead_m
        self.speed_mps = 0.0

    def curvature_per_m(self, path: Path, pose: Pose) -> float:
        """Pure pursuit: the arc from the pose through a point a little further along."""
        ahead_m = max(self._look_ahead_m, _LOOK_AHEAD_S * self.speed_mps)
        return _arc_per_m(pose, path.pose_at(path.locate(pose)[0] + ahead_m))

    def _cornering_mps(self, path: Path, pose: Pose) -> float:
        """From which it can slow in time for each curve ahead."""
        settings = self._settings
        if not settings.cornering_mps2:
            return math.inf
        along_m = path.locate(pose)[0]
        rows = path.between(along_m, along_m + settings.slowing_m)[::_CURVE_ROWS]
        turns_rad = np.abs(np.diff(np.unwrap(rows[:, 3]))).clip(1e-6)
        in_curve = settings.cornering_mps2 * np.diff(rows[:, 0]) / turns_rad
        slowing = settings.gentle_mps2 * (rows[:-1, 0] - along_m).clip(0)
        return math.sqrt((in_curve + slowing).min(initial=math.inf))

    def track(self, path: Path, pose: Pose, limit: Limit, elapsed_s: float) -> Velocity:
        """It gathers speed smoothly, and drops to the limit at once."""
        settings, curvature_per_m = self._settings, self.curvature_per_m(path, pose)
        if limit.room_m <= ARRIVED_M:
            return self.stand()
        change_mps = settings.max_acceleration_mps2 * min(elapsed_s, _MAX_TICK_S)
        in_curve_mps = settings.max_turn_rate_radps / max(abs(curvature_per_m), 1e-6)
        self.speed_mps = min(
            limit.speed_mps,
            self.speed_mps + change_mps,
            max(in_curve_mps, self.speed_mps - change_mps),
            max(self._cornering_mps(path, pose), self.speed_mps - change_mps),
            self._slowing_mps(limit),
        )
        return Velocity(self.speed_mps, self._within_limit(self.speed_mps * curvature_per_m))

    def share_of(self, wish: Velocity, limit: Limit, reach_m: float, elapsed_s: float) -> float:
        """How much of another controller's velocity the limit allows, along the same curve."""
        settings, wished_mps = self._settings, abs(wish.forward_mps)
        change_mps = settings.max_acceleration_mps2 * min(elapsed_s, _MAX_TICK_S)
        is_forward = wish.forward_mps > 0
        most_mps = min(
            limit.speed_mps,
            settings.max_speed_mps,
            self._slowing_mps(limit),
            self.speed_mps + change_mps if is_forward else math.inf,
        )
        most_radps = min(settings.max_turn_rate_radps, limit.speed_mps / reach_m)
        pairs = (most_mps, wished_mps), (most_radps, abs(wish.turn_radps))
        share = min([1.0, *(most / wished for most, wished in pairs if wished)])
        self.speed_mps = share * wished_mps * is_forward
        return share

    def back(self, onto: Pose, pose: Pose, limit: Limit) -> Velocity:
        """At a creep, toward the line that runs backward from the path's nearest pose."""
        self.speed_mps, aim = 0.0, onto.then(-self._look_ahead_m, 0)
        speed_mps = min(limit.speed_mps, self._slowing_mps(limit))
        return Velocity(-speed_mps, self._within_limit(-speed_mps * _arc_per_m(pose, aim)))

    def _slowing_mps(self, limit: Limit) -> float:
        return math.sqrt(self._settings.gentle_mps2 * (limit.room_m - ARRIVED_M / 2))

    def face(self, yaw_rad: float, pose: Pose) -> Velocity:
        """Turns on the spot, and stands once it faces that way."""
        off_rad = math.remainder(yaw_rad - pose.yaw_rad, math.tau)
        return self.turn(off_rad) if abs(off_rad) > _FACING_RAD else self.stand()

    def turn(self, rest_rad: float, most_radps: float = math.inf) -> Velocity:
        self.speed_mps = 0.0
        wanted_radps = max(min(_TURN_GAIN_PER_S * abs(rest_rad), most_radps), _SLOWEST_RADPS)
        return Velocity(0.0, self._within_limit(math.copysign(wanted_radps, rest_rad)))

    def stand(self) -> Velocity:
        self.speed_mps = 0.0
        return STILL

    def _within_limit(self, turn_radps: float) -> float:
        limit_radps = self._settings.max_turn_rate_radps
        return min(max(turn_radps, -limit_radps), limit_radps)
