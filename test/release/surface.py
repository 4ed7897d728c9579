"""Describes what this version offers, in the form of the snapshots in offered/."""

import argparse
import dataclasses
import enum
import functools
import importlib
import inspect
import json
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest
from pydantic import BaseModel

from common import ROOT
from wary.cli import main

HERE = Path(__file__).resolve().parent
STORED = HERE / "stored"
# docs/python.md leaves these out.
NOTES = {"Leg": {"joined_by", "uncounted"}, "Command": {"said", "leftover", "defiant"}}
ONLY = {
    "Domain": set(),
    "Command": set(),
    "Scene": {"of", "named", "plausible"},
    "Leg": {"in_words"},
    "Gate": {"judge", "certified_at"},
    "Perceiver": {"perceive"},
    "Planner": {"plan"},
}


def offered(name):
    """What release 0.1 offered."""
    return json.loads((HERE / "offered" / f"{name}.json").read_text())


def resolve(dotted):
    """Such as wary.scene.Scene.of."""
    package, module, *names = dotted.split(".")
    return functools.reduce(getattr, names, importlib.import_module(f"{package}.{module}"))


def _shown(value):
    """A default, without the name of any module that may move."""
    if isinstance(value, enum.Enum):
        return repr(value.value)
    if isinstance(value, BaseModel) or dataclasses.is_dataclass(value):
        return "<object>"
    return "<function>" if callable(value) else repr(value)


def arguments_of(thing):
    """Each as [name, kind], and its default if it has one."""
    notes, by_place, found = NOTES.get(thing.__name__, ()), True, []
    for own in inspect.signature(thing).parameters.values():
        if own.name in notes:
            by_place = False  # No program can pass what follows by its place.
        elif own.name != "self":
            kind = own.kind.name.lower() if by_place else "keyword_only"
            default = [] if own.default is own.empty else [_shown(own.default)]
            found.append([own.name, kind, *default])
    return found


def fields_of(kind):
    if issubclass(kind, BaseModel):
        names = kind.model_fields
    elif dataclasses.is_dataclass(kind):
        names = [field.name for field in dataclasses.fields(kind)]
    else:
        names = getattr(kind, "_fields", ())
    return [n for n in names if n[0] != "_" and n not in NOTES.get(kind.__name__, ())]


def members_of(kind):
    """The names of a class's public methods and properties."""
    own = [base for base in kind.__mro__ if base.__module__.startswith("wary.")]
    sorts = (property, functools.cached_property, classmethod, staticmethod)
    names = {
        name
        for base in own
        for name, value in vars(base).items()
        if name[0] != "_" and (inspect.isfunction(value) or isinstance(value, sorts))
    }
    return sorted(ONLY.get(kind.__name__, names))


def described(dotted):
    thing = resolve(dotted)
    if isinstance(thing, property | functools.cached_property):
        return {"is": "property"}
    if inspect.isroutine(thing):
        return {"is": "function", "arguments": arguments_of(thing)}
    if not inspect.isclass(thing) or not thing.__module__.startswith("wary."):
        return {"is": "alias"}
    if issubclass(thing, enum.Enum):
        members = {member.name: member.value for member in thing}
        return {"is": "enum", "of_text": issubclass(thing, str), "members": members}
    if issubclass(thing, Exception):
        return {"is": "error", "bases": [base.__name__ for base in thing.__mro__[1:-2]]}
    return {"is": "class", "fields": fields_of(thing), "arguments": arguments_of(thing)}


class _Caught(Exception):
    pass


def _parser():
    """Taken from `main` as it begins to parse, wherever it has been built."""

    def catch(parser, *_, **__):
        raise _Caught(parser)

    with mock.patch.object(argparse.ArgumentParser, "parse_known_args", catch):
        try:
            main([])
        except _Caught as caught:
            return caught.args[0]
    raise AssertionError("the command line is no longer read by argparse")


