"""Only a round light, or an arrow for the manoeuvre in hand, lets the robot cross its line."""

from dataclasses import replace

import pytest

from common import PROFILE
from standins.robot import Robot, Thing
from wary.scene import Road

LINE_M, ROUTE = 5.0, PROFILE.route


def light(label, *faces, left_m=-2.0):
    middle = 0.5 - left_m / 20
    box = (middle - 0.01, 0.3, middle + 0.01, 0.4)
    return Thing(label, LINE_M + ROUTE.hold_before_m, left_m, box=box, faces=faces)


def driven(lights, says="Go straight.", action="move_forward", first=None):
    first = [first or light("red_light")]
    robot = Robot(lambda r: lights(r) if r.time_s else first, executor__max_wait_s=8)
    plain = robot.scene

    def judging_each():
        objects = (replace(o, sure=o.facts * (o.confidence > 0.5)) for o in plain().objects)
        near_m = LINE_M + ROUTE.hold_before_m + ROUTE.entry_after_m - robot.pose.x_m
        road = Road(near_m=near_m, far_m=near_m + 6.4) if near_m > 3 else Road()
        return replace(plain(), objects=tuple(objects), road=road)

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


def test_a_green_further_on_does_not_stand_in_for_a_dark_light():
    dark = replace(
        light("red_light", "round"), unsure=True, confidence=0.5, in_view=("traffic_light",)
    )
    robot = driven(lambda _: [dark, Thing("green_light", 16, -2.2, faces=("round",))], first=dark)
    assert is_held(robot)


@pytest.mark.parametrize(("red_m", "goes"), [(13, False), (19, True)])
def test_a_red_that_looks_further_away_holds_if_it_may_only_be_smaller(red_m, goes):
    lights = [light("green_light", left_m=-6), Thing("red_light", red_m, -1)]
    robot = driven(lambda _: lights, first=light("red_light", left_m=-6))
    assert (robot.progress.outcome == "done") if goes else is_held(robot)
