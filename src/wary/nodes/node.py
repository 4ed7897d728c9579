"""What every node has: parameters from the profile, a heartbeat, and a diagnostic."""

import importlib.util
import queue
import time
import uuid
from collections.abc import Callable
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.task import Future
from wary_ros import msg

from wary.motion.watchdog import Heartbeat, Peers
from wary.nodes.parameters import dotted
from wary.profile import Profile, shown_settings

NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
NEWEST_WHOLE = QoSProfile(depth=1)
SENSOR = QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT)
RELIABLE = QoSProfile(depth=10)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
# The robot stops on these nodes' silence, so they are heard from often.
_HEARTBEATS_S = {"mission": 0.1, "base": 0.1}
_HEARTBEAT_S = 0.5
_DIAGNOSTIC_S = 1.0


def _spinner(name: str) -> Any:
    """rclpy's usual executor lists all of a node's entities anew for each message.

    On a small computer that takes more time than the nodes' work. The one that does not is
    experimental, so the node that stands in for a failed base does without it. Humble lacks it.
    """
    if name == "brake" or not importlib.util.find_spec("rclpy.experimental"):
        return SingleThreadedExecutor()
    return importlib.import_module("rclpy.experimental").EventsExecutor()


class WaryNode:
    """Wraps an rclpy node. Its callbacks all run on the one thread that spins it."""

    def __init__(self, name: str, profile: Profile) -> None:
        self.name, self.profile = name, profile
        # The simulator makes the time that the others follow.
        follows = profile.network.clock == "sim" and name != "sim"
        self.ros = Node(
            name,
            namespace=profile.network.namespace or None,
            cli_args=["--ros-args", "-r", f"/clock:={profile.topics.clock}"],
            parameter_overrides=[Parameter("use_sim_time", value=True)] * follows,
        )
        self.log = self.ros.get_logger()
        fixed = ParameterDescriptor(read_only=True, description="See config/profiles/default.yaml")
        for key, value in dotted(shown_settings(profile)):
            # The profile has taken the overrides in already, and has checked them.
            self.ros.declare_parameter(key, value, fixed, ignore_override=True)
        self.instance = uuid.uuid4().hex
        self._heartbeats = self.ros.create_publisher(msg.Heartbeat, "wary/heartbeat", RELIABLE)
        self._diagnostics = self.ros.create_publisher(DiagnosticArray, "/diagnostics", RELIABLE)
        self._calls: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._spinner = _spinner(name)
        self._spinner.add_node(self.ros)
        self.every(_HEARTBEATS_S.get(name, _HEARTBEAT_S), self.beat)
        self.every(_DIAGNOSTIC_S, self._diagnose)

    def problem(self) -> str:
        """Why the node cannot do its job now, or nothing."""
        return ""

    def warning(self) -> str:
        """What the operator should know, though the node goes on."""
        return ""

    def stops(self) -> int:
        """How often the base has been stopped."""
        return 0

    def summary(self) -> str:
        return "Running."

    def close(self) -> None:
        """The node's last act, while it can still publish."""

    def now_s(self) -> float:
        return float(self.ros.get_clock().now().nanoseconds / 1e9)

    def stamp(self) -> Any:
        return self.ros.get_clock().now().to_msg()

    def every(self, period_s: float, callback: Callable[[], None]) -> Any:
        """A timer on the steady clock, which runs on when simulated time stops."""
        return self.ros.create_timer(
            period_s, callback, clock=Clock(clock_type=ClockType.STEADY_TIME)
        )

    def listen_to_peers(self) -> Peers:
        def hear(beat: Any) -> None:
            peers.hear(beat.node, Heartbeat(beat.instance, beat.problem, beat.warning, beat.stops))

        peers = Peers(time.monotonic)
        self.ros.create_subscription(msg.Heartbeat, "wary/heartbeat", hear, 50)
        return peers

    def spin(self, duration_s: float) -> None:
        # With spin_once, the experimental executor would poll a waiting goal without a pause.
        self._spinner.spin_until_future_complete(Future(), timeout_sec=duration_s)

    def call_soon(self, call: Callable[[], None]) -> None:
        """Hand a call from another thread to the spinning one."""
        self._calls.put(call)
        self._spinner.create_task(self._run_calls)

    def _run_calls(self) -> None:
        while not self._calls.empty():
            self._calls.get()()

    def beat(self) -> None:
        self._heartbeats.publish(
            msg.Heartbeat(
                node=self.name,
                instance=self.instance,
                problem=self.problem(),
                warning=self.warning(),
                stops=self.stops(),
            )
        )

    def _diagnose(self) -> None:
        problem = self.problem() or self.warning()
        level = DiagnosticStatus.ERROR if self.problem() else DiagnosticStatus.WARN
        status = DiagnosticStatus(
            level=level if problem else DiagnosticStatus.OK,
            name=f"{self.name}: state",
            message=problem or self.summary(),
            hardware_id=self.ros.get_fully_qualified_name(),
        )
        report = DiagnosticArray(status=[status])
        report.header.stamp = self.stamp()
        self._diagnostics.publish(report)
