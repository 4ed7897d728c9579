"""Checks that Nav2 is there, and that its velocity reaches the wheels only through wary."""

from collections.abc import Iterator

from wary.nodes.doctor import Finding
from wary.nodes.operating.operator import Operator
from wary.nodes.progress_check import ProgressCheck
from wary.nodes.wheels import TWISTS
from wary.profile import Profile

_REPLY_S = 4.0
# Those that only listen.
_WATCHERS = ("rosbag", "foxglove", "rviz", "rqt", "_ros2cli")


def _bypass(operator: Operator, profile: Profile) -> Finding:
    node = operator.node
    theirs, ours = map(node.resolve_topic_name, (profile.nav2.velocity, profile.topics.velocity))
    senders = node.get_publishers_info_by_topic(theirs)
    if len({own.topic_type for own in senders} & {*TWISTS}) != 1:
        text = "its publishers differ in type" if senders else "nothing publishes it"
        return Finding(theirs, text, "check nav2.velocity, and Nav2's enable_stamped_cmd_vel")
    others = {own.node_name for own in node.get_subscriptions_info_by_topic(theirs)} - {"executor"}
    if others := {name for name in others if not name.startswith(_WATCHERS)}:
        text = f"{', '.join(sorted(others))} takes Nav2's velocity past wary"
        return Finding(theirs, text, f"remap that to {ours}")
    direct = {own.node_name for own in node.get_publishers_info_by_topic(ours)}
    if direct := direct & {own.node_name for own in senders}:
        return Finding(ours, f"{min(direct)} sends to it past wary", f"remap that to {theirs}")
    return Finding(theirs, "Nav2's velocity reaches the wheels only through wary")


def check_nav2(operator: Operator, profile: Profile) -> Iterator[Finding]:
    node, settings = operator.node, profile.nav2
    action, path = map(node.resolve_topic_name, (settings.action, settings.path))
    if not operator.wait(_REPLY_S, lambda: node.count_publishers(f"{action}/_action/status")):
        yield Finding(action, "nothing offers it", "start Nav2, or check nav2.action")
        return
    yield Finding(action, "Nav2 offers it")
    if not node.count_publishers(path):
        yield Finding(path, "nothing publishes it", "check nav2.path")
    yield _bypass(operator, profile)
    if settings.controller:
        check = ProgressCheck(node, settings.controller)

        def is_read() -> bool:
            check.tend()
            return bool(check.usual_s)

        if operator.wait(_REPLY_S, is_read):
            allowed = f"it allows {min(check.usual_s.values()):g} s, and will wait while wary holds"
            yield Finding("progress check", allowed)
        else:
            text = (
                f"{settings.controller} has no movement_time_allowance, so a hold may fail a goal"
            )
            yield Finding("progress check", text, "check nav2.controller, or empty it")
