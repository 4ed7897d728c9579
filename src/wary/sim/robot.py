"""The simulated robot's body: wheels, odometry and a pan head."""

import math
import random
from collections import deque

import shapely

from wary.geometry import STILL, Pose, Velocity
from wary.sim.layout import rectangle
from wary.sim.scenario import Scenario

# A Clearpath Jackal: 0.51 by 0.43 m, and a drive controller that stops after 0.5 s of silence.
HALF_LENGTH_M, HALF_WIDTH_M = 0.255, 0.215
_COMMAND_TIMEOUT_S = 0.5
_ACCELERATION_MPS2 = 3.0
_PAN_RATE_RADPS = 1.5
_PAN_LIMIT_RAD = math.radians(60)


def _toward(value: float, target: float, reach: float) -> float:
    return min(max(target, value - reach), value + reach)


class Robot:
    """`velocity` is over the ground, and `wheels` is what the wheels make of it."""

    def __init__(self, scenario: Scenario) -> None:
        self.spec = scenario.robot
        self.pose = self.odometry = Pose()
        self.velocity = self.wheels = self.commanded = self._obeyed = STILL
        self.pan_rad = self.pan_target_rad = 0.0
        self._commands: deque[tuple[float, Velocity]] = deque()
        self._obeyed_s = -math.inf
        rng = random.Random(f"drift {scenario.seed}")
        self._distance_error = rng.uniform(-0.02, 0.02) * scenario.drift
        self._turn_error = rng.uniform(-0.01, 0.01) * scenario.drift
        self._veer_rad_per_m = math.radians(rng.uniform(-0.04, 0.04)) * scenario.drift

    @property
    def is_moving(self) -> bool:
        return abs(self.velocity.forward_mps) > 0.02 or abs(self.velocity.turn_radps) > 0.05

    def outline(self) -> shapely.Polygon:
        return rectangle(self.pose, (-HALF_LENGTH_M, HALF_LENGTH_M), (-HALF_WIDTH_M, HALF_WIDTH_M))

    def command(self, velocity: Velocity, now_s: float) -> None:
        self.commanded = velocity
        self._commands.append((now_s + self.spec.lag_s, velocity))

    def step(self, duration_s: float, now_s: float) -> None:
        while self._commands and self._commands[0][0] < now_s:
            self._obeyed_s, self._obeyed = self._commands.popleft()
        wanted = self._obeyed if now_s - self._obeyed_s <= _COMMAND_TIMEOUT_S else STILL
        was_mps, grip = self.wheels.forward_mps, 1 - self.spec.slip
        slows = (wanted.forward_mps - was_mps) * was_mps < 0
        reach_mps = (self.spec.braking_mps2 if slows else _ACCELERATION_MPS2) * duration_s
        speed_mps = _toward(was_mps, wanted.forward_mps, reach_mps)
        self.wheels = Velocity(speed_mps, wanted.turn_radps)
        self.velocity = Velocity(speed_mps * grip, wanted.turn_radps)
        self.pose = self.pose.moved(self.velocity, duration_s)
        felt_radps = wanted.turn_radps * (1 + self._turn_error) + speed_mps * self._veer_rad_per_m
        felt = Velocity(speed_mps * (1 + self._distance_error), felt_radps)
        self.odometry = self.odometry.moved(felt, duration_s)
        target_rad = _toward(0.0, self.pan_target_rad, _PAN_LIMIT_RAD)
        self.pan_rad = _toward(self.pan_rad, target_rad, _PAN_RATE_RADPS * duration_s)

    def mislead(self, from_s: float, to_s: float) -> None:
        """What happens to the odometry between these times since the robot first stirred."""
        self.odometry = self.odometry.then(self.spec.creep_mps * (to_s - from_s), 0)
        if (every_s := self.spec.corrected_every_s) and from_s // every_s < to_s // every_s:
            self.odometry = self.pose
        for step in (own for own in self.spec.corrections if from_s <= own.at_s < to_s):
            turn_rad = math.radians(step.turn_deg)
            self.odometry = self.odometry.then(step.ahead_m, step.left_m, turn_rad)
