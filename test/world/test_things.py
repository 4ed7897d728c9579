"""Things have an identity and a velocity, and last until they are seen to go."""

from dataclasses import replace

import pytest

from standins.robot import Robot, Thing
from wary.geometry import Pose
from wary.scene import Road, State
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


@pytest.mark.parametrize(("x_m", "is_found"), [(2, False), (5, True)])
def test_no_junction_is_read_past_something_close(x_m, is_found):
    robot = Robot(lambda _: [Thing("suitcase", x_m, 0)])
    plain, world = robot.scene, robot.executor.world
    robot.scene = lambda: replace(plain(), road=Road(near_m=9, far_m=15))
    robot.start("Go straight.").run(1)
    assert any(world.junctions.ahead(world.pose)) == is_found
