"""Starts wary on a ground robot: ros2 launch wary_ros robot.launch.py profile:=jackal"""

from launch import LaunchDescription

from wary.nodes.launch_file import launch_description


def generate_launch_description() -> LaunchDescription:
    return launch_description(
        "robot", namespace="The robot's namespace", route="A file from `wary teach`"
    )
