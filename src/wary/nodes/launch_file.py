"""The body of the launch files. The rest of wary runs without ROS's launch system."""

from collections.abc import Mapping
from typing import Any

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, ExecuteProcess, OpaqueFunction
from launch.substitutions import LaunchConfiguration

from wary.nodes.claim import check_unclaimed
from wary.nodes.preflight import check_before_start, with_scenarios_robot
from wary.nodes.processes import overrides_from, processes_of
from wary.profile import load_profile
from wary.support.resources import shipped


def _actions(context: Any, arguments: Mapping[str, str]) -> list[Any]:
    given = {name: LaunchConfiguration(name).perform(context) for name in arguments}
    overrides = with_scenarios_robot(given["profile"], overrides_from(given))
    profile = load_profile(given["profile"], overrides)
    check_before_start(profile)  # Or a node that refuses its input would be started for ever.
    check_unclaimed(profile)
    actions = [
        ExecuteProcess(
            cmd=list(process.command),
            name=process.name,
            output="screen",
            respawn=process.may_respawn,
            respawn_delay=2.0,
        )
        for process in processes_of(given["profile"], overrides)
    ]
    if given["rviz"].lower() == "true":
        layout, namespace = str(shipped("config", "wary.rviz")), profile.network.namespace
        remaps = ["-r", f"__ns:=/{namespace.lstrip('/')}", "-r", f"odom:={profile.topics.odometry}"]
        frame = "map" if profile.route.source == "map" else "odom"
        clock = ["-p", f"use_sim_time:={str(profile.network.clock == 'sim').lower()}"]
        actions.append(
            ExecuteProcess(cmd=["rviz2", "-d", layout, "-f", frame, "--ros-args", *remaps, *clock])
        )
    return actions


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
