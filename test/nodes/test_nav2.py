"""The simulated robot with each back end, over real DDS and with the real models."""

import json
import math
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from action_msgs.msg import GoalStatus
from geometry_msgs.msg import PoseStamped, Twist
from nav2_msgs.action import NavigateToPose
from nav_msgs.msg import Odometry, Path
from rclpy.action import ActionClient
from rclpy.parameter import Parameter
from std_msgs.msg import Header
from visualization_msgs.msg import MarkerArray
from wary_ros.msg import Status

from common import json_lines
from graph import BRISK, Graph, sets, until
from standins import nav2
from standins.nav2_node import ORIGIN, Localiser, Nav2Node
from wary.geometry import Pose
from wary.nodes.to_ros import pose_message
from wary.records.from_ros import pose_of
from wary.support.files import read_json

pytestmark = pytest.mark.real_time
PERSON = {"ahead_m": 2.2, "left_m": -4.5, "walks_to_left_m": 9, "starts_within_m": 3}
LIGHT = {"control": "light", "approach_m": 2, "first_change_s": 9, "green_s": 99}
# In this street, no house behind a light passes for a second one, which would hold the robot.
SCENARIO = {"seed": 7, "junctions": [LIGHT | {"people": [PERSON]}, LIGHT | {"approach_m": 6}]}
SCENARIO["junctions"][1]["first_change_s"] = 26
FIRST_M, SECOND_M, ROOM_M, DOCK_M = 1.4, 17.8, 12.8, 14.5
PROFILES = {
    "follower": {},
    "nav2": {"executor": {"back_end": "nav2"}, "topics": {"velocity": "cmd_vel_guarded"}},
}
LEAN = sets(
    "nodes=sim,perception,clarifier,planner,gate,executor,base,mission",
    "planner.watches=false",
    "perception.max_rate_hz=1.5",
    "perception.quick_hz=0",
    "executor.peer_timeout_s=5",
    "topics.depth=",
    "executor.max_wait_s=25",
)


def on_map(x_m, **more):
    pose = ORIGIN.then(x_m, 0)
    return {"x_m": pose.x_m, "y_m": pose.y_m, "yaw_deg": math.degrees(pose.yaw_rad), **more}


@contextmanager
def running(folder, back_end):
    places = {"mail room": on_map(ROOM_M), "dock": on_map(DOCK_M)}
    lines = {f"at {x_m}": on_map(x_m, signal="traffic_light") for x_m in (FIRST_M, SECOND_M)}
    site = {"mission": {"places": "places.yaml"}, "route": {"frame": "map"}}
    site["sim"] = {"scenario": "street.yaml", "report": "score.json"}
    for name, content in {
        "places": {"places": places, "lines": lines},
        "street": SCENARIO,
        "profile": {"extends": "sim", **site, **PROFILES[back_end]},
    }.items():
        (folder / f"{name}.yaml").write_text(json.dumps(content))
    with Graph() as graph:
        Localiser(graph.node)
        own = SimpleNamespace(graph=graph, folder=folder, odometry=graph.listen(Odometry, "odom"))
        if back_end == "nav2":
            server = graph.named(
                "controller_server", parameter_overrides=[Parameter("use_sim_time", value=True)]
            )
            own.nav2, own.server = Nav2Node(server, stamped=True, speed_mps=1.0), server
            server.set_parameters([Parameter(own.nav2.allowance, value=4.0)])
        graph.start("up", folder / "profile.yaml", *LEAN, *BRISK)
        yield own


def x_m(run):
    return pose_of(run.odometry[-1]).x_m


def delivers(run):
    ended = run.graph.command(
        "Go to the mail room, then go to the dock.", "--profile", run.folder / "profile.yaml"
    )
    assert (ended["outcome"], x_m(run)) == ("done", pytest.approx(DOCK_M, abs=0.35)), ended
    assert all(words in ended["told"] for words in ("green", "pedestrian")), ended["told"]
    score = read_json(run.folder / "score.json")
    assert (score["violations"], score["collisions"]) == ([], []), score


def test_a_mission_with_places_a_light_and_a_person_with_the_follower(tmp_path):
    with running(tmp_path, "follower") as run:
        delivers(run)


@pytest.fixture(scope="class")
def run(tmp_path_factory):
    with running(tmp_path_factory.mktemp("nav2"), "nav2") as own:
        own.goals = ActionClient(own.graph.node, NavigateToPose, "navigate_to_pose")
        yield own


def send_from_outside(run, x_m):
    goal = PoseStamped(header=Header(frame_id="map"), pose=pose_message(ORIGIN.after(Pose(x_m))))
    sent = run.goals.send_goal_async(NavigateToPose.Goal(pose=goal))
    until(sent.done)
    return sent.result().get_result_async()


class TestWithNav2:
    def test_the_same_mission(self, run):
        routes = run.graph.listen(Path, "wary/world/route")
        delivers(run)
        assert [goal.state for goal in run.nav2.nav2.goals] == [nav2.SUCCEEDED] * 2
        assert (run.nav2.nav2.failures, any(own.poses for own in routes)) == ([], True)

    def test_a_goal_from_outside_is_held_at_red_and_goes_on_at_green(self, run):
        statuses = run.graph.listen(Status, "wary/status")
        shown = run.graph.listen(MarkerArray, "wary/world/things")
        result = send_from_outside(run, SECOND_M + 3)
        until(lambda: statuses and "red light" in statuses[-1].text)
        until(lambda: any("red light" in own.text for all_ in shown for own in all_.markers))
        assert x_m(run) == pytest.approx(SECOND_M, abs=0.4)
        until(result.done)
        assert (result.result().status, run.nav2.nav2.failures) == (GoalStatus.STATUS_SUCCEEDED, [])
        assert read_json(run.folder / "score.json")["violations"] == []
        assert until(lambda: run.server.get_parameter(run.nav2.allowance).value == 4.0)

    def test_a_stop_cancels_a_goal_from_outside(self, run):
        was_m, result = x_m(run), send_from_outside(run, SECOND_M + 30)
        until(lambda: x_m(run) > was_m + 0.2)
        assert run.graph.run("stop").returncode == 0
        until(result.done)
        assert result.result().status == GoalStatus.STATUS_CANCELED


def test_the_doctor_finds_a_velocity_that_bypasses_wary():
    with Graph() as graph:
        Nav2Node(graph.named("controller_server"))
        graph.named("wheels").create_subscription(Twist, "cmd_vel", id, 1)
        odometry = graph.node.create_publisher(Odometry, "odom", 1)
        graph.node.create_timer(
            0.05, lambda: odometry.publish(Odometry(header=Header(frame_id="odom")))
        )
        quick = ("--quick", "--json", "--listen", 1, *sets("nodes=camera,base", "topics.scan="))
        rows = json_lines(graph.run("doctor", "nav2", *quick).stdout)
    told = " ".join(f"{row['text']}; {row['remedy']}" for row in rows)
    assert (
        f"wheels takes Nav2's velocity past wary; remap that to {graph.namespace}/cmd_vel_g" in told
    )
    assert "it does not place 'odom' in 'map'; start the localiser" in told
    assert "it allows 10 s, and will wait while wary holds" in told
