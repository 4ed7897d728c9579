"""What holds the robot at a line has to outlast bad sightings, other lines and new plans."""

from dataclasses import replace

import pytest

from common import PROFILE
from standins.robot import Robot, Thing
from wary.geometry import Pose
from wary.motion.route_file import RouteFile
from wary.motion.taught import TaughtRoute
from wary.scene import Road

BEFORE_M = PROFILE.route.hold_before_m
WAIT_THEN_GO = "Wait for the light to turn green. Go straight."
STOP_THEN_GO = "Stop at the stop sign. Go straight."


def post(label, line_m=5.0, unsure=False):
    return Thing(label, line_m + BEFORE_M, -2.0, unsure=unsure)


def misplaced(robot, thing, ratio, unsure=False):
    """On the right bearing, as a box of the wrong size puts it."""
    x_m = robot.pose.x_m + ratio * (thing.x_m - robot.pose.x_m)
    return Thing(thing.label, x_m, ratio * thing.y_m, unsure=unsure)


def judging_each(robot):
    """As real perception does: a box may be sure, though the scene as a whole is not."""
    plain = robot.scene

    def scene():
        objects = (replace(o, sure=o.facts * (o.confidence >= 0.2)) for o in plain().objects)
        return replace(plain(), objects=tuple(objects))

    robot.scene = scene
    return robot


def assert_held(robot, line_m=5.0):
    assert robot.progress.outcome == "blocked"
    assert robot.pose.x_m == pytest.approx(line_m, abs=0.3)


def test_a_sign_that_was_passed_holds_again_on_the_next_approach():
    robot = Robot(lambda _: [post("stop_sign")]).start(STOP_THEN_GO).run()
    robot.roll_to(0).trace.clear()
    assert robot.start(STOP_THEN_GO).run().stood_s(5) >= 2.0


def test_an_unsure_light_is_not_cleared_by_one_scene_without_it():
    def flickering(robot):
        return [post("red_light", unsure=True)] * (robot.time_s > 4 and robot.time_s % 0.75 < 0.3)

    assert_held(Robot(flickering).start("Go straight.", distance_m=12).run())


def test_a_light_that_is_hidden_between_two_plans_still_holds_until_the_operator_clears_it():
    robot = Robot(lambda r: [post("red_light")] * (r.time_s < 6))
    robot.start(WAIT_THEN_GO, distance_m=4).run()
    assert_held(robot.start("Go straight.", distance_m=10).run())
    assert_held(robot.start("Go straight.").run())
    robot.executor.take_as_clear(robot.time_s)
    assert robot.start("Go straight.").run().progress.outcome == "done"


def test_a_sign_that_is_hidden_between_two_plans_is_still_served():
    robot = Robot(lambda r: [post("stop_sign")] * (r.time_s < 6))
    robot.start(STOP_THEN_GO, distance_m=4).run()
    assert robot.start("Go straight.", distance_m=10).run().stood_s(5) >= 2.0


def test_a_sign_on_the_way_does_not_make_it_forget_the_commanded_light():
    def street(robot):
        light = post("green_light" if robot.pose.x_m < 6 else "red_light", 15)
        return [light] * (robot.pose.x_m < 8) + [post("stop_sign")] * (robot.time_s > 2)

    assert_held(Robot(street).start("Go straight.", landmark="traffic_light").run(), 15)


def test_a_false_line_that_was_crossed_does_not_stand_for_the_true_one():
    light = Thing("red_light", 27, -1.8)

    def street(robot):
        if 9.9 < robot.time_s < 10.1:
            return [misplaced(robot, light, 0.22, unsure=True)]
        return [light] * (robot.time_s > 11.5)

    assert_held(Robot(street).start("Go straight.", distance_m=32).run(), 27 - BEFORE_M)


def test_a_stop_at_a_false_sign_does_not_serve_the_true_one():
    def street(robot):
        false = [post("stop_sign", unsure=True)] * (4 < robot.time_s < 11)
        person = [Thing("pedestrian", 9, 0)] * (10 < robot.time_s < 14)
        return false + person + [post("stop_sign", 18)] * (robot.time_s > 11)

    assert Robot(street).start("Go straight.", distance_m=26).run().stood_s(18) >= 2.0


