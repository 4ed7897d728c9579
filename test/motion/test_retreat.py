"""A robot that had to stop past its line, with the light out of sight, backs up to see it."""

import itertools
import math
from dataclasses import replace

import pytest

from common import DOMAIN
from standins.robot import Robot, Thing
from wary.scene import Scene

LINE_M, POST_M, HALT_M = 5.0, 8.7, 7.0
ABLE = {"topics__scan": "scan", "executor__reverse_mps": 0.3, "executor__max_wait_s": 40}


def held_past_the_line(behind=lambda _: [], **settings):
    """Somebody steps out as the green leaves the picture. It is then red for half a minute."""

    def street(robot):
        if robot.pose.x_m > HALT_M and not hasattr(robot, "halted_s"):
            robot.halted_s = robot.time_s
        since_s = robot.time_s - getattr(robot, "halted_s", robot.time_s)
        light = Thing("red_light" if 0 < since_s < 30 else "green_light", POST_M, -2, 0.1)
        person = [Thing("pedestrian", 11, 0)] * (0 < since_s < 3)
        return [light, *person, *(behind(robot) if since_s else [])]

    robot = Robot(street, executor__max_speed_mps=0.5, **settings)
    return robot.start("Go straight.", landmark="traffic_light")


def fastest_back_mps(robot):
    return -min(velocity.forward_mps for _, _, velocity in robot.trace)


def test_it_backs_up_to_its_line_and_goes_on_the_next_green():
    robot = held_past_the_line(**ABLE).run()
    on_red = [at.x_m for at_s, at, _ in robot.trace if 25 < at_s - robot.halted_s < 30]
    assert on_red == pytest.approx([LINE_M] * len(on_red), abs=0.1)
    assert (robot.progress.outcome, fastest_back_mps(robot)) == ("done", 0.3)


@pytest.mark.parametrize(
    "settings",
    [
        {"topics__scan": "scan"},
        {"executor__reverse_mps": 0.3},
        ABLE | {"base__dialect": "carla"},
    ],
)
def test_it_stays_unless_it_is_allowed_and_able(settings):
    robot = held_past_the_line(**settings).run()
    assert (robot.progress.outcome, fastest_back_mps(robot)) == ("blocked", 0)


def test_a_wait_that_runs_out_on_the_way_back_up_does_not_blame_the_wheels():
    robot = held_past_the_line(**ABLE | {"executor__max_wait_s": 21}).run()
    assert robot.trace[-2][2].forward_mps > 0
    assert robot.progress.status == "Blocked for 21 s. I had to go back, and have got no further."


def test_it_does_not_back_toward_what_has_come_behind_it():
    robot = held_past_the_line(lambda _: [Thing("", HALT_M - 1.2, 0.2, 0.3)], **ABLE).run()
    assert (robot.progress.outcome, fastest_back_mps(robot)) == ("blocked", 0)
    assert "I have lost sight of the light" in robot.progress.status


def test_it_does_not_back_where_its_lidar_does_not_look():
    robot = held_past_the_line(**ABLE)
    plain = robot.scan

    def front_only():
        scan = plain()
        return replace(scan, ranges_m=scan.ranges_m[90:-90], first_rad=-0.75 * math.pi)

    robot.scan = front_only
    assert (robot.run().progress.outcome, fastest_back_mps(robot)) == ("blocked", 0)
    assert "the ground behind me" in robot.progress.status


def test_odometry_that_sticks_while_it_backs_up_stops_it_within_a_second():
    robot = held_past_the_line(**ABLE)
    while robot.progress.velocity.forward_mps >= 0 and not robot.progress.outcome:
        robot.run(0.5)
    stuck = robot.run(1).pose
    robot.odometry = lambda: stuck
    assert (robot.run(1).progress.outcome, robot.stands) == ("failed", True)


def test_it_does_not_shuttle_where_the_light_seems_higher_from_nearer():
    robot = Robot(lambda r: [Thing("red_light", POST_M, -2, 0.1)], **ABLE)
    plain = robot.scene

    def scene():
        """From past 3.5 m its top is misjudged, which moves the line back, and it is unsure."""
        if robot.pose.x_m < 3.5:
            return replace(plain(), view_deg=(45, -45, 30))
        seen = [replace(own, top_m=4) for own in plain().objects]
        doubt = Scene.of(DOMAIN, unsure=["red_light"])
        return replace(plain(), facts=doubt.facts, objects=tuple(seen), view_deg=(45, -45, 30))

    robot.scene = scene
    robot.start("Wait for the light to turn green. Go straight.").run(40)
    ways = [math.copysign(1, v.forward_mps) for _, _, v in robot.trace if v.forward_mps]
    assert [way for way, _ in itertools.groupby(ways)] == [1, -1]
