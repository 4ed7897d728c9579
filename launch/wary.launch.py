"""Starts a profile's nodes: ros2 launch wary_ros wary.launch.py profile:=replay source:=FOLDER"""

from launch import LaunchDescription

from wary.nodes.launch_file import launch_description


def generate_launch_description() -> LaunchDescription:
    return launch_description(
        "default",
        source="An image, folder, video, bag, stream URL or device number",
        namespace="The robot's namespace",
    )