def test_a_box_around_the_lamp_alone_does_not_take_the_sightings_from_the_light():
    def street(robot):
        x_m = robot.pose.x_m
        ratios = [2.2, 1.0] if x_m == 0 else [1.3] if x_m < 0.5 else [1.7] if x_m < 2 else [1.0]
        return [misplaced(robot, post("red_light"), ratio) for ratio in ratios]

    robot = Robot(street).start(WAIT_THEN_GO).run(15)
    places_m = [known.place[0] for known in robot.executor.world.things]
    assert places_m == pytest.approx([5 + BEFORE_M], abs=0.15)


def turning_at_a_light(ratios_at, others=()):
    """The light turns green after 14 s. `ratios_at` gives its boxes, by the robot's place."""

    def street(robot):
        light, x_m = post("red_light" if robot.time_s < 14 else "green_light"), robot.pose.x_m
        boxes = [misplaced(robot, light, ratio) for ratio in ratios_at(x_m)]
        return [*others] * (0 < x_m < 4) + boxes

    plan = "Wait for the light to turn green. Turn left."
    return Robot(street).start(plan, "turn_left", landmark="traffic_light").run()


@pytest.mark.parametrize("others", [[], [Thing("stop_sign", 19, -0.5)]])
@pytest.mark.parametrize("ratios", [[1.7], [2.2], [1.7, 1.0], [2.2, 1.0]])
@pytest.mark.parametrize(("from_m", "to_m"), [(0, 0.1), (0, 1.2), (2, 3)])
def test_boxes_around_a_lamp_move_neither_the_line_nor_the_turn(from_m, to_m, ratios, others):
    robot = turning_at_a_light(lambda x_m: ratios if from_m <= x_m < to_m else [1.0], others)
    assert robot.progress.outcome == "done"
    assert max(pose.x_m for at_s, pose, _ in robot.trace if at_s < 14) == pytest.approx(5, abs=0.3)
    assert robot.pose.x_m == pytest.approx(turning_at_a_light(lambda _: [1.0]).pose.x_m, abs=0.4)


def test_a_box_around_a_lamp_drags_a_light_no_further_than_a_box_that_fits():
    def placed_m(ratio):
        def street(robot):
            light, x_m = post("red_light"), robot.pose.x_m
            return [light] if x_m == 0 else [misplaced(robot, light, ratio)] * (0.1 < x_m < 0.25)

        (known,) = Robot(street).start(WAIT_THEN_GO).run(3).executor.world.things
        return known.place[0]

    assert placed_m(2.2) == pytest.approx(placed_m(1.59), abs=0.1)


def test_a_first_box_that_is_far_too_large_is_outgrown():
    robot = turning_at_a_light(lambda x_m: [0.55] if x_m == 0 else [1.0])
    assert robot.progress.outcome == "done"
    assert robot.pose.x_m == pytest.approx(turning_at_a_light(lambda _: [1.0]).pose.x_m, abs=0.4)


def test_a_sign_that_began_as_two_holds_once():
    def street(robot):
        return [Thing("stop_sign", 12.5, -1.0) if robot.pose.x_m < 0.5 else post("stop_sign")]

    robot = Robot(street).start(STOP_THEN_GO, landmark="stop_sign").run(2.5)
    assert len([*robot.executor.world.things]) == 2
    assert robot.run().stood_s(5) >= 2.0
    assert robot.stood_s(5 + PROFILE.route.commit_m) < 0.5


def test_a_light_on_the_way_to_a_turn_with_no_junction_holds():
    robot = Robot(lambda r: [Thing("car", 17, 4), *[post("red_light", 9)] * (r.time_s > 7)])
    robot.start("Wait for the car to pass. Turn right.", "turn_right", landmark="car")
    assert_held(robot.run(), 9)


