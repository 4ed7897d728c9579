"""The jackal profile against stand-ins of both dialects, over real DDS and with the real models."""

import math
import subprocess
import time
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from nav_msgs.msg import Odometry
from sensor_msgs.msg import CameraInfo, JointState
from std_msgs.msg import Float64MultiArray
from trajectory_msgs.msg import JointTrajectory
from wary_ros.msg import Scene

from common import json_lines, tiles
from graph import BRISK, DRIVING, PATIENT, Graph, sets, until
from standins.jackal import Jackal
from wary.geometry import STILL, Velocity
from wary.motion.route_file import read_route
from wary.nodes.pan import PanHead
from wary.perception import read_image
from wary.profile import load_profile

pytestmark = pytest.mark.real_time
LEFT = "Turn left at the traffic light."
QUICK = BRISK + sets("executor.max_speed_mps=1", "executor.max_acceleration_mps2=1")
# The stand-in paints grey what a turn brings into view, and that is a covered lens.
QUICK += sets("perception.lookout=")
COMPRESSED = sets("topics.image=sensors/camera_0/color/compressed")


@contextmanager
def running(plain_frames, is_new):
    with Graph() as graph:
        robot = Jackal(
            graph.node, read_image(plain_frames["green_light"]), is_new, compressed=is_new
        )
        settings = COMPRESSED if is_new else sets("perception.quick_hz=1")
        graph.start("up", "jackal", *PATIENT, *DRIVING, *QUICK, *settings)
        yield SimpleNamespace(graph=graph, robot=robot)


@pytest.fixture(scope="class")
def jazzy(plain_frames):
    with running(plain_frames, is_new=True) as jackal:
        yield jackal


@pytest.mark.long
def test_humbles_dialect_with_raw_frames(plain_frames):
    with running(plain_frames, is_new=False) as jackal:
        assert jackal.graph.run("arm", "--uncertified", "--wait", 120).returncode == 0
        quick_scenes = jackal.graph.listen(Scene, "wary/quick_scene")
        ended = jackal.graph.command("Go straight for 2 metres.")
        assert (ended["outcome"], jackal.robot.pose.x_m) == ("done", pytest.approx(2, abs=0.2)), (
            ended
        )
        assert quick_scenes


def turn_left(jackal):
    ended = jackal.graph.command(LEFT)
    assert ended["outcome"] == "done", ended
    assert math.degrees(jackal.robot.pose.yaw_rad) == pytest.approx(90, abs=10)


class TestJazzysDialectWithCompressedFrames:
    def test_it_starts_in_shadow_and_drives_once_it_is_armed(self, jazzy):
        graph, robot = jazzy.graph, jazzy.robot
        ended = graph.command(LEFT)
        assert (ended["outcome"], robot.commands) == ("shadow", []), ended
        refused = graph.run("arm")
        assert (refused.returncode, "uncertified" in refused.stdout) == (1, True)
        assert graph.run("arm", "--uncertified").returncode == 0
        turn_left(jazzy)
        time.sleep(2)
        assert robot.commands[-1] == STILL
        robot.commands.clear()
        time.sleep(0.5)
        assert robot.commands == []  # Silence is what lets the joystick drive.

    @pytest.mark.parametrize("cause", ["emergency stop", "sign of life"])
    def test_it_stops_and_stays_stopped(self, jazzy, cause):
        graph, robot = jazzy.graph, jazzy.robot
        robot.pictured_rad = robot.pose.yaw_rad  # An earlier stop may have come in mid-turn.
        assert graph.run("arm", "--uncertified", "--wait", 120).returncode == 0
        terminal = graph.start(
            "command", "Go straight for 50 metres.", "--wait", 120, stdout=subprocess.DEVNULL
        )
        until(lambda: robot.velocity != STILL)
        robot.is_stopped = cause == "emergency stop"
        if cause == "sign of life":
            terminal.kill()
        until(lambda: robot.commands[-1] == STILL, timeout_s=20)
        robot.is_stopped = False
        assert until(lambda: cause in graph.command("Go straight.")["reason"])
        assert robot.velocity == STILL


