"""Listens to tf. A robot in a namespace may keep its tree there, or in the global one."""

from functools import partial
from typing import Any

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from wary.geometry import Pose
from wary.records.from_ros import links_of, seconds
from wary.support.optional import import_optional
from wary.world.frames import FrameTree, ground_pose_of

_MOVING = QoSProfile(depth=100, reliability=ReliabilityPolicy.BEST_EFFORT)
_STATIC = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class TfListener:
    """With no `topic`, it knows no frame."""

    def __init__(self, ros: Any, topic: str) -> None:
        self._trees: list[FrameTree] = []
        for own in dict.fromkeys([ros.resolve_topic_name(topic), "/tf"]) if topic else ():
            kind, tree = import_optional("tf2_msgs.msg").TFMessage, FrameTree()
            ros.create_subscription(kind, own, partial(_hear, tree, False), _MOVING)
            ros.create_subscription(kind, f"{own}_static", partial(_hear, tree, True), _STATIC)
            self._trees.append(tree)

    def tree_of(self, frame: str, base: str) -> FrameTree | None:
        return next((own for own in self._trees if own.connects(frame, base)), None)

    def pose_of(self, frame: str, base: str, stamp_s: float) -> Pose | None:
        """On the ground of `base`. None unless tf tells it for about that time."""
        if frame.lstrip("/") == base.lstrip("/"):
            return Pose()
        tree = self.tree_of(frame, base)
        transform = tree.lookup(frame, base, stamp_s) if tree else None
        return None if transform is None else ground_pose_of(transform)


def _hear(tree: FrameTree, is_static: bool, message: Any) -> None:
    for parent, child, link, stamp in links_of(message):
        tree.hear(parent, child, link, None if is_static else seconds(stamp))