def test_beside_its_route_it_stops_for_what_lies_before_itself():
    robot = Robot(lambda _: [Thing("", 0.6, 0.7, 0.1)], topics__scan="scan")
    line = [(x / 10, 0.0) for x in range(100)]
    robot.executor.ways = TaughtRoute(RouteFile(format=1, paths=[{"points": line}]), 0.8)
    robot.pose, robot.time_s = Pose(0, 0.7), 10.0
    robot.executor.world.hear_odometry(robot.pose, robot.time_s)
    robot.start("Go straight.", distance_m=5).run()
    assert (robot.progress.outcome, robot.top_speed_mps) == ("blocked", 0)


def test_when_scenes_stop_it_stands_within_its_sight():
    robot = Robot(lambda _: [], executor__max_speed_mps=1.2, executor__max_acceleration_mps2=1)
    seen_from_m = robot.start("Go straight.", distance_m=30).run(4.99).pose.x_m
    robot.sends_scenes = False
    assert robot.run(3).pose.x_m - seen_from_m <= PROFILE.executor.sight_m


def test_scenes_that_are_often_stale_do_not_stretch_a_wait():
    robot = Robot(lambda _: [post("red_light")]).start(WAIT_THEN_GO).run(10)
    robot.scene_delay_s = 1.8
    while not robot.progress.outcome:
        for sends, duration_s in ((True, 0.24), (False, 1.74)):
            robot.sends_scenes = sends
            robot.run(duration_s)
    assert robot.time_s < 35


def test_a_red_light_far_aside_holds_where_the_road_has_no_other():
    red = Thing("red_light", 14, -7.5)
    robot = Robot(lambda _: [red]).start(WAIT_THEN_GO, distance_m=20).run()
    assert (robot.progress.outcome, robot.pose.x_m < 14 - 3.7 + 0.1) == ("blocked", True)


def test_a_red_light_that_no_road_is_wide_enough_for_is_another_streets():
    robot = Robot(lambda _: [post("stop_sign"), Thing("red_light", 19.5, 15)])
    assert (
        robot.start(f"Wait for the light to turn green. {STOP_THEN_GO}").run().progress.outcome
        == "done"
    )


@pytest.mark.parametrize(("y_m", "outcome"), [(5, "done"), (7, "done"), (-2, "blocked")])
def test_a_light_that_is_left_behind_across_a_junction_does_not_hold_the_next_leg(y_m, outcome):
    """A cross street's light shows its side, and its box puts it a little too far."""
    end_m = Robot(lambda _: [post("green_light")]).start("Go straight.").run().pose.x_m
    robot = Robot(lambda _: [post("green_light")]).start("Go straight.")
    red = Thing("red_light", end_m + 0.4, y_m)
    robot.things = lambda r: [post("green_light"), *[red] * (r.pose.x_m > 7.5)]
    assert robot.run().progress.outcome == "done"
    assert robot.start("Go straight.").run().progress.outcome == outcome


def test_the_operators_word_that_the_way_is_free_does_not_clear_a_hidden_red():
    robot = Robot(lambda r: [post("red_light")] * (r.time_s < 9)).start(WAIT_THEN_GO).run(14)
    robot.executor.take_as_clear(robot.time_s)
    assert_held(robot.run())


@pytest.mark.parametrize(("speed_mps", "stands"), [(4.0, True), (0.0, False)])
def test_past_its_line_it_still_yields_to_a_car_that_comes_but_not_to_a_parked_one(
    speed_mps, stands
):
    since_s = []

    def street(robot):
        since_s.extend([robot.time_s] * (robot.pose.x_m > 5.1))
        cars = [Thing("car", 22 - speed_mps * (robot.time_s - s), 3.2, 1.8) for s in since_s[:1]]
        return [post("green_light"), *cars]

    robot = Robot(street, topics__scan="scan").start("Turn left.", "turn_left").run()
    halts_m = [pose.x_m for _, pose, velocity in robot.trace if not velocity.forward_mps]
    assert any(5.1 < x_m < 7 for x_m in halts_m) == stands
    assert robot.progress.outcome == "done"


