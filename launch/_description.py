"""The body of the launch files.

`ros2` runs under the system's Python, which has none of wary's libraries. So this imports only
ROS, and asks the `wary` on the PATH what to start.
"""

import json
import shutil
import subprocess
from collections.abc import Mapping
from typing import Any

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, ExecuteProcess, OpaqueFunction
from launch.substitutions import LaunchConfiguration

_FLAGS = {
    "domain": "--domain={}",
    "source": "--source={}",
    "route": "--route={}",
    "namespace": "--set=network.namespace={}",
    "role_name": "--set=network.namespace=/carla/{}",
}


def _actions(context: Any, arguments: Mapping[str, str]) -> list[Any]:
    given = {name: LaunchConfiguration(name).perform(context) for name in arguments}
    if not (wary := shutil.which("wary")):
        raise RuntimeError("there is no `wary` on the PATH; activate the environment that has it")
    flags = [flag.format(given[name]) for name, flag in _FLAGS.items() if given.get(name)]
    flags += ["--rviz"] * (given["rviz"].lower() == "true")
    command = [wary, "up", f"--profile={given['profile']}", "--list", *flags]
    listed = subprocess.run(command, capture_output=True, text=True, check=False)
    if listed.returncode:
        raise RuntimeError(listed.stderr.strip())
    return [
        ExecuteProcess(
            cmd=own["command"],
            name=own["name"],
            output="screen",
            respawn=own["may_respawn"],
            respawn_delay=2.0,
        )
        for own in map(json.loads, listed.stdout.splitlines())
    ]


def launch_description(profile: str, **own_arguments: str) -> Any:
    """`own_arguments` gives each one's meaning. One left empty keeps the profile's setting."""
    arguments = {
        "profile": "A shipped profile's name, or a YAML file",
        "domain": "A shipped domain's name, or a YAML file; empty: the profile's",
        **{name: f"{meaning}; empty: the profile's" for name, meaning in own_arguments.items()},
        "rviz": "Whether to start RViz too",
    }
    defaults = {"profile": profile, "rviz": "false"}
    declared = [
        DeclareLaunchArgument(name, default_value=defaults.get(name, ""), description=meaning)
        for name, meaning in arguments.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=_actions, args=[arguments])])
