"""Looks at a running robot's topics and tf, and words a first profile for it."""

import math
import re
from collections.abc import Iterable
from typing import Any

import yaml
from nav_msgs.msg import Odometry
from sensor_msgs.msg import CameraInfo

from wary.errors import BadInputError, UnavailableError
from wary.nodes.frames import image_type, qos_for
from wary.nodes.operating.operator import Operator
from wary.nodes.tf import TfListener
from wary.nodes.wheels import TWISTS
from wary.profile import load_profile, with_overrides
from wary.records.from_ros import lens_of, seconds

_DISCOVERY_S = 10.0
_ODOMETRY, _STATUS = "nav_msgs/msg/Odometry", "/_action/status"
# For each setting: the types that it takes, what its name may not hold, and what is preferred.
_WANTED = {
    "image": ("Image CompressedImage", "depth|infra|mono|theora|debug", "front|color|rgb"),
    "odometry": ("Odometry", "ground_truth", "filtered"),
    "scan": ("LaserScan", "", "front|filtered|_0|^scan$"),
    "cloud": ("PointCloud2", "cost|voxel|particle|cam|depth|oak", "lidar|points"),
    "emergency_stop": ("Bool", "^(?!.*(emergency_stop|e_?stop))", ""),
    "joy": ("Joy", "", ""),
}
_HEADER = "# From `wary init`. Measure the robot, and set executor.outline_m and braking_mps2.\n"


def _best(names: Iterable[str], never: str, rather: str) -> str:
    """Of those that may be meant, the plainest."""
    fitting = [own for own in names if not (never and re.search(never, own))]
    return min(fitting, key=lambda own: (not re.search(rather, own), len(own), own), default="")


class _Robot:
    def __init__(self, operator: Operator, namespace: str | None, listen_s: float) -> None:
        self._operator, self._node = operator, operator.node
        operator.wait(_DISCOVERY_S, lambda: self._odometries(namespace or ""))
        operator.wait(listen_s)
        if not (odometries := self._odometries(namespace or "")):
            raise UnavailableError(
                f"no odometry is published in /{(namespace or '').strip('/')}; "
                "start the robot, and check ROS_DOMAIN_ID"
            )
        self.prefix = "/" + (namespace or self._namespace(odometries)).strip("/") + "/"
        self.prefix = self.prefix.replace("//", "/")

    def _graph(self) -> dict[str, list[str]]:
        return dict(self._node.get_topic_names_and_types())

    def _odometries(self, namespace: str) -> list[str]:
        prefix = f"/{namespace.strip('/')}/".replace("//", "/")
        names = (name for name, kinds in self._graph().items() if _ODOMETRY in kinds)
        return [own for own in names if own.startswith(prefix) and self._node.count_publishers(own)]

    def _namespace(self, odometries: list[str]) -> str:
        """A robot is the shortest namespace that holds an odometry and a cmd_vel."""
        bases = {n.removesuffix("cmd_vel") for n in self._graph() if n.endswith("/cmd_vel")}
        robots = {
            min((own for own in bases if name.startswith(own)), key=len, default="/")
            for name in odometries
        }
        if len(robots) > 1:
            raise BadInputError(
                f"there are several robots, {', '.join(sorted(robots))}; give --namespace"
            )
        return robots.pop()

    def topics(self, *kinds: str, is_sent: bool = True) -> list[str]:
        """Relative to the namespace, and without wary's own."""
        count = self._node.count_publishers if is_sent else self._node.count_subscribers
        return [
            name.removeprefix(self.prefix)
            for name, own in self._graph().items()
            if name.startswith(self.prefix) and "/wary/" not in name and count(name)
            if any(kind.endswith(tuple(f"/{wanted}" for wanted in kinds)) for kind in own)
        ]

    def first(self, kind: Any, topic: str) -> Any:
        heard: list[Any] = []
        name = self.prefix + topic
        own = self._node.create_subscription(kind, name, heard.append, qos_for(self._node, name))
        self._operator.wait(_DISCOVERY_S / 2, lambda: heard)
        self._node.destroy_subscription(own)
        return heard[-1] if heard else None


