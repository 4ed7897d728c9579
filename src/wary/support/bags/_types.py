"""Turns a topic's bytes into messages."""

import contextlib
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from wary.support.mcap import Topic

# Humble's databases hold no definitions, and these types are not part of ROS itself.
VIDEO_TYPES = {
    "ffmpeg_image_transport_msgs/msg/FFMPEGPacket": (
        "std_msgs/Header header\nint32 width\nint32 height\nstring encoding\nuint64 pts\n"
        "uint8 flags\nbool is_bigendian\nuint8[] data"
    ),
    "foxglove_msgs/msg/CompressedVideo": (
        "builtin_interfaces/Time timestamp\nstring frame_id\nuint8[] data\nstring format"
    ),
}


@cache
def _usual_types() -> Any:
    store = get_typestore(Stores.ROS2_HUMBLE)
    for name, definition in VIDEO_TYPES.items():
        store.register(get_types_from_msg(definition, name))
    return store


def decoder_of(topic: Topic, is_ros1: bool = False) -> Callable[[bytes], Any]:
    """By the definition that was recorded with it, or else by the usual one of its type."""
    with contextlib.suppress(Exception):  # The parser's errors have no common kind.
        if topic.definition:
            store = get_typestore(Stores.EMPTY)
            store.register(get_types_from_msg(topic.definition, topic.type))
            store.get_msgdef(topic.type)
            decode = store.deserialize_ros1 if is_ros1 else store.deserialize_cdr
            return partial(decode, typename=topic.type)
    return partial(_usual_types().deserialize_cdr, typename=topic.type)
