"""Each skill from its approved sentence to motion, on a stand-in robot."""

import math
from dataclasses import asdict, replace

import pytest

from common import DOMAIN, PROFILE
from standins.robot import Robot, Thing
from wary.clarify import read_command
from wary.geometry import Pose
from wary.scene import Road

LIDAR = {"topics__scan": "scan", "executor__reverse_mps": 0.3, "perception__reads_road": True}
PARKED = Thing("car", 9, 0, width_m=1.8)


def do(robot, command, aim=None):
    (leg,) = read_command(DOMAIN, command).legs
    leg = replace(leg, aim=(*aim, robot.time_s) if aim else ())
    return robot.start(leg.in_words(DOMAIN), **asdict(leg))


def ends(robot):
    assert robot.run().progress.outcome == "done", robot.progress.status
    return robot.pose.x_m, robot.pose.y_m, math.degrees(robot.pose.yaw_rad)


def near(*numbers, within=0.15):
    return pytest.approx(numbers, abs=within)


def least_gap_m(robot, thing):
    apart_m = (math.hypot(*pose.sees(thing.x_m, thing.y_m)) for _, pose, _ in robot.trace)
    return min(apart_m) - thing.width_m / 2


def empty(**settings):
    return Robot(lambda _: [], **settings)


@pytest.mark.parametrize(
    ("command", "yaw_deg"),
    [
        ("left 45 degrees", 45),
        ("right 10 degrees", -10),
        ("left 360 degrees", 360),
        ("face east", -90),
    ],
)
def test_it_turns_on_the_spot(command, yaw_deg):
    assert ends(do(empty(**LIDAR), command)) == near(0, 0, yaw_deg, within=1)


def test_north_comes_from_the_imu_and_is_unknown_without_it():
    robot = empty(topics__imu="imu", **LIDAR)
    assert "where north is" in do(robot, "face north").run().progress.status
    robot.executor.world.bearings.hear_compass(math.radians(60), robot.time_s)
    assert ends(do(robot, "face north"))[2] == pytest.approx(30, abs=1)


def test_it_backs_up_over_free_ground():
    assert ends(do(empty(**LIDAR), "back up 2 m")) == near(-2, 0, 0)


def test_it_does_not_back_into_what_stands_behind():
    post = Thing("", -1.5, 0, width_m=0.2)
    robot = do(Robot(lambda _: [post], executor__max_wait_s=3, **LIDAR), "back up 2 m").run()
    assert robot.progress.outcome == "blocked"
    assert least_gap_m(robot, post) > 0.35


def test_it_keeps_to_a_pace():
    robot = do(empty(), "go 2 m at 0.4 m/s")
    assert (ends(robot)[0], robot.top_speed_mps) == near(2, 0.4, within=0.06)


def test_a_timed_wait_lasts_its_time():
    robot = do(empty(), "wait 4 seconds")
    assert (ends(robot)[0], robot.time_s) == near(0, 4, within=0.3)


@pytest.mark.parametrize("light", ["red_light", "green_light"])
def test_it_stops_at_the_line_whatever_the_light_shows(light):
    signal = Thing(light, 5 + PROFILE.route.hold_before_m, -2)
    robot = do(Robot(lambda _: [signal]), "stop at the traffic light")
    assert ends(robot)[0] == pytest.approx(5, abs=0.15)


def test_it_stops_behind_the_car_that_was_picked():
    cars = [replace(PARKED, y_m=3), replace(PARKED, y_m=-1)]
    x_m, y_m, yaw_deg = ends(do(Robot(lambda _: cars, **LIDAR), "stop behind the car", (9, 3)))
    assert 5 < x_m < 7.7
    assert (y_m, yaw_deg / 10) == near(3, 0, within=0.6)


def walker(until_s=math.inf, stops_s=12):
    def things(robot):
        x_m = 4 + 0.6 * min(robot.time_s, stops_s)
        return [Thing("pedestrian", x_m, 0)] * (robot.time_s < until_s)

    return Robot(things, **LIDAR)


