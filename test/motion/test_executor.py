"""From approved steps to motion, on a stand-in robot."""

import math
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common import DOMAIN, PROFILE, judgement, scene
from standins.robot import STEP_S, Robot, Thing
from wary.geometry import STILL, Pose, Velocity
from wary.motion.base import Base
from wary.motion.executor import Executor
from wary.profile import load_profile, with_overrides
from wary.scene import Scene

LINE_M = 5.0
POST_M = LINE_M + PROFILE.route.hold_before_m
WAIT_THEN_GO = "Wait for the light to turn green. Go straight."
STOP_THEN_GO = "Stop at the stop sign. Go straight."


def post(label, x_m=POST_M, y_m=-2.0):
    return Thing(label, x_m, y_m)


def test_it_drives_up_to_a_red_light_smoothly_and_goes_on_green():
    robot = Robot(lambda r: [post("red_light" if r.time_s < 12 else "green_light")])
    robot.start(WAIT_THEN_GO).run(11.9)
    assert robot.stands
    assert robot.pose.x_m == pytest.approx(LINE_M, abs=0.05)
    assert robot.run().progress.outcome == "done"
    speeds_mps = [velocity.forward_mps for _, _, velocity in robot.trace]
    assert max(speeds_mps) == 1.0
    assert max(b - a for a, b in pairwise(speeds_mps)) <= 0.5 * STEP_S + 1e-9
    assert max(a - b for a, b in pairwise(speeds_mps)) < 0.12


def test_red_dropping_out_of_view_is_not_green_and_neither_is_one_glimpse():
    def light(robot):
        return [post("red_light")] * (robot.time_s < 9) + [post("green_light")] * (
            12 < robot.time_s < 12.4
        )

    robot = Robot(light).start(WAIT_THEN_GO).run()
    assert robot.progress.outcome == "blocked"
    assert "green" in robot.progress.status
    assert robot.pose.x_m <= LINE_M


def test_a_light_that_changes_after_approval_holds_the_robot():
    robot = Robot(lambda r: [post("green_light" if r.time_s < 3 else "yellow_light")])
    assert "Never move on a yellow light" in robot.start("Go straight.").run(15).progress.status
    assert robot.pose.x_m <= LINE_M


def test_in_the_junction_lights_no_longer_hold_it_and_people_do():
    edge_m = POST_M + PROFILE.route.entry_after_m

    def street(robot):
        inside = robot.pose.x_m > edge_m
        person = Thing("pedestrian", 14, 3 - robot.time_s % 4)
        steps_out = inside and robot.time_s < 20
        return [post("red_light" if inside else "green_light"), *[person] * steps_out]

    robot = Robot(street).start("Go straight.").run(19)
    assert robot.stands
    assert edge_m < robot.pose.x_m < edge_m + 0.5
    assert robot.run().progress.outcome == "done"


def test_a_person_is_gone_only_after_several_frames_agree():
    def flickering(robot):
        return [Thing("pedestrian", 4, 0)] * (robot.time_s < 10 and robot.time_s % 1.25 < 0.3)

    robot = Robot(flickering).start("Wait for the pedestrian. Go straight.").run(10)
    assert robot.top_speed_mps == 0
    assert robot.run().progress.outcome == "done"


def test_an_unsure_hazard_counts_as_present():
    robot = Robot(lambda r: [Thing("pedestrian", 9, 0, unsure=True)] * (r.time_s > 2))
    assert robot.start("Go straight.").run(2.5).stands
    assert "may be a pedestrian" in robot.progress.status


def test_a_served_sign_does_not_hold_again_even_for_a_new_command():
    robot = Robot(lambda _: [post("stop_sign")]).start(STOP_THEN_GO)
    while robot.pose.x_m < LINE_M + 0.1:
        robot.run(STEP_S)
    assert robot.stood_s(LINE_M) >= 2.0
    robot.trace.clear()
    assert robot.start(STOP_THEN_GO).run().progress.outcome == "done"
    assert robot.stood_s(LINE_M + 0.1) < 1.0


