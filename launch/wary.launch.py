"""Starts a profile's nodes: ros2 launch wary_ros wary.launch.py profile:=replay source:=FOLDER"""

import runpy
from pathlib import Path

from launch import LaunchDescription

_shared = runpy.run_path(str(Path(__file__).with_name("_description.py")))


def generate_launch_description() -> LaunchDescription:
    return _shared["launch_description"](
        "default",
        source="An image, folder, video, bag, stream URL or device number",
        namespace="The robot's namespace",
    )
