"""Feeds the world from the lidar, the depth camera and the point cloud, each placed by tf."""

from collections.abc import Callable
from functools import partial
from typing import Any

from sensor_msgs.msg import CameraInfo, LaserScan, PointCloud2

from wary.errors import BadInputError
from wary.lens import Lens
from wary.nodes.frames import Subscription, image_type
from wary.nodes.node import NEWEST, WaryNode
from wary.nodes.tf import TfListener
from wary.records.from_ros import lens_of, seconds
from wary.records.ranges import mount_of, reading_of
from wary.world.frames import Transform
from wary.world.model import World

# Depth images and clouds are large, and the robot needs no more of them than this.
# With no mission, it takes only enough of each to keep track of what is near.
_PERIODS_S = {
    False: {"depth": 0.08, "cloud": 0.08},
    True: {"scan": 0.25, "cloud": 0.25, "depth": 1.0},
}


class RangeTopics:
    """`base_frame` is the one that the odometry moves."""

    def __init__(
        self, node: WaryNode, world: World, tf: TfListener, is_resting: Callable[[], bool]
    ) -> None:
        self._is_resting, self._tf = is_resting, tf
        self._node, self._world, topics = node, world, node.profile.topics
        self.base_frame = "base_link"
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

    def _on_info(self, info: Any) -> None:
        self._lens = lens_of(info, self._node.profile.topics.depth)

    def _mount(self, sensor: str, frame: str, stamp_s: float) -> Transform:
        profile = self._node.profile
        tree = self._tf.tree_of(frame, self.base_frame)
        section = "depth" if sensor == "depth" else "lidar"
        if self._told.get(sensor) != bool(tree):
            if sensor in self._told:
                self._world.forget_ranges()
            self._told[sensor] = bool(tree)
            source = "tf" if tree else f"the profile's `{section}` mount, since tf does not"
            self._node.log.info(f"The frame '{frame}' is placed by {source}.")
        return mount_of(sensor, tree, (frame, self.base_frame), stamp_s, profile)

    def _hear(self, sensor: str, message: Any) -> None:
        stamp_s = seconds(message.header.stamp)
        period_s = _PERIODS_S[self._is_resting()].get(sensor, 0.0)
        if 0 <= stamp_s - self._taken_s.get(sensor, 0.0) < period_s:
            return
        self._taken_s[sensor] = stamp_s
        try:
            reading = reading_of(sensor, message, self._lens, self._node.profile)
            mount = self._mount(sensor, message.header.frame_id, stamp_s)
        except BadInputError as error:
            self._world.note_problem(sensor, str(error))
        else:
            self._world.hear_range(sensor, reading, mount, stamp_s, self._node.now_s())
