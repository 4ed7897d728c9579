"""The sim node: a stand-in for a robot in a street. It speaks only what a real robot speaks."""

import math
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

from geometry_msgs.msg import Twist, TwistStamped
from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray, Header, String
from std_srvs.srv import Trigger
from wary_ros.msg import Event

from wary.domain import load_domain
from wary.geometry import Velocity
from wary.nodes._sim_sensors import SensorTopics
from wary.nodes.node import LATCHED, RELIABLE, WaryNode
from wary.nodes.to_ros import pose_message, stamp_of
from wary.profile import Profile
from wary.sim.scenario import load_scenario
from wary.sim.scorer import Scorer, sensors_named
from wary.sim.sensors import SCAN_HZ, Sensors
from wary.sim.street import STEP_S, Street
from wary.support.files import write_json

_REPORT_S = 1.0


class SimNode(WaryNode):
    """Each step of the steady clock is one of simulated time, which slows on a busy computer."""

    def __init__(self, profile: Profile) -> None:
        self._street, topics = Street(load_scenario(profile.sim.scenario)), profile.topics
        sensors = Sensors(self._street)
        sensors.frame()  # Fails here if nothing can render.
        has = sensors_named(topics.scan, topics.depth)
        self._scorer = Scorer(load_domain(profile.domain), self._street, has)
        super().__init__("sim", profile)
        # From the wall clock, so that time goes forward when the simulator is started again.
        self._epoch_s, ros = time.time(), self.ros
        self._steps, self._pictured_s, self._selected = 0, -math.inf, "front"
        self._sensors = SensorTopics(self, self._street, sensors, stamp_of(self._epoch_s))
        self._clock = ros.create_publisher(Clock, topics.clock, 1)
        self._odometry = ros.create_publisher(Odometry, topics.odometry, RELIABLE)
        self._joints = ros.create_publisher(JointState, topics.joint_states, RELIABLE)
        dialect = TwistStamped if profile.base.dialect == "twist_stamped" else Twist
        ros.create_subscription(dialect, topics.velocity, self._on_velocity, 1)
        ros.create_subscription(Float64MultiArray, topics.pan_command, self._on_pan, RELIABLE)
        ros.create_subscription(String, "wary/camera_select", self._on_select, LATCHED)
        ros.create_subscription(Event, "wary/event", self._on_event, RELIABLE)
        ros.create_service(Trigger, "chime", self._on_chime)
        self.every(STEP_S, self._step)
        self.every(_REPORT_S, self._report)

    def close(self) -> None:
        self._report()

    def _report(self) -> None:
        if self.profile.sim.report:
            write_json(Path(self.profile.sim.report), asdict(self._scorer.score), syncs=False)

    def _on_velocity(self, message: Any) -> None:
        twist = getattr(message, "twist", message)
        self._street.command(Velocity(twist.linear.x, twist.angular.z))

    def _on_pan(self, command: Any) -> None:
        if len(command.data) == 1:
            self._street.robot.pan_target_rad = command.data[0]

    def _on_event(self, event: Any) -> None:
        """For the scorer, which holds a `done` against where the robot is.

        An order that was broken off may be resumed or given again, so the next does not begin.
        """
        if event.kind == Event.END and event.result == "done":
            self._scorer.end_order(event.result)

    def _on_chime(self, *_: Any) -> Any:
        self._street.called.append("chime")
        return Trigger.Response(success=True)

    def _on_select(self, name: Any) -> None:
        self._selected = name.data

    def _step(self) -> None:
        street, robot, self._steps = self._street, self._street.robot, self._steps + 1
        street.step(STEP_S)
        stamp = stamp_of(self._epoch_s + street.time_s)
        self._clock.publish(Clock(clock=stamp))
        odometry = Odometry(header=Header(stamp=stamp, frame_id="odom"), child_frame_id="base_link")
        odometry.pose.pose, twist = pose_message(robot.odometry), odometry.twist.twist
        twist.linear.x, twist.angular.z = robot.wheels.forward_mps, robot.wheels.turn_radps
        self._odometry.publish(odometry)
        joint = self.profile.looks.pan_joint
        self._joints.publish(
            JointState(header=Header(stamp=stamp), name=[joint], position=[robot.pan_rad])
        )
        self._sensors.publish_tf(stamp)
        if self._steps % round(1 / SCAN_HZ / STEP_S) == 0:
            self._sensors.publish_scan(stamp)
        else:
            self._scorer.watch()
        if street.time_s - self._pictured_s >= 1 / self.profile.sim.camera_hz - STEP_S / 2:
            self._pictured_s = street.time_s
            self._sensors.publish_pictures(stamp, self._selected)
