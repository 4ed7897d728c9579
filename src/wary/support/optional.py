"""Imports what only some set-ups have, and says how to get it where it is missing."""

import importlib.util
from typing import Any

from wary.errors import UnavailableError

_BRIDGE = "source the workspace of carla-ros-bridge"
_REMEDIES = {
    "carla": "pip install carla, in your server's version",
    "carla_msgs": _BRIDGE,
    "nav2_msgs": "install ROS's nav2_msgs, or source the workspace that has Nav2",
    "tf2_msgs": "install ROS's tf2_msgs, or set topics.tf to ''",
    "derived_object_msgs": _BRIDGE,
}


def require_ros() -> None:
    for module in ("rclpy", "wary_ros"):
        if importlib.util.find_spec(module) is None:
            raise UnavailableError(
                f"this needs ROS 2, and {module} is missing: use ./run, or source the workspace "
                "in which colcon built wary_ros"
            )


def import_optional(module: str) -> Any:
    package = module.partition(".")[0]
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise UnavailableError(f"{package} is missing: {_REMEDIES[package]}") from error
