"""Runs the checks in turn: the files and this computer, the topics, and the speed."""

from collections.abc import Iterator
from contextlib import closing

from wary.errors import WaryError
from wary.motion.plausibility import doubtful_settings
from wary.nodes.doctor import Finding
from wary.nodes.doctor._computer import check_memory, check_models, check_speed
from wary.nodes.preflight import check_before_start
from wary.profile import Profile
from wary.support.optional import require_ros


def findings(profile: Profile, listen_s: float, is_quick: bool) -> Iterator[Finding]:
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
                yield from topics.findings()
            frame, camera_hz = topics.camera()
        except WaryError as error:
            yield Finding("topics", "not checked", str(error))
    if not is_quick and "perception" in profile.nodes and not any(own.remedy for own in local):
        try:
            yield from check_speed(profile, frame, camera_hz)
        except WaryError as error:
            yield Finding("models", str(error), "mend that, or the profile")
