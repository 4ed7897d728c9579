"""Runs inside a network namespace of its own: FRAME. The planner sits in another, across a cable.

It prints how the mission ended after the cable was cut, and the last velocity.
"""

import json
import socket
import subprocess
import sys
from pathlib import Path

from geometry_msgs.msg import Twist

from common import PROFILE
from graph import PATIENT, Graph, sets, until


def shell(script, *prefix):
    subprocess.run([*prefix, "sh", "-ec", script], check=True)


def main(frame):
    with Graph() as graph:
        graph.setting += sets("network.discovery=subnet")  # Of these two namespaces, and no more.
        other = graph.spawn(["unshare", "--net", "sleep", "600"])
        until(
            lambda: (
                Path(f"/proc/{other.pid}/ns/net").readlink() != Path("/proc/self/ns/net").readlink()
            )
        )
        there = ["nsenter", f"--net=/proc/{other.pid}/ns/net"]
        shell(f"ip link add name cable type veth peer name cable netns {other.pid}")
        up = "ip addr add 192.0.2.{}/24 dev cable; ip link set cable up; ip link set lo up"
        shell(up.format(1))
        shell(up.format(2), *there)
        settings = [
            "-p",
            "network.discovery:=subnet",
            "-p",
            f"network.namespace:={graph.namespace}",
        ]
        graph.spawn(
            [*there, sys.executable, "-m", "wary", "node", "planner", "--ros-args", *settings]
        )
        nodes = ",".join(
            name for name in PROFILE.nodes if name not in ("planner", "recorder", "console")
        )
        graph.start("up", "replay", "--source", frame, *PATIENT, *sets(f"nodes={nodes}"))
        twists = graph.listen(Twist, "cmd_vel")
        text = "Go straight for 3 metres, then turn left."
        mission = graph.start("command", text, "--json", "--wait", 120, stdout=subprocess.PIPE)
        until(lambda: any(twist.linear.x for twist in twists), timeout_s=180)
        shell("ip link set cable down", *there)
        ended = json.loads(mission.communicate(timeout=120)[0])
        print(
            json.dumps(
                ended
                | {
                    "turned": any(t.angular.z > 0.1 for t in twists),
                    "last_mps": twists[-1].linear.x,
                }
            )
        )


if __name__ == "__main__":
    shell("ip link set lo up")
    assert [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en", "wl"))] == []
    main(sys.argv[1])