def test_on_a_long_run_each_new_landmark_holds_again():
    robot = Robot(lambda _: [post("stop_sign"), post("stop_sign", 35), post("red_light", 62)])
    robot.start(STOP_THEN_GO, distance_m=80).run(200)
    assert min(robot.stood_s(LINE_M), robot.stood_s(35 - 3.7)) >= 2.0
    assert robot.progress.outcome == "blocked"
    assert robot.pose.x_m == pytest.approx(62 - 3.7, abs=0.1)


def test_a_nearer_sign_that_comes_into_view_holds_before_the_light():
    robot = Robot(lambda r: [post("green_light", 19), *[post("stop_sign")] * (r.time_s > 2)])
    robot.start("Turn left.", "turn_left", landmark="traffic_light").run()
    assert robot.stood_s(LINE_M) >= 2.0
    assert (robot.progress.outcome, robot.pose.x_m > 19) == ("done", True)


@pytest.mark.parametrize("lane_m", [2.7, 3.9])
@pytest.mark.parametrize(
    ("plan", "action", "lanes_ahead", "yaw_deg"),
    [("Turn right.", "turn_right", 0.5, -90), ("Turn left.", "turn_left", 1.5, 90)],
)
def test_a_turn_ends_in_the_lane_of_a_junction_of_any_size(
    lane_m, plan, action, lanes_ahead, yaw_deg
):
    robot = Robot(lambda _: [post("green_light", y_m=-lane_m / 2 - 0.4)]).start(plan, action).run()
    assert robot.pose.x_m == pytest.approx(POST_M + 0.5 + lanes_ahead * lane_m, abs=0.1)
    assert math.degrees(robot.pose.yaw_rad) == pytest.approx(yaw_deg, abs=3)


@pytest.mark.parametrize(
    ("first_m", "lane_m", "drift_m", "post_m"),
    [(3.6, 3.6, 0.9, 34), (2.9, 2.9, -0.7, 34), (3.6, 3.6, 0.9, 58), (2.7, 3.9, 0, 34)],
)
def test_a_second_turn_ends_in_its_lane_despite_drift(first_m, lane_m, drift_m, post_m):
    first = post("green_light", y_m=-first_m / 2 - 0.4)
    second = post("green_light", post_m, -lane_m / 2 - 0.4 + drift_m)
    robot = Robot(lambda r: [second if r.pose.x_m > 15 else first]).start("Go straight.").run()
    robot.roll_to(post_m - 15).start("Turn left.", "turn_left").run()
    assert robot.pose.x_m == pytest.approx(post_m + 0.5 + 1.5 * lane_m, abs=lane_m / 3)


@pytest.mark.parametrize(
    ("street", "after_s", "status"),
    [
        ([], 2, "Moving: turn left, here and not at a junction."),
        ([post("green_light")], 12, "Moving: turn left."),
    ],
)
def test_a_turn_with_no_junction_is_announced_as_one(street, after_s, status):
    robot = Robot(lambda _: street, topics__scan="scan")
    robot.start("Turn left.", "turn_left").run(after_s)
    assert robot.progress.status == status


def test_a_parked_car_and_a_bystander_do_not_block_for_ever():
    street = [post("stop_sign"), Thing("car", 18, 5, width_m=4), Thing("pedestrian", 9, 3)]
    plan = "Wait for the pedestrian. Stop at the stop sign. Wait for the car to pass. Go straight."
    assert Robot(lambda _: street).start(plan).run().progress.outcome == "done"


def test_a_person_who_stands_in_the_path_blocks_until_the_limit():
    robot = Robot(lambda _: [Thing("pedestrian", 4, 1)])
    robot.start("Wait for the pedestrian. Go straight.").run()
    assert (robot.progress.outcome, robot.top_speed_mps) == ("blocked", 0)
    assert "pedestrian" in robot.progress.status


@pytest.mark.parametrize(("y_m", "outcome"), [(0.3, "blocked"), (1.0, "done")])
def test_it_stops_for_any_object_in_its_path_whatever_the_plan(y_m, outcome):
    robot = Robot(lambda _: [Thing("suitcase", 5, y_m)]).start("Go straight.", distance_m=8).run()
    assert robot.progress.outcome == outcome
    assert outcome == "done" or ("suitcase" in robot.progress.status and robot.pose.x_m <= 3.85)


