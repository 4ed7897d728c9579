"""Finds the pose for a place or a hold line: the robot's own, or an arrow from RViz."""

from typing import Any

from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Odometry

from wary.errors import BadInputError, UnavailableError
from wary.geometry import Pose
from wary.nodes.node import NEWEST
from wary.nodes.operating.operator import Operator
from wary.nodes.tf import TfListener
from wary.profile import Profile
from wary.records.from_ros import ground_pose, pose_of, seconds

_ARROW_S = 600.0


class Marker:
    """Its poses lie in the site's frame. It commands nothing, and needs no running stack."""

    def __init__(self, operator: Operator, profile: Profile, wait_s: float) -> None:
        self._operator, self._profile, self._wait_s = operator, profile, wait_s
        self._heard: dict[str, Any] = {}
        self._tf = TfListener(operator.node, profile.topics.tf)
        self._listen("odometry", Odometry, profile.topics.odometry)
        if not operator.wait(wait_s, lambda: self._heard):
            topic = operator.node.resolve_topic_name(profile.topics.odometry)
            raise UnavailableError(f"no odometry comes on {topic}")

    def _listen(self, name: str, kind: Any, topic: str) -> None:
        self._operator.node.create_subscription(
            kind, topic, lambda own: self._heard.update({name: own}), NEWEST
        )

    def _on_site(self, pose: Pose, frame: str) -> Pose:
        site = self._profile.route.frame or self._heard["odometry"].header.frame_id

        def origin() -> Pose | None:
            return self._tf.pose_of(frame, site, seconds(self._heard["odometry"].header.stamp))

        self._operator.wait(self._wait_s, origin)
        if (found := origin()) is None:
            raise BadInputError(f"tf does not place the frame '{frame}' in '{site}'")
        return found.after(pose)

    def robots_pose(self) -> Pose:
        odometry = self._heard["odometry"]
        centre = pose_of(odometry).then(-self._profile.executor.axle_behind_m, 0.0)
        return self._on_site(centre, odometry.header.frame_id)

    def next_arrow(self) -> Pose:
        self._listen("arrow", PoseStamped, "wary/mark")
        if not self._operator.wait(_ARROW_S, lambda: "arrow" in self._heard):
            topic = self._operator.node.resolve_topic_name("wary/mark")
            raise UnavailableError(f"no arrow has come on {topic}")
        arrow = self._heard["arrow"]
        return self._on_site(ground_pose(arrow.pose), arrow.header.frame_id)
