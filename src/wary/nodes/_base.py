"""The base node: velocities in the robot's dialect, arming, and the stop latch."""

import math
import time
from functools import partial
from typing import Any

from geometry_msgs.msg import Twist
from sensor_msgs.msg import Joy
from std_msgs.msg import Bool, Empty, String
from std_srvs.srv import Trigger
from wary_ros.msg import BaseState, Event, Verdict

from wary.geometry import STILL, Velocity
from wary.motion.base import Base
from wary.nodes.node import LATCHED, NEWEST, RELIABLE, SENSOR, WaryNode
from wary.nodes.wheels import wheels_of
from wary.profile import Profile

_SUMMARIES = {"armed": "Armed.", "shadow": "Shadow mode: I decide and record, and never move."}


class BaseNode(WaryNode):
    def __init__(self, profile: Profile) -> None:
        super().__init__("base", profile)
        self._base, self._wheels, self._peers = (
            Base(profile),
            wheels_of(self),
            self.listen_to_peers(),
        )
        self._is_driving = False
        self._states = self.ros.create_publisher(BaseState, "wary/base_state", LATCHED)
        listen, topics = self.ros.create_subscription, profile.topics
        listen(Twist, "wary/velocity", self._on_velocity, 1)
        listen(Empty, "wary/alive", lambda _: self._base.hear_operator(time.monotonic()), NEWEST)
        listen(Verdict, "wary/verdict", self._on_verdict, RELIABLE)
        listen(Event, "wary/event", self._on_event, RELIABLE)
        listen(
            String,
            "wary/outside_goal",
            lambda _: self._base.hear_approval(False, time.monotonic()),
            1,
        )
        if topics.emergency_stop:
            listen(Bool, topics.emergency_stop, self._on_emergency_stop, SENSOR)
        if topics.joy:
            listen(Joy, topics.joy, self._on_joy, SENSOR)
        self.ros.create_service(Trigger, "wary/arm", partial(self._on_arm, False))
        self.ros.create_service(Trigger, "wary/arm_uncertified", partial(self._on_arm, True))
        self.ros.create_service(Trigger, "wary/shadow", self._on_shadow)
        self.ros.create_service(Trigger, "wary/stop", self._on_stop)
        self.every(1 / profile.executor.rate_hz, self._tick)

    def problem(self) -> str:
        return self._wheels.problem() if self._base.mode == "armed" else self._base.hold_reason

    def stops(self) -> int:
        return self._base.stops

    def summary(self) -> str:
        return self.problem() or _SUMMARIES[self._base.mode]

    def close(self) -> None:
        self._base.stop("shutdown", time.monotonic())
        self._tick()

    def beat(self) -> None:
        super().beat()
        self._states.publish(
            BaseState(
                mode=self._base.mode,
                reason=self.problem(),
                driving=self._is_driving,
                cause=self._base.cause,
            )
        )

    def _on_velocity(self, twist: Any) -> None:
        velocity = Velocity(twist.linear.x, twist.angular.z)
        self._base.command(velocity, time.monotonic())
        if velocity == STILL and self._is_driving:
            self._tick()

    def _on_verdict(self, verdict: Any) -> None:
        if verdict.approved:
            self._base.hear_approval(verdict.certified, time.monotonic())

    def _on_event(self, event: Any) -> None:
        if (event.kind, event.result) == (Event.COMMAND, "resumed"):
            self._base.hear_resumption(time.monotonic())

    def _on_emergency_stop(self, stop: Any) -> None:
        self._base.hear_emergency_stop(stop.data, time.monotonic())
        if stop.data and self._is_driving:
            self._tick()

    def _on_joy(self, joy: Any) -> None:
        button = self.profile.base.deadman_button
        self._base.hear_deadman(any(joy.buttons[button : button + 1]), time.monotonic())

    def _doubts(self) -> str:
        if self._peers.silence_s("gate") == math.inf:
            return "The gate has not said yet whether it is certified."
        return " ".join(filter(None, (self._peers[n].warning for n in ("gate", "perception"))))

    def _on_arm(self, takes_uncertified: bool, *_: Any) -> Any:
        return self._reply(self._base.arm(self._doubts(), takes_uncertified))

    def _on_shadow(self, *_: Any) -> Any:
        self._base.shadow(time.monotonic())
        return self._reply()

    def _on_stop(self, *_: Any) -> Any:
        self._base.stop("operator", time.monotonic())
        return self._reply()

    def _reply(self, refusal: str = "") -> Any:
        self._tick()
        self.beat()
        return Trigger.Response(success=not refusal, message=refusal or self.summary())

    def _tick(self) -> None:
        if self._peers["base"].instance not in ("", self.instance):
            self._base.stop("other_stack", time.monotonic())
        velocity = self._base.output(time.monotonic())
        if velocity is None:
            return
        if velocity != STILL and not self._is_driving:
            self._is_driving = True
            self.beat()  # The brake node has to know before the wheels do.
        self._wheels.send(velocity)
        self._is_driving = velocity != STILL