@pytest.mark.parametrize(
    ("box", "outcome"), [((0.98, 0.2, 1, 0.4), "done"), ((0.4,) * 4, "blocked")]
)
def test_a_green_that_the_frames_edge_makes_unsure_is_as_good_as_out_of_sight(box, outcome):
    def street(robot):
        doubt = replace(post("yellow_light", unsure=True), box=box)
        return [doubt if robot.pose.x_m > 5.8 else post("green_light")]

    assert Robot(street).start("Go straight.").run().progress.outcome == outcome


@pytest.mark.parametrize(
    ("left_m", "confidence", "outcome"),
    [(5, 0.4, "done"), (5, 0.9, "blocked"), (1, 0.4, "blocked")],
)
def test_a_faint_light_across_the_road_is_no_rival_to_a_plain_one(left_m, confidence, outcome):
    def street(robot):
        other = Thing("red_light", 12.5, left_m, confidence=confidence)
        return [replace(post("green_light"), x_m=12), *[other] * (robot.time_s > 1)]

    robot = judging_each(Robot(street, camera__field_of_view_deg=150))
    assert robot.start("Go straight.").run().progress.outcome == outcome


def test_a_green_that_came_while_the_light_was_hidden_is_not_taken_for_a_fresh_one():
    def street(robot):
        return [post("red_light")] * (robot.time_s < 8) + [post("green_light")] * (
            robot.time_s > 15
        )

    (light,) = Robot(street).start(WAIT_THEN_GO).run(16).executor.world.things
    assert light.changed_s == pytest.approx(8, abs=0.3)


def test_a_faint_sign_on_the_way_holds_it_but_does_not_place_the_turn():
    def turned(*others):
        robot = judging_each(Robot(lambda r: [post("stop_sign", 12), *others * bool(r.time_s)]))
        plan = "Stop at the stop sign. Turn left."
        return robot.start(plan, "turn_left", landmark="stop_sign").run()

    robot = turned(replace(post("stop_sign", 1), confidence=0.2))
    assert min(robot.stood_s(1), robot.stood_s(12)) >= 2.0
    assert robot.pose.x_m == pytest.approx(turned().pose.x_m, abs=0.3)


@pytest.mark.parametrize(("behind", "is_glimpsed"), [((10.4, -1.5), True), ((9.5, -2.2), False)])
def test_a_hidden_red_holds_though_a_green_shows_just_behind_it(behind, is_glimpsed):
    def street(robot):
        if robot.time_s < 12:
            return [post("red_light"), Thing("red_light", *behind, unsure=True, confidence=0.1)]
        glimpse = replace(post("green_light", unsure=True), confidence=0.1)
        return [Thing("green_light", *behind), *[glimpse] * (is_glimpsed and robot.time_s < 12.5)]

    assert_held(judging_each(Robot(street)).start(WAIT_THEN_GO).run())


def test_it_says_where_the_light_was_that_it_no_longer_makes_out():
    robot = Robot(lambda r: [post("red_light")] * (r.time_s < 12)).start(WAIT_THEN_GO).run(15)
    assert "I saw a light 3.7 m ahead and 2.0 m to the right" in robot.progress.status


def at_a_junction(robot, line_m=4.0, near_m=8.5, far_m=14.0):
    """The road's shape shows all that lies ahead of these; 0 is what it does not show."""
    plain = robot.scene

    def scene():
        aheads_m = (max(own_m - robot.pose.x_m, 0) for own_m in (line_m, near_m, far_m))
        return replace(plain(), road=Road(4.2, -1.4, *aheads_m))

    robot.scene = scene
    return robot


@pytest.mark.parametrize("ratio", [1.0, 1.3, 1.55])
@pytest.mark.parametrize("landmark", [None, "traffic_light"])
def test_a_small_light_on_the_far_side_is_still_its_junctions(ratio, landmark):
    def street(robot):
        colour = "green_light" if robot.pose.x_m < 2 else "red_light"
        return [misplaced(robot, Thing(colour, 14.5, -1.8), ratio)]

    robot = at_a_junction(Robot(street))
    robot.sees_m = 25
    assert_held(robot.start("Go straight.", landmark=landmark).run(), 3.3)


