"""What the nodes of 0.1 offered over DDS, and the console over HTTP."""

import time
from types import SimpleNamespace

import httpx
import pytest
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import String
from wary_ros.msg import Heartbeat, Junction

from common import json_lines
from graph import BRISK, PATIENT, Graph, sets, until
from release.surface import STORED, check_line, graph_of, offered

pytestmark = pytest.mark.real_time
TOKEN = "a-made-up-token"
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
NODES = "sim,perception,clarifier,planner,gate,executor,base,brake,mission,recorder,console"


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    """The simulated robot, in the stored scenario and on the stored route."""
    with Graph() as graph, pytest.MonkeyPatch.context() as patch:
        patch.setenv("WARY_CONSOLE_TOKEN", TOKEN)
        beats = graph.listen(Heartbeat, "wary/heartbeat")
        addresses = graph.listen(String, "wary/console", LATCHED)
        files = ["--scenario", STORED / "scenario.yaml", "--route", STORED / "route.yaml"]
        settings = sets(f"nodes={NODES}", "topics.clock=clock", "planner.watches=false")
        settings += sets(f"records.folder={tmp_path_factory.mktemp('records')}", "sim.camera_hz=2")
        graph.start("up", "sim", *files, *PATIENT, *BRISK, *settings)
        # On topics of its own, or it would speak over the simulator's camera.
        apart = sets("nodes=camera", "topics.image=film/image", "topics.camera_info=film/info")
        graph.start("up", "replay", "--source", STORED / "frames", *apart)
        until(lambda: {beat.node for beat in beats} >= {"camera", *NODES.split(",")})
        address, headers = until(lambda: addresses)[0].data, {"Authorization": f"Bearer {TOKEN}"}
        with httpx.Client(base_url=address, headers=headers, trust_env=False) as console:
            yield SimpleNamespace(graph=graph, console=console)


def test_each_node_offers_and_hears_what_it_did(stack):
    def lost():
        node, namespace = stack.graph.node, stack.graph.namespace
        now = {
            f"{name} {line}"
            for name, own in node.get_node_names_and_namespaces()
            if own == namespace
            for line in graph_of(node, name, namespace)
        }
        return sorted(set(offered("graph")) - now)

    deadline_s = time.monotonic() + 20  # Discovery takes its time.
    until(lambda: not lost() or time.monotonic() > deadline_s)
    assert lost() == []


@pytest.mark.parametrize("name", ["verdict", "junction", "base_state", "status", "question"])
def test_a_latched_topic_is_still_latched(stack, name):
    topic = f"{stack.graph.namespace}/wary/{name}"
    publishers = until(lambda: stack.graph.node.get_publishers_info_by_topic(topic), 20)
    assert {own.qos_profile.durability for own in publishers} == {LATCHED.durability}


def test_the_stored_route_has_its_junction_where_it_was_taught(stack):
    junctions = stack.graph.listen(Junction, "wary/junction", LATCHED)
    until(lambda: stack.graph.run("anchor").returncode == 0, 60)
    until(lambda: junctions and junctions[-1].line_ahead_m == pytest.approx(1.0, abs=0.06), 20)
    assert list(junctions[-1].actions) == ["move_forward"]


def test_the_console_shows_its_page_and_camera_only_for_the_token(stack):
    assert stack.console.get("/").headers["Content-Type"].startswith("text/html")
    until(lambda: stack.console.get("/api/camera/front").status_code != 204, 20)
    assert stack.console.get("/api/camera/front").content[:2] == b"\xff\xd8"
    assert stack.console.get("/api/state").status_code == 200
    assert stack.console.get("/", headers={"Authorization": ""}).status_code == 401


@pytest.mark.parametrize(
    "order", ["resume", "shadow", "arm", "arm_uncertified", "stop", "command", "answer", "cancel"]
)
def test_the_console_takes_an_order(stack, order):
    body = {"text": "Fly to the moon."} if order in ("command", "answer") else None
    reply = stack.console.post(f"/api/{order}", json=body)
    # There is nothing to resume.
    wanted = (409, False) if order == "resume" else (200, True)
    assert (reply.status_code, reply.json()["ok"]) == wanted, reply.text
    check_line("console", reply.json())


def test_stop_and_command_keep_their_statuses_and_keys(stack):
    assert stack.graph.run("stop").returncode == 0
    ran = stack.graph.run("command", "Go straight.", "--json")
    (row,) = json_lines(ran.stdout)
    assert (ran.returncode, row["outcome"]) == (1, "blocked"), row
    check_line("command", row)
