"""Nav2 as the back end, and the marked hold lines, on stand-ins for the robot and for Nav2."""

import math
from dataclasses import asdict

import pytest

from common import DOMAIN
from standins import nav2
from standins.navigated_robot import ORIGIN, NavigatedRobot, on_map
from standins.robot import Thing
from wary.clarify import read_command
from wary.geometry import STILL, Pose
from wary.places import Line, Place, write_mark

LINE_M = 2.0
either = pytest.mark.parametrize("has_nav2", [True, False], ids=["nav2", "follower"])


def marked(kind, x_m, y_m, yaw_rad=0.0, **more):
    pose = on_map(x_m, y_m, yaw_rad)
    return kind(x_m=pose.x_m, y_m=pose.y_m, yaw_deg=math.degrees(pose.yaw_rad), **more)


@pytest.fixture
def site(tmp_path):
    def robot_on(things=lambda _: [], signal="", room=(8, 0, 0), **settings):
        file, signals = tmp_path / "places.yaml", DOMAIN.signal_landmarks()
        write_mark(file, "mail room", marked(Place, *room), signals)
        if signal:
            write_mark(file, "gate", marked(Line, LINE_M, 0, signal=signal), signals)
        return NavigatedRobot(things, mission__places=str(file), **settings)

    return robot_on


def go(robot, before="", place="the mail room", **more):
    (leg,) = read_command(DOMAIN, f"Go to {place}.", ["mail room"]).legs
    return robot.start(before + leg.in_words(DOMAIN), **asdict(leg) | more)


def light(green_from_s):
    return lambda own: [Thing("red_light" if own.time_s < green_from_s else "green_light", 6, -1.5)]


def ending(robot):
    return robot.run().progress.outcome, robot.progress.status


def is_at(robot, x_m, y_m):
    assert ending(robot)[0] == "done", robot.progress
    return robot.pose.distance_m(Pose(x_m, y_m)) < 0.35


def test_it_goes_round_an_obstacle_to_a_place_and_comes_back(site):
    post = Thing("", 4, 0, width_m=1.0)
    robot = go(site(lambda _: [post], room=(8, 0, 1.5)))
    assert (is_at(robot, 8, 0), robot.pose.yaw_rad) == (True, pytest.approx(1.5, abs=0.3))
    assert min(pose.distance_m(Pose(4, 0)) for _, pose, _ in robot.trace) > 0.8
    assert is_at(go(robot, place="the start", aim=(0.0, 0.0, 0.0)), 0, 0)
    assert robot.nav2.failures == []


def test_nav2s_velocity_is_scaled_along_its_own_curve(site):
    robot = go(site(room=(4, 3, 0)), speed_mps=0.2).run()
    pairs = zip(robot.trace, robot.wishes[1:], strict=True)
    moving = [(passed, wish) for (_, _, passed), wish in pairs if passed != STILL]
    wished_mps = max(own.forward_mps for own in robot.wishes)
    assert (robot.top_speed_mps, wished_mps) == pytest.approx((0.2, 0.5))
    assert any(passed.forward_mps and abs(passed.turn_radps) > 0.05 for passed, _ in moving)
    for passed, wish in moving:
        crossed = passed.forward_mps * wish.turn_radps - passed.turn_radps * wish.forward_mps
        assert crossed == pytest.approx(0, abs=1e-9)


@either
def test_a_long_red_holds_it_at_the_marked_line_and_nav2_does_not_give_up(site, has_nav2):
    robot = go(site(light(30), "traffic_light", has_nav2=has_nav2), "Wait for green. ").run(29)
    assert (robot.stands, robot.pose.x_m) == (True, pytest.approx(LINE_M, abs=0.15))
    assert (is_at(robot, 8, 0), robot.nav2.failures) == (True, [])


def test_the_stand_in_does_give_up_unless_it_is_made_patient(site):
    robot = site(light(30), "traffic_light")
    robot.be_patient = lambda _: None
    go(robot, "Wait for green. ").run(29)
    assert {"clear", "spin"} <= set(robot.nav2.recoveries)
    assert max(pose.x_m for _, pose, _ in robot.trace) < LINE_M + 0.15


def test_the_progress_check_is_back_once_the_robot_has_driven_on(site):
    robot = go(site(light(8), room=(14, 0, 0)), "Wait for green. ").run(7)
    assert (robot.nav2.allowance_s, robot.run(13).nav2.allowance_s) == (math.inf, 10)


@either
def test_a_line_that_has_a_light_is_not_crossed_with_none_in_sight(site, has_nav2):
    robot = go(site(signal="traffic_light", has_nav2=has_nav2, executor__max_wait_s=5))
    outcome, status = ending(robot)
    assert (outcome, "I do not see a green light" in status) == ("blocked", True)
    assert (robot.pose.x_m < LINE_M + 0.15, robot.nav2.goal) == (True, None)


