"""The base node: velocities in the robot's dialect, arming, and the stop latch."""

import time
from typing import Any

from geometry_msgs.msg import Twist, TwistStamped
from std_srvs.srv import Trigger

from wary.motion._base import Base
from wary.motion._geometry import STILL, Velocity
from wary.nodes._node import WaryNode
from wary.profile import Profile


class BaseNode(WaryNode):
    def __init__(self, profile: Profile) -> None:
        super().__init__("base", profile)
        self._base = Base(profile)
        self._stamped = profile.base.dialect == "twist_stamped"
        dialect = TwistStamped if self._stamped else Twist
        self._wheels = self.ros.create_publisher(dialect, profile.topics.velocity, 10)
        self.ros.create_subscription(Twist, "wary/velocity", self._on_velocity, 1)
        self.ros.create_service(Trigger, "wary/arm", self._on_arm)
        self.ros.create_service(Trigger, "wary/stop", self._on_stop)
        self.every(1 / profile.executor.rate_hz, self._tick)

    def problem(self) -> str:
        return self._base.hold_reason

    def summary(self) -> str:
        return "Armed."

    def close(self) -> None:
        self._base.stop("The base node is shutting down.", time.monotonic())
        self._tick()

    def _on_velocity(self, twist: Any) -> None:
        velocity = Velocity(twist.linear.x, twist.angular.z)
        self._base.command(velocity, time.monotonic())
        if velocity == STILL:
            self._tick()

    def _on_arm(self, *_: Any) -> Any:
        self._base.arm()
        self.beat()
        return Trigger.Response(success=True, message="Armed.")

    def _on_stop(self, *_: Any) -> Any:
        self._base.stop(
            "The operator has stopped the robot; run `wary arm` to go on.", time.monotonic()
        )
        self._tick()
        self.beat()
        return Trigger.Response(success=True, message=self._base.hold_reason)

    def _tick(self) -> None:
        if velocity := self._base.output(time.monotonic()):
            self._send(velocity)

    def _send(self, velocity: Velocity) -> None:
        message = TwistStamped()
        message.header.stamp, message.header.frame_id = self.stamp(), "base_link"
        message.twist.linear.x, message.twist.angular.z = velocity.forward_mps, velocity.turn_radps
        self._wheels.publish(message if self._stamped else message.twist)
