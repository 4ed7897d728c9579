"""The operator's end: sends a command and follows it, or arms or stops the robot."""

import os
import time
from collections.abc import Callable
from typing import Any

import rclpy
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import CompressedImage
from std_msgs.msg import Empty, String
from std_srvs.srv import Trigger
from wary_ros.action import Command
from wary_ros.msg import Heartbeat

from wary.errors import UnavailableError
from wary.nodes.network import configure_dds
from wary.profile import NetworkSettings

_REPLY_S = 10.0
_ALIVE_S = 0.1
_MISSION = "the mission node of `wary up`"


def _sendable(text: str) -> str:
    """Bytes that are not UTF-8 come from the command line as lone surrogates."""
    return text.encode(errors="replace").decode()


class Operator:
    def __init__(self, network: NetworkSettings, wait_s: float, sends_frames: bool = False) -> None:
        configure_dds(network, sends_frames)
        rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
        self.node = Node(f"operator_{os.getpid()}", namespace=network.namespace or None)
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self.node)
        self._wait_s = wait_s
        self._answers = self.node.create_publisher(String, "wary/answer", 10)
        self._commands = ActionClient(self.node, Command, "wary/command")
        self._clients = {"wary/stop": self.node.create_client(Trigger, "wary/stop")}
        self._goal: Any = None
        alive = self.node.create_publisher(Empty, "wary/alive", 1)
        self.node.create_timer(_ALIVE_S, lambda: self._goal and alive.publish(Empty()))
        self._result: Any = None
        self._beats: Any = None
        self._missions: set[str] = set()

    def close(self) -> None:
        rclpy.shutdown()

    def spin(self, timeout_s: float) -> None:
        self._executor.spin_once(timeout_sec=timeout_s)

    def wait(self, timeout_s: float, happened: Callable[[], object] = lambda: False) -> bool:
        """Spins until it has happened, or the time is up."""
        deadline_s = time.monotonic() + timeout_s
        while not (result := happened()) and time.monotonic() <= deadline_s:
            self.spin(0.01)
        return bool(result)

    def spin_until(self, happened: Callable[[], object], timeout_s: float, peer: str) -> None:
        if not self.wait(timeout_s, happened):
            raise UnavailableError(
                f"{peer} does not answer in {self.node.get_namespace()}; "
                "is it running, with the same profile and ROS_DOMAIN_ID?"
            )

    def trigger(self, service: str, peer: str = "base") -> tuple[bool, str]:
        """Whether it was done, and the node's words."""
        if service not in self._clients:
            self._clients[service] = self.node.create_client(Trigger, service)
        client = self._clients[service]
        self.spin_until(client.service_is_ready, self._wait_s, f"the {peer} node of `wary up`")
        reply = client.call_async(Trigger.Request())
        self.spin_until(reply.done, _REPLY_S, f"the {peer} node of `wary up`")
        return bool(reply.result().success), str(reply.result().message)

    def hear_pictures(self, take: Callable[[bytes], None]) -> None:
        """Each that a command asks for, as a JPEG."""
        self.node.create_subscription(
            CompressedImage, "wary/picture", lambda own: take(bytes(own.data)), 10
        )

    def command(self, text: str, on_status: Callable[[str, bool], None]) -> None:
        """`on_status` gets each status, and whether it is a question."""

        def on_feedback(news: Any) -> None:
            on_status(news.feedback.status.text, bool(news.feedback.question.text))

        def connected() -> bool:
            # A server can be seen before its replies can get back to us. A heartbeat comes later.
            is_seen = self._commands.server_is_ready() and self._answers.get_subscription_count()
            return bool(is_seen and self._missions)

        self._beats = self._beats or self.node.create_subscription(
            Heartbeat, "wary/heartbeat", self._on_beat, 10
        )
        self.spin_until(connected, self._wait_s, _MISSION)
        self._goal = self._commands.send_goal_async(Command.Goal(text=_sendable(text)), on_feedback)
        self.spin_until(self._goal.done, _REPLY_S, _MISSION)
        self._result = self._goal.result().get_result_async()
        self._missions.clear()

    def _on_beat(self, beat: Any) -> None:
        if beat.node == "mission":
            self._missions.add(beat.instance)

    def answer(self, text: str) -> None:
        self._answers.publish(String(data=_sendable(text)))

    def poll(self) -> tuple[str, str] | None:
        """The outcome and its reason, once the mission has ended."""
        self._executor.spin_once(timeout_sec=0.05)
        self.spin_until(
            lambda: self._result.done() or self._commands.server_is_ready(), 1.0, _MISSION
        )
        if not self._result.done():
            is_lost = len(self._missions) > 1  # The new one knows nothing of the command.
            return ("failed", "The mission node has started afresh.") if is_lost else None
        result = self._result.result().result
        return result.outcome, result.reason

    def cancel(self) -> None:
        if self._goal is not None:
            self.spin_until(self._goal.done, _REPLY_S, _MISSION)
            self.spin_until(self._goal.result().cancel_goal_async().done, _REPLY_S, _MISSION)