def test_it_stops_for_a_lidar_return_and_without_the_scan():
    robot = Robot(lambda _: [Thing("", 5.1, 0, 0.2)], topics__scan="scan")
    robot.start("Go straight.", distance_m=8).run(9).sends_scans = False
    assert (robot.stands, "lidar" in robot.progress.status) == (True, True)
    assert robot.pose.x_m == pytest.approx(5 - 1.2, abs=0.1)
    assert robot.run().progress.status == "The lidar scan is over 0.35 s old."


def test_with_no_range_sensor_it_keeps_to_a_walking_pace():
    robot = Robot(lambda _: [], executor__max_speed_mps=3, executor__sight_m=50)
    assert robot.start("Go straight.", distance_m=20).run().top_speed_mps == 1.2


def test_older_scenes_mean_a_speed_at_which_it_can_stop_within_its_sight():
    robot = Robot(lambda _: [], executor__sight_m=1.0)
    robot.scene_delay_s = 1.2
    speed_mps = robot.start("Go straight.", distance_m=10).run().top_speed_mps
    reaction_s = 2 * 1.2  # Someone may step out just after a frame is taken.
    assert 0.9 < speed_mps * reaction_s + speed_mps**2 / (2 * 0.5) <= 1.0


@pytest.mark.parametrize(
    ("lost", "limit_s", "reason"),
    [("sends_scenes", 2.0, "scene is over"), ("sends_odometry", 0.5, "odometry is over")],
)
def test_stale_input_stops_the_robot_and_then_ends_the_plan(lost, limit_s, reason):
    robot = Robot(lambda _: []).start("Go straight.", distance_m=30).run(4)
    setattr(robot, lost, False)
    assert robot.run(limit_s + 0.1).stands
    assert (robot.run().progress.outcome, reason in robot.progress.status) == ("failed", True)


@pytest.mark.parametrize(("pose", "reason"), [(Pose(15, 0), "jumped"), (Pose(math.nan), "numbers")])
def test_odometry_that_jumps_or_is_no_number_stops_the_robot(pose, reason):
    robot = Robot(lambda _: []).start("Go straight.", distance_m=30).run(4)
    robot.pose = pose
    assert robot.run(STEP_S).stands
    assert reason in robot.progress.status


def test_only_an_approved_and_recent_plan_runs_and_only_once():
    executor = Robot(lambda _: []).executor
    good, bad = (judgement("Go straight.", scene(*sees)) for sees in ([], ["red_light"]))
    for own in (good, bad):
        executor.approvals.add(own, 0.0)
    assert "not approved" in executor.start(bad.plan_id, 0.0).status
    assert "not approved" in executor.start("made up", 0.0).status
    assert "over 60 s old" in executor.start(good.plan_id, 61.0).status
    assert executor.start(good.plan_id, 0.0).outcome is None
    assert executor.start(good.plan_id, 0.0).outcome == "refused"


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(
        st.sampled_from(
            ["scene"] * 6 + ["start"] * 2 + ["old", "future", "pause", "end", "refuse"]
        ),
        min_size=8,
        max_size=40,
    )
)
def test_no_order_of_events_moves_it_without_an_approved_plan_and_a_fresh_scene(events):
    profile = with_overrides(PROFILE, {"executor.max_scene_age_s": 2.0})
    executor, now_s, fresh_s, approved = Executor(DOMAIN, profile, 0.0), 100.0, -math.inf, False
    for event in events:
        now_s += 3.0 if event == "pause" else 0.2
        executor.world.hear_odometry(Pose(), now_s)
        if event in ("scene", "old", "future"):
            executor.see(scene(stamp_s=now_s + {"old": -9, "future": 999}.get(event, 0)), now_s)
            fresh_s = now_s if event == "scene" else fresh_s
        elif event in ("start", "refuse"):
            approved = event == "start"
            own = replace(judgement("Go straight.", scene(stamp_s=now_s)), approved=approved)
            executor.approvals.add(own, now_s)
            executor.start(own.plan_id, now_s)
        elif event == "end":
            approved = False
            executor.end()
        assert executor.tick(now_s).velocity == STILL or (approved and now_s - fresh_s <= 2.0)


def test_the_base_brakes_on_silence_and_then_falls_silent_itself():
    base = Base(load_profile("replay"))
    assert base.output(0.0) is None
    base.command(Velocity(0.4), 1.0)
    assert [base.output(at_s) for at_s in (1.2, 1.4, 3.0)] == [Velocity(0.4), STILL, None]


