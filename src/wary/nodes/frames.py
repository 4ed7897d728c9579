"""Listens to a camera topic, raw or compressed, from a publisher of either reliability."""

from collections.abc import Callable
from typing import Any

from rclpy.serialization import deserialize_message
from sensor_msgs.msg import CompressedImage, Image

from wary.nodes.node import NEWEST, WaryNode


def image_type(topic: str) -> Any:
    return CompressedImage if topic.endswith("/compressed") else Image


class NewestImage:
    """Keeps only the last message, and unpacks it only if it is asked for."""

    def __init__(
        self, node: WaryNode, topic: str, on_new: Callable[[], None] = lambda: None
    ) -> None:
        self.topic, self._on_new = topic, on_new
        self._data: bytes | None = None
        self.count = 0
        node.ros.create_subscription(image_type(topic), topic, self._hear, NEWEST, raw=True)

    def _hear(self, data: bytes) -> None:
        self._data, self.count = data, self.count + 1
        self._on_new()

    def message(self) -> Any:
        return self._data and deserialize_message(self._data, image_type(self.topic))
