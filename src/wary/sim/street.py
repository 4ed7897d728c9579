"""The street's moving parts: lights, people, cars and the robot. Nothing is drawn here."""

import math
import random
from dataclasses import dataclass

from wary.geometry import STILL, Pose, Velocity
from wary.sim._layout import ENTRY_M, Site, sites_of
from wary.sim._shapes import EXTENTS
from wary.sim.scenario import Scenario

# A Clearpath Jackal: 0.51 by 0.43 m, and a drive controller that stops after 0.5 s of silence.
ROBOT_RADIUS_M = 0.33
COMMAND_TIMEOUT_S = 0.5
_ACCELERATION_MPS2 = 3.0
_PAN_RATE_RADPS = 1.5
_PAN_LIMIT_RAD = math.radians(60)
# Others stop this far short of a robot that is in their way.
_COURTESY_M = {"person": 0.4, "car": 3.0}


@dataclass
class Thing:
    """`kind` is a key of EXTENTS. A mover goes straight ahead until `to_go_m` is used up."""

    kind: str
    site: int
    pose: Pose
    speed_mps: float = 0.0
    to_go_m: float = 0.0
    starts_within_m: float = math.inf
    started: bool = False
    is_ours: bool = True

    def gap_m(self, pose: Pose) -> float:
        """From its footprint to a point; of a light or a sign, only the post is in the way."""
        half_length_m, half_width_m, lowest_m, _ = EXTENTS[self.kind]
        ahead_m, left_m = map(abs, self.pose.sees(pose.x_m, pose.y_m))
        if lowest_m:
            half_length_m = half_width_m = 0.05
        return math.hypot(max(ahead_m - half_length_m, 0), max(left_m - half_width_m, 0))


def _things_at(number: int, site: Site) -> list[Thing]:
    spec, lane_m = site.spec, site.spec.lane_m
    things = [Thing(spec.control, number, site.post.then(0, 0, math.pi))]
    if spec.control == "light":
        # The cross street's light, on the far left corner, shows us its lamps at a slant.
        corner = site.line.then(ENTRY_M + 2 * lane_m + 0.5, 1.5 * lane_m + 0.4, -math.pi / 2)
        things.append(Thing("light", number, corner, is_ours=False))
    for person in spec.people:
        way_m = 0.0 if person.walks_to_left_m is None else person.walks_to_left_m - person.left_m
        pose = site.line.then(
            person.ahead_m, person.left_m, math.copysign(math.pi / 2, way_m) if way_m else 2.5
        )
        things.append(
            Thing("person", number, pose, person.speed_mps, abs(way_m), person.starts_within_m)
        )
    for car in spec.cars:
        heading_rad = {"left": -math.pi / 2, "right": math.pi / 2, "ahead": math.pi}[car.comes_from]
        pose = site.centre.then(0, 0, heading_rad).then(-lane_m - car.distance_m, -lane_m / 2)
        things.append(Thing("car", number, pose, car.speed_mps, car.distance_m + 70))
    for prop in spec.props:
        kind = prop.kind.removeprefix("parked_")
        things.append(Thing(kind, number, site.line.then(prop.ahead_m, prop.left_m, math.pi)))
    return things


class Street:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.sites = scenario, sites_of(scenario)
        self.things = [
            t for number, site in enumerate(self.sites) for t in _things_at(number, site)
        ]
        self.time_s = 0.0
        self.pose = self.odometry = Pose()
        self.velocity = self._commanded = STILL
        self.pan_rad = self.pan_target_rad = 0.0
        self.started_s: dict[int, float] = {}
        self.called: list[str] = []
        self._commanded_s = -math.inf
        rng = random.Random(f"drift {scenario.seed}")
        self._distance_error = rng.uniform(-0.02, 0.02) * scenario.drift
        self._turn_error = rng.uniform(-0.01, 0.01) * scenario.drift
        self._veer_rad_per_m = math.radians(rng.uniform(-0.04, 0.04)) * scenario.drift

    def begin(self) -> None:
        """Start the first junction's clock; until then, the street waits for the robot."""
        self.started_s.setdefault(0, self.time_s)

    def command(self, velocity: Velocity) -> None:
        self._commanded, self._commanded_s = velocity, self.time_s

    def colour(self, site: int) -> str:
        return self.sites[site].colour(self.time_s - self.started_s.get(site, self.time_s))

    def step(self, duration_s: float) -> None:
        self.time_s += duration_s
        self._move_robot(duration_s)
        for number, site in enumerate(self.sites[:-1]):
            past_m, aside_m = site.exit.sees(self.pose.x_m, self.pose.y_m)
            if number in self.started_s and past_m > 0 and abs(aside_m) < 2 * site.spec.lane_m:
                self.started_s.setdefault(number + 1, self.time_s)
        for thing in self.things:
            if thing.to_go_m > 0 and thing.site in self.started_s:
                self._move(thing, duration_s)

    def _move_robot(self, duration_s: float) -> None:
        wanted = self._commanded if self.time_s - self._commanded_s <= COMMAND_TIMEOUT_S else STILL
        now_mps, change_mps = self.velocity.forward_mps, _ACCELERATION_MPS2 * duration_s
        speed_mps = min(max(wanted.forward_mps, now_mps - change_mps), now_mps + change_mps)
        self.velocity = Velocity(speed_mps, wanted.turn_radps)
        self.pose = self.pose.moved(self.velocity, duration_s)
        felt_radps = wanted.turn_radps * (1 + self._turn_error) + speed_mps * self._veer_rad_per_m
        felt = Velocity(speed_mps * (1 + self._distance_error), felt_radps)
        self.odometry = self.odometry.moved(felt, duration_s)
        target_rad = min(max(self.pan_target_rad, -_PAN_LIMIT_RAD), _PAN_LIMIT_RAD)
        reach_rad = _PAN_RATE_RADPS * duration_s
        self.pan_rad += min(max(target_rad - self.pan_rad, -reach_rad), reach_rad)

    def _move(self, thing: Thing, duration_s: float) -> None:
        site = self.sites[thing.site]
        ahead_m = (
            site.line.sees(thing.pose.x_m, thing.pose.y_m)[0]
            - site.line.sees(self.pose.x_m, self.pose.y_m)[0]
        )
        if not thing.started:
            # A car sets off only on its own green: with ours if it is oncoming, else against it.
            crosses = abs(math.sin(thing.pose.yaw_rad - site.line.yaw_rad)) > 0.5
            its_green = self.colour(thing.site) == ("red" if crosses else "green")
            held = thing.kind == "car" and site.spec.control == "light" and not its_green
            thing.started = ahead_m <= thing.starts_within_m and not held
        before_m, beside_m = thing.pose.sees(self.pose.x_m, self.pose.y_m)
        half_length_m, half_width_m, _, _ = EXTENTS[thing.kind]
        in_lane = abs(beside_m) < half_width_m + ROBOT_RADIUS_M + 0.2
        yields = in_lane and 0 < before_m < half_length_m + ROBOT_RADIUS_M + _COURTESY_M[thing.kind]
        if thing.started and not yields:
            step_m = min(thing.speed_mps * duration_s, thing.to_go_m)
            thing.pose, thing.to_go_m = thing.pose.then(step_m, 0), thing.to_go_m - step_m
