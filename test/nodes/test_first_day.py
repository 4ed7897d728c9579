"""wary init, doctor and mark against a stand-in for a TurtleBot 4, over real DDS."""

import math

import pytest
from geometry_msgs.msg import PoseStamped
from std_msgs.msg import Header

from common import json_lines
from graph import Graph, sets, until
from standins.nav2_node import ORIGIN, Localiser, Nav2Node
from standins.turtlebot import TurtleBot
from wary.geometry import STILL, Pose
from wary.nodes.to_ros import pose_message
from wary.places import read_marks
from wary.profile import load_profile

pytestmark = pytest.mark.real_time
QUICK = ("--quick", "--json", "--listen", 1, *sets("nodes=base", "executor.max_odometry_age_s=1"))


def doctor(graph, profile, *more):
    return {
        own["subject"]: own
        for own in json_lines(graph.run("doctor", profile, *QUICK, *more).stdout)
    }


def test_the_doctor_moves_a_turtlebot_only_if_told_and_finds_wheels_of_the_wrong_size():
    with Graph() as graph:
        robot = TurtleBot(graph.node)
        robot.scale = 2.0
        found = doctor(graph, "turtlebot4")
        assert (all(own["ok"] for own in found.values()), robot.commands) == (True, []), found
        assert found["lidar scan"]["text"].startswith("placed by tf, 0.19 m up; it sees 360")
        assert (
            "wheels' radius" in doctor(graph, "turtlebot4", "--move")["odometry, forward"]["remedy"]
        )
        assert (robot.commands[-1], robot.pose.yaw_rad) == (STILL, 0)
        robot.scale = 1.0
        assert doctor(graph, "turtlebot4", "--move")["odometry, turning"]["ok"]


def test_a_first_profile_for_a_robot_with_nav2_passes_the_doctor_and_takes_marks(tmp_path):
    with Graph() as graph:
        robot, out = TurtleBot(graph.node, "cmd_vel_guarded"), tmp_path / "mine.yaml"
        Localiser(graph.node)
        Nav2Node(graph.named("controller_server"), stamped=True)
        ran = graph.run("init", "--out", out, "--listen", 1)
        profile = load_profile(out)
        assert (profile.executor.back_end, profile.route.frame) == ("nav2", "map"), ran.stdout
        assert (profile.topics.image, profile.topics.scan) == ("oakd/rgb/preview/image_raw", "scan")
        camera = profile.camera
        assert (camera.height_m, camera.ahead_m, camera.pitch_deg) == (0.24, -0.06, 0)
        assert (camera.field_of_view_deg, "/" + profile.network.namespace) == (64, graph.namespace)
        assert [own for own in doctor(graph, out).values() if not own["ok"]] == []
        assert (graph.run("init", "--out", out).returncode, robot.commands) == (2, [])

        robot.pose, site = (
            Pose(3, 0, 0.5),
            ("--profile", out, *sets(f"mission.places={tmp_path}/p.yaml")),
        )
        assert 'The place "mail room" is at' in graph.run("mark", "Mail", "room", *site).stdout
        marker = graph.start("mark", "gate", "--rviz", "--signal", "traffic light", *site)
        arrows = graph.node.create_publisher(PoseStamped, "wary/mark", 1)
        arrow = PoseStamped(header=Header(frame_id="odom"), pose=pose_message(Pose(5, 1, 0)))
        until(lambda: arrows.publish(arrow) or marker.poll() is not None)
    marks = read_marks(str(tmp_path / "p.yaml"))
    for found, wanted in (
        (marks.places["mail room"], robot.pose),
        (marks.lines["gate"].pose, Pose(5, 1)),
    ):
        off = ORIGIN.after(wanted).to(found)
        assert math.hypot(off.x_m, off.y_m, off.yaw_rad) < 0.02
    assert marks.lines["gate"].signal == "traffic_light"
