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
from sensor_msgs.msg import Image

from wary.nodes.node import RELIABLE
from wary.nodes.to_ros import stamp_of
from wary.profile import Profile
from wary.records.from_ros import seconds

_KINDS = {"image": Image, "odometry": Odometry, "clock": Clock}
SIM_TOPICS = {f"topics.{name}": f"unspoilt/{name}" for name in _KINDS}
_LATE_S = {"image": 3.0, "odometry": 1.0}
_LOST_SHARE = 0.2
_JUMP_S = 600.0


class Relay:
    """`fault` names a stream and what happens to it, such as ("image", "black")."""

    def __init__(self, node: Any, profile: Profile, seed: int) -> None:
        self.fault = ("", "")
        self._offset_s, self._rng = 0.0, random.Random(seed)
        self._pixels: Any = None
        self._late: deque[tuple[float, str, Any]] = deque()
        self._outs = {}
        for name, kind in _KINDS.items():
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
        if fault in ("black", "white"):
            message.data = array.array("B", [255 * (fault == "white")]) * len(message.data)
        elif fault == "repeats":
            message.data = self._pixels
        elif fault == "nan":
            message.pose.pose.position.x = math.nan
        elif name == "image":
            self._pixels = message.data
        if fault == "late":
            self._late.append((time.monotonic() + _LATE_S[name], name, message))
        elif fault != "stops" and not (fault == "lossy" and self._rng.random() < _LOST_SHARE):
            self._outs[name].publish(message)
        if self.fault[1] != "late":
            self._late.clear()
        while self._late and self._late[0][0] <= time.monotonic():
            _, late_name, late = self._late.popleft()
            self._outs[late_name].publish(late)
