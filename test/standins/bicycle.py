"""A stand-in for CARLA's vehicle: a bicycle model that keeps its last command for ever."""

import math

from wary.geometry import Velocity

WHEELBASE_M, LOCK_RAD, AXLE_BEHIND_M = 2.875, 1.22, 1.4


class Bicycle:
    def __init__(self, axle):
        self.axle, self.speed_mps, self._wheel_rad = axle, 0.0, 0.0

    @property
    def centre(self):
        return self.axle.then(AXLE_BEHIND_M, 0.0)

    def step(self, controls, step_s):
        assert 0 <= controls.throttle <= 1
        assert 0 <= controls.brake <= 1
        assert -1 <= controls.steer <= 1
        push_mps2 = 4 * controls.throttle - 8 * controls.brake - 0.2 - 0.3 * self.speed_mps
        self.speed_mps = max(self.speed_mps + push_mps2 * step_s, 0.0)
        wanted_rad = -controls.steer * LOCK_RAD  # To the right is positive.
        self._wheel_rad += (wanted_rad - self._wheel_rad) * min(step_s / 0.15, 1)
        turn_radps = self.speed_mps * math.tan(self._wheel_rad) / WHEELBASE_M
        self.axle = self.axle.moved(Velocity(self.speed_mps, turn_radps), step_s)
