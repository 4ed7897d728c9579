"""Runs the checks in turn: the files and this computer, the topics, and the speed."""

from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING

from wary.errors import WaryError
from wary.motion.plausibility import doubtful_settings
from wary.nodes.doctor import Finding
from wary.nodes.doctor._computer import check_memory, check_models, check_speed
from wary.nodes.preflight import check_before_start
from wary.profile import Profile
from wary.support.optional import require_ros

if TYPE_CHECKING:
    from wary.nodes.doctor._topics import TopicCheck
    from wary.nodes.operating.operator import Operator


def _of_the_robot(
    operator: "Operator", topics: "TopicCheck", profile: Profile, may_move: bool
) -> Iterator[Finding]:
    from wary.nodes.doctor._frames import check_frames
    from wary.nodes.doctor._move import check_move
    from wary.nodes.doctor._nav2 import check_nav2

    found = [*topics.findings(), *check_frames(topics, profile)]
    if profile.executor.back_end == "nav2":
        found += check_nav2(operator, profile)
    yield from found
    if not may_move:
        return
    if not profile.base.turns_on_the_spot or profile.executor.odometry != "topic":
        yield Finding("odometry", "not moved: this check is for a base that takes a Twist")
    elif any(own.remedy for own in found):
        yield Finding("odometry", "not moved", "mend the above first")
    elif operator.node.count_publishers(operator.node.resolve_topic_name("wary/base_state")):
        yield Finding("odometry", "not moved, as a stack runs", "end `wary up` first")
    else:
        yield from check_move(operator, topics, profile)


def findings(
    profile: Profile, listen_s: float, is_quick: bool, may_move: bool = False
) -> Iterator[Finding]:
    local = []
    try:
        check_before_start(profile)
        local.append(Finding("files", "the domain, weights and calibrations fit each other"))
    except WaryError as error:
        local.append(Finding("files", str(error), "mend that, or the profile"))
    local += [*check_models(profile), check_memory(profile)]
    yield from local
    for key, doubt in doubtful_settings(profile).items():
        yield Finding("settings", doubt, f"correct it, or list {key} in base.confirmed")
    frame, camera_hz = None, profile.sim.camera_hz
    if "sim" not in profile.nodes:
        try:
            require_ros()
            from wary.nodes.doctor._topics import TopicCheck
            from wary.nodes.operating.operator import Operator

            with closing(Operator(profile.network, listen_s)) as operator:
                topics = TopicCheck(operator, profile, listen_s)
                yield from _of_the_robot(operator, topics, profile, may_move)
            frame, camera_hz = topics.camera()
        except WaryError as error:
            yield Finding("topics", "not checked", str(error))
    if not is_quick and "perception" in profile.nodes and not any(own.remedy for own in local):
        try:
            yield from check_speed(profile, frame, camera_hz)
        except WaryError as error:
            yield Finding("models", str(error), "mend that, or the profile")
