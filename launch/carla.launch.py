"""Starts wary beside a running carla-ros-bridge: ros2 launch wary_ros carla.launch.py"""

from launch import LaunchDescription

from wary.nodes.launch_file import launch_description


def generate_launch_description() -> LaunchDescription:
    return launch_description("carla", role_name="The vehicle's role name, such as hero")
