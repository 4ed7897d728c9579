"""The last stage before the wheels: arming, the stop latch, limits, and braking on silence."""

import math

from wary.geometry import STILL, Velocity
from wary.motion.plausibility import doubtful_settings
from wary.profile import Mode, Profile

# Zeros go out for this long, in case one is lost. Then silence lets a joystick take over.
BRAKE_S = 1.0
# The stops that arming undoes, by their causes.
STOPS = {
    "not_armed": "The robot is not armed",
    "operator": "The operator has stopped the robot",
    "emergency_stop": "The platform's emergency stop was pressed",
    "deadman": "The deadman button was released",
    "sign_of_life": "There is no sign of life from the operator",
    "uncertified": "The plan is uncertified",
    "limits": "A velocity was beyond the profile's limits",
}
_OTHER_STOPS = {
    "": "",
    "other_stack": "Another stack drives this robot; end one of them.",
    "shutdown": "The base node is shutting down.",
}


class Base:
    """Times come from a steady clock. `cause` and `hold_reason` are set while the robot is stopped.

    Nothing goes to the robot unless it is armed, or has just been.
    """

    def __init__(self, profile: Profile) -> None:
        self._limits, self._settings = profile.executor, profile.base
        self._slips, self.stops = doubtful_settings(profile), 0
        is_refused = self._slips and profile.base.start == "armed"
        self.mode: Mode = "stopped" if is_refused else profile.base.start
        self.cause = "settings" if is_refused else "not_armed" * (self.mode == "stopped")
        self._is_certified = True
        self._wanted = STILL
        self._heard_s = self._offered_s = self._stopped_s = self._alive_s = -math.inf
        self._takes_uncertified = not profile.base.needs_certificate
        self._is_emergency = self._holds_deadman = self._is_broken_off = False

    @property
    def hold_reason(self) -> str:
        if self.cause in STOPS:
            return (
                f"{STOPS[self.cause]}; run `wary arm`{' to go on' * (self.cause != 'not_armed')}."
            )
        return self._about_slips() if self.cause == "settings" else _OTHER_STOPS[self.cause]

    def _about_slips(self) -> str:
        yes = f"--set 'base.confirmed=[{', '.join([*self._settings.confirmed, *self._slips])}]'"
        return f"{'; '.join(self._slips.values())}. If that is meant, start again with {yes}."

    def arm(self, doubts: str = "", takes_uncertified: bool = False) -> str:
        """Why it cannot be armed, or nothing. `doubts` say why plans would be uncertified."""
        takes_uncertified |= not self._settings.needs_certificate
        if self._is_emergency:
            return "The platform's emergency stop is on."
        if self._slips:
            return self._about_slips()
        if doubts and not takes_uncertified:
            return f"{doubts} To drive all the same, run `wary arm --uncertified`."
        self.mode, self.cause, self._takes_uncertified = "armed", "", takes_uncertified
        return ""

    def shadow(self, now_s: float) -> None:
        self.stop("", now_s)
        self.mode = "shadow"

    def stop(self, cause: str, now_s: float) -> None:
        if self.mode == "armed":
            self._stopped_s, self.stops = now_s, self.stops + 1
            self._is_broken_off = self._is_under_way(now_s)
        self.mode, self.cause, self._wanted = "stopped", cause, STILL

    def _trip(self, cause: str, now_s: float) -> None:
        if self.mode == "armed":
            self.stop(cause, now_s)

    def hear_emergency_stop(self, is_on: bool, now_s: float) -> None:
        """It latches, or the robot would drive off from whoever has just released it."""
        self._is_emergency = is_on
        if is_on:
            self._trip("emergency_stop", now_s)

    def hear_operator(self, now_s: float) -> None:
        self._alive_s = now_s

    def hear_deadman(self, is_held: bool, now_s: float) -> None:
        if is_held:
            self.hear_operator(now_s)
        elif self._holds_deadman and self._is_under_way(now_s):
            self._trip("deadman", now_s)
        self._holds_deadman = is_held

    def hear_approval(self, is_certified: bool, now_s: float) -> None:
        self._is_certified = is_certified
        if not (is_certified or self._takes_uncertified):
            self._trip("uncertified", now_s)

    def hear_resumption(self, now_s: float) -> None:
        """The robot may have been armed on other terms since that plan was approved."""
        self.hear_approval(self._is_certified, now_s)

    def command(self, velocity: Velocity, now_s: float) -> None:
        # What was sent before the executor heard of a stop must not move the robot after it.
        is_afresh = velocity == STILL or now_s - self._offered_s > self._settings.command_timeout_s
        self._is_broken_off, self._offered_s = self._is_broken_off and not is_afresh, now_s
        if self.mode != "armed" or self._is_broken_off:
            return
        # A little over, for rounding; NaN fails both tests.
        fast_mps, fast_radps = (
            1.01 * self._limits.max_speed_mps,
            1.01 * self._limits.max_turn_rate_radps,
        )
        if abs(velocity.forward_mps) <= fast_mps and abs(velocity.turn_radps) <= fast_radps:
            self._wanted, self._heard_s = velocity, now_s
        else:
            self._trip("limits", now_s)

    def _is_under_way(self, now_s: float) -> bool:
        return now_s - self._heard_s <= self._settings.command_timeout_s

    def output(self, now_s: float) -> Velocity | None:
        """What to send to the robot now; None to send nothing."""
        if self._is_under_way(now_s):
            if self._wanted != STILL and 0 < self._settings.sign_of_life_s < now_s - self._alive_s:
                self._trip("sign_of_life", now_s)
            return self._wanted
        braking_since_s = max(self._heard_s + self._settings.command_timeout_s, self._stopped_s)
        # CARLA's bridge may wait for a command at each step, and has a switch for other drivers.
        is_awaited = self._settings.dialect == "carla" and self.mode == "armed"
        return STILL if is_awaited or now_s - braking_since_s <= BRAKE_S else None
