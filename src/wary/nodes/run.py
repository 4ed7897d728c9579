"""Starts one node from its ROS parameters, and spins it until a signal ends it."""

import ctypes
import gc
import importlib
import os
from collections.abc import Sequence

import rclpy
from rclpy.signals import SignalHandlerOptions

from wary.nodes.claim import claim
from wary.nodes.network import configure_dds
from wary.nodes.node import WaryNode
from wary.nodes.parameters import profile_from
from wary.profile import Profile
from wary.support.signals import note_endings

_SIGNAL_S, _LAST_WORDS_S = 0.1, 0.3
_M_ARENA_MAX = -8
_SENDS_FRAMES = ("camera", "sim", "perception", "mission")
# A process that hangs may hold a lock in shared memory, so these use UDP alone.
_STOPS_THE_ROBOT = ("executor", "base", "brake")
# On a small computer, what stops the robot comes first, and what sees comes before what thinks.
_NICENESS = {"perception": 1, "recorder": 5, "console": 5, "planner": 10}


def run_node(name: str, ros_arguments: Sequence[str]) -> None:
    profile = profile_from(name, ros_arguments)
    with claim(profile, name):
        _spin(name, profile, ros_arguments)


def _spin(name: str, profile: Profile, ros_arguments: Sequence[str]) -> None:
    # Left alone, glibc gives each thread a heap, and each heap keeps room for whole frames.
    ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 2)
    configure_dds(
        profile.network,
        sends_frames=name in _SENDS_FRAMES,
        shares_memory=name not in _STOPS_THE_ROBOT,
    )
    os.nice(_NICENESS.get(name, 0))
    # Threads that spin while they wait would take the cores from the other nodes.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    os.environ.setdefault("KMP_BLOCKTIME", "0")
    rclpy.init(args=list(ros_arguments), signal_handler_options=SignalHandlerOptions.NO)
    kind = getattr(importlib.import_module(f"wary.nodes._{name}"), f"{name.capitalize()}Node")
    node: WaryNode = kind(profile)
    gc.freeze()  # Walking through the libraries' objects would hold the node up for 0.1 s.
    gc.enable()
    # ROS's own handlers would shut the middleware down before the last brake has gone out.
    signals = note_endings()
    try:
        while not signals:
            node.spin(_SIGNAL_S)
    finally:
        node.close()
    node.spin(_LAST_WORDS_S)
    rclpy.shutdown()
