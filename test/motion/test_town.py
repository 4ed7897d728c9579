"""The carla profile at town speed, on real maps, with a stand-in for CARLA's world."""

import math
from dataclasses import asdict, replace
from functools import cache

import carla
import pytest

from common import DOMAIN, ROOT, data, judgement
from standins.bicycle import LOCK_RAD
from standins.robot import Robot, Thing
from standins.town import Actor, Town, before_a_junction, pose_on, with_signal
from wary.clarify import read_command
from wary.command import Leg
from wary.motion.executor import Executor
from wary.motion.lanes import LaneGraph
from wary.motion.pedals import Pedals
from wary.profile import load_profile
from wary.sim.carla.episodes import episode_of
from wary.support.files import read_json
from wary.world.frames import mounted
from wary.world.sweeps import Cloud

CARLA, STEP_S = load_profile("carla"), 0.1
TURNS_DEG = {"move_forward": 0, "turn_left": 90, "turn_right": -90, "u_turn": 180}
SENSORS = read_json(ROOT / "config/carla/objects.json")["objects"][1]["sensors"]
# Half of its points, for a step that is twice as long.
LIDAR = next(own for own in SENSORS if own["id"] == "lidar") | {"points_per_second": 80_000}


@cache
def opendrive(name):
    return data("opendrive", f"{name}.xodr").read_text()


@cache
def lanes_of(name):
    return LaneGraph(opendrive(name), CARLA.route, "")


class Car(Robot):
    """The stand-in robot's scenes, with the town's vehicle and lidar. `trace` has its speed."""

    def __init__(self, ways, axle, lights=lambda _: []):
        self.profile, self.town, self.time_s = CARLA, Town(ways.map, axle), 0.0
        self.executor, self.pedals = Executor(DOMAIN, CARLA, 0.0), Pedals(2.875, 0.35)
        self.executor.ways, self.pedals.lock_rad = ways, LOCK_RAD
        self.loses_m, self.sees_m, self.trace, self.lights = 4.0, 35.0, [], lights

    @property
    def pose(self):
        return self.town.vehicle.axle

    def things(self, _):
        backs = (own.pose.then(-2.3, 0) for own in self.town.actors.values())
        return [
            *(Thing("car", own.x_m, own.y_m, 1.9, top_m=1.5) for own in backs),
            *self.lights(self),
        ]

    def scene(self):
        scene = super().scene()
        return replace(scene, objects=tuple(replace(own, sure=own.facts) for own in scene.objects))

    def sense(self):
        world, cloud = self.executor.world, Cloud(self.town.cloud(LIDAR, STEP_S), 0.3)
        world.hear_odometry(self.town.vehicle.centre, self.time_s)
        world.hear_range("cloud", cloud, mounted(CARLA.lidar), self.time_s, self.time_s)
        if len(self.trace) % 3 == 0:
            self.executor.see(self.scene(), self.time_s)

    def do(self, leg, before=""):
        self.sense()
        approved = judgement(before + leg.in_words(DOMAIN), self.scene(), **asdict(leg))
        self.executor.approvals.add(replace(approved, approved=True), self.time_s)
        self.progress = self.executor.start(approved.plan_id, self.time_s)
        return self

    def run(self, duration_s=45):
        until_s, vehicle = self.time_s + duration_s, self.town.vehicle
        while self.time_s < until_s and not self.progress.outcome:
            self.pedals.hear_speed(vehicle.speed_mps, self.time_s)
            self.town.step(self.pedals.controls(self.progress.velocity, self.time_s), STEP_S)
            self.time_s += STEP_S
            self.trace.append((vehicle.axle, vehicle.speed_mps))
            self.sense()
            self.progress = self.executor.tick(self.time_s)
        return self

    @property
    def top_speed_mps(self):
        return max(speed_mps for _, speed_mps in self.trace)

    def off_lane_m(self, pose=None):
        pose = pose or self.pose
        lane = pose_on(self.town.map.get_waypoint(carla.Location(pose.x_m, -pose.y_m)))
        return abs(lane.to(pose).y_m)


def aimed(words, car, actor):
    (leg,) = read_command(DOMAIN, words).legs
    back = car.pose.to(actor.pose.then(-2.3, 0))
    return replace(leg, aim=(back.x_m, back.y_m, car.time_s))


def is_done(car):
    assert car.run().progress.outcome == "done", car.progress
    return True


@pytest.mark.parametrize("name", ["Town01", "Town02", "Town03"])
@pytest.mark.parametrize("action", TURNS_DEG)
def test_each_manoeuvre_ends_in_the_right_lane(name, action):
    ways = lanes_of(name)
    episodes = (episode_of(ways, DOMAIN, 1, n, CARLA.route.hold_before_m) for n in range(200))
    episodes = (own for own in episodes if own.action == action)
    for episode in [next(episodes) for _ in range(2)]:
        car = Car(ways, episode.start).do(Leg(action))
        assert is_done(car)
        assert abs(episode.end.to(car.pose).y_m) < 0.4
        assert abs(episode.end.to(car.pose).yaw_rad) < math.radians(10)
        turned_deg = math.degrees(car.pose.yaw_rad - episode.line.yaw_rad)
        assert abs(math.remainder(turned_deg - TURNS_DEG[action], 360)) < 45
        assert car.top_speed_mps < 1.15 * CARLA.executor.max_speed_mps


