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
from std_msgs.msg import String
from std_srvs.srv import Trigger
from wary_ros.action import Command

from wary.errors import UnavailableError
from wary.nodes._network import configure_dds
from wary.profile import NetworkSettings

_REPLY_S = 10.0


class Operator:
    def __init__(self, network: NetworkSettings, wait_s: float) -> None:
        configure_dds(network)
        rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
        self.node = Node(f"operator_{os.getpid()}", namespace=network.namespace or None)
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self.node)
        self._wait_s = wait_s
        self._answers = self.node.create_publisher(String, "wary/answer", 10)
        self._commands = ActionClient(self.node, Command, "wary/command")
        self._goal: Any = None
        self._result: Any = None

    def close(self) -> None:
        rclpy.shutdown()

    def spin(self, timeout_s: float) -> None:
        self._executor.spin_once(timeout_sec=timeout_s)

    def _spin_until(self, happened: Callable[[], bool], timeout_s: float, peer: str) -> None:
        deadline_s = time.monotonic() + timeout_s
        while not happened():
            if time.monotonic() > deadline_s:
                raise UnavailableError(
                    f"the {peer} node does not answer in {self.node.get_namespace()}; "
                    "is `wary up` running, with the same profile and ROS_DOMAIN_ID?"
                )
            self._executor.spin_once(timeout_sec=0.02)

    def trigger(self, service: str) -> str:
        client = self.node.create_client(Trigger, service)
        self._spin_until(client.service_is_ready, self._wait_s, "base")
        reply = client.call_async(Trigger.Request())
        self._spin_until(reply.done, _REPLY_S, "base")
        return str(reply.result().message)

    def command(self, text: str, on_status: Callable[[str, bool], None]) -> None:
        """`on_status` gets each status, and whether it is a question."""

        def on_feedback(news: Any) -> None:
            on_status(news.feedback.status.text, bool(news.feedback.question.text))

        def connected() -> bool:
            return bool(self._commands.server_is_ready() and self._answers.get_subscription_count())

        self._spin_until(connected, self._wait_s, "mission")
        self._goal = self._commands.send_goal_async(Command.Goal(text=text), on_feedback)
        self._spin_until(self._goal.done, _REPLY_S, "mission")
        self._result = self._goal.result().get_result_async()

    def answer(self, text: str) -> None:
        self._answers.publish(String(data=text))

    def poll(self) -> tuple[str, str] | None:
        """The outcome and its reason, once the mission has ended."""
        self._executor.spin_once(timeout_sec=0.05)
        self._spin_until(
            lambda: self._result.done() or self._commands.server_is_ready(), 1.0, "mission"
        )
        if not self._result.done():
            return None
        result = self._result.result().result
        return result.outcome, result.reason

    def cancel(self) -> None:
        if self._goal is not None:
            self._spin_until(self._goal.done, _REPLY_S, "mission")
            self._spin_until(self._goal.result().cancel_goal_async().done, _REPLY_S, "mission")
