"""Odometry that is wrong must not move the robot on."""

import math
from types import SimpleNamespace

import pytest

from standins.robot import STEP_S, Robot, Thing
from wary.geometry import STILL, Pose
from wary.records.from_ros import ground_pose

RED = Thing("red_light", 8.7, -2)
WAIT_THEN_GO = "Wait for the light to turn green. Go straight."


@pytest.mark.parametrize(
    ("plan", "action", "after_s"),
    [("Go straight.", "move_forward", 1.0), ("Turn left.", "turn_left", 2.0)],
)
def test_odometry_that_keeps_one_pose_stops_the_robot_within_a_second(plan, action, after_s):
    robot = Robot(lambda _: []).start(plan, action).run(after_s)
    stuck = robot.pose
    robot.odometry = lambda: stuck
    assert not robot.stands
    assert (robot.run(1.0).progress.outcome, robot.stands) == ("failed", True)
    assert "odometry does not show" in robot.progress.status


def test_one_message_that_is_stamped_early_is_dropped():
    robot = Robot(lambda _: []).start("Go straight.").run(2)
    robot.executor.world.hear_odometry(robot.pose, robot.time_s - 0.01)
    assert robot.run().progress.outcome == "done"


@pytest.mark.parametrize("off_m", [lambda _: 0.9, lambda s: 0.11 * (s > 9), lambda s: 0.1 * s])
def test_neither_a_correction_nor_a_creep_takes_it_across_red(off_m):
    robot = Robot(lambda _: [RED]).start(WAIT_THEN_GO).run(12)
    stood = robot.pose
    robot.odometry = lambda: robot.pose.then(off_m(robot.time_s - 12), 0)
    assert (robot.run().progress.outcome, robot.pose) == ("blocked", stood)
    assert "light to turn green" in robot.progress.status


def test_rolling_while_it_commands_a_standstill_ends_the_plan():
    robot = Robot(lambda _: [RED]).start(WAIT_THEN_GO).run(15)
    while not robot.progress.outcome:
        robot.pose = robot.pose.then(-0.5 * STEP_S, 0)
        robot.run(STEP_S / 2)
    assert (robot.time_s < 16.5, robot.progress.velocity) == (True, STILL)
    assert "command a standstill" in robot.progress.status


def test_a_quaternion_of_zeros_is_no_heading():
    def heading_rad(z, w):
        turned = SimpleNamespace(x=0.0, y=0.0, z=z, w=w)
        return ground_pose(SimpleNamespace(position=turned, orientation=turned)).yaw_rad

    assert heading_rad(1, 1) == pytest.approx(math.pi / 2)
    robot = Robot(lambda _: [])
    robot.odometry = lambda: Pose(0, 0, heading_rad(0, 0))
    assert robot.start("Turn left.", "turn_left").run().top_speed_mps == 0
    assert "no heading" in robot.progress.status


def test_a_corrected_heading_is_not_taken_for_a_turn():
    robot = Robot(lambda _: []).start("Go straight.", distance_m=8).run(2)
    pivot = robot.pose
    robot.odometry = lambda: pivot.then(0, 0, 0.25).then(*vars(pivot.to(robot.pose)).values())
    assert robot.run().progress.outcome == "done"
    assert robot.pose.y_m == pytest.approx(0, abs=0.1)