def commands(parser=None, words="wary"):
    """By keys such as `wary plan`, `wary plan --json`, and `wary plan #0` for a positional."""
    parser, found, place = parser or _parser(), {words: {}}, 0
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, own in action.choices.items():
                found |= commands(own, f"{words} {name}")
        elif not isinstance(action, argparse._HelpAction):
            entry = {"takes": 1 if action.nargs is None else action.nargs}
            entry["required"] = action.required
            if isinstance(action, argparse._AppendAction):
                entry["repeats"] = True
            if action.choices:
                entry["choices"] = list(action.choices)
            if action.nargs != 0 and action.default not in (None, [], argparse.SUPPRESS):
                entry["default"] = str(action.default)
            found |= {f"{words} {name}": entry for name in action.option_strings or [f"#{place}"]}
            place += not action.option_strings
    return found


def keys_of(kind):
    """The dotted keys of a profile or a domain, each with its choices if it has any."""
    schema = kind.model_json_schema()

    def walk(node, path):
        if "$ref" in node:
            node = schema["$defs"][node["$ref"].rpartition("/")[2]]
        yield path, node.get("enum", [])
        for name, own in node.get("properties", {}).items():
            yield from walk(own, f"{path}.{name}".lstrip("."))
        for own in (*node.get("anyOf", ()), node.get("items")):
            yield from walk(own, path) if own else ()
        if isinstance(own := node.get("additionalProperties"), dict):
            yield from walk(own, f"{path}.*")

    found = {}
    for path, choices in walk(schema, ""):
        found[path] = found.get(path, []) + choices
    return {path: choices for path, choices in found.items() if path}


def launched(name, **given):
    """A launch file's arguments with their defaults, and a call that gives its commands.

    ROS's launch system is not in the embedded environment, so a stand-in takes its place.
    """
    standin = SimpleNamespace(
        LaunchDescription=list,
        DeclareLaunchArgument=lambda name, default_value=None, **_: (name, default_value),
        OpaqueFunction=lambda function, args=(): lambda context: function(context, *args),
        LaunchConfiguration=lambda name: SimpleNamespace(perform=lambda context: context[name]),
        ExecuteProcess=lambda cmd, **_: cmd,
    )
    with pytest.MonkeyPatch.context() as patch:
        for module in ("launch", "launch.actions", "launch.substitutions"):
            patch.setitem(sys.modules, module, standin)
        entries = runpy.run_path(str(ROOT / "launch" / name))["generate_launch_description"]()
    declared = dict(own for own in entries if isinstance(own, tuple))
    return declared, lambda: [c for own in entries if callable(own) for c in own(declared | given)]


def interface(name):
    """The lines of each part, such as a request and its response, of msg/Leg.msg or the like."""
    parts = (ROOT / "src" / "wary_ros" / name).read_text().split("\n---")
    lines = ([" ".join(x.partition("#")[0].split()) for x in part.splitlines()] for part in parts)
    return [
        {
            "fields": [line for line in own if line and "=" not in line.replace("<=", "")],
            "constants": [line for line in own if "=" in line.replace("<=", "")],
        }
        for own in lines
    ]


def shape_of(value, path=""):
    """The dotted keys of a JSON value, each with its type."""
    kinds = {bool: "flag", int: "number", float: "number", str: "text", list: "list", dict: "keys"}
    found = {path: kinds.get(type(value), "null")} if path else {}
    if isinstance(value, dict):
        for key, own in value.items():
            found |= shape_of(own, f"{path}.{key}".lstrip("."))
    elif isinstance(value, list):
        for own in value:
            found |= shape_of(own, f"{path}[]")
    return found


def check_line(case, row):
    """A key that 0.1 printed is still there, and of the same type unless it was null."""
    then, now = offered("lines")[case], shape_of(row)
    assert then.keys() - now.keys() == set()
    typed = {key: kind for key, kind in then.items() if kind != "null"}
    assert {key: now[key] for key in typed} == typed


def graph_of(node, name, namespace):
    """What a running node offers and uses, as lines such as `publishes wary/scene TYPE`."""
    from rclpy.action import get_action_server_names_and_types_by_node as actions

    found = {
        "publishes": node.get_publisher_names_and_types_by_node(name, namespace),
        "hears": node.get_subscriber_names_and_types_by_node(name, namespace),
        "serves": node.get_service_names_and_types_by_node(name, namespace),
        "runs": actions(node, name, namespace),
    }
    return sorted(
        f"{verb} {topic.removeprefix(f'{namespace}/')} {kind}"
        for verb, topics in found.items()
        for topic, kinds in topics
        for kind in kinds
    )
