"""DDS's set-up and leftovers, and an operator whose stack starts afresh."""

import fcntl
import json
import os
import subprocess
import sys

from wary_ros.msg import Heartbeat, Status

from graph import Graph, until
from wary.nodes import network
from wary.nodes.node import LATCHED


def test_only_the_segments_of_ended_processes_are_freed(tmp_path):
    ended, living, starting = (tmp_path / f"fastrtps_{digit * 16}_el" for digit in "abc")
    for lock in (ended, living, starting):
        lock.touch()
        lock.with_name(lock.name.removesuffix("_el")).touch()
    for lock in (ended, living):
        os.utime(lock, (0, 0))
    with living.open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        network.free_dead_segments(tmp_path)
    assert sorted(path.name[9] for path in tmp_path.iterdir()) == list("bbcc")


def node(graph, name, *more):
    namespace = f"network.namespace:={graph.namespace}"
    command = [sys.executable, "-m", "wary", "node", name]
    return graph.spawn([*command, "--ros-args", "-p", namespace, *more])


def test_a_stop_needs_no_folder_to_write_in():
    with Graph() as graph:
        node(graph, "base")
        ran = graph.run("stop", "--wait", 120, env=os.environ | {"WARY_CACHE": "/dev/null/none"})
    assert (ran.returncode, ran.stderr) == (0, "")


def test_a_command_ends_when_the_mission_node_starts_afresh():
    with Graph() as graph:
        statuses = graph.listen(Status, "wary/status", LATCHED)
        first = node(graph, "mission")
        command = graph.start("command", "Turn left.", "--json", stdout=subprocess.PIPE)
        until(lambda: any("Waiting for the perception" in own.text for own in statuses))
        beats = graph.listen(Heartbeat, "wary/heartbeat")
        until(lambda: len(beats) > 20)
        first.kill()
        node(graph, "mission")
        ending = json.loads(command.communicate(timeout=60)[0])
    assert ending == {"outcome": "failed", "reason": "The mission node has started afresh."}


def test_a_command_fails_if_a_node_never_starts():
    with Graph() as graph:
        node(graph, "mission", "-p", "mission.reply_timeout_s:=1")
        ending = graph.command("Turn left.")
    assert (ending["outcome"], "perception node" in ending["reason"]) == ("failed", True)
