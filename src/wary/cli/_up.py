"""wary up and wary node: start a profile's processes, or one of them."""

import argparse
import gc
import logging
import os
import shutil
import sys
import time
from contextlib import ExitStack, closing

from wary.cli import _options as options
from wary.errors import BadInputError, UnavailableError
from wary.support.optional import require_ros
from wary.support.signals import note_endings

_log = logging.getLogger(__name__)


def add_to(commands: options.Commands) -> None:
    up = options.subcommand(commands, "up", "start a profile's nodes, until Ctrl-C", _up)
    options.add_profile(up, positional=True, default=None)
    up.add_argument("--source", help="an image, folder, video, bag, stream URL or device number")
    up.add_argument("--scenario", help="for the sim profile: a shipped name, or a YAML file")
    up.add_argument("--route", metavar="FILE", help="keep to this route, from `wary teach`")
    up.add_argument("--list", action="store_true", help="print the processes, and start none")
    up.add_argument("--rviz", action="store_true", help="start RViz too, with wary's layout")
    node = options.subcommand(commands, "node", "run one node", _node)
    node.add_argument("name", help="camera, perception, clarifier, planner, gate, executor, ...")
    node.add_argument(
        "ros_arguments", nargs=argparse.REMAINDER, help="--ros-args -p profile:=NAME ..."
    )


def _up(arguments: argparse.Namespace) -> int:
    from wary.nodes.claim import check_unclaimed
    from wary.nodes.layouts import rviz_process
    from wary.nodes.operating.launcher import Stack, start, stop
    from wary.nodes.preflight import check_before_start, with_scenarios_robot
    from wary.nodes.processes import processes_of
    from wary.profile import load_profile

    overrides = with_scenarios_robot(arguments.profile, options.overrides_of(arguments))
    check_before_start(profile := load_profile(arguments.profile, overrides))
    check_unclaimed(profile)
    require_ros()
    viewers = [rviz_process(profile)] if arguments.rviz else []
    if arguments.list:
        for process in (*processes_of(arguments.profile, overrides), *viewers):
            options.print_json(vars(process))
        return options.DONE
    if viewers and not shutil.which("rviz2"):
        raise UnavailableError("there is no rviz2 on the PATH; the embedded environment has none")
    signals = note_endings()
    with closing(Stack(arguments.profile, overrides)) as stack, ExitStack() as exits:
        exits.callback(stop, start(viewers))
        _log.info("starting %s; Ctrl-C ends them", ", ".join(stack.running))
        while not signals:
            if not stack.tend(time.monotonic()):
                return options.BAD_INPUT  # The node has said why.
            time.sleep(0.1)
    return options.DONE


def _node(arguments: argparse.Namespace) -> int:
    gc.disable()  # Until the node runs: a start makes many objects, and little garbage.
    from typing import get_args

    from wary.profile import NodeName
    from wary.support.schema import suggestion

    if arguments.name not in get_args(NodeName):
        raise BadInputError(
            f"no node '{arguments.name}'{suggestion(arguments.name, get_args(NodeName))}"
        )
    require_ros()
    from wary.nodes.run import run_node

    run_node(arguments.name, arguments.ros_arguments)
    sys.stderr.flush()
    os._exit(options.DONE)  # A model in mid-pass would hold an orderly exit up for seconds.