def follow(robot):
    (leg,) = read_command(DOMAIN, "follow the person").legs
    leg = replace(leg, aim=(4, 0, 0.0))
    return robot.start("Wait for the pedestrian. Follow the person.", **asdict(leg))


def test_it_follows_at_a_distance_until_the_other_has_stopped():
    robot = follow(walker())
    assert 7 < ends(robot)[0] < 10.2
    assert min(4 + 0.6 * min(at_s, 12) - pose.x_m for at_s, pose, _ in robot.trace) > 1.2


def test_a_lost_target_is_looked_for_and_given_up_by_name():
    robot = follow(walker(until_s=5)).run()
    assert robot.progress.outcome == "blocked"
    assert robot.progress.status == "I have lost the person, and cannot find it again."
    yaws_deg = [math.degrees(pose.yaw_rad) for _, pose, _ in robot.trace]
    assert (min(yaws_deg), max(yaws_deg)) == near(-60, 60, within=5)


def test_it_returns_to_a_place_that_it_was_told():
    robot = empty(**LIDAR)
    ends(do(robot, "call this the mail room"))
    ends(do(robot, "go 3 m"))
    assert ends(do(robot, "go to the mail room"))[:2] == near(0, 0, within=0.3)
    assert 'no place called "canteen"' in do(robot, "go to the canteen").run().progress.status


def test_a_place_from_a_file_lies_in_the_odometrys_frame(tmp_path):
    file = tmp_path / "places.yaml"
    file.write_text("places: {Mail_Room: {x_m: 3, y_m: 2, yaw_deg: 180}}")
    x_m, y_m, yaw_deg = ends(do(empty(mission__places=str(file), **LIDAR), "go to the mail room"))
    assert (x_m, y_m, abs(yaw_deg) / 10) == near(3, 2, 18, within=0.3)


class OnARoad(Robot):
    def scene(self):
        road = Road(left_m=4.8 - self.pose.y_m, right_m=-1.6 - self.pose.y_m)
        return replace(super().scene(), road=road)


@pytest.mark.parametrize(("command", "left_m"), [("change lanes", 3.2), ("pull over", -1.05)])
def test_it_shifts_across_a_road_that_it_sees(command, left_m):
    robot = do(OnARoad(lambda _: [], route__lane_m=3.2, **LIDAR), command)
    assert ends(robot)[1] == pytest.approx(left_m, abs=0.15)


def test_it_takes_no_lane_that_is_not_there():
    robot = do(OnARoad(lambda _: [], **LIDAR), "move into the right lane").run()
    assert (robot.progress.status, robot.pose) == ("I find no lane on my right.", Pose())


def test_it_does_not_begin_a_lane_change_that_ends_at_a_parked_car():
    robot = OnARoad(lambda _: [Thing("", 6, 3.2, width_m=1.8)], executor__max_wait_s=2, **LIDAR)
    assert "where I would move over" in do(robot, "change lanes").run().progress.status
    assert robot.pose == Pose()


def test_it_goes_round_a_car_and_stands_at_a_line_on_the_way():
    sign = Thing("stop_sign", 7 + PROFILE.route.hold_before_m, -2, width_m=0.1)
    parked = replace(PARKED, x_m=4)
    robot = Robot(lambda _: [parked, sign], **LIDAR)
    (leg,) = read_command(DOMAIN, "go round the car").legs
    robot.start(
        "Stop at the stop sign. Wait for the car to pass. Go round the car.",
        **asdict(replace(leg, aim=(4, 0, 0.0))),
    )
    x_m, y_m, _ = ends(robot)
    assert (x_m > 7.5, abs(y_m) < 0.3) == (True, True)
    assert robot.stood_s(7) >= 2
    assert least_gap_m(robot, parked) > 0.4
