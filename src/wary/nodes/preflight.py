"""What is checked before a stack starts."""

import logging
from collections.abc import Mapping

from wary.domain import load_domain
from wary.gate.calibration import load_nonconformity
from wary.gate.certificate import load_certificate
from wary.motion.route_source import load_route_source
from wary.perception.camera.sources import frames_of, is_live
from wary.perception.scene_builder import load_trained_parts
from wary.places import PlaceFile
from wary.planning.adapter import check_adapter
from wary.profile import Profile, load_profile
from wary.sim.scenario import load_scenario
from wary.support.optional import import_optional

_log = logging.getLogger(__name__)


def with_scenarios_robot(name: str, overrides: Mapping[str, object]) -> dict[str, object]:
    """The overrides, after the settings that a simulated robot's scenario gives."""
    profile = load_profile(name, overrides)
    if "sim" not in profile.nodes:
        return dict(overrides)
    return load_scenario(profile.sim.scenario).overrides(overrides)


def check_before_start(profile: Profile) -> None:
    """Finds bad input once, so that eight processes do not each report it."""
    domain = load_domain(profile.domain)
    if "camera" in profile.nodes and not is_live(profile.camera.source):
        next(frames_of(profile.camera))
    if "sim" in profile.nodes:
        load_scenario(profile.sim.scenario)
    if "perception" in profile.nodes:
        load_trained_parts(domain, profile.perception)
    if "gate" in profile.nodes:
        load_nonconformity(domain, profile)
        load_certificate(domain, profile)
    if "executor" in profile.nodes:
        load_route_source(profile.route)
        PlaceFile(profile.mission.places, domain.signal_landmarks())
        for name in sorted(set(profile.route.map_signals) - set(domain.signal_landmarks())):
            _log.warning("route.map_signals: domain %s has no signal called %s", domain.name, name)
        if profile.executor.back_end == "nav2":
            import_optional("nav2_msgs.action")
    if profile.base.dialect == "carla":
        import_optional("carla_msgs.msg")
    if "planner" in profile.nodes:
        check_adapter(profile.planner)
