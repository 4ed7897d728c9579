"""The supervisor's three promises, and the decision at a hold line, on a stand-in robot."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from common import DOMAIN, PROFILE
from standins.robot import STEP_S, Robot, Thing
from wary.domain import Limit
from wary.motion.supervisor import separated_mps
from wary.world.frames import mounted
from wary.world.sweeps import Cloud

LINE_M = 5.0
POST_M = LINE_M + PROFILE.route.hold_before_m
EDGE_M = POST_M + PROFILE.route.entry_after_m
GO, WAIT_THEN_GO = "Go straight.", "Wait for the pedestrian. Go straight."


def test_an_obstacle_that_shows_on_and_off_is_not_crept_toward():
    def street(robot):
        return [Thing("suitcase", 4, 0)] * (robot.time_s % 1.5 < 0.5)

    robot = Robot(street).start(GO, distance_m=8).run(8)
    stood = robot.pose
    assert (robot.run().progress.outcome, robot.pose) == ("blocked", stood)


@pytest.mark.parametrize(("side", "sign"), [("left", 1), ("right", -1)])
@pytest.mark.parametrize(("has_driven_up", "off_m"), [(False, 0.75), (True, 1.0)])
def test_it_looks_before_it_turns_into_a_blind_side(side, sign, has_driven_up, off_m):
    def turned(*things):
        lens = {"camera__field_of_view_deg": 69, "route__turn_radius_m": 0.8}
        robot = Robot(lambda _: things, DOMAIN, has_driven_up, route__source="distance", **lens)
        return robot.start(f"Turn {side}.", f"turn_{side}").run()

    assert turned().progress.outcome == "done"
    robot = turned(Thing("pedestrian", *(place := (off_m, sign * off_m))))
    assert robot.progress.outcome == "blocked"
    assert min(math.dist((at.x_m, at.y_m), place) for _, at, _ in robot.trace) > 0.8


@pytest.mark.parametrize("y_m", [0.6, -0.6])
def test_with_a_camera_alone_it_looks_beside_its_front_before_it_sets_off(y_m):
    def driven(*things):
        robot = Robot(lambda _: things, has_driven_up=False, camera__field_of_view_deg=69)
        return robot.start(GO).run()

    assert driven().progress.outcome == "done"
    robot = driven(Thing("pedestrian", 0.7, y_m))
    assert (robot.progress.outcome, robot.top_speed_mps) == ("blocked", 0)


def test_with_a_camera_alone_it_creeps_off_after_a_long_red():
    def street(robot):
        return [Thing("red_light" if robot.time_s < 18 else "green_light", POST_M, -2)]

    robot = Robot(street, camera__field_of_view_deg=69)
    robot.start("Wait for the light to turn green. Go straight.").run()
    after = [(at.x_m - LINE_M, own.forward_mps) for time_s, at, own in robot.trace if time_s > 18]
    assert max(speed_mps for past_m, speed_mps in after if past_m < 0.2) == 0.25
    assert (robot.progress.outcome, max(speed_mps for _, speed_mps in after)) == ("done", 1.0)


@pytest.mark.parametrize(("wavers_rad", "outcome"), [(0, "done"), (0.06, "blocked")])
def test_a_glance_is_no_wait_unless_it_never_ends(wavers_rad, outcome):
    robot = Robot(lambda _: [], has_driven_up=False, executor__max_wait_s=3)
    robot.odometry = lambda: robot.pose.then(0, 0, wavers_rad * math.sin(20 * robot.time_s))
    assert robot.start(GO).run().progress.outcome == outcome


@pytest.mark.parametrize("from_s", [2, 4, 6, 8, 10])
def test_ground_that_has_grown_old_in_a_wait_is_looked_at_again(from_s):
    lens = {"camera__field_of_view_deg": 69, "route__turn_radius_m": 0.8}
    robot = Robot(lambda _: [], has_driven_up=False, route__source="distance", **lens)
    robot.start("Turn left.", "turn_left").run(from_s)
    plain = robot.scene
    robot.scene = lambda: replace(plain(), fault="it is too dark")
    robot.run(10).scene = plain
    assert robot.run().progress.outcome == "done"


def test_it_gives_up_glances_that_do_not_help():
    robot = Robot(lambda _: [], has_driven_up=False, executor__max_wait_s=60)
    robot.executor.world.ground.vouch = lambda *_: None
    assert robot.start(GO).run(200).progress.outcome == "blocked"
    is_aside = np.array([at.yaw_rad > 0.3 for _, at, _ in robot.trace])
    assert np.count_nonzero(is_aside[1:] & ~is_aside[:-1]) == 3


def test_a_slow_glance_that_loses_sight_of_the_light_is_finished():
    light = Thing("green_light", PROFILE.route.hold_before_m, -2)
    robot = Robot(lambda _: [light], has_driven_up=False, executor__max_wait_s=60)
    robot.scene_delay_s, robot.steps_a_scene = 0.8, 16
    assert robot.start(GO).run().progress.outcome == "done"
    assert max(at.yaw_rad for _, at, _ in robot.trace) > 0.8


def test_ground_that_no_sensor_can_see_is_asked_about():
    robot = Robot(lambda _: [], topics__scan="scan")
    plain = robot.scan
    robot.scan = lambda: replace(plain(), min_m=1.0)
    assert robot.start(GO).run(5).top_speed_mps == 0
    assert "I have not seen the ground" in robot.progress.status
    robot.executor.take_as_clear(robot.time_s)
    assert robot.run().progress.outcome == "done"


@pytest.mark.parametrize(("y_m", "is_slowed"), [(-2.2, True), (-6, False)])
def test_it_slows_beside_a_hiding_place(y_m, is_slowed):
    robot = Robot(lambda _: [Thing("", 8, y_m, 2.0)], topics__scan="scan", executor__sight_m=5)
    assert robot.start(GO, distance_m=12).run().progress.outcome == "done"
    slowest_mps = min(velocity.forward_mps for _, at, velocity in robot.trace if 3 < at.x_m < 9)
    assert slowest_mps == (0.25 if is_slowed else 1.0)


@pytest.mark.parametrize("reaction_s", [0.2, 1.0])
@pytest.mark.parametrize("room_m", [2.0, 5.0])
def test_its_speed_lets_it_stand_before_one_who_walks_at_it_arrives(room_m, reaction_s):
    speed_mps = separated_mps(PROFILE.executor, room_m, reaction_s)
    braking_s = speed_mps / PROFILE.executor.brakes_mps2
    own_m = speed_mps * (reaction_s + braking_s / 2)
    assert own_m + 1.6 * (reaction_s + braking_s) == pytest.approx(room_m)


def test_a_slow_computer_drives_slowly_and_without_a_halt():
    robot = Robot(lambda _: [])
    robot.scene_delay_s, robot.steps_a_scene = 1.8, 36
    assert robot.start(GO, distance_m=10).run().progress.outcome == "done"
    speeds_mps = [velocity.forward_mps for _, at, velocity in robot.trace if 1 < at.x_m < 9]
    assert 0.3 < min(speeds_mps) <= max(speeds_mps) < 0.55


def driven_past(thing, **limit):
    limits = {"own": Limit(says="Mind it.", **limit)}
    robot = Robot(lambda _: [thing], DOMAIN.model_copy(update={"limits": limits}))
    return robot.start(GO, distance_m=12).run()


def test_a_domain_says_how_fast_is_too_fast_beside_a_kind_of_thing():
    robot = driven_past(Thing("dog", 7, 1.5), near="dog", within_m=2, max_speed_mps=0.2)
    beside = [velocity.forward_mps for _, at, velocity in robot.trace if abs(at.x_m - 7) < 1]
    assert (robot.progress.outcome, max(beside), robot.top_speed_mps) == ("done", 0.2, 1.0)


@pytest.mark.parametrize(("near", "outcome"), [("dog", "blocked"), ("cat", "done")])
def test_a_domain_says_how_near_is_too_near(near, outcome):
    robot = driven_past(Thing("dog", 7, 1.5), near=near, within_m=2)
    assert robot.progress.outcome == outcome
    assert outcome == "done" or (robot.pose.x_m < 5.6 and "Mind it." in robot.progress.status)


@pytest.mark.parametrize(("left_mps", "moves"), [(0.8, True), (-0.8, False)])
def test_one_whom_the_lidar_follows_holds_it_only_if_they_head_for_its_path(left_mps, moves):
    def street(robot):
        return [Thing("pedestrian", 7, 3 + left_mps * robot.time_s)]

    robot = Robot(street, topics__scan="scan").start(WAIT_THEN_GO, distance_m=10).run(3)
    assert bool(robot.top_speed_mps) == moves


def turning_yellow(at_m):
    def street(robot):
        robot.is_yellow = getattr(robot, "is_yellow", False) or robot.pose.x_m > at_m
        return [Thing("yellow_light" if robot.is_yellow else "green_light", POST_M + 6, -2)]

    return street


def test_on_yellow_past_the_line_it_stops_short_of_the_cross_street_and_stays():
    robot = Robot(turning_yellow(LINE_M + 6.6), executor__max_speed_mps=0.5).start(GO).run(30)
    assert (robot.stands, LINE_M + 6.6 < robot.pose.x_m < EDGE_M + 5) == (True, True)
    for _ in range(8):  # It slides on.
        robot.pose = robot.pose.then(0.01, 0)
        robot.run(STEP_S)
    robot.trace.clear()
    assert (robot.run().progress.outcome, robot.top_speed_mps) == ("blocked", 0)


def test_a_far_green_does_not_stand_for_its_own_hidden_red():
    def street(robot):
        far = Thing("green_light", LINE_M + 19, -2)
        return [far] if robot.time_s > 10 else [Thing("red_light", POST_M, -2)]

    robot = Robot(street).start("Wait for the light to turn green. Go straight.").run()
    assert (robot.progress.outcome, robot.pose.x_m <= LINE_M) == ("blocked", True)


@pytest.mark.parametrize(
    ("further", "top_m", "outcome"), [(1.4, 2.5, "blocked"), (1.4, 3.3, "done"), (1, 1.9, "done")]
)
def test_a_green_that_shows_below_its_hidden_red_is_another_light(further, top_m, outcome):
    """A box that is merely too small makes its light seem higher as well as further."""

    def street(robot):
        if robot.time_s < 10 or robot.pose.x_m > LINE_M + 0.2:
            return [
                Thing("red_light" if robot.time_s < 10 else "green_light", POST_M, -2, top_m=2.5)
            ]
        ahead_m = LINE_M + further * (POST_M - LINE_M)
        return [Thing("green_light", ahead_m, -2 * further, top_m=top_m)]

    robot = Robot(street).start("Wait for the light to turn green. Go straight.").run()
    assert robot.progress.outcome == outcome


def test_a_sign_on_the_way_is_served_at_its_own_line():
    robot = Robot(lambda _: [Thing("stop_sign", 12, -2)], route__source="distance")
    robot.start("Stop at the stop sign. Go straight.", distance_m=20).run()
    assert robot.stood_s(12 - PROFILE.route.hold_before_m) >= 2.0


def test_it_does_not_turn_at_a_junction_that_it_has_not_found():
    robot = Robot(lambda _: []).start("Turn left.", "turn_left", landmark="intersection").run()
    assert (robot.progress.outcome, robot.top_speed_mps) == ("blocked", 0)
    assert robot.progress.status == "I do not see the junction for sure."


MISHAPS = st.lists(
    st.tuples(st.sampled_from(["none", "lost", "silent", "late", "corrected"]), st.floats(-1, 1)),
    min_size=6,
    max_size=14,
)


def through_mishaps(robot, thing, mishaps, is_hidden):
    """Each lasts a second. The detector loses the thing only where `is_hidden` says so."""
    off_m = 0.0
    robot.odometry = lambda: robot.pose.then(off_m, 0)
    for mishap, size in mishaps:
        robot.things = lambda r, own=mishap: [thing] * (own != "lost" or not is_hidden(r))
        robot.sends_scenes, robot.scene_delay_s = mishap != "silent", abs(size) * (mishap == "late")
        off_m += size * (mishap == "corrected" and abs(size) > 0.3)
        robot.run(1.0)
    return robot


@settings(max_examples=20, deadline=None, derandomize=True)
@given(MISHAPS, st.sampled_from(["pedestrian", "suitcase", "car"]), st.floats(1.0, 3.3))
@example([("lost", 0.0)] * 8, "pedestrian", 1.0)
def test_no_order_of_mishaps_moves_it_toward_a_thing_that_was_not_seen_to_go(mishaps, label, x_m):
    thing = Thing(label, x_m, 0)
    robot = Robot(lambda _: []).start(GO, distance_m=10)
    robot.things = lambda _: [thing]
    through_mishaps(robot.run(0.3), thing, mishaps, lambda r: x_m - r.pose.x_m < 2.0)
    assert robot.pose.x_m <= max(x_m - PROFILE.executor.obstacle_gap_m + 0.1, 0.01)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(MISHAPS, st.sampled_from(["red_light", "yellow_light"]))
@example(
    [("none", 0.0)] * 5 + [("corrected", 0.9), ("corrected", -1.0), ("lost", 0.0)] * 3, "red_light"
)
def test_no_order_of_mishaps_takes_it_across_a_line_that_was_not_permitted(mishaps, label):
    light = Thing(label, POST_M - 3, -2)
    robot = Robot(lambda _: [light]).start("Wait for the light to turn green. Go straight.").run(1)
    through_mishaps(robot, light, mishaps, lambda _: True)
    assert robot.pose.x_m <= LINE_M - 3 + 0.1
    assert robot.progress.outcome != "done"


LONG_TAIL = [0.3, 0.25, -1.2, 0.25, -1.2, -0.25, 0.3, -0.25]


@pytest.mark.parametrize(("y_m", "outcome"), [(-0.55, "blocked"), (-1.5, "done")])
def test_its_tail_does_not_swing_into_a_post(y_m, outcome):
    turn = {"route__source": "distance", "route__turn_radius_m": 0.8}
    posts = [Thing("", -0.5, y_m, 0.2)]
    robot = Robot(lambda _: posts, topics__scan="scan", executor__outline_m=LONG_TAIL, **turn)
    assert robot.start("Turn left.", "turn_left").run().progress.outcome == outcome
    assert ("swing" in robot.progress.status) == (outcome == "blocked")


def test_an_operator_who_walks_behind_it_does_not_stop_it():
    robot = Robot(lambda r: [Thing("", r.pose.x_m - 2, 0.2)], topics__scan="scan")
    assert robot.start(GO, distance_m=10).run(16).progress.outcome == "done"
    assert min(velocity.forward_mps for _, at, velocity in robot.trace if 1 < at.x_m < 9) > 0.5


def test_a_lidar_that_turns_five_times_a_second_is_not_stale():
    robot, taken = Robot(lambda _: [], topics__scan="scan"), []

    def hear_late():
        if not taken or robot.time_s - taken[-1] > 0.19:
            reading = ("scan", robot.scan(), mounted(robot.profile.lidar))
            robot.executor.world.hear_range(*reading, robot.time_s - 0.22, robot.time_s)
            taken.append(robot.time_s)

    robot.hear_scan = hear_late
    assert robot.start(GO, distance_m=6).run(15).progress.outcome == "done"
    assert min(velocity.forward_mps for _, at, velocity in robot.trace if 1 < at.x_m < 5) > 0.5


def test_with_a_narrow_depth_camera_it_looks_both_ways_after_a_long_red():
    def street(robot):
        return [Thing("red_light" if robot.time_s < 18 else "green_light", POST_M, -2)]

    def hear_depth():
        """Level ground, in a wedge of 50 degrees."""
        ahead_m, share = np.mgrid[0.5:5:0.25, -0.47:0.47:0.02].reshape(2, -1)
        ground = Cloud(np.column_stack([ahead_m, share * ahead_m, 0 * share - 0.3]), 0.2)
        reading = ("depth", ground, mounted(robot.profile.lidar))
        robot.executor.world.hear_range(*reading, robot.time_s, robot.time_s)

    slim = [0.25, 0.2, -0.25, 0.2, -0.25, -0.2, 0.25, -0.2]
    robot = Robot(street, topics__depth="d", executor__half_width_m=0.6, executor__outline_m=slim)
    robot.hear_scan = hear_depth
    robot.executor.take_as_clear(-robot.profile.executor.max_plan_age_s)
    robot.start("Wait for the light to turn green. Go straight.").run()
    yaws_rad = [at.yaw_rad for time_s, at, _ in robot.trace if time_s > 18]
    assert (robot.progress.outcome, min(yaws_rad) < -0.3, max(yaws_rad) > 0.3) == ("done", 1, 1)


def test_ground_that_is_only_remembered_as_taken_is_named_to_the_operator():
    robot = Robot(lambda r: [Thing("", 2, 0)] * (r.time_s < 4), topics__scan="scan")
    plain = robot.scan

    def blinded():
        ranges_m = (own := plain()).ranges_m.copy()
        ranges_m[340:380] = np.nan if robot.time_s >= 4 else ranges_m[340:380]
        return replace(own, ranges_m=ranges_m)

    robot.scan = blinded
    status = robot.start(GO).run(9).progress.status
    assert ("I found something 1." in status, "wary clear" in status) == (True, True)
