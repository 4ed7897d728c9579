"""wary up and wary node: start a profile's processes, or one of them."""

import argparse
import gc
import importlib.util
import logging
import os
import signal
import sys
import time
from contextlib import closing
from typing import TYPE_CHECKING

from wary.cli import _options as options
from wary.errors import BadInputError, UnavailableError

if TYPE_CHECKING:
    from wary.profile import Profile

_log = logging.getLogger(__name__)


def add_to(commands: options.Commands) -> None:
    up = options.subcommand(commands, "up", "start a profile's nodes, until Ctrl-C", _up)
    options.add_profile(up, positional=True)
    up.add_argument("--source", help="an image, folder, video, bag, stream URL or device number")
    up.add_argument("--scenario", help="for the sim profile: a shipped name, or a YAML file")
    up.add_argument("--route", metavar="FILE", help="keep to this route, from `wary teach`")
    node = options.subcommand(commands, "node", "run one node", _node)
    node.add_argument("name", help="camera, perception, clarifier, planner, gate, executor, ...")
    node.add_argument(
        "ros_arguments", nargs=argparse.REMAINDER, help="--ros-args -p profile:=NAME ..."
    )


def require_ros() -> None:
    for module in ("rclpy", "wary_ros"):
        if importlib.util.find_spec(module) is None:
            raise UnavailableError(
                f"this needs ROS 2, and {module} is missing: use ./run, or source the workspace "
                "in which colcon built wary_ros"
            )


def end_as_on_ctrl_c() -> None:
    """So that a command which is told to end still ends the nodes that it has started."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)


def check_before_start(profile: "Profile") -> None:
    """Finds bad input once, so that eight processes do not each report it."""
    from wary._optional import needed
    from wary.camera._sources import frames_of, is_live
    from wary.domain import load_domain
    from wary.gate._calibration import load_nonconformity
    from wary.gate._certificate import load_certificate
    from wary.motion._surroundings import load_ways
    from wary.perception._perceiver import load_trained_parts
    from wary.planning._adapter import check_adapter
    from wary.sim._scenario import load_scenario

    domain = load_domain(profile.domain)
    if "camera" in profile.nodes and not is_live(profile.camera.source):
        next(frames_of(profile.camera))
    if "sim" in profile.nodes:
        load_scenario(profile.sim.scenario)
    if "perception" in profile.nodes:
        load_trained_parts(domain, profile.perception)
    if "gate" in profile.nodes:
        load_nonconformity(domain, profile)
        load_certificate(domain, profile)
    if "executor" in profile.nodes:
        load_ways(profile.route)
    if profile.base.dialect == "carla":
        needed("carla_msgs.msg")
    if "planner" in profile.nodes:
        check_adapter(profile.planner)


def _up(arguments: argparse.Namespace) -> int:
    from wary.nodes._launcher import Stack

    check_before_start(options.profile_of(arguments))
    require_ros()
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda caught, _: signals.append(caught))
    with closing(Stack(arguments.profile, options.overrides_of(arguments))) as stack:
        _log.info("starting %s; Ctrl-C ends them", ", ".join(stack.running))
        while not signals:
            if not stack.tend(time.monotonic()):
                return options.BAD_INPUT  # The node has said why.
            time.sleep(0.1)
    return options.DONE


def _node(arguments: argparse.Namespace) -> int:
    gc.disable()  # Until the node runs: a start makes many objects, and little garbage.
    from typing import get_args

    from wary._schema import suggestion
    from wary.profile import NodeName

    if arguments.name not in get_args(NodeName):
        raise BadInputError(
            f"no node '{arguments.name}'{suggestion(arguments.name, get_args(NodeName))}"
        )
    require_ros()
    from wary.nodes._run import run_node

    run_node(arguments.name, arguments.ros_arguments)
    sys.stderr.flush()
    os._exit(options.DONE)  # A model in mid-pass would hold an orderly exit up for seconds.
