"""Things have an identity and a velocity, and last until they are seen to go."""

from dataclasses import replace

import numpy as np
import pytest

from common import DOMAIN
from standins.robot import Robot, Thing
from wary.geometry import Pose
from wary.scene import Road, Scene, SeenObject, State
from wary.world.junctions import Junctions

WAIT_THEN_GO = "Wait for the pedestrian. Go straight."


def walker(x_m, left_mps=0.0, ahead_mps=0.0, y_m=0.0):
    return lambda r: Thing("pedestrian", x_m + ahead_mps * r.time_s, y_m + left_mps * r.time_s)


def test_two_who_cross_keep_their_identities_and_their_velocities():
    one, other = walker(6, 1.0, y_m=-2), walker(7.5, -1.0, y_m=2)
    robot = Robot(lambda r: [one(r), other(r)], topics__scan="scan").start(WAIT_THEN_GO).run(1)
    before = sorted(robot.executor.world.things, key=lambda own: own.place[0])
    after = sorted(robot.run(3).executor.world.things, key=lambda own: own.place[0])
    assert after == before
    assert [own.velocity_mps[1] for own in after] == pytest.approx([1, -1], abs=0.2)


def walks_up(robot):
    """Into the range at which the detector loses them."""
    robot.loses_m = 1.1
    return [Thing("pedestrian", max(4 - robot.time_s, 0.95), 0)]


def test_one_who_vanishes_close_ahead_is_still_there_until_the_operator_says_otherwise():
    robot = Robot(walks_up).start(WAIT_THEN_GO).run(15)
    assert robot.top_speed_mps == 0
    assert "did not see it leave" in robot.progress.status
    assert "wary clear" in robot.progress.status
    robot.things = lambda _: []
    robot.executor.take_as_clear(robot.time_s)
    assert robot.run().progress.outcome == "done"


def watching(robot, state):
    plain = robot.scene
    robot.scene = lambda: replace(plain(), close_ahead=state(robot))
    return robot


def test_a_watcher_that_finds_the_ground_clear_lets_them_go():
    robot = watching(Robot(walks_up), lambda r: State.UNSURE if r.time_s < 12 else State.ABSENT)
    assert robot.start(WAIT_THEN_GO).run(12).top_speed_mps == 0
    assert robot.run().progress.outcome == "done"


def test_what_only_the_watcher_finds_holds_the_robot():
    robot = watching(Robot(lambda _: []), lambda _: State.PRESENT).start("Go straight.").run()
    assert (robot.progress.outcome, robot.top_speed_mps) == ("blocked", 0)


def test_one_who_is_seen_to_walk_off_is_gone():
    robot = Robot(lambda r: [walker(2, 1.2)(r)]).start(WAIT_THEN_GO).run()
    assert (robot.progress.outcome, [*robot.executor.world.things]) == ("done", [])


def test_a_lidar_that_finds_the_place_empty_clears_a_false_sighting():
    def ghost(robot):
        return [Thing("pedestrian", 1.5, 0, is_low=True)] * (robot.time_s < 2)

    robot = Robot(ghost, topics__scan="scan")
    plain = robot.scene
    robot.scene = lambda: replace(
        seen := plain(), objects=tuple(replace(own, top_m=1.7) for own in seen.objects)
    )
    assert robot.start(WAIT_THEN_GO).run().progress.outcome == "done"


@pytest.mark.parametrize(
    ("confidence", "top_m", "outcome"),
    [(0.1, 1.5, "done"), (0.9, 1.5, "blocked"), (0.1, 0.1, "blocked")],
)
def test_a_faint_box_that_the_lidar_sees_through_is_nothing(confidence, top_m, outcome):
    ghost = Thing("car", 1.5, 0, unsure=True, is_low=True, confidence=confidence, top_m=top_m)
    robot = Robot(lambda _: [ghost], topics__scan="scan", executor__max_wait_s=5)
    assert robot.start("Go straight.").run().progress.outcome == outcome


def test_a_low_thing_that_drops_out_of_the_picture_is_not_cleared_by_a_lidar_above_it():
    robot = Robot(lambda _: [Thing("suitcase", 4, 0, is_low=True)], topics__scan="scan")
    robot.loses_m = 1.8
    assert robot.start("Go straight.", distance_m=8).run().progress.outcome == "blocked"
    assert robot.pose.x_m < 2.9