def test_it_comes_up_at_town_speed_and_slows_for_the_turn():
    ways = lanes_of("Town01")
    start = before_a_junction(ways, 70, lambda _, own: "turn_right" in own.actions(DOMAIN))
    car = Car(ways, pose_on(start)).do(Leg("turn_right"))
    assert (is_done(car), car.top_speed_mps >= 8, car.off_lane_m() < 0.4) == (True,) * 3
    steps = zip(car.trace, car.trace[1:], strict=False)
    assert max(abs(a.to(b).yaw_rad) / STEP_S * mps for (a, _), (b, mps) in steps) < 4


def two_lanes():
    ways = lanes_of("Town03")
    return ways, pose_on(
        before_a_junction(ways, 90, lambda own, _: 1 in ways.beside(pose_on(own))[1])
    )


def test_it_changes_lane_at_town_speed_and_only_into_one_of_its_own_way():
    ways, start = two_lanes()
    car = Car(ways, start).do(Leg("change_lane", side="left"))
    assert (is_done(car), car.off_lane_m() < 0.4) == (True, True)
    assert max(mps for pose, mps in car.trace if car.off_lane_m(pose) > 0.5) >= 8
    assert ways.waypoint_at(car.pose).lane_id != ways.waypoint_at(start).lane_id
    assert car.do(Leg("change_lane", side="left")).progress.status == "I find no lane on my left."


def test_it_lets_one_pass_that_comes_up_in_the_other_lane():
    ways, start = two_lanes()
    car = Car(ways, start.then(25, 0))
    car.town.actors[1] = Actor("vehicle", start.then(0, ways.beside(start)[1][1]), 8.0)
    car.do(Leg("change_lane", side="left")).run(2)
    assert ("behind me" in car.progress.status, car.top_speed_mps) == (True, 0)
    assert (is_done(car), car.town.closest_m > 1) == (True, True)


def test_it_brakes_from_town_speed_for_what_only_the_lidar_finds():
    ways = lanes_of("Town01")
    start = before_a_junction(ways, 100)
    car = Car(ways, pose_on(start))
    car.town.actors[1], car.sees_m = Actor("walker", pose_on(start.next(85)[0])), 0
    car.do(Leg("move_forward", distance_m=95)).run(22)
    assert (car.top_speed_mps >= 8, car.trace[-1][1], car.town.closest_m > 2) == (True, 0, True)


def test_it_follows_one_round_a_corner_in_lane_and_stops_behind_it():
    ways = lanes_of("Town01")
    start = before_a_junction(ways, 40, lambda _, own: "turn_left" in own.actions(DOMAIN))
    car, other = (
        Car(ways, pose_on(start)),
        Actor("vehicle", pose_on(start.next(16)[0]), 3.0, 85, 90),
    )
    car.town.actors[1] = other
    assert is_done(car.do(aimed("Follow the car.", car, other)))
    assert abs(pose_on(start).to(car.pose).yaw_rad) == pytest.approx(math.pi / 2, abs=0.2)
    assert 2 < car.town.closest_m < 5
    assert max(car.off_lane_m(pose) for pose, _ in car.trace) < 0.7


def test_it_stops_behind_one_in_its_lane():
    ways = lanes_of("Town01")
    start = before_a_junction(ways, 60)
    car, other = Car(ways, pose_on(start)), Actor("vehicle", pose_on(start.next(34)[0]))
    car.town.actors[1] = other
    assert is_done(car.do(aimed("Stop behind the car.", car, other)))
    assert (2 < car.town.closest_m < 5, car.off_lane_m() < 0.3) == (True, True)


@pytest.fixture(scope="module")
def signalled():
    plain = lanes_of("Town01")
    start = before_a_junction(plain, 60, lambda _, own: "move_forward" in own.actions(DOMAIN))
    way_m = plain.ahead(pose_on(start)).line_ahead_m
    text = with_signal(opendrive("Town01"), start.next(way_m + 9)[0], 1000001)
    ways = LaneGraph(text, CARLA.route, "")
    (post,) = ways.ahead(pose_on(start)).posts
    return ways, pose_on(start), pose_on(start.next(way_m)[0]), post


def test_the_map_says_which_light_is_ours(signalled):
    """A green one stands nearer, beside the road, and is another lane's."""
    ways, start, line, post = signalled
    other = line.then(8, 5.5)

    def lights(car):
        ours = Thing(
            "red_light" if car.time_s < 20 else "green_light",
            post.x_m,
            post.y_m,
            box=(0.7, 0.3, 0.72, 0.35),
        )
        return [
            Thing("green_light", other.x_m, other.y_m, box=(0.1, 0.3, 0.12, 0.35)),
            *[ours] * (car.time_s > 16),
        ]

    car = Car(ways, start, lights).do(Leg("move_forward"))
    for _ in range(2):
        car.run(15.5 if car.time_s < 1 else 4)
        assert (car.trace[-1][1], abs(line.to(car.pose).x_m) < 0.7) == (0, True), car.progress
    assert (is_done(car), car.top_speed_mps >= 8) == (True, True)


def test_a_turn_that_is_not_offered_is_never_driven():
    ways = lanes_of("Town02")
    start = before_a_junction(ways, 5, lambda _, own: "turn_left" not in own.actions(DOMAIN))
    assert Car(ways, pose_on(start)).do(Leg("turn_left")).progress.outcome == "refused"


def test_it_does_not_brake_for_a_car_that_follows():
    ways = lanes_of("Town01")
    start = before_a_junction(ways, 100)
    car = Car(ways, pose_on(start.next(22)[0]))
    car.town.actors[1] = Actor("vehicle", pose_on(start), 5.0, 45)
    car.do(Leg("move_forward", distance_m=60, speed_mps=5.0)).run(10)
    assert min(speed_mps for _, speed_mps in car.trace[45:]) > 4
