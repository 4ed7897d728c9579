"""The last stage before the wheels: arming, the stop latch, limits, and braking on silence."""

import math

from wary.motion._geometry import STILL, Velocity
from wary.profile import Profile

# Zeros go out for this long, in case one is lost. Then silence lets a joystick take over.
_BRAKE_S = 1.0


class Base:
    """Times come from a steady clock. `hold_reason` is empty while the robot is armed."""

    def __init__(self, profile: Profile) -> None:
        self._limits, self._timeout_s = profile.executor, profile.base.command_timeout_s
        armed = profile.base.start_armed
        self.hold_reason = "" if armed else "The robot is not armed; run `wary arm`."
        self._wanted = STILL
        self._heard_s = self._stopped_s = -math.inf

    def arm(self) -> None:
        self.hold_reason = ""

    def stop(self, reason: str, now_s: float) -> None:
        self.hold_reason, self._wanted, self._stopped_s = reason, STILL, now_s

    def command(self, velocity: Velocity, now_s: float) -> None:
        if self.hold_reason:
            return
        # A little over, for rounding; NaN fails both tests.
        fast_mps, fast_radps = (
            1.01 * self._limits.max_speed_mps,
            1.01 * self._limits.max_turn_rate_radps,
        )
        if abs(velocity.forward_mps) <= fast_mps and abs(velocity.turn_radps) <= fast_radps:
            self._wanted, self._heard_s = velocity, now_s
        else:
            self.stop("A velocity was beyond the profile's limits; run `wary arm` to go on.", now_s)

    def output(self, now_s: float) -> Velocity | None:
        """What to send to the robot now; None to send nothing."""
        if now_s - self._heard_s <= self._timeout_s:
            return self._wanted
        braking_since_s = max(self._heard_s + self._timeout_s, self._stopped_s)
        return STILL if now_s - braking_since_s <= _BRAKE_S else None
