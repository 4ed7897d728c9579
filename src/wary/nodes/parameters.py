"""A node's profile, from its ROS parameters.

They are read before ROS starts, because the profile says how far the middleware may reach.
"""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from wary.errors import BadInputError
from wary.profile import Profile, load_profile
from wary.support.files import read_yaml

_ROS_OWN = ("use_sim_time", "start_type_description_service", "qos_overrides")


def dotted(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from dotted(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _in_file(path: Path, node: str, namespace: str | None) -> Iterator[tuple[str, Any]]:
    """With no `namespace` yet, only the parts that are for any."""
    strangers, is_named = [], False
    for key, value in dotted(read_yaml(path)):
        owner, _, name = key.partition(".ros__parameters.")
        if not name and value is not None:
            raise BadInputError(f"{path}: '{key}' is not under a node's ros__parameters")
        place, _, named = owner.replace(".", "/").strip("/").rpartition("/")
        if not (name and fnmatch(node, named)):
            continue
        if not place.strip("*/"):
            yield name, value
        elif namespace is not None and fnmatch(namespace.strip("/"), place):
            is_named = True
            yield name, value
        else:
            strangers.append(place)
    if strangers and namespace is not None and not is_named:
        raise BadInputError(
            f"{path}: it has {node} in /{strangers[0]}, but the node is in /{namespace.strip('/')}"
        )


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
    remapped = [rule.partition("__ns:=")[2] for rule in ros_arguments if "__ns:=" in rule]
    if remapped or "--params-file" not in ros_arguments:
        return _profile_in(next(iter(remapped), None), node, ros_arguments)
    namespace = _profile_in(None, node, ros_arguments).network.namespace
    return _profile_in(namespace, node, ros_arguments)


def _profile_in(namespace: str | None, node: str, ros_arguments: Sequence[str]) -> Profile:
    parameters: dict[str, Any] = {}
    for option, value in pairwise(ros_arguments):
        if option in ("-p", "--param"):
            parameters.update(_on_command_line(value, node))
        elif option == "--params-file":
            parameters.update(_in_file(Path(value), node, namespace))
    profile = str(parameters.pop("profile", "default"))
    return load_profile(
        profile, {k: v for k, v in parameters.items() if not k.startswith(_ROS_OWN)}
    )
