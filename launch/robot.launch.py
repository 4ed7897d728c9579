"""Starts wary on a ground robot: ros2 launch wary_ros robot.launch.py profile:=jackal"""

import runpy
from pathlib import Path

from launch import LaunchDescription

_shared = runpy.run_path(str(Path(__file__).with_name("_description.py")))


def generate_launch_description() -> LaunchDescription:
    return _shared["launch_description"](
        "robot", namespace="The robot's namespace", route="A file from `wary teach`"
    )
