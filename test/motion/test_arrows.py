"""Only a round light, or an arrow for the manoeuvre in hand, lets the robot cross its line."""

from dataclasses import replace

import pytest

from common import PROFILE
from standins.robot import Robot, Thing

LINE_M = 5.0


def light(label, *faces, left_m=-2.0):
    middle = 0.5 - left_m / 20
    box = (middle - 0.01, 0.3, middle + 0.01, 0.4)
    return Thing(label, LINE_M + PROFILE.route.hold_before_m, left_m, box=box, faces=faces)


def driven(lights, says="Go straight.", action="move_forward", **settings):
    robot = Robot(lambda r: lights(r) if r.time_s else [light("red_light")], **settings)
    plain = robot.scene

    def judging_each():
        return replace(plain(), objects=tuple(replace(o, sure=o.facts) for o in plain().objects))

    robot.scene = judging_each
    return robot.start(f"Wait for the light to turn green. {says}", action).run()


def is_held(robot):
    return robot.progress.outcome == "blocked" and robot.pose.x_m < LINE_M + 0.3


@pytest.mark.parametrize(
    ("faces", "says", "action", "goes"),
    [
        (["round"], "Turn left.", "turn_left", True),
        (["left"], "Turn left.", "turn_left", True),
        (["left"], "Make a U-turn.", "u_turn", True),
        (["round", "left"], "Turn left.", "turn_left", True),
        (["right"], "Turn left.", "turn_left", False),
        (["left"], "Go straight.", "move_forward", False),
        (["round", "left"], "Go straight.", "move_forward", False),
    ],
)
def test_a_green_permits_only_the_ways_that_it_surely_points(faces, says, action, goes):
    robot = driven(lambda _: [light("green_light", *faces)], says, action)
    assert (robot.progress.outcome == "done") if goes else is_held(robot)
    assert goes or "arrow" in robot.progress.status


def test_a_red_arrow_for_another_way_does_not_hold_a_round_green():
    lights = [light("green_light", "round"), light("red_light", "left", left_m=-2.55)]
    assert driven(lambda _: lights).progress.outcome == "done"


def test_a_red_that_may_be_round_does():
    lights = [light("green_light", "round"), light("red_light", "left", "round", left_m=-2.55)]
    assert is_held(driven(lambda _: lights))


def test_a_green_arrow_does_not_take_the_place_of_a_round_red_that_is_hidden():
    def lights(robot):
        arrow = light("green_light", "left", left_m=-2.3)
        return [light("red_light", "round") if robot.time_s < 3 else arrow]

    assert is_held(driven(lights))
