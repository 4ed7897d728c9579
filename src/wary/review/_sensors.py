"""Feeds the world from a bag's odometry, tf and range sensors, as the executor's node would."""

import logging
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from wary.errors import BadInputError
from wary.geometry import Pose
from wary.lens import Lens
from wary.perception.camera.bags import taken_s
from wary.profile import Profile, with_overrides
from wary.records.from_ros import ground_pose, lens_of, links_of, pose_of
from wary.records.ranges import mount_of, reading_of
from wary.review._trail import Trail
from wary.support.bags import Bag, Recorded
from wary.world.frames import FrameTree
from wary.world.model import RANGE_SENSORS, World

_log = logging.getLogger(__name__)
_INFO, _TF = "sensor_msgs/msg/CameraInfo", "tf2_msgs/msg/TFMessage"
_TYPES = {
    "odometry": "nav_msgs/msg/Odometry",
    "scan": "sensor_msgs/msg/LaserScan",
    "cloud": "sensor_msgs/msg/PointCloud2",
}
_BASES = ("base_link", "base_footprint")
_RANGE_PERIOD_S = 0.08


def _chosen(bag: Bag, key: str, named: str) -> str:
    """The profile's, or else the bag's own. A cloud may be a map, so it has to be the only one."""
    found = bag.named(_TYPES[key])
    if fitting := [own for own in found if named and own.endswith(f"/{named.lstrip('/')}")]:
        return min(fitting, key=len)
    if len(found) > 1:
        _log.warning("%s: set topics.%s to choose among %s", bag.path, key, ", ".join(found))
    return (
        max(found, key=bag.counts.__getitem__)
        if found and (key != "cloud" or not found[1:])
        else ""
    )


def _info_beside(bag: Bag, images: str) -> str:
    """A camera's topics share a namespace, whatever the transport adds to one of them."""
    found = (own for own in bag.named(_INFO) if images.startswith(own.rpartition("/")[0] + "/"))
    return max(found, key=len, default="")


def _topics_of(bag: Bag, profile: Profile, camera: str) -> dict[str, str]:
    told = profile.topics
    topics = {key: _chosen(bag, key, getattr(told, key)) for key in ("odometry", "scan")}
    topics["cloud"] = _chosen(bag, "cloud", told.cloud) if told.cloud or not topics["scan"] else ""
    topics["camera_info"] = _info_beside(bag, camera)
    for name in bag.named("sensor_msgs/msg/Image") if told.depth else ():
        if name.endswith(f"/{told.depth.lstrip('/')}"):
            topics |= {"depth": name, "depth_info": _info_beside(bag, name)}
    topics |= {f"tf {name}": name for name in bag.named(_TF)}
    return {key: name for key, name in topics.items() if name}


def _lens(info: Any, images: str) -> Lens | None:
    """ROS 1 has capitals for the matrices."""
    return lens_of(SimpleNamespace(**{k.lower(): v for k, v in vars(info).items()}), images)


class Sensors:
    """`topics` are the bag's, by their keys. `profile` has only the sensors that the drive has."""

    def __init__(self, profile: Profile, bag: Bag | None = None, camera: str = "") -> None:
        self.topics = _topics_of(bag, profile, camera) if bag else {}
        self.trail, self._camera, self._tree = Trail(), camera, FrameTree()
        self._base_frame, self._taken_s = _BASES[0], dict[str, float]()
        self.lens: Lens | None = None
        self._depth_lens: Lens | None = None
        # Read ahead, for the way that the robot is about to take and for what is told only once.
        early = [name for key, name in self.topics.items() if key == "odometry" or key[:3] == "tf "]
        for recorded in bag.messages(early) if bag and early else ():
            for pose, stamp_s in self._poses(recorded):
                self.trail.add(pose, stamp_s)
            if recorded.topic.endswith("_static"):
                self._hear_tf(recorded)
        own = {f"topics.{key}": self.topics.get(key, "") for key in RANGE_SENSORS}
        own["executor.odometry"] = "topic" if self.trail else "commanded"
        self.profile = with_overrides(profile, own)

    def in_words(self) -> list[str]:
        words = {"odometry": "odometry", "camera_info": "the camera's lens", **RANGE_SENSORS}
        told = [f"{words[key]} from {name}" for key, name in self.topics.items() if key in words]
        if self.trail and "odometry" not in self.topics:
            told.append("odometry from tf")
        return told + ["tf"] * any(key[:3] == "tf " for key in self.topics)

    def _poses(self, recorded: Recorded) -> Iterator[tuple[Pose, float]]:
        message = recorded.message
        if recorded.topic == self.topics.get("odometry"):
            self._base_frame = message.child_frame_id or self._base_frame
            yield pose_of(message), taken_s(recorded)
        for own in getattr(message, "transforms", ()) if "odometry" not in self.topics else ():
            if own.header.frame_id.endswith("odom") and own.child_frame_id.endswith(_BASES):
                self._base_frame, at = own.child_frame_id, own.transform
                pose = ground_pose(
                    SimpleNamespace(position=at.translation, orientation=at.rotation)
                )
                yield pose, taken_s(recorded, own.header.stamp)

    def _hear_tf(self, recorded: Recorded) -> None:
        for parent, child, link, stamp in links_of(recorded.message):
            is_static = recorded.topic.endswith("_static")
            self._tree.hear(parent, child, link, None if is_static else taken_s(recorded, stamp))

    def hear(self, recorded: Recorded, world: World) -> None:
        for pose, stamp_s in self._poses(recorded):
            world.hear_odometry(pose, stamp_s)
        key = next(key for key, name in self.topics.items() if name == recorded.topic)
        if key[:3] == "tf ":
            self._hear_tf(recorded)
        elif key == "camera_info":
            self.lens = _lens(recorded.message, self._camera) or self.lens
        elif key == "depth_info":
            self._depth_lens = _lens(recorded.message, self.topics["depth"])
        elif key in RANGE_SENSORS:
            self._hear_range(key, recorded, world)

    def _hear_range(self, sensor: str, recorded: Recorded, world: World) -> None:
        stamp_s, frame = taken_s(recorded), recorded.message.header.frame_id
        if 0 <= stamp_s - self._taken_s.get(sensor, -1.0) < _RANGE_PERIOD_S:
            return
        self._taken_s[sensor] = stamp_s
        if not self.trail:
            world.hear_odometry(Pose(), stamp_s)
        tree = self._tree if self._tree.connects(frame, self._base_frame) else None
        try:
            reading = reading_of(sensor, recorded.message, self._depth_lens, self.profile)
            mount = mount_of(sensor, tree, (frame, self._base_frame), stamp_s, self.profile)
        except BadInputError as error:
            world.note_problem(sensor, str(error))
        else:
            world.hear_range(sensor, reading, mount, stamp_s, recorded.time_s)
