"""A plan that was broken off goes on from where the robot is."""

import math

import pytest

from standins.robot import Robot, Thing
from wary.geometry import Pose


def broken_off(robot):
    robot.executor.end()
    robot.progress = robot.executor.tick(robot.time_s)
    return robot


def resumed(robot):
    robot.progress = robot.executor.resume(robot.executor.plan_id, robot.time_s)
    return robot


def under_way(duration_s=4.0, things=lambda _: [], plan="Go straight.", *action, **leg):
    return broken_off(
        Robot(things).start(plan, *action, **leg or {"distance_m": 8.0}).run(duration_s)
    )


def test_a_distance_is_finished_and_not_begun_again():
    robot = under_way().run(30)
    assert (1 < robot.pose.x_m < 5, robot.executor.footing()) == (True, "on_route")
    assert resumed(robot).stands  # It looks first.
    assert (robot.run().progress.outcome, robot.pose.x_m) == ("done", pytest.approx(8, abs=0.1))
    assert robot.executor.footing() == "done"
    assert resumed(robot).progress.outcome == "refused"


def test_what_the_operator_drove_along_the_route_counts():
    robot = resumed(under_way().roll_to(6.0)).run()
    assert (robot.progress.outcome, robot.pose.x_m) == ("done", pytest.approx(8, abs=0.1))


def light(robot):
    return [Thing(getattr(robot, "colour", "green_light"), 9.0, -2.0, top_m=1.0)]


def turning_left():
    settings = {"route__fresh_green_wait_s": 0, "route__source": "landmark"}
    return Robot(light, **settings).start("Turn left.", "turn_left", landmark="traffic_light")


def test_a_turn_that_is_broken_off_inside_the_junction_ends_where_it_would_have():
    whole, robot = turning_left().run(), turning_left()
    while robot.pose.yaw_rad < math.pi / 4:
        robot.run(0.1)
    resumed(broken_off(robot).run(10)).run()
    assert robot.progress.outcome == whole.progress.outcome == "done"
    assert robot.pose.distance_m(whole.pose) < 0.2


def test_a_decision_to_cross_does_not_outlast_a_break():
    robot = turning_left()
    while not (line := robot.executor.run.lines.line) or line.phase.value != "committed":
        robot.run(0.05)
    broken_off(robot).sees_m = 0.0
    assert resumed(robot.run(10)).executor.run.lines.line.phase.value == "holding"
    robot.run(18)
    assert (robot.progress.cause, robot.pose.x_m) == ("signal", pytest.approx(5.3, abs=0.1))


@pytest.mark.parametrize("step", [(0, 0.1, 0), (0, 0, 0.1)], ids=["aside", "round"])
def test_a_robot_that_was_driven_off_its_route_does_not_go_on(step):
    robot = under_way()
    for _ in range(20):
        robot.pose = robot.pose.then(*step)
        robot.run(0.2)
    assert robot.executor.footing() == "off_route"
    assert (resumed(robot).progress.outcome, robot.stands) == ("refused", True)


def test_after_a_jump_of_the_odometry_it_is_lost():
    robot = under_way()
    robot.pose = Pose(-40, 0)
    assert robot.run(1).executor.footing() == "lost"


def test_a_plan_that_never_moved_is_made_anew():
    assert under_way(0.1).executor.footing() == "unmoved"


def test_the_step_is_kept_through_a_pause_at_red():
    def red(_):
        return [Thing("red_light", 4.0, -1.5)]

    robot = Robot(red).start("1. Wait for the light to turn green.\n2. Go straight.").run(10)
    assert (robot.executor.run.step, robot.progress.cause) == (0, "step")
    assert robot.executor.pause("Late.", robot.time_s).cause == "node"
    assert robot.executor.run.step == 0