@either
def test_a_line_that_has_a_sign_is_stood_at_though_none_is_seen(site, has_nav2):
    robot = go(site(signal="stop_sign", has_nav2=has_nav2))
    assert (is_at(robot, 8, 0), robot.stood_s(LINE_M) > 2) == (True, True)


def test_a_line_holds_only_the_way_that_it_faces(site):
    robot = site(signal="traffic_light", room=(0, 0, math.pi)).roll_to(4)
    assert is_at(go(robot), 0, 0)


def test_a_light_with_no_marked_line_holds_a_path_that_turns_beyond_it(site):
    def corner(robot):
        wall = [Thing("", x_m / 2, 1.6, width_m=0.6) for x_m in range(-7, 13)]
        return [*wall, *light(25)(robot)]

    robot = site(corner, room=(7.5, 4.5, 1.5))
    robot._obstacles = lambda: ORIGIN.place(nav2.np.array([(x / 10, 1.3) for x in range(-60, 64)]))
    go(robot, "Wait for green. ").run(24)
    assert (robot.stands, robot.pose.x_m < 2.7) == (True, True)
    assert is_at(robot, 7.5, 4.5)


def test_a_person_holds_it_and_nav2_goes_on_after(site):
    def crossing(robot):
        return [Thing("pedestrian", 4, 0.1 * (robot.time_s - 12))] * (2 < robot.time_s < 40)

    robot = go(site(crossing))
    assert (is_at(robot, 8, 0), robot.nav2.failures) == (True, [])
    assert sum(own == STILL for _, _, own in robot.trace) * 0.05 > 10


def test_a_goal_that_nav2_gives_up_during_a_hold_is_sent_again_after_it(site):
    robot = go(site(light(15), "traffic_light"), "Wait for green. ").run(10)
    robot.nav2.end(nav2.ABORTED)
    assert (robot.run(4).nav2.goal, robot.progress.outcome) == (None, None)
    assert is_at(robot, 8, 0)


@pytest.mark.parametrize("recovery", ["drive on", "back up"])
def test_no_recovery_crosses_a_line(site, recovery):
    """The path leads away from it, so only the velocity shows where the robot would go."""
    robot = site(signal="traffic_light", room=(-4, 0, 0)).roll_to(LINE_M - 0.1)
    robot.nav2.allowance_s = math.inf
    if recovery == "back up":
        for _ in range(40):
            robot.pose, robot.time_s = robot.pose.then(0, 0, math.pi / 40), robot.time_s + 0.05
            robot.executor.world.hear_odometry(robot.odometry(), robot.time_s)
    go(robot).run(0.2)
    for _ in range(4):
        robot.nav2.recover(recovery, tuple(vars(ORIGIN.after(robot.pose)).values()), robot.time_s)
        robot.run(3)
    assert max(pose.x_m for _, pose, _ in robot.trace) < LINE_M + 0.05
    assert "line" in robot.progress.status


def test_a_recovery_may_back_up_over_free_ground(site):
    robot = go(site()).run(4)
    was_m = robot.pose.x_m
    robot.nav2.recover("back up", tuple(vars(ORIGIN.after(robot.pose)).values()), robot.time_s)
    assert (robot.run(2.5).pose.x_m < was_m - 0.2, is_at(robot, 8, 0)) == (True, True)


@pytest.mark.parametrize(
    ("mishap", "outcome", "words"),
    [
        (lambda own: own.nav2.end(nav2.CANCELED), "cancelled", "was cancelled"),
        (lambda own: own.nav2.end(nav2.ABORTED), "failed", "given its goal up"),
        (lambda own: own.nav2.end(nav2.SUCCEEDED), "blocked", "m short of the goal"),
        (lambda own: own.outside_goal(0, 3), "cancelled", "from outside has replaced"),
        (lambda own: setattr(own, "is_alive", False), "failed", "Nav2 has stopped answering"),
        (lambda own: setattr(own, "origin", None), "failed", "where I am in the frame 'map'"),
    ],
)
def test_it_stands_and_says_what_became_of_the_goal(site, mishap, outcome, words):
    robot = go(site()).run(5)
    was_m = robot.pose.x_m
    mishap(robot)
    assert (ending(robot)[0], words in robot.progress.status) == (outcome, True), robot.progress
    assert was_m > 1 > robot.pose.x_m - was_m + 0.45


def test_an_inactive_or_absent_nav2_is_named(site):
    robot = site()
    robot.nav2.is_active = False
    assert "is it active?" in ending(go(robot))[1]
    robot.is_alive = False
    assert ending(go(robot)) == ("refused", "Nav2 does not offer navigate_to_pose.")


