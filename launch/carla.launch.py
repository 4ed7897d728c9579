"""Starts wary beside a running carla-ros-bridge: ros2 launch wary_ros carla.launch.py"""

import runpy
from pathlib import Path

from launch import LaunchDescription

_shared = runpy.run_path(str(Path(__file__).with_name("_description.py")))


def generate_launch_description() -> LaunchDescription:
    return _shared["launch_description"]("carla", role_name="The vehicle's role name, such as hero")
