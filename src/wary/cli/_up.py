"""wary up and wary node: start a profile's processes, or one of them."""

import argparse
import ctypes
import importlib.util
import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from wary.cli import _options as options
from wary.errors import BadInputError, UnavailableError

if TYPE_CHECKING:
    from wary.nodes import Process
    from wary.profile import Profile

_log = logging.getLogger(__name__)
_SET_PARENT_DEATH_SIGNAL = 1
_GRACE_S = 5.0


def add_to(commands: options.Commands) -> None:
    up = options.subcommand(commands, "up", "start a profile's nodes, until Ctrl-C", _up)
    options.add_profile(up, positional=True)
    up.add_argument("--source", help="an image, folder, video, bag, stream URL or device number")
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


def check_before_start(profile: "Profile") -> None:
    """Finds bad input once, so that eight processes do not each report it."""
    from wary.camera._sources import frames_of, is_live
    from wary.domain import load_domain
    from wary.gate._calibration import load_nonconformity
    from wary.perception._perceiver import load_trained_parts

    domain = load_domain(profile.domain)
    if "camera" in profile.nodes and not is_live(profile.camera.source):
        next(frames_of(profile.camera))
    if "perception" in profile.nodes:
        load_trained_parts(domain, profile.perception)
    if "gate" in profile.nodes:
        load_nonconformity(domain, profile)


def _end_with_parent() -> None:
    """Even if `wary up` is killed outright, no node drives on without it."""
    ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGTERM)


def start(
    processes: Sequence["Process"], output: int | None = None
) -> dict[str, "subprocess.Popen[bytes]"]:
    environment = {"RCUTILS_CONSOLE_OUTPUT_FORMAT": "{name}: {message}", **os.environ}
    environment["PYTHONSAFEPATH"] = "1"  # A file in the working folder is no module of ours.
    return {
        process.name: subprocess.Popen(
            process.command,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            preexec_fn=_end_with_parent,
        )
        for process in processes
    }


def stop(running: dict[str, "subprocess.Popen[bytes]"]) -> None:
    for process in running.values():
        process.terminate()
    deadline_s = time.monotonic() + _GRACE_S
    for process in running.values():
        try:
            process.wait(max(deadline_s - time.monotonic(), 0))
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def _up(arguments: argparse.Namespace) -> int:
    from wary.nodes import processes_of

    check_before_start(options.profile_of(arguments))
    require_ros()
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda caught, _: signals.append(caught))
    running = start(processes_of(arguments.profile, options.overrides_of(arguments)))
    _log.info("starting %s; Ctrl-C ends them", ", ".join(running))
    status = options.DONE
    try:
        while running and not signals:
            for name, process in list(running.items()):
                if process.poll() == options.BAD_INPUT:
                    return options.BAD_INPUT  # The node has said why.
                if process.returncode is not None and not signals:
                    _log.error("the %s node has ended, with status %d", name, process.returncode)
                    status = options.FAILED
                    del running[name]
            time.sleep(0.1)
    finally:
        stop(running)
    return status


def _node(arguments: argparse.Namespace) -> int:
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
