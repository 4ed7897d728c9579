"""A running stack for tests, and a node that listens to it over real DDS."""

import contextlib
import subprocess
import sys
import threading
import time
import uuid

import psutil
import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from common import PROFILE, json_lines, wary
from wary.nodes.network import configure_dds


def until(happened, timeout_s=120):
    deadline_s = time.monotonic() + timeout_s
    while not (result := happened()):
        assert time.monotonic() < deadline_s, "it did not happen in time"
        time.sleep(0.02)
    return result


def sets(*settings):
    return [part for setting in settings for part in ("--set", setting)]


# Two busy cores must not make a node pass for dead.
PATIENT = sets("executor.peer_timeout_s=5")
# A stack that perceives less often leaves a core to the other tests.
PATIENT += sets(
    "perception.max_rate_hz=0.8", "perception.resting_hz=0.5", "executor.agreeing_scenes=2"
)
PATIENT += sets("perception.quick_hz=0")
# For tests of what lies beyond driving: it does not wait for a new green, or crawl on slow scenes.
BRISK = sets("route.fresh_green_wait_s=0", "executor.sight_m=4")
# The nodes that drive, for tests of what lies beyond them.
DRIVING = sets(
    "nodes=perception,clarifier,planner,gate,executor,base,brake,mission", "planner.watches=false"
)


def node_process(stack, name):
    """One of those that a `wary up` of ours has started."""
    return next(own for own in psutil.Process(stack.pid).children() if name in own.cmdline())


class Graph:
    """Everything sits in a namespace of its own, so no other test's nodes can answer."""

    def __init__(self):
        self.namespace = f"/test_{uuid.uuid4().hex[:8]}"
        self.setting = sets(f"network.namespace={self.namespace}", "network.discovery=loopback")
        self._exits = contextlib.ExitStack()

    def __enter__(self):
        configure_dds(PROFILE.network, sends_frames=True)
        context = rclpy.Context()
        rclpy.init(args=[], context=context, signal_handler_options=SignalHandlerOptions.NO)
        self.node = Node("listener", namespace=self.namespace, context=context)
        self._context, self._executor = context, SingleThreadedExecutor(context=context)
        executor, over = self._executor, threading.Event()
        executor.add_node(self.node)

        def spin():
            while not over.is_set():
                executor.spin_once(timeout_sec=0.02)

        spinner = threading.Thread(target=spin, daemon=True)
        spinner.start()
        for leave in (context.shutdown, self.node.destroy_node, spinner.join, over.set):
            self._exits.callback(leave)
        return self

    def __exit__(self, *_):
        self._exits.close()

    def named(self, name, **options):
        """One more node, for a stand-in whose name matters."""
        node = Node(name, namespace=self.namespace, context=self._context, **options)
        self._executor.add_node(node)
        return node

    def listen(self, kind, topic, qos=100):
        heard = []
        self.node.create_subscription(kind, topic, heard.append, qos)
        return heard

    def start(self, *arguments, **options):
        return self.spawn([sys.executable, "-m", "wary", *arguments, *self.setting], **options)

    def spawn(self, command, **options):
        process = subprocess.Popen(list(map(str, command)), text=True, **options)
        self._exits.callback(process.wait, 30)
        self._exits.callback(process.terminate)  # A job in the background ignores SIGINT.
        return process

    def run(self, *arguments, **options):
        return wary(*arguments, *self.setting, **options)

    def command(self, text, *arguments, **options):
        ran = self.run("command", text, "--json", "--wait", 120, *arguments, **options)
        assert ran.stdout, ran.stderr
        return json_lines(ran.stdout)[0] | {"told": ran.stderr, "status": ran.returncode}
