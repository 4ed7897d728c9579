"""The whole stack and the street in one process, on a virtual clock.

Each stage's answer arrives as much later as the stage took, while the street goes on.
"""

import heapq
import itertools
import math
import random
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any, TypeVar

from wary.clarify import Clarifier, Question
from wary.domain import Domain
from wary.gate import Gate
from wary.geometry import STILL
from wary.judgement import Draft, Judgement
from wary.lens import Lens
from wary.mission import messages as m
from wary.mission.ports import LocalPorts, Reply
from wary.mission.runner import Runner
from wary.mission.state import Mission, Phase
from wary.motion.base import Base
from wary.motion.driver import Driver
from wary.motion.run import PlanRun
from wary.motion.watchdog import Heartbeat, Peers
from wary.perception.boxes import is_near
from wary.perception.look_scheduler import LookScheduler, Shot
from wary.perception.quick_scheduler import QuickScheduler
from wary.perception.scene_builder import SceneBuilder
from wary.planning import Planner
from wary.profile import Mount, Profile, with_overrides
from wary.records.from_ros import lens_of
from wary.scene import Scene
from wary.sim.optics import info_of
from wary.sim.rules import facts_of
from wary.sim.scenario import Order, Scenario
from wary.sim.scorer import Score, Scorer, sensors_named, truth_of
from wary.sim.sensors import SCAN_HZ, Sensors, beam_angles_rad
from wary.sim.street import STEP_S, Street
from wary.support.images import Frame
from wary.world.frames import Transform, mounted
from wary.world.sweeps import DepthImage, Reading, Scan

_MAX_ORDER_S = 240.0
# Of a fixed latency, what the quick pass counts as taking.
_QUICK_SHARE = 1 / 3
_T = TypeVar("_T")


@dataclass(frozen=True)
class Stack:
    """With `scene_latency_s`, each scene takes that long, however fast the computer is.

    The settings that are `given` hold, whatever a scenario says of its robot.
    """

    domain: Domain
    profile: Profile
    scene_builder: SceneBuilder
    planner: Planner
    gate: Gate
    run_type: type[PlanRun] = PlanRun
    scene_latency_s: float | None = None
    given: Mapping[str, object] = field(default_factory=dict)

    def changed(self, overrides: Mapping[str, object]) -> "Stack":
        profile, given = with_overrides(self.profile, overrides), {**self.given, **overrides}
        builder = self.scene_builder.mounted(profile)
        return replace(self, profile=profile, scene_builder=builder, given=given)


@dataclass
class Episode:
    """`look_series` holds, for each place where it looked, each scene with the true facts."""

    score: Score
    turns: list[m.Turn] = field(default_factory=list)
    story: list[tuple[float, str]] = field(default_factory=list)
    look_series: list[list[tuple[Scene, set[str]]]] = field(default_factory=list)
    trace: list[dict[str, Any]] = field(default_factory=list)
    scene_times_s: list[float] = field(default_factory=list)

    @property
    def completed(self) -> bool:
        return self.score.arrived and set(self.score.outcomes) == {"done"}


def drive(stack: Stack, scenario: Scenario) -> Episode:
    street = Street(scenario)
    with closing(Sensors(street)) as sensors:
        rig = Rig(stack.changed(scenario.overrides(stack.given)), street, sensors)
        for order in scenario.orders:
            rig.carry_out(order)
        return rig.episode


