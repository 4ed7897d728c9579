"""Listens to the robot's topics for a while, and checks each against what the profile expects."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import partial
from typing import Any

from nav_msgs.msg import Odometry
from rclpy.qos import DurabilityPolicy
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image, JointState, Joy, LaserScan, PointCloud2
from std_msgs.msg import Bool

from wary.errors import BadInputError
from wary.nodes.definitions import type_name
from wary.nodes.doctor import Finding
from wary.nodes.frames import image_type, qos_for
from wary.nodes.node import LATCHED, SENSOR
from wary.nodes.operating.operator import Operator
from wary.nodes.pan import PAN_TYPES
from wary.nodes.tf import TfListener
from wary.nodes.wheels import velocity_types
from wary.perception.camera.encodings import frame_of
from wary.profile import Profile
from wary.records.from_ros import lens_of, pose_of, seconds
from wary.support.images import Frame
from wary.support.optional import import_optional

_DISCOVERY_S = 10.0
_AHEAD_S = 0.1


@dataclass
class _Input:
    """With no `max_age_s`, it may be silent."""

    key: str
    topic: str
    kind: Any
    max_age_s: float = math.inf
    is_latched: bool = False
    last: Any = None
    ages_s: list[float] = field(default_factory=list)
    times_s: list[float] = field(default_factory=list)

    @property
    def rate_hz(self) -> float:
        span_s = self.times_s[-1] - self.times_s[0] if self.times_s else 0.0
        return (len(self.times_s) - 1) / span_s if span_s > 0 else 0.0


def _inputs(profile: Profile) -> Iterator[_Input]:
    topics, limits = profile.topics, profile.executor
    if "camera" not in profile.nodes:
        yield _Input(
            "topics.image", topics.image, image_type(topics.image), limits.usual_scene_age_s / 2
        )
    for name, side in profile.looks.cameras.items() if "camera" in profile.looks.ways else ():
        yield _Input(f"looks.cameras.{name}.topic", side.topic, image_type(side.topic))
    if limits.odometry == "topic":
        yield _Input("topics.odometry", topics.odometry, Odometry, limits.max_odometry_age_s)
    if topics.scan:
        yield _Input("topics.scan", topics.scan, LaserScan, limits.max_odometry_age_s)
    if topics.depth:
        yield _Input("topics.depth", topics.depth, Image, limits.usual_scene_age_s)
        yield _Input("topics.depth_info", topics.depth_info, CameraInfo)
    if topics.cloud:
        yield _Input("topics.cloud", topics.cloud, PointCloud2, limits.max_odometry_age_s)
    if "pan" in profile.looks.ways and profile.looks.pan_driver != "carla":
        yield _Input("topics.joint_states", topics.joint_states, JointState, 1.0)
    if topics.emergency_stop:
        yield _Input("topics.emergency_stop", topics.emergency_stop, Bool)
    if topics.joy:
        yield _Input("topics.joy", topics.joy, Joy)
    if profile.network.clock == "sim":
        yield _Input("topics.clock", topics.clock, Clock)
    if profile.base.dialect == "carla":
        info = import_optional("carla_msgs.msg").CarlaEgoVehicleInfo
        yield _Input("topics.vehicle_info", topics.vehicle_info, info, is_latched=True)
    if profile.route.source == "map" and not profile.route.file:
        world = import_optional("carla_msgs.msg").CarlaWorldInfo
        yield _Input("topics.map", topics.map, world, is_latched=True)


class TopicCheck:
    def __init__(self, operator: Operator, profile: Profile, listen_s: float) -> None:
        self._node, self._profile = operator.node, profile
        self._inputs = {own.key: own for own in _inputs(profile)}
        self._joints: set[str] = set()
        self.tf = TfListener(self._node, profile.topics.tf)
        self._infos: list[Any] = []
        self._node.create_subscription(
            CameraInfo, profile.topics.camera_info, self._infos.append, SENSOR
        )
        topics = [self._node.resolve_topic_name(own.topic) for own in self._inputs.values()]
        operator.wait(_DISCOVERY_S, lambda: all(map(self._node.count_publishers, topics)))
        for own in self._inputs.values():
            is_large = own.kind in (Image, PointCloud2)
            qos = (
                LATCHED
                if own.is_latched
                else qos_for(self._node, own.topic)
                if is_large
                else SENSOR
            )
            self._node.create_subscription(own.kind, own.topic, partial(self._hear, own), qos)
        operator.wait(listen_s)

    def last(self, key: str) -> Any:
        """The newest message of that setting's topic, or None."""
        return self._inputs[key].last if key in self._inputs else None

    def _hear(self, own: _Input, message: Any) -> None:
        own.last, now_s = message, time.time()
        if clock := self._inputs.get("topics.clock"):
            if clock.last is None:
                return
            now_s = seconds(clock.last.clock)
        own.times_s.append(now_s)
        if hasattr(message, "header"):
            own.ages_s.append(now_s - seconds(message.header.stamp))
        if own.kind is JointState:
            self._joints.update(message.name[: len(message.position)])

    def camera(self) -> tuple[Frame | None, float]:
        """A frame, and the camera's rate."""
        image = self._inputs.get("topics.image")
        try:
            frame = frame_of(image.last, image.topic) if image and image.last else None
        except BadInputError:
            frame = None
        return frame, (image and image.rate_hz) or self._profile.camera.rate_hz

    def findings(self) -> Iterator[Finding]:
        for own in self._inputs.values():
            topic = self._node.resolve_topic_name(own.topic)
            yield Finding(topic, *(self._mismatch(own, topic) or self._content(own)))
        profile = self._profile
        if "topics.image" in self._inputs:
            yield self._lens()
        if profile.executor.odometry == "topic":
            yield self._output("velocity", velocity_types(profile.base.dialect))
        if "pan" in profile.looks.ways:
            yield self._output("pan_command", [PAN_TYPES[profile.looks.pan_driver]])

    def _lens(self) -> Finding:
        """A robot can do without CameraInfo, but every distance follows from the field of view."""
        topics, resolved = self._profile.topics, self._node.resolve_topic_name
        topic = resolved(topics.camera_info)
        if lens := self._infos and lens_of(self._infos[-1], topics.image):
            return Finding(topic, f"the lens sees {lens.field_of_view_deg:.0f} degrees")
        assumed_deg = self._profile.camera.field_of_view_deg
        assumed = f"it gives no lens, so camera.field_of_view_deg ({assumed_deg:g}) counts"
        camera = resolved(topics.image).removesuffix("/compressed")
        for folder in (camera.rpartition("/")[0], camera):
            if (beside := f"{folder}/camera_info") != topic and self._node.count_publishers(beside):
                return Finding(topic, assumed, f"there is {beside}; set topics.camera_info")
        return Finding(topic, assumed)

    def _remedy_for_missing(self, key: str, topic: str, kinds: list[Any]) -> str:
        wanted = {type_name(kind) for kind in kinds}
        ours = {self._node.resolve_topic_name(own.topic) for own in self._inputs.values()} | {topic}
        known = self._node.get_topic_names_and_types()
        alike = [name for name, types in known if wanted & set(types) and name not in ours]
        # Another robot's topic may well have the likest name.
        near = [name for name in alike if name.startswith(f"{self._node.get_namespace()}/")]
        if best := get_close_matches(topic, near or alike, 1, 0):
            return f"there is {best[0]}; set {key} or network.namespace"
        return f"start its driver, or check {key}, network.namespace and ROS_DOMAIN_ID"

    def _mismatch(self, own: _Input, topic: str) -> tuple[str, str] | None:
        senders = self._node.get_publishers_info_by_topic(topic)
        if not senders:
            return "nothing publishes it", self._remedy_for_missing(own.key, topic, [own.kind])
        if (wanted := type_name(own.kind)) not in (types := [s.topic_type for s in senders]):
            return f"it is {types[0]}, not {wanted}", f"set {own.key} to another topic"
        latches = (s.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL for s in senders)
        if own.is_latched and not any(latches):
            return "its QoS is volatile, so a late node misses it", "publish it as transient local"
        if own.last is None and (own.max_age_s < math.inf or own.is_latched or own.kind is Clock):
            return "no message comes", "check the driver; across containers, share /dev/shm"
        return None

    def _content(self, own: _Input) -> tuple[str, str]:
        if own.last is not None and own.kind is image_type(own.topic) and own.key != "topics.depth":
            try:
                frame_of(own.last, "its frames")
            except BadInputError as error:
                return str(error), f"set {own.key} to a colour image"
        if own.max_age_s == math.inf:
            return "there", ""
        if own.rate_hz < (needed_hz := 2 / own.max_age_s):
            return f"slow: {own.rate_hz:.1f} Hz", f"raise its rate to {needed_hz:.0f} Hz or more"
        if not -_AHEAD_S <= (age_s := min(own.ages_s)) <= own.max_age_s / 2:
            side = "behind" if age_s > 0 else "ahead of"
            off = f"its stamps are {abs(age_s):.2f} s {side} our clock"
            return off, "synchronise the clocks, as with chrony, or correct network.clock"
        if own.kind is Odometry and not all(map(math.isfinite, vars(pose_of(own.last)).values())):
            return "its pose has no heading, or is no number", "mend the driver's pose"
        if own.kind is JointState and self._profile.looks.pan_joint not in self._joints:
            return f"its joints are {', '.join(sorted(self._joints))}", "set looks.pan_joint"
        return f"{own.rate_hz:.0f} Hz", ""

    def _output(self, name: str, kinds: list[Any]) -> Finding:
        key = f"topics.{name}"
        topic = self._node.resolve_topic_name(getattr(self._profile.topics, name))
        listeners = self._node.get_subscriptions_info_by_topic(topic)
        types = {own.topic_type for own in listeners}
        if not listeners and name == "velocity" and self._profile.executor.back_end == "nav2":
            return Finding(topic, "nothing listens to it", "remap the base's cmd_vel to this")
        if not listeners:
            return Finding(
                topic, "nothing listens to it", self._remedy_for_missing(key, topic, kinds)
            )
        if len(types & {type_name(kind) for kind in kinds}) != 1:
            setting = "base.dialect" if key == "topics.velocity" else "looks.pan_driver"
            return Finding(
                topic,
                f"the robot listens for {' and '.join(sorted(types))}",
                f"set {setting} to match",
            )
        if all(own.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL for own in listeners):
            return Finding(topic, "its listener's QoS is transient local", "make that volatile")
        return Finding(topic, "the robot listens")
