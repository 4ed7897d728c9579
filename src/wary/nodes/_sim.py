"""The sim node: a stand-in for a robot in a street. It speaks only what a real robot speaks."""

import math
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

from geometry_msgs.msg import Twist, TwistStamped
from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image, JointState
from std_msgs.msg import Float64MultiArray, Header, String
from std_srvs.srv import Trigger

from wary.domain import load_domain
from wary.geometry import Velocity
from wary.nodes.node import LATCHED, RELIABLE, WaryNode
from wary.nodes.to_ros import camera_info_message, image_message, stamp_of
from wary.profile import Profile
from wary.sim.cameras import CAMERA_YAWS_DEG, Cameras
from wary.sim.scenario import load_scenario
from wary.sim.scenery import FIELD_OF_VIEW_DEG
from wary.sim.scorer import Scorer
from wary.sim.street import Street
from wary.support.files import write_json

_STEP_S = 0.05
_REPORT_S = 1.0


class SimNode(WaryNode):
    """Each step of the steady clock is one of simulated time, which slows on a busy computer."""

    def __init__(self, profile: Profile) -> None:
        self._street = Street(load_scenario(profile.sim.scenario))
        self._renderer = Cameras(self._street)
        self._renderer.frame()  # Fails here if nothing can render.
        self._scorer = Scorer(load_domain(profile.domain), self._street, self._renderer)
        super().__init__("sim", profile)
        # From the wall clock, so that time goes forward when the simulator is started again.
        self._epoch_s = time.time()
        self._steps, self._pictured_s, self._selected = 0, -math.inf, "front"
        topics, ros = profile.topics, self.ros
        sides = {n: c.topic for n, c in profile.looks.cameras.items() if n in CAMERA_YAWS_DEG}
        self._cameras = {
            name: ros.create_publisher(Image, topic, 1)
            for name, topic in {"front": topics.image, **sides}.items()
        }
        self._infos = ros.create_publisher(CameraInfo, topics.camera_info, RELIABLE)
        self._clock = ros.create_publisher(Clock, topics.clock, 1)
        self._odometry = ros.create_publisher(Odometry, topics.odometry, RELIABLE)
        self._joints = ros.create_publisher(JointState, topics.joint_states, RELIABLE)
        dialect = TwistStamped if profile.base.dialect == "twist_stamped" else Twist
        ros.create_subscription(dialect, topics.velocity, self._on_velocity, 1)
        ros.create_subscription(Float64MultiArray, topics.pan_command, self._on_pan, RELIABLE)
        ros.create_subscription(String, "wary/camera_select", self._on_select, LATCHED)
        ros.create_service(Trigger, "chime", self._on_chime)
        self.every(_STEP_S, self._step)
        self.every(_REPORT_S, self._report)

    def close(self) -> None:
        self._report()

    def _report(self) -> None:
        if self.profile.sim.report:
            write_json(Path(self.profile.sim.report), asdict(self._scorer.score), syncs=False)

    def _on_velocity(self, message: Any) -> None:
        twist = getattr(message, "twist", message)
        self._street.begin()
        self._street.command(Velocity(twist.linear.x, twist.angular.z))

    def _on_pan(self, command: Any) -> None:
        if len(command.data) == 1:
            self._street.pan_target_rad = command.data[0]

    def _on_chime(self, *_: Any) -> Any:
        self._street.called.append("chime")
        return Trigger.Response(success=True)

    def _on_select(self, name: Any) -> None:
        self._selected = name.data

    def _step(self) -> None:
        street = self._street
        street.step(_STEP_S)
        stamp = stamp_of(self._epoch_s + street.time_s)
        self._clock.publish(Clock(clock=stamp))
        odometry = Odometry(header=Header(stamp=stamp, frame_id="odom"), child_frame_id="base_link")
        pose, twist = odometry.pose.pose, odometry.twist.twist
        pose.position.x, pose.position.y = street.odometry.x_m, street.odometry.y_m
        pose.orientation.z = math.sin(street.odometry.yaw_rad / 2)
        pose.orientation.w = math.cos(street.odometry.yaw_rad / 2)
        twist.linear.x, twist.angular.z = street.velocity.forward_mps, street.velocity.turn_radps
        self._odometry.publish(odometry)
        joint = self.profile.looks.pan_joint
        self._joints.publish(
            JointState(header=Header(stamp=stamp), name=[joint], position=[street.pan_rad])
        )
        self._steps += 1
        if self._steps % 2:
            self._scorer.watch()
        if street.time_s - self._pictured_s >= 1 / self.profile.sim.camera_hz - _STEP_S / 2:
            self._pictured_s = street.time_s
            # A side camera streams only while it is selected, as on a robot short of bandwidth.
            for name in {"front", self._selected} & set(self._cameras):
                self._take_picture(name, Header(stamp=stamp, frame_id=f"{name}_camera_optical"))

    def _take_picture(self, camera: str, header: Any) -> None:
        frame = self._renderer.frame(camera)
        if camera == "front":
            self._infos.publish(camera_info_message(frame, header, FIELD_OF_VIEW_DEG))
        self._cameras[camera].publish(image_message(frame, header))