def _camera(robot: _Robot, tf: TfListener, topics: dict[str, str], base: str) -> dict[str, float]:
    camera, frame = dict[str, float](), ""
    folder = topics["image"].removesuffix("/compressed").rpartition("/")[0]
    infos = (own for own in robot.topics("CameraInfo") if own.rpartition("/")[0] == folder)
    if name := next(infos, ""):
        topics["camera_info"] = name
        if (info := robot.first(CameraInfo, name)) and (lens := lens_of(info, topics["image"])):
            camera["field_of_view_deg"] = round(lens.field_of_view_deg)
    if image := robot.first(image_type(topics["image"]), topics["image"]):
        frame = image.header.frame_id
    ground = next((own for own in ("base_footprint", base) if tf.tree_of(frame, own)), "")
    tree = tf.tree_of(frame, ground) if ground else None
    mount = tree.lookup(frame, ground, seconds(image.header.stamp)) if tree else None
    if mount is not None and mount[2, 3] > 0:
        # An optical frame looks along z, and any other along x.
        axis = mount[:3, 2] if abs(mount[2, 1]) > abs(mount[2, 2]) else mount[:3, 0]
        pitch_deg = round(-math.degrees(math.asin(axis[2].clip(-1, 1))), 1) + 0.0
        camera |= {
            "height_m": round(float(mount[2, 3]), 2),
            "ahead_m": round(float(mount[0, 3]), 2),
        }
        camera["pitch_deg"] = pitch_deg
    return camera


def first_profile(operator: Operator, namespace: str | None, listen_s: float) -> str:
    """It only listens. What it could not find out stands in comments."""
    robot, notes = _Robot(operator, namespace, listen_s), list[str]()
    tf = TfListener(operator.node, f"{robot.prefix}tf")
    found = {key: _best(robot.topics(*own[0].split()), *own[1:]) for key, own in _WANTED.items()}
    topics = {
        key: name for key, name in found.items() if name and not (key == "cloud" and found["scan"])
    }
    if (odometry := robot.first(Odometry, topics["odometry"])) is None:
        raise UnavailableError(f"no odometry comes on {robot.prefix}{topics['odometry']}")
    operator.wait(listen_s / 2)
    base, content = odometry.child_frame_id or "base_link", dict[str, Any]()
    statuses = (own for own in robot.topics("GoalStatusArray") if own.endswith(_STATUS))
    action = _best((own.removesuffix(_STATUS) for own in statuses), "^(?!.*navigate_to_pose)", "")
    network = {"namespace": robot.prefix.strip("/")} if robot.prefix != "/" else {}
    if operator.node.count_publishers("/clock"):
        network["clock"] = "sim"
    if "image" in topics:
        content["camera"] = _camera(robot, tf, topics, base)
        if "height_m" not in content["camera"]:
            notes.append(
                "tf does not place the camera: set camera.height_m, ahead_m and pitch_deg."
            )
    else:
        notes.append("No colour camera was found: set topics.image.")
    listened = robot.topics(*(kind.rpartition("/")[2] for kind in TWISTS), is_sent=False)
    if action:
        is_mapped = tf.tree_of(odometry.header.frame_id, "map")
        content |= {"nav2": {"action": action}, "route": {"frame": "map" if is_mapped else ""}}
        topics["scan"] = found["scan"]
        notes.append(
            "For places and hold lines, name a file in mission.places, and run `wary mark`."
        )
        if "cmd_vel_guarded" not in listened:
            notes.append("Have the base listen to cmd_vel_guarded in the place of cmd_vel.")
    elif velocity := _best(listened, "teleop|_out|_nav|smoothed|platform", "^cmd_vel$"):
        topics["velocity"] = velocity
    else:
        notes.append("Nothing listens for a velocity: set topics.velocity.")
    if not (found["scan"] or found["cloud"]):
        notes.append("No lidar was found. A depth camera goes in topics.depth.")
    sections = {"network": network, "topics": topics, **content}
    sections = {name: own for name, own in sections.items() if own}
    with_overrides(load_profile(extends := "nav2" if action else "robot"), sections)
    body = yaml.safe_dump({"format": 1, "extends": extends, **sections}, sort_keys=False)
    return _HEADER + "".join(f"# {note}\n" for note in notes) + body
