"""Reads bags in every form that rosbag and rosbag2 leave on disk, with no ROS."""

from wary.support.bags._bag import Bag, Recorded
from wary.support.bags._parts import is_bag
from wary.support.bags._types import VIDEO_TYPES, decoder_of

__all__ = ["VIDEO_TYPES", "Bag", "Recorded", "decoder_of", "is_bag"]
