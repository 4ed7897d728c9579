"""Sits between the simulator and the stack, and spoils what passes when it is told to."""

import array
import math
import random
import time
from collections import deque
from functools import partial
from typing import Any

from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Image, LaserScan

from wary.nodes.node import RELIABLE
from wary.nodes.to_ros import stamp_of
from wary.profile import Profile
from wary.records.from_ros import seconds

_KINDS = {"image": Image, "odometry": Odometry, "clock": Clock, "scan": LaserScan}
STOCK_TOPIC = "unspoilt/for_the_driver"
SIM_TOPICS = {f"topics.{name}": f"unspoilt/{name}" for name in _KINDS}
_LATE_S = {"image": 3.0, "odometry": 1.0}
_LOST_SHARE = 0.2
_JUMP_S, _EARLY_S = 600.0, 0.01


def _spoil(message: Any, stream: str, fault: str, last_sound: Any) -> None:
    match stream, fault:
        case "image", "black" | "white":
            message.data = array.array("B", [255 * (fault == "white")]) * len(message.data)
        case "image", "repeats":
            message.data = last_sound.data
        case "odometry", "nan":
            message.pose.pose.position.x = math.nan
        case "odometry", "no_heading":
            message.pose.pose.orientation.z = message.pose.pose.orientation.w = 0.0
        case "odometry", "stuck":
            message.pose = last_sound.pose
        case "scan", "empty" | "one_beam":
            message.ranges = message.ranges[: fault == "one_beam"]
        case "scan", "nan" | "zeros":
            message.ranges = array.array("f", [math.nan if fault == "nan" else 0]) * len(
                message.ranges
            )


class Relay:
    """`fault` names a stream and what happens to it, such as ("image", "black")."""

    def __init__(self, node: Any, profile: Profile, seed: int) -> None:
        self.fault = ("", "")
        self._offset_s, self._rng = 0.0, random.Random(seed)
        self._sound: dict[str, Any] = {}
        self._to_driver = node.create_publisher(Image, STOCK_TOPIC, RELIABLE)
        self._late: deque[tuple[float, str, Any]] = deque()
        self._outs = {}
        for name, kind in (own for own in _KINDS.items() if getattr(profile.topics, own[0])):
            self._outs[name] = node.create_publisher(kind, getattr(profile.topics, name), RELIABLE)
            node.create_subscription(
                kind, SIM_TOPICS[f"topics.{name}"], partial(self._pass, name), 1
            )

    def jump_back(self) -> None:
        self._offset_s -= _JUMP_S

    def _pass(self, name: str, message: Any) -> None:
        stream, fault = self.fault
        fault = fault if stream in (name, "all") else ""
        shift_s = self._offset_s + {"old": -30, "future": 30}.get(fault, 0)
        holder, field = (message, "clock") if name == "clock" else (message.header, "stamp")
        stamp_s = 0.0 if fault == "zero" else seconds(getattr(holder, field)) + shift_s
        setattr(holder, field, stamp_of(stamp_s))
        if fault == "once_early":
            message.header.stamp = stamp_of(seconds(self._sound[name].header.stamp) - _EARLY_S)
            self.fault = ("", "")
        elif fault:
            _spoil(message, name, fault, self._sound.get(name, message))
        else:
            self._sound[name] = message
        if fault == "stock_driver":
            self._to_driver.publish(message)
        elif fault == "late":
            self._late.append((time.monotonic() + _LATE_S[name], name, message))
        elif fault != "stops" and not (fault == "lossy" and self._rng.random() < _LOST_SHARE):
            self._outs[name].publish(message)
        if self.fault[1] != "late":
            self._late.clear()
        while self._late and self._late[0][0] <= time.monotonic():
            _, late_name, late = self._late.popleft()
            self._outs[late_name].publish(late)
