"""Listens to a camera topic, raw or compressed, from a publisher of either reliability."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.qos import QoSProfile
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import CompressedImage, Image

from wary.nodes.node import NEWEST, WaryNode

_RELIABLE = QoSProfile(depth=1)
_CHECK_S = 1.0


def image_type(topic: str) -> Any:
    return CompressedImage if topic.endswith("/compressed") else Image


class Subscription:
    """Reliable where every publisher is, since a large message is easily lost in part."""

    def __init__(self, node: WaryNode, kind: Any, topic: str, hear: Callable[[Any], None]) -> None:
        self._ros, self._is_reliable = node.ros, False
        self._subscribe = partial(node.ros.create_subscription, kind, topic, hear)
        self._own = self._subscribe(NEWEST)
        node.every(_CHECK_S, self._match_publishers)

    def _match_publishers(self) -> None:
        senders = self._ros.get_publishers_info_by_topic(self._own.topic_name)
        is_reliable = all(own.qos_profile.reliability == _RELIABLE.reliability for own in senders)
        if senders and is_reliable != self._is_reliable:
            self._ros.destroy_subscription(self._own)
            self._own = self._subscribe(_RELIABLE if is_reliable else NEWEST)
            self._is_reliable = is_reliable


class NewestImage:
    """Keeps only the last message, and unpacks it only if it is asked for."""

    def __init__(
        self, node: WaryNode, topic: str, on_new: Callable[[], None] = lambda: None
    ) -> None:
        self.topic, self._on_new = topic, on_new
        self._data: bytes | None = None
        self.count, self._ros = 0, node.ros
        self._own: Any = None
        self.listen(True)

    def listen(self, is_wanted: bool) -> None:
        """Each frame that comes is copied, whether or not it is used."""
        if is_wanted and not self._own:
            kind = image_type(self.topic)
            self._own = self._ros.create_subscription(
                kind, self.topic, self._hear, NEWEST, raw=True
            )
        elif self._own and not is_wanted:
            self._ros.destroy_subscription(self._own)
            self._own = self._data = None

    def _hear(self, data: bytes) -> None:
        self._data, self.count = data, self.count + 1
        self._on_new()

    def message(self) -> Any:
        return self._data and deserialize_message(self._data, image_type(self.topic))
