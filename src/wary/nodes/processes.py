"""The one list of a profile's processes, for `wary up` and the launch file alike."""

import json
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from wary.profile import load_profile
from wary.support.resources import find_config


@dataclass(frozen=True)
class Process:
    """Unless it `may_respawn`, the same command must not be run again when it ends."""

    name: str
    command: tuple[str, ...]
    may_respawn: bool = True


def processes_of(
    name_or_path: str | Path, overrides: Mapping[str, object] | None = None
) -> list[Process]:
    """`overrides` maps dotted keys to values, and reaches every node as ROS parameters."""
    settings = load_profile(name_or_path, overrides)
    # A base that started again armed would have forgotten the operator's stop.
    once = {"sim", *["base"] * (settings.base.start == "armed")}
    path = find_config("profile", name_or_path).resolve()
    parameters = {"profile": str(path), **(overrides or {})}
    ros_arguments = ["--ros-args"]
    for name, value in parameters.items():
        # ROS reads the value as YAML, and JSON is YAML with nothing left to guess.
        ros_arguments += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"]
    start = (sys.executable, "-m", "wary", "node")
    return [
        Process(name, (*start, name, *ros_arguments), name not in once) for name in settings.nodes
    ]