def test_a_junction_takes_two_readings_and_goes_when_the_road_shows_none_there():
    junctions, pose = Junctions(), Pose()
    junctions.see(Road(near_m=9, far_m=15), pose)
    assert not [*junctions.ahead(pose)]
    junctions.see(Road(near_m=8, far_m=14), pose := Pose(1))
    assert [own.seen_from(pose) for own in junctions.ahead(pose)] == [{"near_m": 8, "far_m": 14}]
    for _ in range(2):
        junctions.see(Road(near_m=25, far_m=31), pose)
    assert [own.seen_from(pose)["near_m"] for own in junctions.ahead(pose)] == [25]


@pytest.mark.parametrize(
    ("x_m", "y_m", "is_found"), [(2, 0, False), (5, 0, True), (2.6, -0.9, False), (2.6, 1.1, True)]
)
def test_no_junction_is_read_past_something_close(x_m, y_m, is_found):
    robot = Robot(lambda _: [Thing("suitcase", x_m, y_m)])
    plain, world = robot.scene, robot.executor.world
    robot.scene = lambda: replace(plain(), road=Road(right_m=-1.6, near_m=9, far_m=15))
    robot.start("Go straight.").run(1)
    assert any(world.junctions.ahead(world.pose)) == is_found


def test_a_junction_that_was_read_from_afar_is_not_given_up_where_it_may_be_out_of_the_picture():
    junctions = Junctions()
    for _ in range(2):
        junctions.see(Road(near_m=11, far_m=17), Pose())
    for _ in range(6):
        junctions.see(Road(near_m=20, far_m=26), pose := Pose(6))
    assert next(junctions.ahead(pose)).seen_from(pose)["near_m"] == 5


def reading(robot, road):
    plain = robot.scene
    robot.scene = lambda: replace(plain(), road=road(robot))
    return robot


def test_a_junction_that_somebody_hides_is_waited_for():
    robot = Robot(lambda r: [Thing("pedestrian", 2.5, -max(r.time_s - 6, 0))], topics__scan="scan")
    reading(robot, lambda r: Road(near_m=9, far_m=15) if r.time_s > 9 > r.pose.x_m + 8 else Road())
    assert robot.start(WAIT_THEN_GO, landmark="intersection").run().progress.outcome == "done"
    assert robot.pose.x_m > 15


@pytest.mark.parametrize(
    ("plan", "action"), [("Go straight.", "move_forward"), ("Turn left.", "turn_left")]
)
def test_it_ends_beyond_a_junction_that_looks_narrower_than_it_is(plan, action):
    # The streets are 6.4 m wide.
    road = Road(2.0, -1.6, near_m=9, far_m=15.4) if "left" in plan else Road(4.8, -1.6, 0, 9, 12.5)
    robot = reading(
        Robot(lambda _: [], topics__scan="scan"), lambda r: Road() if r.pose.x_m else road
    )
    end = robot.start(plan, action, landmark="intersection").run().pose
    assert end.y_m > 5.3 if "left" in plan else end.x_m > 15.9


def test_one_who_runs_at_its_path_holds_it_whatever_the_camera_calls_them():
    def street(robot):
        return [Thing("skateboard", 8, 5 - 2 * max(robot.time_s - 3, 0))]

    robot = Robot(street, topics__scan="scan").start("Go straight.", distance_m=12)
    assert not robot.run(3).stands
    assert robot.run(0.8).progress.status.startswith("Standing. There may be a pedestrian.")


@pytest.mark.parametrize("ahead_m", [5, 6, 7])
@pytest.mark.parametrize("speed_mps", [3, 4, 5])
def test_a_bicycle_that_leaves_only_scraps_in_a_scan_holds_it_early(ahead_m, speed_mps):
    def rims(robot):
        front_m = -9 + speed_mps * (robot.time_s - 1)
        return [Thing("", ahead_m, front_m - behind_m, 0.1) for behind_m in (0, 0.7, 1.1, 1.8)]

    robot = Robot(lambda r: rims(r) * (r.time_s > 1), topics__scan="scan")
    robot.start("Go straight.", distance_m=12).run(1.7)
    assert robot.progress.status.startswith("Standing. There may be a pedestrian.")


