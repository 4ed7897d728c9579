"""Lanes from a map, and routes from teaching."""

import math
from dataclasses import replace

import pytest

from common import DOMAIN, data, scene
from standins.bicycle import LOCK_RAD
from standins.robot import Robot, Thing
from wary.clarify import Clarifier, answered, read_command
from wary.errors import BadInputError
from wary.geometry import Pose, Velocity
from wary.motion.lanes import LaneGraph
from wary.motion.pedals import FULL_BRAKE, Pedals
from wary.motion.route_file import read_route, write_route
from wary.motion.route_recorder import RouteRecorder
from wary.profile import load_profile
from wary.sim.carla.episodes import episode_of


@pytest.fixture(scope="module", params=["Town01", "Town02", "Town03"])
def town(request):
    profile = load_profile("carla")
    return profile, LaneGraph(
        data("opendrive", f"{request.param}.xodr").read_text(), profile.route, ""
    )


def test_the_lanes_beside_are_those_of_our_own_way(town, request):
    profile, ways = town
    starts = (episode_of(ways, DOMAIN, 1, n, profile.route.hold_before_m).start for n in range(15))
    has_another = any(ways.beside(start)[1] for start in starts)
    assert has_another == ("Town03" in request.node.name)  # The others have one lane each way.


def test_a_turn_that_is_not_offered_becomes_a_question(town):
    profile, ways = town
    starts = (episode_of(ways, DOMAIN, 2, n, 10).start for n in range(200))
    start = next(s for s in starts if "turn_left" not in ways.ahead(s).actions(DOMAIN))
    offered, command = ways.ahead(start).actions(DOMAIN), read_command(DOMAIN, "Turn left.")
    question = Clarifier(DOMAIN, profile).question_about(command, scene(), offered)
    assert question.text.startswith("I cannot turn left here.")
    assert answered(DOMAIN, command, question, question.choices[0]).legs[0].action == offered[0]


@pytest.mark.parametrize("text", ["", "<html></html>", "<OpenDRIVE><road"])
def test_what_is_no_map_is_refused(text):
    with pytest.raises(BadInputError, match="not an OpenDRIVE map"):
        LaneGraph(text, load_profile("carla").route, "town.xodr")


def test_the_pedals_brake_unless_all_is_known():
    pedals, left = Pedals(2.875, 0.35), Velocity(1.0, 0.2)
    pedals.hear_speed(0.0, 0.0)
    assert pedals.controls(left, 0.0) == FULL_BRAKE
    pedals.lock_rad = LOCK_RAD
    controls = pedals.controls(left, 0.1)
    assert (controls.throttle > 0, controls.brake) == (True, 0)
    assert controls.steer == pytest.approx(-math.atan(2.875 * 0.2) / LOCK_RAD)
    assert pedals.controls(Velocity(), 0.2) == pedals.controls(left, 1.0) == FULL_BRAKE


WINDING = [(2, 0.0), (2, 0.6), (2, -0.6), (1, 0.0)]


def taught(*pieces):
    recorder, pose = RouteRecorder(), Pose()
    recorder.hear(pose)
    for piece in pieces:
        if piece == "mark":
            recorder.mark()
            continue
        for _ in range(100):
            recorder.hear(pose := pose.moved(Velocity(*piece), 0.01))
    return recorder.path(), pose


@pytest.fixture
def route(tmp_path):
    line = taught(*WINDING)[1]
    straight, beyond = taught(*WINDING, "mark", (3, 0.0), "mark", (4, 0.5))
    left, round_the_corner = taught(*WINDING, (0.2, 0.0), "mark", (2, math.pi / 2), (1, 0.0))
    write_route(tmp_path / "route.yaml", [straight, left])
    settings = {"route__source": "taught", "route__file": str(tmp_path / "route.yaml")}
    return settings, line, beyond, round_the_corner


