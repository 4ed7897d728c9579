"""Checks the odometry against a small move, which the operator has agreed to."""

import math
import time
from collections.abc import Iterator

from wary.geometry import STILL, Pose, Velocity
from wary.nodes.doctor import Finding
from wary.nodes.doctor._topics import TopicCheck
from wary.nodes.operating.operator import Operator
from wary.nodes.wheels import TWISTS, twist_message
from wary.profile import Profile
from wary.records.from_ros import pose_of, seconds
from wary.support.signals import end_as_on_ctrl_c, note_endings

_PERIOD_S, _MOVE_S, _REST_S, _LONGEST_S = 0.05, 2.0, 1.0, 4.0
_FORWARD, _LEFT = Velocity(0.1, 0.0), Velocity(0.0, 0.25)
_LEAST_SHARE, _MOST_SHARE = 0.6, 1.4


class _Mover:
    def __init__(self, operator: Operator, topics: TopicCheck, topic: str) -> None:
        self._operator, self._topics, self._signals = operator, topics, note_endings()
        listeners = operator.node.get_subscriptions_info_by_topic(topic)
        self._kind = next(TWISTS[own.topic_type] for own in listeners if own.topic_type in TWISTS)
        self._publisher = operator.node.create_publisher(self._kind, topic, 10)
        operator.wait(_LONGEST_S, self._publisher.get_subscription_count)

    def _now_s(self) -> float:
        return seconds(self._topics.last("topics.odometry").header.stamp)

    def _keep(self, velocity: Velocity, duration_s: float) -> None:
        """In the robot's own time, and not for ever if that stands still."""
        until_s, deadline_s = self._now_s() + duration_s, time.monotonic() + 2 * duration_s
        while self._now_s() < until_s and time.monotonic() < deadline_s:
            stop = self._topics.last("topics.emergency_stop")
            sent = STILL if self._signals or (stop and stop.data) else velocity
            stamp = self._topics.last("topics.odometry").header.stamp
            self._publisher.publish(twist_message(self._kind, sent, stamp))
            self._operator.wait(_PERIOD_S)

    def step(self, velocity: Velocity) -> Pose:
        before = pose_of(self._topics.last("topics.odometry"))
        try:
            self._keep(velocity, _MOVE_S)
        finally:
            self._keep(STILL, _REST_S)
        if self._signals:
            raise KeyboardInterrupt
        return before.to(pose_of(self._topics.last("topics.odometry")))


def _compared(what: str, measured: float, told: float, unit: str) -> Finding:
    text, share = f"{measured:.2f} {unit} for a commanded {told:.2f}", measured / told
    if share > _MOST_SHARE or 0.1 < share < _LEAST_SHARE:
        return Finding(what, text, "check the wheels' radius and spacing in the base's driver")
    if share < -0.1:
        return Finding(what, text, "its sign is wrong; check the base's driver")
    remedy = "if the robot stood, check its stops and topics.velocity; or else topics.odometry"
    return Finding(what, text, remedy * (share <= 0.1))


def check_move(operator: Operator, topics: TopicCheck, profile: Profile) -> Iterator[Finding]:
    mover = _Mover(operator, topics, operator.node.resolve_topic_name(profile.topics.velocity))
    told_m, told_deg = _FORWARD.forward_mps * _MOVE_S, math.degrees(_LEFT.turn_radps * _MOVE_S)
    try:
        yield (ahead := _compared("odometry, forward", mover.step(_FORWARD).x_m, told_m, "m"))
        if not ahead.remedy:
            turned_deg = math.degrees(mover.step(_LEFT).yaw_rad)
            yield _compared("odometry, turning", turned_deg, told_deg, "degrees")
    finally:
        end_as_on_ctrl_c()
