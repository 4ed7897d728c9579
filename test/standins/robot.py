"""A stand-in for a robot and its perception: perfect wheels, and scenes from a script."""

import math
from dataclasses import dataclass, replace

import numpy as np

from common import DOMAIN, judgement
from wary.geometry import STILL, Pose
from wary.motion.executor import Executor
from wary.profile import load_profile
from wary.scene import Scene, SeenObject
from wary.world.frames import mounted
from wary.world.sweeps import Scan

STEP_S = 0.05
SETTINGS = {"executor.max_speed_mps": 1.0, "executor.max_wait_s": 20}


@dataclass(frozen=True)
class Thing:
    """`label` is a fact's name, or that of something which the domain does not know.

    The camera does not find one with no label, nor the lidar one that `is_low`.
    """

    label: str
    x_m: float
    y_m: float
    width_m: float = 0.5
    unsure: bool = False
    is_low: bool = False
    confidence: float = 0.9
    box: tuple = (0.4,) * 4
    top_m: float = 0.0
    faces: tuple = ()
    in_view: tuple = ()


class Robot:
    """`things` takes the robot and gives what is in the street at the moment.

    If it `has_driven_up`, it has just seen the ground beside its front.
    """

    def __init__(self, things, domain=DOMAIN, has_driven_up=True, **settings):
        changes = {key.replace("__", "."): value for key, value in settings.items()}
        self.profile = load_profile("default", SETTINGS | changes)
        self.executor = Executor(domain, self.profile, 0.0)
        self.things, self.pose, self.time_s = things, Pose(), 0.0
        self.sends_scenes = self.sends_odometry = self.sends_scans = True
        self.odometry = lambda: self.pose
        self.scene_delay_s, self.steps_a_scene, self.loses_m = 0.0, 5, 0.5
        self.sees_m, self.trace, self.progress = 20.0, [], None
        self._steps, self._late = 0, []
        self.executor.world.hear_odometry(self.pose, 0.0)
        for left_m in (-0.6, 0.6) * has_driven_up:
            flank = np.array([(0.3, -0.1), (0.6, -0.1), (0.6, 0.1), (0.3, 0.1)])
            self.executor.world.ground.vouch(Pose(y_m=left_m).place(flank), 0.0)

    def scene(self):
        objects, sees, unsure = [], [], []
        half_view = math.tan(math.radians(self.profile.camera.field_of_view_deg) / 2)
        for thing in self.things(self):
            ahead_m, left_m = self.pose.sees(thing.x_m, thing.y_m)
            if (
                thing.label
                and self.loses_m < ahead_m < self.sees_m
                and abs(left_m) < ahead_m * half_view
            ):
                facts = (thing.label,) * (thing.label in DOMAIN.facts)
                (unsure if thing.unsure else sees).extend(facts)
                place = (ahead_m, left_m, thing.width_m)
                about = (thing.label, thing.box, thing.confidence, 1, True, facts)
                read = {"top_m": thing.top_m, "faces": thing.faces, "in_view": thing.in_view}
                objects.append(SeenObject(*about, *place, **read))
        scene = Scene.of(DOMAIN, sees, unsure)
        return replace(scene, objects=tuple(objects), stamp_s=self.time_s)

    def scan(self):
        """Each thing is a round post of its width."""
        angles_rad = np.linspace(-math.pi, math.pi, 720, endpoint=False)
        ranges_m = np.full(720, np.inf)
        for thing in (own for own in self.things(self) if not own.is_low):
            x_m, y_m = self.pose.sees(thing.x_m, thing.y_m)
            along_m = x_m * np.cos(angles_rad) + y_m * np.sin(angles_rad)
            inside = (thing.width_m / 2) ** 2 - (x_m**2 + y_m**2 - along_m**2)
            hits_m = along_m - np.sqrt(inside.clip(0))
            ranges_m = np.minimum(ranges_m, np.where((inside > 0) & (hits_m > 0), hits_m, np.inf))
        return Scan(ranges_m, -math.pi, math.tau / 720, 0.1, 12.0)

    def hear_scan(self):
        mount = mounted(self.profile.lidar)
        self.executor.world.hear_range("scan", self.scan(), mount, self.time_s, self.time_s)

    def start(self, plan, action="move_forward", **leg):
        approved = judgement(plan, self.scene(), action, **leg)
        assert approved.verdict.ok, approved.reason
        if self.profile.topics.has_range:
            self.hear_scan()
        self.executor.see(approved.scene, self.time_s)
        self.executor.approvals.add(replace(approved, approved=True), self.time_s)
        self.progress = self.executor.start(approved.plan_id, self.time_s)
        return self

    def run(self, duration_s=120):
        """Until the time is up or the plan has ended."""
        until_s = self.time_s + duration_s
        while self.time_s < until_s and not self.progress.outcome:
            self.pose = self.pose.moved(self.progress.velocity, STEP_S)
            self.time_s, self._steps = self.time_s + STEP_S, self._steps + 1
            if self.sends_odometry:
                self.executor.world.hear_odometry(self.odometry(), self.time_s)
            if self.profile.topics.has_range and self.sends_scans and self._steps % 2 == 0:
                self.hear_scan()
            if self.sends_scenes and self._steps % self.steps_a_scene == 0:
                self._late.append(self.scene())
            while self._late and self._late[0].stamp_s + self.scene_delay_s <= self.time_s:
                self.executor.see(self._late.pop(0), self.time_s)
            self.progress = self.executor.tick(self.time_s)
            self.trace.append((self.time_s, self.pose, self.progress.velocity))
        return self

    def roll_to(self, x_m):
        """By joystick, while no plan runs."""
        while abs(x_m - self.pose.x_m) > 0.1:
            self.pose = self.pose.then(math.copysign(0.1, x_m - self.pose.x_m), 0)
            self.time_s += 2 * STEP_S
            self.executor.world.hear_odometry(self.pose, self.time_s)
            self.executor.see(self.scene(), self.time_s)
        return self

    @property
    def stands(self):
        return self.progress.velocity == STILL

    @property
    def top_speed_mps(self):
        return max(velocity.forward_mps for _, _, velocity in self.trace)

    def stood_s(self, near_x_m):
        at_rest = [pose for _, pose, velocity in self.trace if velocity == STILL]
        return STEP_S * sum(math.isclose(pose.x_m, near_x_m, abs_tol=0.2) for pose in at_rest)