def gap_m(one, other):
    return math.hypot(*one.sees(other.x_m, other.y_m))


def test_it_keeps_to_a_winding_path_and_takes_the_branch(route):
    settings, _, _, end = route
    robot = Robot(lambda _: [], **settings).start("Turn left.", "turn_left").run()
    assert (robot.progress.outcome, gap_m(robot.pose, end) < 0.3) == ("done", True)


def test_it_holds_at_the_taught_line_on_red(route):
    settings, line, _, _ = route
    pole = line.then(5, -1)

    def street(robot):
        return [Thing("red_light" if robot.time_s < 20 else "green_light", pole.x_m, pole.y_m)]

    robot = Robot(street, **settings).start("Wait for green. Go straight.").run(19)
    assert (robot.stands, gap_m(robot.pose, line) < 0.2) == (True, True)
    assert robot.run().progress.outcome == "done"


@pytest.mark.parametrize(
    ("plan", "leg", "cause"),
    [
        ("Turn right.", {"action": "turn_right"}, "does not let me turn right"),
        ("Go straight.", {"distance_m": 50}, "The route ends after 14 m"),
    ],
)
def test_what_the_route_lacks_is_refused_before_moving(route, plan, leg, cause):
    progress = Robot(lambda _: [], **route[0]).start(plan, **leg).progress
    assert (progress.outcome, cause in progress.status) == ("refused", True), progress


def test_a_distance_runs_on_through_a_junction(route):
    robot = Robot(lambda _: [], **route[0]).start("Go straight.", distance_m=13.8).run()
    assert (robot.progress.outcome, gap_m(robot.pose, route[2]) < 0.4) == ("done", True)


def test_an_anchor_brings_the_route_to_the_robot(route):
    robot, elsewhere = Robot(lambda _: [], **route[0]), Pose(30, 5, 2.0)
    robot.pose = elsewhere
    robot.executor.world.hear_odometry(elsewhere, 0.0)
    assert "not on the route" in robot.start("Go straight.").progress.status
    robot.executor.ways.anchor(elsewhere)
    robot.start("Turn left.", "turn_left").run()
    assert gap_m(robot.pose, elsewhere.then(route[3].x_m, route[3].y_m)) < 0.3


def test_backing_up_takes_the_path_back():
    path, end = taught((2, 0.0), (-1, 0.0), (1, 0.0))
    assert [x_m for x_m, _ in path.points] == sorted(x_m for x_m, _ in path.points)
    assert path.points[-1][0] == pytest.approx(end.x_m, abs=0.11)


@pytest.mark.parametrize("turn_deg", [135, 180])
def test_a_turn_on_the_spot_takes_no_path_back(turn_deg):
    before, end = taught((5, 0.0))
    past = (before.points[-1][0] + 0.09 - end.x_m, 0.0)
    path, _ = taught((5, 0.0), past, (0, math.radians(turn_deg)), (-0.01, 0.0), (3, 0.0))
    assert path.points[: len(before.points) - 1] == before.points[:-1]


def test_a_jump_of_the_odometry_ends_the_path_and_loses_none_of_it():
    path, _ = taught((5, 0.0), (300, 0.0), (1, 0.0))
    assert path == taught((5, 0.0))[0]


def test_a_route_with_a_jump_is_refused(tmp_path):
    (tmp_path / "r.yaml").write_text("format: 1\npaths: [{points: [[0, 0], [1, 0], [9, 0]]}]")
    with pytest.raises(BadInputError, match=r"r\.yaml.*jumps 8\.0 m"):
        read_route(tmp_path / "r.yaml")


def test_a_repeated_frame_stops_a_robot_that_moves():
    robot = Robot(lambda _: []).start("Go straight.", distance_m=20).run(3)
    fresh = robot.scene
    robot.scene = lambda: replace(fresh(), repeated=True)
    assert (robot.run(1).stands, robot.progress.status) == (True, "The camera repeats one frame.")
