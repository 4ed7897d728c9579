"""A node's profile, from its ROS parameters.

They are read before ROS starts, because the profile says how far the middleware may reach.
"""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from wary._files import read_yaml
from wary.errors import BadInputError
from wary.profile import Profile, load_profile

_ROS_OWN = ("use_sim_time", "start_type_description_service", "qos_overrides")


def dotted(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from dotted(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _in_file(path: Path, node: str) -> Iterator[tuple[str, Any]]:
    for key, value in dotted(read_yaml(path)):
        owner, _, name = key.partition(".ros__parameters.")
        if name and fnmatch(node, owner.replace(".", "/").rpartition("/")[2]):
            yield name, value


def _on_command_line(rule: str, node: str) -> Iterator[tuple[str, Any]]:
    target, separator, text = rule.partition(":=")
    owner, _, name = target.rpartition(":")
    if not (separator and name):
        raise BadInputError(f"the parameter '{rule}' is not of the form name:=value")
    try:
        if owner in ("", node):
            yield name, yaml.load(text, yaml.BaseLoader)  # It builds only text and lists.
    except yaml.YAMLError as error:
        raise BadInputError(f"the parameter '{rule}' has no readable value") from error


def profile_from(node: str, ros_arguments: Sequence[str]) -> Profile:
    """The parameter `profile` names it, and each other parameter overrides one of its keys."""
    parameters: dict[str, Any] = {}
    for option, value in pairwise(ros_arguments):
        if option in ("-p", "--param"):
            parameters.update(_on_command_line(value, node))
        elif option == "--params-file":
            parameters.update(_in_file(Path(value), node))
    profile = str(parameters.pop("profile", "default"))
    return load_profile(
        profile, {k: v for k, v in parameters.items() if not k.startswith(_ROS_OWN)}
    )
