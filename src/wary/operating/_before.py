"""What is checked before a command starts or joins a stack."""

import importlib.util
from typing import TYPE_CHECKING

from wary.errors import UnavailableError

if TYPE_CHECKING:
    from wary.profile import Profile


def require_ros() -> None:
    for module in ("rclpy", "wary_ros"):
        if importlib.util.find_spec(module) is None:
            raise UnavailableError(
                f"this needs ROS 2, and {module} is missing: use ./run, or source the workspace "
                "in which colcon built wary_ros"
            )


def check_before_start(profile: "Profile") -> None:
    """Finds bad input once, so that eight processes do not each report it."""
    from wary._optional import needed
    from wary.camera._sources import frames_of, is_live
    from wary.domain import load_domain
    from wary.gate._calibration import load_nonconformity
    from wary.gate._certificate import load_certificate
    from wary.motion._surroundings import load_ways
    from wary.perception._surveyor import load_trained_parts
    from wary.planning._adapter import check_adapter
    from wary.sim._scenario import load_scenario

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
        load_ways(profile.route)
    if profile.base.dialect == "carla":
        needed("carla_msgs.msg")
    if "planner" in profile.nodes:
        check_adapter(profile.planner)
