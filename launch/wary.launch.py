"""Starts a profile's nodes: ros2 launch wary_ros wary.launch.py profile:=replay source:=FOLDER"""

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, ExecuteProcess, OpaqueFunction
from launch.substitutions import LaunchConfiguration

from wary.nodes import processes_of

# Each argument, the profile's key that it overrides, and its meaning.
OVERRIDES = {
    "source": ("camera.source", "An image, folder, video, bag, stream URL or device number"),
    "domain": ("domain", "A shipped domain's name, or a YAML file"),
    "namespace": ("network.namespace", "The robot's namespace"),
}


def _nodes(context: LaunchContext) -> list[ExecuteProcess]:
    given = {
        key: LaunchConfiguration(name).perform(context) for name, (key, _) in OVERRIDES.items()
    }
    overrides = {key: value for key, value in given.items() if value}
    return [
        ExecuteProcess(cmd=list(process.command), name=process.name, output="screen")
        for process in processes_of(LaunchConfiguration("profile").perform(context), overrides)
    ]


def generate_launch_description() -> LaunchDescription:
    meaning = "A shipped profile's name, or a YAML file"
    arguments = [DeclareLaunchArgument("profile", default_value="default", description=meaning)]
    arguments += [
        DeclareLaunchArgument(
            name, default_value="", description=f"{meaning}; empty: the profile's"
        )
        for name, (_, meaning) in OVERRIDES.items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=_nodes)])