@pytest.mark.parametrize("velocity", [Velocity(9.0), Velocity(math.nan), Velocity(0.1, -9.0)])
def test_the_base_latches_on_a_velocity_beyond_its_limits(velocity):
    base = Base(load_profile("replay"))
    base.command(velocity, 0.0)
    base.command(Velocity(0.1), 0.1)
    assert base.output(0.1) == STILL
    base.arm()
    base.command(Velocity(0.1), 0.2)
    assert base.output(0.2) == Velocity(0.1)


def test_a_base_that_is_not_armed_sends_nothing():
    base = Base(PROFILE)
    base.command(Velocity(0.1), 0.0)
    assert base.output(0.0) is None


def test_bearings_correct_a_landmark_whose_size_misleads():
    robot = Robot(lambda _: [post("red_light")], route__landmark_scale=0.75)
    assert robot.start(WAIT_THEN_GO).run(15).pose.x_m == pytest.approx(LINE_M, abs=0.2)


def test_a_long_run_that_places_no_landmarks_is_held_by_any_signal():
    def street(robot):
        return [post("stop_sign", 26), post("green_light", 50), post("red_light", 75)]

    robot = Robot(street, route__source="distance").start("Go straight.", distance_m=90).run(200)
    stands_m = {round(pose.x_m) for t, pose, velocity in robot.trace if velocity == STILL and t > 1}
    assert {at_m for at_m in stands_m if at_m < 26} == {22}
    assert robot.stood_s(26 - PROFILE.route.hold_before_m) >= 2.0
    assert (robot.progress.outcome, round(robot.pose.x_m)) == ("blocked", 55)
    assert "red light" in robot.progress.status


def test_a_spoilt_picture_holds_the_robot_whatever_the_rules_are():
    robot = Robot(lambda _: []).start("Go straight.", distance_m=20).run(3)
    robot.scene = lambda: Scene.unusable(DOMAIN, "it is too dark", robot.time_s)
    assert (robot.run(0.3).stands, "too dark" in robot.progress.status) == (True, True)


def test_a_person_beside_the_path_is_passed_slowly_and_their_first_step_stops_the_robot():
    def street(robot):
        return [Thing("pedestrian", 12, -3 + 1.2 * max(robot.time_s - 12.0, 0))]

    robot = Robot(street).start("Wait for the pedestrian. Go straight.", distance_m=20).run(11.9)
    assert (robot.stands, robot.top_speed_mps) == (False, 0.5)
    assert robot.run(0.4).stands


def test_a_far_bystander_who_comes_and_goes_in_the_picture_does_not_block():
    def street(robot):
        return [Thing("pedestrian", 15, 4)] * (robot.time_s % 2.5 < 1)

    robot = Robot(street).start("Wait for the pedestrian. Go straight.", distance_m=4).run()
    assert robot.progress.outcome == "done"
    assert robot.time_s < 25


def test_people_who_cross_one_after_another_are_not_taken_for_one_who_stands():
    def street(robot):
        return [Thing("pedestrian", 12, -7 + 1.4 * (robot.time_s % 3.5))]

    robot = Robot(street).start("Wait for the pedestrian. Go straight.").run()
    assert (robot.progress.outcome, robot.top_speed_mps) == ("blocked", 0)


def test_one_who_stands_in_a_far_turn_holds_the_robot_only_once_it_is_near():
    street = [post("green_light", 15), Thing("pedestrian", 17.1, -3.5)]
    robot = (
        Robot(lambda _: street).start("Wait for the pedestrian. Turn right.", "turn_right").run()
    )
    assert robot.progress.outcome == "blocked"
    assert 5 < robot.pose.x_m < 11


@pytest.mark.parametrize(("passed_s", "speed_mps"), [(0.0, 1.0), (0.25, 0.1)])
def test_a_pause_costs_speed_only_if_the_robots_own_time_has_passed(passed_s, speed_mps):
    robot = Robot(lambda _: []).start("Go straight.", distance_m=20).run(5)
    assert robot.executor.pause("The clock has stopped.", robot.time_s).velocity == STILL
    velocity = robot.executor.tick(robot.time_s + passed_s).velocity
    assert velocity.forward_mps == pytest.approx(speed_mps, abs=0.05)
