"""Points the pan head, through ros2_control or in CARLA, and tells where it is."""

import math
from collections.abc import Callable
from typing import Any

from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Pose
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from wary.nodes.node import RELIABLE, SENSOR, WaryNode
from wary.records.from_ros import seconds

PAN_TYPES = {"position": Float64MultiArray, "trajectory": JointTrajectory, "carla": Pose}
_TRAVEL = Duration(nanosec=300_000_000)


class PanHead:
    """`on_angle` gets each measured angle in radians, and its time."""

    def __init__(self, node: WaryNode, on_angle: Callable[[float, float], None]) -> None:
        self._node, self._on_angle, self._settings = node, on_angle, node.profile.looks
        kind, topics = PAN_TYPES[self._settings.pan_driver], node.profile.topics
        self._commands = node.ros.create_publisher(kind, topics.pan_command, RELIABLE)
        if kind is not Pose:
            node.ros.create_subscription(JointState, topics.joint_states, self._on_joints, SENSOR)

    def _on_joints(self, joints: Any) -> None:
        angles_rad = dict(zip(joints.name, joints.position, strict=False))
        if (angle_rad := angles_rad.get(self._settings.pan_joint)) is not None:
            self._on_angle(angle_rad, seconds(joints.header.stamp))

    def aim(self, angle_rad: float) -> None:
        settings = self._settings
        names = settings.pan_joints or (settings.pan_joint,)
        positions = [angle_rad if name == settings.pan_joint else 0.0 for name in names]
        if settings.pan_driver == "position":
            self._commands.publish(Float64MultiArray(data=positions))
        elif settings.pan_driver == "trajectory":
            # With no stamp it starts on arrival, so no clock can put it in the past.
            point = JointTrajectoryPoint(positions=positions, time_from_start=_TRAVEL)
            self._commands.publish(JointTrajectory(joint_names=names, points=[point]))
        elif self._commands.get_subscription_count():
            self._commands.publish(self._mount(angle_rad))
            self._on_angle(angle_rad, self._node.now_s())  # The bridge acknowledges nothing.

    def _mount(self, yaw_rad: float) -> Any:
        """The bridge replaces the whole mount, so its place goes with every angle."""
        profile, pose = self._node.profile, Pose()
        pose.position.x = profile.camera.ahead_m - profile.executor.axle_behind_m
        pose.position.z = profile.camera.height_m
        pitch, yaw, q = math.radians(profile.camera.pitch_deg) / 2, yaw_rad / 2, pose.orientation
        q.w, q.z = math.cos(pitch) * math.cos(yaw), math.cos(pitch) * math.sin(yaw)
        q.x, q.y = -math.sin(pitch) * math.sin(yaw), math.sin(pitch) * math.cos(yaw)
        return pose