@pytest.mark.parametrize(("strays", "things"), [(2, 0), (3, 1)])
def test_two_stray_returns_are_nothing_and_three_in_a_row_a_thing(strays, things):
    robot = Robot(lambda _: [], topics__scan="scan").start("Go straight.", distance_m=12).run(1)
    scan = robot.scan()
    scan.ranges_m[540 + 10 * np.arange(strays)] = 8.0
    robot.scan = lambda: scan
    assert len([*robot.run(0.1).executor.world.things]) == things


def test_one_whom_the_lidar_saw_walk_is_no_glimpse_once_a_faint_box_names_them():
    def street(robot):
        label = "pedestrian" * (robot.time_s > 2)
        return [Thing(label, 8, -6 + robot.time_s, confidence=0.35)]

    robot = Robot(street, topics__scan="scan").start("Go straight.", distance_m=12)
    while not any(own.named for own in robot.run(0.05).executor.world.things):
        assert robot.time_s < 3
    (thing,) = things = robot.executor.world.things
    assert (thing.sightings, thing.label) == (1, "pedestrian")
    assert things.is_established(thing)


@pytest.mark.parametrize(
    ("other_m", "is_still"),
    [(lambda s: 28 + 9 * (s % 1 > 0.5), True), (lambda s: 40 - 6 * s, False)],
)
def test_a_far_car_whose_box_comes_and_goes_in_part_stands_still(other_m, is_still):
    robot = Robot(lambda _: [])
    for step in range(18):
        far_m = other_m(time_s := step / 4)
        car = SeenObject("car", (0.4,) * 4, 0.9, 1, True, ("car",), far_m, far_m / 6, 1.8)
        robot.executor.see(
            replace(Scene.of(DOMAIN, ["car"]), objects=(car,), stamp_s=time_s), time_s
        )
    (car,) = robot.executor.world.things
    assert (car.still_s > 3) == is_still


def test_a_wrong_reading_that_is_repeated_at_a_standstill_does_not_outvote_the_rest():
    junctions = Junctions()
    for x_m in (0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5):
        junctions.see(Road(near_m=10 - x_m, far_m=17 - x_m), Pose(x_m))
    for _ in range(25):
        junctions.see(Road(near_m=6, far_m=10), Pose(4))
    assert next(junctions.ahead(Pose())).seen_from(Pose())["far_m"] == 17


def sighted(robot, x_m, *lights):
    """From that place, with no plan running."""
    robot.things = lambda _: []
    world = robot.executor.world
    while robot.pose.x_m < x_m:
        robot.pose, robot.time_s = robot.pose.then(0.05, 0), robot.time_s + 0.05
        world.hear_odometry(robot.pose, robot.time_s)
    robot.things, robot.time_s = lambda _: lights, robot.time_s + 0.05
    world.see(robot.scene(), robot.time_s)
    return [*world.things]


def test_a_camera_that_is_a_little_askew_does_not_draw_a_far_light_near():
    robot = Robot(lambda _: [])
    for x_m in (step / 2 for step in range(5, 24)):
        (light,) = sighted(robot, x_m, Thing("red_light", 22, -1.5 + 0.03 * (22 - x_m)))
    assert light.place[0] == pytest.approx(22, abs=1)


@pytest.mark.parametrize(("other_m", "count"), [(14, 1), (18, 2)])
def test_two_boxes_on_one_far_light_become_one_light(other_m, count):
    robot, other = Robot(lambda _: []), Thing("red_light", other_m, -other_m / 6)
    for _ in range(4):
        sighted(robot, 0, Thing("red_light", 12, -2), other)
    assert len([sighted(robot, 0, other) for _ in range(4)][-1]) == count


@pytest.mark.parametrize(("top", "count"), [(0.15, 1), (0.35, 2)])
def test_a_second_box_on_a_light_is_no_second_light_but_one_below_it_is(top, count):
    light = Thing("red_light", 5, -2, box=(0.7, 0.1, 0.8, 0.3))
    other = Thing("red_light", 5.5, -2.2, confidence=0.5, box=(0.7, top, 0.8, top + 0.18))
    assert len(sighted(Robot(lambda _: []), 0, light, other)) == count


