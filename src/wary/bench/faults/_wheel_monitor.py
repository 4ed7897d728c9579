"""A process that notes how fast the simulator's own wheels turn, whatever they were told.

The benchmark itself passes frames on through shared memory, where a frozen node can hold it up.
"""

import contextlib
import os
import sys
import time
from typing import Any

import rclpy
from nav_msgs.msg import Odometry

from wary.nodes.network import configure_dds
from wary.nodes.operating.launcher import start, stop
from wary.nodes.processes import Process
from wary.profile import load_profile


class WheelMonitor:
    """`speeds` has each speed after its time on the steady clock, which all processes share."""

    def __init__(self, topic: str, discovery: str) -> None:
        self._reading, writing = os.pipe()
        os.set_blocking(self._reading, False)
        command = (sys.executable, "-m", __name__, topic, discovery)
        self._running = start([Process("wheels", command)], writing)
        os.close(writing)
        self._rest, self.speeds = b"", list[tuple[float, float]]()

    def take_in(self) -> None:
        with contextlib.suppress(BlockingIOError):
            *lines, self._rest = (self._rest + os.read(self._reading, 1 << 20)).split(b"\n")
            noted = (line.split()[1:] for line in lines if line.startswith(b"speed "))
            self.speeds += [(float(at_s), float(speed)) for at_s, speed in noted]

    def close(self) -> None:
        stop(self._running)
        os.close(self._reading)


def _listen(topic: str, discovery: str) -> None:
    def note(odometry: Any) -> None:
        print("speed", time.monotonic(), odometry.twist.twist.linear.x, flush=True)

    network = load_profile("default", {"network.discovery": discovery}).network
    configure_dds(network, shares_memory=False)
    rclpy.init(args=[])
    node = rclpy.create_node(f"wheels_{os.getpid()}")
    node.create_subscription(Odometry, topic, note, 50)
    rclpy.spin(node)


if __name__ == "__main__":
    _listen(*sys.argv[1:])