class Rig(LocalPorts):
    """Its parts beat as nodes do, but for those that are named in `silent`."""

    def __init__(self, stack: Stack, street: Street, sensors: Sensors) -> None:
        domain, profile = stack.domain, stack.profile
        super().__init__(Clarifier(domain, profile), stack.gate)
        self._stack, self._street, self._sensors = stack, street, sensors
        self._scorer = Scorer(
            domain, street, sensors_named(profile.topics.scan, profile.topics.depth)
        )
        self.episode, self.silent = Episode(self._scorer.score), set[str]()
        self._base, self._peers = Base(profile), Peers(self._now_s)
        self._scheduler = LookScheduler(stack.scene_builder, profile)
        self._quick = QuickScheduler(domain, profile)
        self._driver = Driver(domain, profile, self._peers, self._now_s, 0.0)
        self._driver.executor.run_type = stack.run_type
        note, state = self.episode.turns.append, Mission(domain, profile)
        self._runner = Runner(state, self, note, self._tell, self._now_s, self._peers)
        self._due: list[tuple[float, int, Callable[[], None]]] = []
        self._rng, self._pictured_s = random.Random(f"computer {street.scenario.seed}"), -math.inf
        self._numbers, self._steps = itertools.count(), 0
        self._looking: Reply[Scene] | None = None
        self._following: Reply[tuple[m.Outcome, str]] | None = None
        self._frame: Frame | None = None
        self._truth: set[str] = set()
        self._readings: list[tuple[str, Reading, Transform, float]] = []

    def carry_out(self, order: Order) -> m.Turn:
        runner, answers, until_s = self._runner, list(order.answers), self._now_s() + _MAX_ORDER_S
        corrections, start = list(order.corrections), self._street.robot.pose
        self._step()
        runner.send(m.Commanded(order.command))
        while runner.state.phase != Phase.IDLE:
            if corrections and start.distance_m(self._street.robot.pose) >= corrections[0].after_m:
                runner.send(m.Commanded(corrections.pop(0).text))
            elif runner.state.phase == Phase.ASKING:
                silence = m.Cancelled(f"No answer was given to: {runner.state.status}")
                runner.send(m.Answered(answers.pop(0)) if answers else silence)
            elif self._now_s() > until_s:
                runner.send(m.Cancelled("Out of time."))
            self._step()
        while self._street.robot.velocity != STILL:
            self._step()
        self._scorer.end_order(self.episode.turns[-1].result)
        return self.episode.turns[-1]

    def observe(self, request: m.Observe, reply: Reply[Scene]) -> None:
        self._looking = reply
        self.episode.look_series += [] if request.doubt else [[]]
        self._scheduler.request(request.doubt is not None, self._now_s(), request.wanted)

    def clarify(self, request: m.Clarify, reply: Reply[Question | None]) -> None:
        super().clarify(request, replace(reply, give=self._timed(reply.give)))

    def plan(self, request: m.MakePlan, reply: Reply[Draft]) -> None:
        assert self._frame is not None
        give = self._timed(reply.give)
        give(self._stack.planner.plan(self._frame, request.scene, request.leg, request.broken))

    def judge(self, request: m.Judge, reply: Reply[Judgement]) -> None:
        super().judge(request, replace(reply, give=self._timed(reply.give)))
        self._driver.executor.approvals.add(judgement := self.judgements[-1], self._now_s())
        if judgement.approved:
            self._base.hear_approval(judgement.certified, self._now_s())

    def follow(self, request: m.Follow, reply: Reply[tuple[m.Outcome, str]]) -> None:
        self._following = reply
        self._driver.begin(request.plan_id, request.resumes)

    def abandon(self) -> None:
        self._looking = None
        self._driver.end()
        self._scheduler.cancel(self._now_s())
        self._base.command(STILL, self._now_s())

    def set_pace(self, speed_mps: float) -> None:
        self._driver.executor.pace_mps = speed_mps

    def _now_s(self) -> float:
        return self._street.time_s

    def _timed(
        self, then: Callable[[_T], None], fixed_s: float | None = None
    ) -> Callable[[_T], None]:
        """Takes a result, and hands it on as much later as it took from now, on this computer."""
        started_s, computer = time.perf_counter(), self._street.scenario.computer

        def later(result: _T) -> None:
            took_s = (fixed_s or time.perf_counter() - started_s) * computer.slowdown
            due_s = self._now_s() + took_s * (1 + computer.unevenness * self._rng.random() ** 2)
            heapq.heappush(self._due, (due_s, next(self._numbers), lambda: then(result)))

        return later

    def _tell(self, status: str) -> None:
        story = self.episode.story
        if status and (not story or story[-1][1] != status):
            story.append((round(self._now_s(), 2), status))

    def _step(self) -> None:
        street, self._steps = self._street, self._steps + 1
        street.robot.pan_target_rad = self._scheduler.pan_target_rad
        street.step(STEP_S)
        self._scorer.watch()
        self.episode.trace.append(truth_of(street))
        for name in set(self._stack.profile.nodes) - self.silent:
            self._peers.hear(name, Heartbeat("rig", self._base.hold_reason * (name == "base")))
        self._driver.base_mode = self._base.mode
        self._driver.world.hear_odometry(street.robot.odometry, street.time_s)
        self._range()
        self._scheduler.hear_pan(street.robot.pan_rad, street.time_s)
        while self._due and self._due[0][0] <= street.time_s:
            heapq.heappop(self._due)[2]()
        self._perceive()
        self._drive()
        self._runner.tick()
        if velocity := self._base.output(street.time_s):
            street.command(velocity)
            if velocity != STILL:
                self._quick.note_motion(street.time_s)

    def _lens(self, camera: str) -> Lens:
        lens = lens_of(info_of(getattr(self._street.scenario.robot, camera)))
        assert lens
        return lens

    def _mount(self, sensor: str) -> Transform:
        """As tf would tell it, or else as the profile has it."""
        profile, own = self._stack.profile, getattr(self._street.scenario.robot, sensor)
        told = Mount(**own.model_dump(include=set(Mount.model_fields)))
        return mounted(told if profile.topics.tf else getattr(profile, sensor), sensor == "depth")

    def _range(self) -> None:
        """Each reading arrives a step after it was taken."""
        profile, world, now_s = self._stack.profile, self._driver.world, self._now_s()
        while self._readings:
            world.hear_range(*self._readings.pop(), now_s)
        if profile.topics.scan and self._steps % round(1 / SCAN_HZ / STEP_S) == 0:
            lidar = self._street.scenario.robot.lidar
            reach_m = lidar.min_range_m, lidar.max_range_m
            scan = Scan(self._sensors.scan(), *beam_angles_rad(lidar), *reach_m)
            self._readings.append(("scan", scan, self._mount("lidar"), now_s))
        if profile.topics.depth and self._steps % round(1 / profile.sim.camera_hz / STEP_S) == 0:
            depth = DepthImage(
                self._sensors.depth(), 1.0, self._lens("depth"), profile.depth.min_range_m
            )
            self._readings.append(("depth", depth, self._mount("depth"), now_s))

    def _perceive(self) -> None:
        scheduler, stack, now_s = self._scheduler, self._stack, self._now_s()
        scheduler.is_resting = self._runner.state.phase != Phase.EXECUTING
        if now_s - self._pictured_s < 1 / stack.profile.sim.camera_hz - STEP_S / 2:
            return
        self._pictured_s, camera = now_s, scheduler.camera
        side = stack.profile.looks.cameras.get(camera)
        lens = Lens.of_angle(side.field_of_view_deg) if side else self._lens("camera")
        shot = Shot(camera, now_s, lens, cache(partial(self._sensors.frame, camera)))
        if not side and scheduler.faces_ahead(now_s):
            self._perceive_quickly(shot)
        if scheduler.is_busy:
            return
        scheduler.offer(shot)
        if job := scheduler.next_job(now_s):
            job.shot.frame()  # The camera's time is not the stack's.
            if self._looking and job.look.way != "zoom":
                self._truth = self._labelled_facts()
            give = self._timed(partial(self._perceived, job.shot), stack.scene_latency_s)
            give(job.run(stack.scene_builder))

    def _perceive_quickly(self, shot: Shot) -> None:
        def perceived(scene: Scene) -> None:
            self._quick.finish()
            self._driver.world.see_quickly(scene, self._now_s())

        self._quick.offer(shot)
        if job := self._quick.next_job(shot.stamp_s):
            shot.frame()
            latency_s = self._stack.scene_latency_s
            give = self._timed(perceived, latency_s and latency_s * _QUICK_SHARE)
            give(job.run(self._stack.scene_builder))

    def _labelled_facts(self) -> set[str]:
        """What a faultless perception would give, to judge its looks by."""
        domain = self._stack.domain
        return {
            name
            for seen in self._sensors.sightings()
            for name in facts_of(domain, seen.name)
            if is_near(domain.facts[name], seen.box, self._sensors.aspect)
        }

    def _perceived(self, shot: Shot, scene: Scene) -> None:
        if plain := self._scheduler.finish(scene):
            self.episode.scene_times_s.append(self._now_s() - scene.stamp_s)
            self._quick.note_careful(shot, plain)
            self._driver.executor.see(plain, self._now_s())
        if self._looking and self._scheduler.answer:
            (joined, front), reply = self._scheduler.answer, self._looking
            self._frame, self._looking = front.frame(), None
            self.episode.look_series[-1].append((joined, self._truth))
            reply.give(joined)

    def _drive(self) -> None:
        progress = self._driver.tick(self._now_s())
        if progress and self._following:
            self._base.command(progress.velocity, self._now_s())
            self._following.report(progress.status)
            if progress.calls:
                self._street.called.append(progress.calls)
                self._driver.executor.reply_taker()("")
        if ahead := self._driver.junction_ahead():
            self.offered = ahead[1]
            self._runner.send(m.Located(ahead[0]))
        self._runner.send(m.Placed(self._driver.executor.plan_id, self._driver.footing()))
        self.places = self._driver.world.bearings.names
        if progress and progress.outcome and self._following:
            self._following.give((progress.outcome, progress.status))
