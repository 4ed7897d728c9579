"""How people and cars move. Each is a generator that yields once for each step of time."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wary.geometry import Pose
from wary.sim.layout import Site
from wary.sim.robot import Robot
from wary.sim.scenario import Car, LeadCar, Person, Waypoint
from wary.sim.things import Thing

# Those who give way stop this far short of the robot's centre, and of its reach to the side.
_PERSON_SHORT_M, _CAR_SHORT_M, _BESIDE_M = 0.73, 3.33, 0.53
_ELBOW_ROOM_M = 0.1
_QUEUE_GAP_M, _CAR_MPS2, _FULL_STOP_S = 1.5, 2.0, 2.0
_DRIVES_ON_M = 70.0
Steps = Iterator[None]


@dataclass
class Traffic:
    """Those of one junction. `time_s` is its clock, and `step_s` the step that is being made."""

    site: Site
    robot: Robot
    things: Sequence[Thing]
    time_s: float = 0.0
    step_s: float = 0.0

    def __post_init__(self) -> None:
        self._movers = [mover for thing in self.things if (mover := self._mover(thing))]

    def step(self, duration_s: float) -> None:
        self.time_s, self.step_s = self.time_s + duration_s, duration_s
        for thing in self.things:
            thing.speed_mps *= isinstance(thing.spec, LeadCar)
        for mover in self._movers:
            next(mover, None)

    def _mover(self, thing: Thing) -> Steps | None:
        match thing.spec:
            case Person() as person:
                return self._walk(thing, person)
            case Car() as car:
                return self._cross(thing, car)
            case LeadCar() as lead:
                return self._lead(thing, lead)
        return None

    def _along_m(self, pose: Pose) -> float:
        return self.site.line.sees(pose.x_m, pose.y_m)[0]

    def _wait(self, duration_s: float) -> Steps:
        until_s = self.time_s + duration_s
        while self.time_s < until_s:
            yield

    def _has_robot_ahead(self, thing: Thing, short_m: float) -> bool:
        ahead_m, left_m = thing.pose.sees(self.robot.pose.x_m, self.robot.pose.y_m)
        half_length_m, half_width_m, _ = thing.extent_m
        return abs(left_m) < half_width_m + _BESIDE_M and 0 < ahead_m < half_length_m + short_m

    def _advance(self, thing: Thing, speed_mps: float, most_m: float = math.inf) -> None:
        thing.pose = thing.pose.then(min(speed_mps * self.step_s, most_m), 0)
        thing.speed_mps = speed_mps

    def _stride(self, thing: Thing, person: Person, goal: Pose) -> None:
        """Even one who gives no way steps round a robot that stands, and not through it."""
        ahead_m, left_m = thing.pose.sees(goal.x_m, goal.y_m)
        facing = thing.pose = thing.pose.then(0, 0, math.atan2(left_m, ahead_m))
        if person.gives_way and self._has_robot_ahead(thing, _PERSON_SHORT_M):
            return
        self._advance(thing, person.speed_mps, math.hypot(ahead_m, left_m))
        robot = self.robot
        if person.gives_way or robot.is_moving or self._gap_m(thing) >= _ELBOW_ROOM_M:
            return
        away = -math.copysign(1, facing.sees(robot.pose.x_m, robot.pose.y_m)[1])
        thing.pose = facing.then(0, away * person.speed_mps * self.step_s)

    def _gap_m(self, thing: Thing) -> float:
        return float(thing.footprint().distance(self.robot.outline()))

    def _walk(self, thing: Thing, person: Person) -> Steps:
        while self._along_m(thing.pose) - self._along_m(self.robot.pose) > person.starts_within_m:
            yield
        yield from self._wait(person.wait_s)
        if approach := person.approaches:
            while self._gap_m(thing) > approach.gap_m + person.speed_mps * self.step_s:
                before = thing.pose
                self._stride(thing, person, self.robot.pose)
                yield
                if before.distance_m(thing.pose) < 1e-9:
                    break
            yield from self._wait(approach.wait_s)
        path = list(person.path)
        if person.walks_to_left_m is not None:
            path.append(
                Waypoint(ahead_m=(path or [person])[-1].ahead_m, left_m=person.walks_to_left_m)
            )
        for waypoint in path:
            goal = self.site.line.then(waypoint.ahead_m, waypoint.left_m)
            while thing.pose.distance_m(goal) > 1e-6:
                self._stride(thing, person, goal)
                yield
            yield from self._wait(waypoint.wait_s)

    def _cross(self, thing: Thing, car: Car) -> Steps:
        """It sets off only on its own green: with ours if it is oncoming, else against it."""
        from_m = self.site.spec.entry_m - (car.starts_within_m or math.inf)
        while self._along_m(self.robot.pose) < from_m:
            yield
        held_by = ("red" if car.comes_from == "ahead" else "green", "yellow")
        while self.site.colour(self.time_s) in held_by:
            yield
        start = thing.pose
        while start.distance_m(thing.pose) < car.distance_m + _DRIVES_ON_M:
            if not (car.gives_way and self._has_robot_ahead(thing, _CAR_SHORT_M)):
                self._advance(thing, car.speed_mps)
            yield

    def _lead(self, thing: Thing, lead: LeadCar) -> Steps:
        yield from self._wait(lead.wait_s)
        stood_s, half_m = 0.0, thing.extent_m[0]
        while (front_m := self._along_m(thing.pose) + half_m) < _DRIVES_ON_M:
            rears_m = (
                self._along_m(own.pose) - own.extent_m[0]
                for own in self.things
                if isinstance(own.spec, LeadCar) and own.spec.ahead_m > lead.ahead_m
            )
            room_m = min([at_m - _QUEUE_GAP_M for at_m in rears_m], default=math.inf) - front_m
            stood_s += self.step_s * (front_m > -0.3 and not thing.speed_mps)
            has_to_stop = self.site.spec.control == "stop_sign" and stood_s < _FULL_STOP_S
            if front_m < 0 and (has_to_stop or self.site.colour(self.time_s) in ("red", "yellow")):
                room_m = min(room_m, -0.1 - front_m)
            speed_mps = min(lead.speed_mps, thing.speed_mps + _CAR_MPS2 * self.step_s)
            self._advance(thing, speed_mps if room_m > 1e-6 else 0.0, max(room_m, 0.0))
            yield
        thing.speed_mps = 0.0