@pytest.mark.parametrize(("colour", "count"), [("green_light", 1), ("red_light", 2)])
def test_a_loose_box_round_a_light_is_no_nearer_light_unless_it_shows_another_colour(colour, count):
    light = Thing("green_light", 12, -2, box=(0.6, 0.3, 0.62, 0.35))
    loose = Thing(colour, 9, -1.5, confidence=0.6, box=(0.59, 0.29, 0.63, 0.36))
    robot = Robot(lambda _: [])
    plain = robot.scene
    robot.scene = lambda: replace(
        plain(), objects=tuple(replace(own, sure=own.facts) for own in plain().objects)
    )
    assert len(sighted(robot, 0, light, loose)) == count


def test_a_stop_line_is_the_near_junctions_even_when_only_the_next_ones_corners_show():
    junctions = Junctions()
    for _ in range(2):
        junctions.see(Road(near_m=13, far_m=19), Pose())
    for _ in range(2):
        junctions.see(Road(line_m=3, near_m=16, far_m=22), pose := Pose(7))
    lines_m = [own.seen_from(pose).get("line_m") for own in junctions.ahead(pose)]
    assert lines_m == [3, None]


@pytest.mark.parametrize(
    ("label", "sensor", "lasts"),
    [("bench", "depth", False), ("bench", "scan", True), ("pedestrian", "depth", True)],
)
def test_one_box_round_an_object_is_a_glimpse_where_a_depth_camera_would_find_it(
    label, sensor, lasts
):
    robot = Robot(lambda _: [], **{f"topics__{sensor}": sensor})
    assert sighted(robot, 0, Thing(label, 0.8, 0))
    for _ in range(40):
        known = sighted(robot, 0)
    assert bool(known) == lasts


@pytest.mark.parametrize(("aside_m", "is_kept"), [(0, True), (2, False)])
def test_a_junction_outlasts_a_glance_but_not_a_turn(aside_m, is_kept):
    junctions = Junctions()
    for _ in range(2):
        junctions.see(Road(near_m=9, far_m=15), Pose())
    junctions.see(Road(), Pose(0, aside_m, 1.0))
    assert any(junctions.ahead(Pose())) == is_kept


@pytest.mark.parametrize(("label", "count"), [("car", 1), ("pedestrian", 2)])
def test_a_box_within_a_cars_is_a_part_of_it_but_one_within_a_persons_may_be_a_child(label, count):
    whole = Thing(label, 12, 3, box=(0.2, 0.4, 0.4, 0.6))
    part = Thing(label, 19.5, 5, confidence=0.6, box=(0.25, 0.45, 0.35, 0.55))
    assert len(sighted(Robot(lambda _: []), 0, whole, part)) == count


def test_one_jump_of_a_far_cars_box_does_not_set_it_going():
    robot = Robot(lambda _: [])
    for step in range(90):
        far_m = 14 if step == 80 else 19
        (car,) = sighted(robot, 0, Thing("car", far_m, far_m / 3))
    assert car.still_s > 3


def test_a_light_that_the_frame_cuts_keeps_its_height():
    robot, whole = Robot(lambda _: []), Thing("green_light", 12, 0, top_m=6)
    for step in range(6):
        sighted(robot, step / 4, whole)
    robot.sees_m = 40
    camera_m, times = robot.profile.camera.height_m, 3
    sliver = replace(whole, x_m=1.25 + 10.75 * times, top_m=camera_m + (6 - camera_m) * times)
    (light,) = sighted(robot, 1.2, replace(sliver, box=(0.5, 0, 0.52, 0.03)))
    assert light.top_m == pytest.approx(6, abs=0.5)


def test_stray_boxes_beside_a_light_leave_no_second_light_behind():
    robot, light = Robot(lambda _: []), Thing("red_light", 7, -2)
    for step, aside_m in enumerate((0.3, 0.5, 0.7, 0.9)):
        sighted(robot, step / 3, light, replace(light, y_m=-2 - aside_m))
    assert len([sighted(robot, 1, light) for _ in range(4)][-1]) == 1


def test_one_reading_that_is_far_too_short_does_not_outweigh_the_rest():
    junctions = Junctions()
    for x_m, far_m in enumerate((17, 17, 17, 17, 17, 12)):
        junctions.see(Road(near_m=10 - x_m, far_m=far_m - x_m), Pose(x_m))
    assert next(junctions.ahead(Pose())).seen_from(Pose())["far_m"] == 17