def test_the_end_of_a_plan_cancels_its_goal_even_before_nav2_has_told_of_it(site):
    robot = go(site())
    robot.executor.end()
    robot.odometry()
    assert [goal.state for goal in robot.nav2.goals] == [nav2.CANCELED]


def test_a_goal_from_outside_is_held_at_red_and_may_be_replaced_on_the_way(site):
    robot = site(light(20), "traffic_light").guard(8, 0).run(19)
    assert (robot.stands, robot.pose.x_m) == (True, pytest.approx(LINE_M, abs=0.15))
    robot.run(4).outside_goal(8, 2)
    assert (is_at(robot, 8, 2), robot.nav2.failures) == (True, [])


def test_a_goal_from_outside_that_was_stopped_or_not_taken_up_never_moves_the_robot(site):
    robot = site().guard(8, 0).run(3)
    robot.cancel, key = lambda _: None, robot.nav2.goal.key
    robot.executor.end()
    assert robot.executor.start(key, robot.time_s).outcome == "refused"
    del robot.cancel
    robot.outside_goal(9, 0)
    robot.time_s += 6
    robot.odometry()
    assert robot.nav2.goal is None


def test_the_start_moves_with_a_localiser_that_finds_the_robot_late(site):
    robot = site()
    robot.origin = Pose(-3, 4, 1)
    robot.odometry()
    start = robot.executor.world.bearings.place("start")
    assert (start.x_m, start.y_m) == pytest.approx((0, 0))


def test_a_localisers_correction_does_not_carry_a_held_robot_over_its_line(site):
    robot = go(site(signal="traffic_light")).run(8)
    robot.origin = ORIGIN.then(1.2, 0)
    assert (robot.run(4).stands, robot.pose.x_m < LINE_M + 0.1) == (True, True)


@pytest.mark.parametrize(("left_m", "outcome"), [(3.8, "done"), (2.5, "done"), (-1.5, "blocked")])
def test_only_a_light_by_our_own_lane_holds_it_at_the_far_corner(site, left_m, outcome):
    def lights(own):
        far = [Thing("red_light", LINE_M + 11.5, left_m)] * (own.pose.x_m > LINE_M + 4)
        return [Thing("green_light", 6, -1.5), *far]

    settings = {"executor__max_wait_s": 5, "camera__field_of_view_deg": 150}
    robot = site(lights, "traffic_light", (18, 0, 0), has_nav2=False, **settings)
    robot.scene_delay_s = 1.0
    assert ending(go(robot))[0] == outcome


def test_it_makes_no_detour_round_someone_who_has_crossed_while_it_waited(site):
    def street(own):
        walker = Thing("pedestrian", 4.5, min(-4 + own.time_s, 9))
        return [walker, *light(16)(own)]

    robot = site(street, "traffic_light", (12, 0, 0), has_nav2=False)
    go(robot, "Wait for the pedestrian. Wait for green. ")
    waited_at = robot.run(15).pose
    assert (robot.stands, is_at(robot, 12, 0)) == (True, True)
    assert max(abs(pose.y_m) for _, pose, _ in robot.trace) < abs(waited_at.y_m) + 0.15


def test_a_line_with_a_sign_does_not_hide_a_red_light_beyond_it(site):
    def later(robot):
        return [Thing("red_light", 10, -1.5)] * (robot.pose.x_m > 3.5)

    robot = go(site(later, "stop_sign", room=(14, 0, 0))).run(26)
    assert (robot.stands, 4 < robot.pose.x_m < 7.5) == (True, True)


@pytest.mark.parametrize("goal", [(-3, 0), (1.5, 4)], ids=["back", "along the line"])
def test_a_new_goal_takes_the_robot_away_from_a_red_light(site, goal):
    robot = site(light(99), "traffic_light", executor__max_wait_s=9).guard(8, 0).run(8)
    robot.outside_goal(*goal)
    assert is_at(robot, *goal)
    assert max(pose.x_m for _, pose, _ in robot.trace) < LINE_M + 0.4


def test_it_reaches_a_place_by_a_wall(site):
    wall = [Thing("", 3.75, y_m / 4, width_m=0.3) for y_m in range(-6, 7)]
    assert is_at(go(site(lambda _: wall, room=(3, 0, 0), executor__max_wait_s=9)), 3, 0)


def test_it_stops_short_of_what_nav2_does_not_know_of_and_lets_nav2_recover(site):
    """The unseen ground behind it would hold the robot too, so that guard is off."""
    robot = site(lambda _: [Thing("", 2, 0, width_m=1.0)], executor__free_for_s=0)
    robot._obstacles = lambda: nav2.np.zeros((0, 2))
    go(robot).run(22)
    assert min(pose.distance_m(Pose(2, 0)) for _, pose, _ in robot.trace) > 0.5 + 0.25
    assert "progress" in robot.nav2.failures
