"""Listens to a camera topic, raw or compressed, from a publisher of either reliability."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.serialization import deserialize_message
from sensor_msgs.msg import CompressedImage, Image

from wary.nodes.node import NEWEST, NEWEST_WHOLE, WaryNode

_CHECK_S = 1.0


def image_type(topic: str) -> Any:
    return CompressedImage if topic.endswith("/compressed") else Image


def qos_for(ros: Any, topic: str) -> Any:
    """Reliable where every publisher is, since a large message is easily lost in part."""
    senders = ros.get_publishers_info_by_topic(ros.resolve_topic_name(topic))
    kinds = {own.qos_profile.reliability for own in senders}
    return NEWEST_WHOLE if kinds == {NEWEST_WHOLE.reliability} else NEWEST


class Subscription:
    """For large messages. It follows its publishers' reliability."""

    def __init__(
        self, node: WaryNode, kind: Any, topic: str, hear: Callable[[Any], None], raw: bool = False
    ) -> None:
        self._ros, self._topic = node.ros, topic
        self._subscribe = partial(node.ros.create_subscription, kind, topic, hear, raw=raw)
        self._own: Any = None
        self._qos: Any = None
        self.listen(True)
        node.every(_CHECK_S, lambda: self.listen(self._own is not None))

    def listen(self, is_wanted: bool) -> None:
        qos = qos_for(self._ros, self._topic) if is_wanted else None
        if qos is not self._qos:
            if self._own:
                self._ros.destroy_subscription(self._own)
            self._own, self._qos = qos and self._subscribe(qos), qos


class NewestImage:
    """Keeps only the last message, and unpacks it only if it is asked for."""

    def __init__(
        self, node: WaryNode, topic: str, on_new: Callable[[], None] = lambda: None
    ) -> None:
        self.topic, self._on_new = topic, on_new
        self._data: bytes | None = None
        self.count = 0
        self._own = Subscription(node, image_type(topic), topic, self._hear, raw=True)

    def listen(self, is_wanted: bool) -> None:
        """Each frame that comes is copied, whether or not it is used."""
        self._own.listen(is_wanted)
        self._data = self._data if is_wanted else None

    def _hear(self, data: bytes) -> None:
        self._data, self.count = data, self.count + 1
        self._on_new()

    def message(self) -> Any:
        return self._data and deserialize_message(self._data, image_type(self.topic))
