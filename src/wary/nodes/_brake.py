"""The brake node: stops the robot if the base node dies or hangs while it drives."""

import math
import time
from typing import Any

from wary_ros.msg import BaseState

from wary.geometry import STILL
from wary.motion.base import BRAKE_S
from wary.nodes.node import LATCHED, WaryNode
from wary.nodes.wheels import wheels_of
from wary.profile import Profile


class BrakeNode(WaryNode):
    def __init__(self, profile: Profile) -> None:
        super().__init__("brake", profile)
        self._wheels = wheels_of(self)
        self._drove_s = -math.inf
        self.ros.create_subscription(BaseState, "wary/base_state", self._on_state, LATCHED)
        self._timer = self.every(1 / profile.executor.rate_hz, self._tick)

    def summary(self) -> str:
        return "Watching the base node."

    def close(self) -> None:
        if self._drove_s > -math.inf:
            self._wheels.send(STILL)

    def _on_state(self, state: Any) -> None:
        self._drove_s = time.monotonic() if state.driving else -math.inf
        if not state.driving:
            self._timer.cancel()
        elif self._timer.is_canceled():
            self._timer.reset()

    def _tick(self) -> None:
        overdue_s = time.monotonic() - self._drove_s - self.profile.base.command_timeout_s
        if 0 < overdue_s <= BRAKE_S:
            self._wheels.send(STILL)
