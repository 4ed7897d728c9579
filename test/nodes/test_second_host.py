"""The planner node on another host, and a link that breaks in mid-mission."""

import os
import subprocess
import sys

import pytest

from common import ROOT, json_lines

pytestmark = pytest.mark.real_time
APART = ["unshare", "--map-root-user", "--net"]


def test_a_cut_link_ends_the_mission_standing(plain_frames):
    probe = [*APART, "sh", "-c", "ip link add name one type veth peer name other"]
    if subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("needs iproute2, and the right to make network namespaces")
    command = [
        *APART,
        sys.executable,
        ROOT / "test/nodes/second_host.py",
        plain_frames["green_light"],
    ]
    path = os.pathsep.join([str(ROOT / "test"), os.environ.get("PYTHONPATH", "")])
    env = os.environ | {"PYTHONPATH": path}
    ran = subprocess.run(command, capture_output=True, text=True, env=env)
    assert ran.returncode == 0, ran.stderr
    assert json_lines(ran.stdout) == [
        {
            "outcome": "failed",
            "reason": "The planner node has stopped answering.",
            "turned": False,
            "last_mps": 0,
        }
    ]
