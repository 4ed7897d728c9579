"""Where the robot is, where it was, and whether it moves as it is told to."""

import bisect
import math
from collections import deque

from wary.geometry import STILL, Pose, Velocity

_KEPT = 4000
# Beyond those, a pose is kept for each such step, which reaches back some kilometres.
_TRAIL, _TRAIL_M, _TRAIL_RAD = 100_000, 0.03, 0.01
# A step beyond these is no correction: the odometry has started afresh.
_JUMP_M, _JUMP_RAD = 2.0, 0.6
_MAX_MPS, _MAX_RADPS, _MAX_MPS2 = 20.0, 4.0, 10.0
_NOISE_M, _NOISE_RAD, _SWERVE_RADPS = 0.12, 0.1, 0.5
_EARLY_S, _AT_REST_M = 1.0, 0.008
# Measured over this long, motion has to be at least this share of what was commanded throughout.
_WINDOW_S, _LEAST_SHARE = 0.4, 0.25
_STIRS = Velocity(0.1, 0.15)
_WEAKEST_BRAKES_MPS2, _CREEP_MPS = 0.3, 0.25


class Odometer:
    """`pose` moves smoothly. `reported` is the odometry's own, which a localiser may correct.

    So a correction moves the robot along a map, and never toward anything that it has seen.
    `jumps` counts the times that the odometry's frame has changed under the robot.
    """

    def __init__(self, max_lag_s: float) -> None:
        self._max_lag_s = max_lag_s
        self._history: deque[tuple[float, Pose]] = deque(maxlen=_KEPT)
        self._trail: deque[tuple[float, Pose]] = deque(maxlen=_TRAIL)
        self._commands: deque[tuple[float, Velocity]] = deque()
        self._speeds_mps = deque([0.0], maxlen=2)
        self._rests_from_s = math.inf
        self.pose = self.reported = Pose()
        self.stamp_s, self.is_sound, self.jumps = -math.inf, True, 0

    def hear(self, reported: Pose, stamp_s: float) -> None:
        self.is_sound = all(map(math.isfinite, [stamp_s, *vars(reported).values()]))
        elapsed_s = stamp_s - self.stamp_s
        if not self.is_sound or -_EARLY_S < elapsed_s < 0:
            return
        step = self.reported.to(reported)
        if self._history and not _is_jump(step, elapsed_s):
            self.pose = self.pose.after(self._real(step, elapsed_s, stamp_s))
        else:
            self.jumps += bool(self._history)
            self._history.clear()
            self._trail.clear()
            self.pose = reported
        self.reported, self.stamp_s = reported, stamp_s
        self._history.append((stamp_s, self.pose))
        step = self._trail[-1][1].to(self.pose) if self._trail else Pose(_TRAIL_M)
        if step.distance_m(Pose()) >= _TRAIL_M or abs(step.yaw_rad) >= _TRAIL_RAD:
            self._trail.append((stamp_s, self.pose))

    def _real(self, step: Pose, elapsed_s: float, stamp_s: float) -> Pose:
        """The part of a step that the robot has made."""
        rests = stamp_s > self._rests_from_s
        if rests and step.distance_m(Pose()) < _CREEP_MPS * elapsed_s:
            self._speeds_mps.append(0.0)
            return Pose()
        # Either of the last two speeds will do, since one of them may have been a correction.
        usual_m = min((v * elapsed_s for v in self._speeds_mps), key=lambda m: abs(m - step.x_m))
        if elapsed_s:
            self._speeds_mps.append(step.x_m / elapsed_s)
        slack_m = _NOISE_M * (not rests) + abs(usual_m) / 2 + _MAX_MPS2 * elapsed_s**2 / 2
        is_driven = math.hypot(step.x_m - usual_m, step.y_m) <= slack_m
        turns_radps = (2 * abs(own.turn_radps) + _SWERVE_RADPS for _, own in self._commands)
        most_rad = _NOISE_RAD + max(turns_radps, default=_MAX_RADPS) * elapsed_s
        if is_driven and abs(step.yaw_rad) <= most_rad:
            return step
        return Pose(usual_m)

    def at(self, stamp_s: float) -> Pose:
        if len(self._history) == _KEPT and stamp_s < self._history[0][0]:
            after = bisect.bisect_right(self._trail, stamp_s, key=lambda entry: entry[0])
            return self._trail[max(after - 1, 0)][1]
        after = bisect.bisect_left(self._history, stamp_s, key=lambda entry: entry[0])
        return self._history[after][1] if after < len(self._history) else self.pose

    @property
    def velocity(self) -> Velocity:
        step = self.at(self.stamp_s - _WINDOW_S).to(self.pose)
        return Velocity(step.x_m / _WINDOW_S, step.yaw_rad / _WINDOW_S)

    @property
    def is_at_rest(self) -> bool:
        step = self.at(self.stamp_s - _WINDOW_S / 2).to(self.pose)
        return step.distance_m(Pose()) < _AT_REST_M and abs(step.yaw_rad) < _AT_REST_M

    def hear_command(self, velocity: Velocity | None, now_s: float) -> None:
        """None while no plan runs, when a joystick may drive."""
        if velocity is None:
            self._commands.clear()
        else:
            self._commands.append((now_s, velocity))
            while self._has_spare(now_s):
                self._commands.popleft()
        if velocity != STILL:
            self._rests_from_s = math.inf
        elif self._rests_from_s == math.inf:
            braking_s = abs(self.velocity.forward_mps) / _WEAKEST_BRAKES_MPS2
            self._rests_from_s = now_s + self._max_lag_s + _WINDOW_S + braking_s

    def _has_spare(self, now_s: float) -> bool:
        since_s = now_s - self._max_lag_s - _WINDOW_S
        return len(self._commands) > 1 and self._commands[1][0] <= since_s

    def disagreement(self, now_s: float) -> str:
        """How the measured motion differs from the commanded one, or nothing."""
        if not self._commands or now_s - self._commands[0][0] < self._max_lag_s + _WINDOW_S:
            return ""
        measured, told = self.velocity, [velocity for _, velocity in self._commands]
        way = math.copysign(1, told[-1].forward_mps)
        least_mps = min(way * own.forward_mps for own in told)
        is_driving = least_mps >= _STIRS.forward_mps
        if is_driving and way * measured.forward_mps < _LEAST_SHARE * least_mps:
            return "The odometry does not show the speed that I command."
        side = math.copysign(1, told[-1].turn_radps)
        least_radps = min(side * own.turn_radps for own in told)
        is_turning = least_radps >= _STIRS.turn_radps
        if is_turning and side * measured.turn_radps < _LEAST_SHARE * least_radps:
            return "The odometry does not show the turn that I command."
        is_rolling = abs(measured.forward_mps) > _CREEP_MPS
        if is_rolling and self.stamp_s > self._rests_from_s + _WINDOW_S:
            return "The odometry says that I move, though I command a standstill."
        return ""


def _is_jump(step: Pose, elapsed_s: float) -> bool:
    brief_s = min(elapsed_s, 0.2)  # After a gap, what happened in it is not known either.
    return (
        elapsed_s < 0
        or step.distance_m(Pose()) > _JUMP_M + _MAX_MPS * brief_s
        or abs(step.yaw_rad) > _JUMP_RAD + _MAX_RADPS * brief_s
    )
