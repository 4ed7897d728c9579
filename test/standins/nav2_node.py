"""Stand-ins for Nav2 and its localiser, with the real ones' topics, action and parameter."""

import math

import numpy as np
from geometry_msgs.msg import PoseStamped, TransformStamped, Twist, TwistStamped
from nav2_msgs.action import NavigateToPose
from nav_msgs.msg import Odometry, Path
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.qos import qos_profile_sensor_data
from rclpy.task import Future
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from standins import nav2
from wary.geometry import Pose
from wary.nodes.to_ros import pose_message, stamp_of
from wary.records.from_ros import ground_pose, pose_of, seconds

ORIGIN = Pose(20.0, -7.0, 2.0)
"""That of the odometry's frame, on the map."""


class Localiser:
    """As AMCL does, it dates its transform a second ahead."""

    def __init__(self, node):
        self._tf, self._told_s = node.create_publisher(TFMessage, "tf", 100), 0.0
        node.create_subscription(Odometry, "odom", self._hear, qos_profile_sensor_data)

    def _hear(self, odometry):
        if (now_s := seconds(odometry.header.stamp)) - self._told_s >= 0.1:
            self._told_s, header = now_s, Header(stamp=stamp_of(now_s + 1), frame_id="map")
            link = TransformStamped(header=header, child_frame_id="odom")
            link.transform.translation.x, link.transform.translation.y = ORIGIN.x_m, ORIGIN.y_m
            link.transform.rotation = pose_message(ORIGIN).orientation
            self._tf.publish(TFMessage(transforms=[link]))


class Nav2Node:
    """`node` has to be called controller_server. Humble's velocity is never `stamped`."""

    def __init__(self, node, stamped=False, speed_mps=0.5):
        self.nav2, self._node, self._is_stamped = nav2.Nav2(speed_mps), node, stamped
        self._pose, self._scan, self._endings = Pose(), None, {}
        self.allowance = "any_checker.movement_time_allowance"
        node.declare_parameter(self.allowance, 10.0)
        self._velocities = node.create_publisher(TwistStamped if stamped else Twist, "cmd_vel", 1)
        self._paths = node.create_publisher(Path, "plan", 1)
        node.create_subscription(Odometry, "odom", self._step, qos_profile_sensor_data)
        node.create_subscription(LaserScan, "scan", self._hear_scan, 1)
        ActionServer(
            node,
            NavigateToPose,
            "navigate_to_pose",
            self._execute,
            goal_callback=lambda _: (
                GoalResponse.ACCEPT if self.nav2.is_active else GoalResponse.REJECT
            ),
            cancel_callback=lambda _: CancelResponse.ACCEPT,
        )

    async def _execute(self, handle):
        key, goal = bytes(handle.goal_id.uuid).hex(), handle.request.pose
        assert (goal.header.frame_id, handle.request.behavior_tree) == ("map", "")
        self.nav2.accept(key, tuple(vars(ground_pose(goal.pose)).values()), 0.0)
        self._endings[key] = handle, (ending := Future())
        state = await ending
        {nav2.SUCCEEDED: handle.succeed, nav2.CANCELED: handle.canceled}.get(state, handle.abort)()
        return NavigateToPose.Result()

    def _hear_scan(self, scan):
        self._scan = scan, self._pose

    def _obstacles(self):
        if not self._scan:
            return np.zeros((0, 2))
        scan, pose = self._scan
        ranges_m = np.array(scan.ranges)
        angles_rad = scan.angle_min + scan.angle_increment * np.arange(len(ranges_m))
        is_hit = (ranges_m > 0.4) & (ranges_m < 2.5)
        beams = np.column_stack([np.cos(angles_rad), np.sin(angles_rad)])
        return pose.place(beams[is_hit] * ranges_m[is_hit, None])

    def _step(self, odometry):
        self._pose = pose = ORIGIN.after(pose_of(odometry))
        self.nav2.allowance_s = self._node.get_parameter(self.allowance).value
        for goal in (own for own in self.nav2.goals if own.key in self._endings):
            if self._endings[goal.key][0].is_cancel_requested:
                self.nav2.cancel(goal.key)
            if goal.state != nav2.EXECUTING:
                self._endings.pop(goal.key)[1].set_result(goal.state)
        place = pose.x_m, pose.y_m, math.remainder(pose.yaw_rad, math.tau)
        velocity = self.nav2.step(place, self._obstacles, seconds(odometry.header.stamp))
        if self.nav2.new_path is not None:
            header = Header(stamp=odometry.header.stamp, frame_id="map")
            poses = (pose_message(Pose(*own)) for own in self.nav2.new_path.tolist())
            self._paths.publish(Path(header=header, poses=[PoseStamped(pose=own) for own in poses]))
        if velocity:
            message = TwistStamped(header=odometry.header)
            message.twist.linear.x, message.twist.angular.z = velocity
            self._velocities.publish(message if self._is_stamped else message.twist)
