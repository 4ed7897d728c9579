"""Feeds the world from the lidar, the depth camera and the point cloud, each placed by tf."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.qos import DurabilityPolicy, QoSProfile
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import CameraInfo, LaserScan, PointCloud2

from wary.errors import BadInputError
from wary.lens import Lens
from wary.nodes.frames import Subscription, image_type
from wary.nodes.node import NEWEST, WaryNode
from wary.records.from_ros import lens_of, seconds
from wary.records.ranges import cloud_of, depth_of, scan_of
from wary.support.optional import import_optional
from wary.world.frames import FrameTree, Transform, mounted, transform_of
from wary.world.model import World
from wary.world.sweeps import Reading

_MOVING = QoSProfile(depth=100, reliability=NEWEST.reliability)
_STATIC = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
# Depth images and clouds are large, and the robot needs no more of them than this.
# With no mission, it takes only enough of each to keep track of what is near.
_PERIODS_S = {
    False: {"depth": 0.08, "cloud": 0.08},
    True: {"scan": 0.25, "cloud": 0.25, "depth": 1.0},
}


class RangeTopics:
    """`base_frame` is the one that the odometry moves."""

    def __init__(self, node: WaryNode, world: World, is_resting: Callable[[], bool]) -> None:
        self._is_resting = is_resting
        self._node, self._world, topics = node, world, node.profile.topics
        self.base_frame, self._trees = "base_link", list[FrameTree]()
        self._lens: Lens | None = None
        self._taken_s: dict[str, float] = {}
        self._told: dict[str, bool] = {}
        if topics.scan:
            node.ros.create_subscription(
                LaserScan, topics.scan, partial(self._hear, "scan"), NEWEST
            )
        if topics.cloud:
            Subscription(node, PointCloud2, topics.cloud, partial(self._hear, "cloud"))
        if topics.depth:
            Subscription(node, image_type(""), topics.depth, partial(self._hear, "depth"))
            node.ros.create_subscription(CameraInfo, topics.depth_info, self._on_info, NEWEST)
        if topics.tf and world.sensors:
            # A robot in a namespace may keep its tree there, or in the global one.
            for topic in dict.fromkeys([node.ros.resolve_topic_name(topics.tf), "/tf"]):
                self._listen_to_tf(topic)

    def _listen_to_tf(self, topic: str) -> None:
        def hear(is_static: bool, message: Any) -> None:
            for own in message.transforms:
                at, q = own.transform.translation, own.transform.rotation
                stamp_s = None if is_static else seconds(own.header.stamp)
                link = (at.x, at.y, at.z, q.x, q.y, q.z, q.w)
                tree.hear(own.header.frame_id, own.child_frame_id, link, stamp_s)

        kind, tree = import_optional("tf2_msgs.msg").TFMessage, FrameTree()
        self._node.ros.create_subscription(kind, topic, partial(hear, False), _MOVING)
        self._node.ros.create_subscription(kind, f"{topic}_static", partial(hear, True), _STATIC)
        self._trees.append(tree)

    def _on_info(self, info: Any) -> None:
        self._lens = lens_of(info, self._node.profile.topics.depth)

    def _mount(self, sensor: str, frame: str, stamp_s: float) -> Transform:
        profile = self._node.profile
        tree = next((own for own in self._trees if own.connects(frame, self.base_frame)), None)
        section = "depth" if sensor == "depth" else "lidar"
        if self._told.get(sensor) != bool(tree):
            if sensor in self._told:
                self._world.forget_ranges()
            self._told[sensor] = bool(tree)
            source = "tf" if tree else f"the profile's `{section}` mount, since tf does not"
            self._node.log.info(f"The frame '{frame}' is placed by {source}.")
        if tree is None:
            return mounted(getattr(profile, section), is_optical=sensor == "depth")
        if (mount := tree.lookup(frame, self.base_frame, stamp_s)) is None:
            raise BadInputError("moves, and tf does not say where it is now")
        return transform_of((profile.executor.axle_behind_m, 0, 0), Rotation.identity()) @ mount

    def _reading(self, sensor: str, message: Any) -> Reading:
        profile = self._node.profile
        if sensor == "depth":
            return depth_of(message, self._lens, profile.depth)
        return (scan_of if sensor == "scan" else cloud_of)(message, profile.lidar)

    def _hear(self, sensor: str, message: Any) -> None:
        stamp_s = seconds(message.header.stamp)
        period_s = _PERIODS_S[self._is_resting()].get(sensor, 0.0)
        if 0 <= stamp_s - self._taken_s.get(sensor, 0.0) < period_s:
            return
        self._taken_s[sensor] = stamp_s
        try:
            reading = self._reading(sensor, message)
            mount = self._mount(sensor, message.header.frame_id, stamp_s)
        except BadInputError as error:
            self._world.note_problem(sensor, str(error))
        else:
            self._world.hear_range(sensor, reading, mount, stamp_s, self._node.now_s())