def findings(graph, *settings):
    ran = graph.run("doctor", "jackal", "--quick", "--json", "--listen", 2, *sets(*settings))
    wrong = [row for row in json_lines(ran.stdout) if not row["ok"]]
    assert ran.returncode == bool(wrong), ran.stderr
    return " ".join(f"{row['subject']} {row['text']}; {row['remedy']}" for row in wrong)


def test_the_doctor_names_each_fault_and_its_remedy(perceiver):
    with Graph() as graph:
        robot = Jackal(graph.node, tiles(), stamped=True)
        lenient = ("nodes=perception,base", "executor.max_odometry_age_s=1")
        assert findings(graph, *lenient) == ""
        robot.clock_error_s = 3.0
        graph.node.create_publisher(CameraInfo, "sensors/camera_0/color/camera_info", 1)
        graph.node.create_publisher(Odometry, f"{graph.node.get_namespace()}_2/odom", 1)
        told = findings(
            graph,
            "base.dialect=twist",
            "topics.odometry=odom",
            "topics.camera_info=camera_info",
            "topics.joy=platform/emergency_stop/x",
            "topics.scan=joy_teleop/joy",
            "planner.model=no/such-model",
        )
    assert "s ahead of our clock; synchronise" in told
    assert "listens for geometry_msgs/msg/TwistStamped; set base.dialect" in told
    assert "platform/odom/filtered; set topics.odometry" in told
    assert "color/camera_info; set topics.camera_info" in told
    assert "is sensor_msgs/msg/Joy, not sensor_msgs/msg/LaserScan" in told
    assert "no/such-model not downloaded; run `wary models pull`" in told


def test_a_route_is_taught_by_joystick(tmp_path):
    with Graph() as graph:
        robot, pipes = (
            Jackal(graph.node, tiles(), stamped=True),
            dict.fromkeys(["stdin", "stdout"], subprocess.PIPE),
        )
        teacher = graph.start("teach", tmp_path / "route.yaml", "--profile", "jackal", **pipes)
        assert "Drive the route" in teacher.stdout.readline()
        robot.joystick = Velocity(1.5)
        until(lambda: robot.pose.x_m > 1)
        robot.buttons = [0, 1]
        assert "A hold line" in teacher.stdout.readline()
        line_m, robot.joystick = robot.pose.x_m, Velocity(1.0, 1.0)
        until(lambda: robot.pose.yaw_rad > 1.5)
        assert "hold lines: 1" in teacher.communicate(timeout=30)[0]
    (path,) = read_route(tmp_path / "route.yaml").paths
    assert path.points[path.junctions[0].line][0] == pytest.approx(line_m, abs=0.5)
    assert robot.commands == []


@pytest.mark.parametrize(
    ("driver", "kind"), [("position", Float64MultiArray), ("trajectory", JointTrajectory)]
)
def test_a_pan_tilt_unit_gets_all_its_joints_and_is_read_by_name(driver, kind):
    profile = load_profile(
        "robot", {"looks.pan_driver": driver, "looks.pan_joints": ["tilt", "pan"]}
    )
    with Graph() as graph:
        angles, commands = [], graph.listen(kind, profile.topics.pan_command)
        head = PanHead(
            SimpleNamespace(ros=graph.node, profile=profile), lambda rad, _: angles.append(rad)
        )
        joints = graph.node.create_publisher(JointState, "joint_states", 10)

        def exchanged():
            head.aim(0.4)
            joints.publish(JointState(name=["pan"]))
            joints.publish(JointState(name=["wheel", "pan"], position=[9.0, 0.25]))
            return commands and angles

        until(exchanged)
    sent = commands[0]
    assert list(sent.data if driver == "position" else sent.points[0].positions) == [0.0, 0.4]
    assert driver == "position" or (sent.joint_names, sent.header.stamp.sec) == (["tilt", "pan"], 0)
    assert set(angles) == {0.25}
