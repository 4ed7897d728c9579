"""The executor's link to Nav2.

It uses the action's own services and status topic, which are the same on Humble and Jazzy. The
result differs between them, and the feedback comes a hundred times a second.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from action_msgs.msg import GoalStatusArray
from action_msgs.srv import CancelGoal
from nav_msgs.msg import Path
from std_msgs.msg import String

from wary.geometry import Pose, Velocity
from wary.motion.nav2.navigator import Goal, GoalState, Navigator
from wary.nodes.node import LATCHED, NEWEST, WaryNode
from wary.nodes.progress_check import ProgressCheck
from wary.nodes.to_ros import pose_message
from wary.nodes.wheels import TWISTS
from wary.records.from_ros import seconds
from wary.support.optional import import_optional

_TEND_S = 0.25


class Nav2Link:
    """`frame` gives the site's."""

    def __init__(self, node: WaryNode, frame: Callable[[], str]) -> None:
        settings, ros = node.profile.nav2, node.ros
        self._node, self._frame, self.navigator = node, frame, Navigator(self, settings.guards)
        self._sending = import_optional("nav2_msgs.action").NavigateToPose.Impl.SendGoalService
        self._goals = ros.create_client(self._sending, f"{settings.action}/_action/send_goal")
        self._cancels = {}
        for action in {settings.action, *settings.guards}:
            self._cancels[action] = ros.create_client(CancelGoal, f"{action}/_action/cancel_goal")
            hear = partial(self._on_goals, action)
            ros.create_subscription(GoalStatusArray, f"{action}/_action/status", hear, LATCHED)
        ros.create_subscription(Path, settings.path, self._on_path, 1)
        self._outside_goals = ros.create_publisher(String, "wary/outside_goal", 1)
        self._check = ProgressCheck(ros, settings.controller) if settings.controller else None
        self._velocities: Any = None
        self._announced = ""
        node.every(_TEND_S, self._tend)

    @property
    def allowance_s(self) -> float:
        return max(self._check.usual_s.values(), default=0.0) if self._check else 0.0

    def is_ready(self) -> bool:
        return bool(self._goals.service_is_ready())

    def send(self, key: str, pose: Pose) -> None:
        request = self._sending.Request()
        request.goal_id.uuid = list(bytes.fromhex(key))
        goal = request.goal.pose
        goal.header.frame_id = self._frame()  # With no stamp, which tf takes for the latest.
        goal.pose = pose_message(pose.then(self._node.profile.executor.axle_behind_m, 0))
        self._goals.call_async(request)

    def cancel(self, goal: Goal) -> None:
        request = CancelGoal.Request()
        request.goal_info.goal_id.uuid = list(bytes.fromhex(goal.key))
        if self._cancels[goal.action].service_is_ready():
            self._cancels[goal.action].call_async(request)

    def be_patient(self, is_patient: bool) -> None:
        if self._check and is_patient != self._check.is_patient:
            self._check.is_patient = is_patient
            self._check.tend()

    def close(self) -> None:
        if self._check:
            self._check.put_back()

    def _on_goals(self, action: str, statuses: Any) -> None:
        infos = ((own.goal_info, GoalState(own.status)) for own in statuses.status_list)
        goals = (
            Goal(bytes(info.goal_id.uuid).hex(), action, state, seconds(info.stamp))
            for info, state in infos
        )
        self.navigator.hear_goals(action, goals)
        self._announce()

    def _on_path(self, path: Any) -> None:
        theirs, ours = path.header.frame_id.lstrip("/"), self._frame()
        wrong = f"Nav2 plans in the frame '{theirs}', and I keep to '{ours}'; set route.frame."
        self.navigator.problem = wrong * (bool(path.poses) and theirs != ours)
        places = [(own.pose.position.x, own.pose.position.y) for own in path.poses]
        self.navigator.hear_path(np.reshape(places, (-1, 2)), self._node.now_s())

    def _on_velocity(self, message: Any) -> None:
        twist = getattr(message, "twist", message)
        self.navigator.hear_velocity(Velocity(twist.linear.x, twist.angular.z), self._node.now_s())

    def _announce(self) -> None:
        """Once for each goal, while no other from outside is being guarded."""
        key = self.navigator.outside_goal(self._node.now_s())
        if key not in ("", self._announced) and not self.navigator.is_guarding:
            self._announced = key
            self._outside_goals.publish(String(data=key))

    def _tend(self) -> None:
        self.navigator.tend(self._node.now_s())
        self._announce()
        if self._check:
            self._check.tend()
        if self._velocities is None:
            ros = self._node.ros
            topic = ros.resolve_topic_name(self._node.profile.nav2.velocity)
            kinds = {own.topic_type for own in ros.get_publishers_info_by_topic(topic)} & {*TWISTS}
            if len(kinds) == 1:
                kind = TWISTS[kinds.pop()]
                self._velocities = ros.create_subscription(kind, topic, self._on_velocity, NEWEST)