@pytest.mark.parametrize("landmark", [None, "traffic_light"])
def test_a_painted_line_holds_before_a_far_side_light_though_no_corner_shows(landmark):
    robot = at_a_junction(Robot(lambda _: [Thing("red_light", 14.5, -1.8)]), near_m=0, far_m=0)
    assert_held(robot.start(WAIT_THEN_GO, landmark=landmark).run(), 3.3)


def test_a_painted_line_alone_is_no_junction_to_turn_at():
    robot = at_a_junction(Robot(lambda _: []), near_m=0, far_m=0)
    assert_held(robot.start("Turn left.", "turn_left", landmark="intersection").run(), 0)


@pytest.mark.parametrize(("green_s", "goes"), [(7, False), (14, True)])
def test_short_greens_of_unknown_age_do_not_add_up_to_one_that_outlasts_the_wait(green_s, goes):
    """Its red does not show, so no green is known to be new. It is soon out of the picture."""

    def street(robot):
        at_s = robot.time_s % (12 + green_s)
        colours = ["yellow_light"] * (at_s < 2) + ["green_light"] * (at_s > 12)
        return [Thing(colour, 7.5, -6) for colour in colours]

    robot = Robot(street, route__fresh_green_wait_s=10, executor__max_wait_s=60)
    assert (robot.start(WAIT_THEN_GO).run(40).pose.x_m > 2) == goes


def test_a_green_that_has_aged_during_a_glance_is_judged_again():
    def street(robot):
        return [Thing("red_light" if robot.time_s < 2 else "green_light", BEFORE_M, -1.5)]

    settings = {"route__fresh_green_wait_s": 30, "route__green_s": 4, "executor__max_wait_s": 60}
    robot = Robot(street, has_driven_up=False, executor__max_speed_mps=0.5, **settings)
    robot.start(WAIT_THEN_GO).run(25)
    assert max(at.yaw_rad for _, at, _ in robot.trace) > 0.5
    assert (robot.top_speed_mps, "lose sight of the light" in robot.progress.status) == (0, True)


def test_a_standstill_for_want_of_scenes_undoes_the_decision_to_cross():
    colours = ["green_light"]
    robot = Robot(lambda _: [post(colours[-1])], executor__max_speed_mps=0.5).start("Go straight.")
    while robot.pose.x_m < 6.3:
        robot.run(0.05)
    robot.sends_scenes = False
    stood = robot.run(5).pose
    colours.append("red_light")
    robot.sends_scenes = True
    assert (robot.run().progress.outcome, robot.pose) == ("blocked", stood)


@pytest.mark.parametrize("far_m", [13.0, 17.0], ids=["read too narrow", "read rightly"])
@pytest.mark.parametrize(("keep", "side"), [("right", 1), ("left", -1)])
def test_a_turn_ends_in_our_own_lane_of_the_cross_street(far_m, keep, side):
    near_m, true_far_m = 9.0, 17.0
    robot = Robot(lambda _: [], route__keep=keep)
    plain = robot.scene

    def scene():
        x_m, is_turned = robot.pose.x_m, abs(robot.pose.yaw_rad) > 1.3
        other_m, kerb_m = (x_m - near_m, x_m - true_far_m) if is_turned else (6.0, -2.0)
        street_m = (near_m - x_m, far_m - x_m) if x_m < 3 else ()
        edges_m = sorted([side * other_m, side * kerb_m], reverse=True)
        return replace(plain(), road=Road(*edges_m, 0.0, *street_m))

    robot.scene = scene
    turn = "left" if side > 0 else "right"
    robot.start(f"Turn {turn}.", f"turn_{turn}").run()
    assert (robot.progress.outcome, robot.pose.x_m) == ("done", pytest.approx(15, abs=0.3))


def test_a_junction_with_a_light_leaves_the_next_ones_sign_to_it():
    things = [Thing("green_light", 7.5, -1.8), Thing("stop_sign", 21.0, -1.8)]
    robot = at_a_junction(Robot(lambda _: things, route__fresh_green_wait_s=0))
    robot.sees_m = 30.0
    robot.start(STOP_THEN_GO).run(10)
    assert [own.kind for own in robot.executor.world.things if own.served_at is not None] == [
        "green_light"
    ]
