"""Turns a velocity into the throttle, brake and steering of a vehicle with steered wheels."""

import math
from dataclasses import dataclass

from wary.geometry import Velocity

_THROTTLE_PER_MPS, _THROTTLE_PER_M = 0.35, 0.25
_BRAKE_PER_MPS = 0.6
_MAX_THROTTLE = 1.0
# A smaller excess of speed is left to drag, so that the pedals do not take turns.
_COAST_MPS = 0.1
_MAX_STEP_S = 0.2


@dataclass(frozen=True)
class Controls:
    """Each is a share of its full travel. Steering to the right is positive, as in CARLA."""

    throttle: float = 0.0
    brake: float = 1.0
    steer: float = 0.0


FULL_BRAKE = Controls()


class Pedals:
    """Times are ROS time. It brakes until it knows the speed and the steering's lock."""

    def __init__(self, wheelbase_m: float, max_age_s: float) -> None:
        self._wheelbase_m, self._max_age_s = wheelbase_m, max_age_s
        self.lock_rad = math.nan
        self._speed_mps, self._measured_s = math.nan, -math.inf
        self._lag_m, self._last_s = 0.0, -math.inf

    def hear_speed(self, speed_mps: float, stamp_s: float) -> None:
        self._speed_mps, self._measured_s = speed_mps, stamp_s

    def controls(self, wanted: Velocity, now_s: float) -> Controls:
        elapsed_s, self._last_s = min(max(now_s - self._last_s, 0.0), _MAX_STEP_S), now_s
        is_fresh = abs(now_s - self._measured_s) <= self._max_age_s
        is_known = is_fresh and math.isfinite(self._speed_mps) and self.lock_rad > 0
        if not (is_known and wanted.forward_mps > 0):
            self._lag_m = 0.0
            return FULL_BRAKE
        short_mps = wanted.forward_mps - self._speed_mps
        self._lag_m = _within(
            self._lag_m + short_mps * elapsed_s, 0, _MAX_THROTTLE / _THROTTLE_PER_M
        )
        wheel_rad = math.atan(self._wheelbase_m * wanted.turn_radps / wanted.forward_mps)
        steer = _within(-wheel_rad / self.lock_rad, -1, 1)
        if short_mps < -_COAST_MPS:
            return Controls(0.0, _within(-short_mps * _BRAKE_PER_MPS, 0, 1), steer)
        throttle = _THROTTLE_PER_MPS * short_mps + _THROTTLE_PER_M * self._lag_m
        return Controls(_within(throttle, 0, _MAX_THROTTLE), 0.0, steer)


def _within(value: float, low: float, high: float) -> float:
    return float(min(max(value, low), high))
