"""The whole stack and the street in one process, on a virtual clock.

Each model's answer arrives as much later as the model took, while the street goes on.
"""

import heapq
import itertools
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache, partial
from typing import TypeVar

from wary.clarify import Clarifier
from wary.domain import Domain
from wary.gate import Gate
from wary.geometry import STILL
from wary.judgement import Draft, Judgement
from wary.mission import messages as m
from wary.mission.machine import Mission, Phase
from wary.mission.ports import LocalPorts, Reply
from wary.mission.runner import Runner
from wary.motion.base import Base
from wary.motion.driver import Driver
from wary.motion.follower import Follower
from wary.motion.watchdog import Heartbeat, Peers
from wary.perception.look_scheduler import LookScheduler, Shot
from wary.perception.scene_builder import SceneBuilder
from wary.planning import Planner
from wary.profile import Profile
from wary.scene import Scene
from wary.sim.cameras import Cameras
from wary.sim.scenario import Order, Scenario
from wary.sim.scenery import FIELD_OF_VIEW_DEG
from wary.sim.scorer import Score, Scorer, true_facts
from wary.sim.street import Street
from wary.support.images import Frame

_STEP_S = 0.05
_MAX_ORDER_S = 240.0
_T = TypeVar("_T")


@dataclass(frozen=True)
class Stack:
    """With `scene_latency_s`, each scene takes that long, however fast the computer is."""

    domain: Domain
    profile: Profile
    scene_builder: SceneBuilder
    planner: Planner
    gate: Gate
    follower_type: type[Follower] = Follower
    scene_latency_s: float | None = None


@dataclass
class Episode:
    """`look_series` holds, for each place where it looked, each scene with the true facts."""

    score: Score
    turns: list[m.Turn] = field(default_factory=list)
    story: list[tuple[float, str]] = field(default_factory=list)
    look_series: list[list[tuple[Scene, set[str]]]] = field(default_factory=list)

    @property
    def endings(self) -> list[m.Turn]:
        return [turn for turn in self.turns if turn.kind == "end"]

    @property
    def completed(self) -> bool:
        return self.score.arrived and all(end.result == "done" for end in self.endings)


def drive(stack: Stack, scenario: Scenario) -> Episode:
    street = Street(scenario)
    with closing(Cameras(street)) as cameras:
        rig = Rig(stack, street, cameras)
        for order in scenario.orders:
            if rig.carry_out(order).result != "done":
                break
        return rig.episode


class Rig(LocalPorts):
    """Its parts beat as nodes do, but for those that are named in `silent`."""

    def __init__(self, stack: Stack, street: Street, cameras: Cameras) -> None:
        domain, profile = stack.domain, stack.profile
        super().__init__(Clarifier(domain, profile), stack.gate)
        self._stack, self._street, self._cameras = stack, street, cameras
        self._scorer = Scorer(domain, street, cameras)
        self.episode, self.silent = Episode(self._scorer.score), set[str]()
        self._base, self._peers = Base(profile), Peers(self._now_s)
        self._scheduler = LookScheduler(stack.scene_builder, profile)
        self._driver = Driver(domain, profile, self._peers, self._now_s, 0.0)
        self._driver.executor.follower_type = stack.follower_type
        note, state = self.episode.turns.append, Mission(domain, profile)
        self._runner = Runner(state, self, note, self._tell, self._now_s, self._peers)
        self._due: list[tuple[float, int, Callable[[], None]]] = []
        self._numbers, self._steps = itertools.count(), 0
        self._looking: Reply[Scene] | None = None
        self._following: Reply[tuple[m.Outcome, str]] | None = None
        self._frame: Frame | None = None
        self._truth: set[str] = set()

    def carry_out(self, order: Order) -> m.Turn:
        runner, answers, until_s = self._runner, list(order.answers), self._now_s() + _MAX_ORDER_S
        self._step()
        runner.send(m.Commanded(order.command))
        while runner.state.phase != Phase.IDLE:
            if runner.state.phase == Phase.ASKING:
                runner.send(m.Answered(answers.pop(0)) if answers else m.Cancelled("No answer."))
            elif self._now_s() > until_s:
                runner.send(m.Cancelled("Out of time."))
            self._step()
        while self._street.velocity.forward_mps:
            self._step()
        self._scorer.watch()
        return self.episode.turns[-1]

    def observe(self, request: m.Observe, reply: Reply[Scene]) -> None:
        self._looking = reply
        self.episode.look_series += [] if request.doubt else [[]]
        self._scheduler.request(again=request.doubt is not None, now_s=self._now_s())

    def plan(self, request: m.MakePlan, reply: Reply[Draft]) -> None:
        assert self._frame is not None
        asked = (self._frame, request.scene, request.leg, request.broken)
        self._timed(partial(self._stack.planner.plan, *asked), reply.give)

    def judge(self, request: m.Judge, reply: Reply[Judgement]) -> None:
        super().judge(request, reply)
        self._driver.executor.approvals.add(judgement := self.judgements[-1], self._now_s())
        if judgement.approved:
            self._base.hear_approval(judgement.certified, self._now_s())

    def follow(self, request: m.Follow, reply: Reply[tuple[m.Outcome, str]]) -> None:
        self._following = reply
        self._driver.begin(request.plan_id)

    def abandon(self) -> None:
        self._looking = None
        self._driver.end()
        self._scheduler.cancel(self._now_s())
        self._base.command(STILL, self._now_s())

    def _now_s(self) -> float:
        return self._street.time_s

    def _timed(
        self, work: Callable[[], _T], then: Callable[[_T], None], fixed_s: float | None = None
    ) -> None:
        started_s = time.perf_counter()
        result = work()
        due_s = self._now_s() + (fixed_s or time.perf_counter() - started_s)
        heapq.heappush(self._due, (due_s, next(self._numbers), lambda: then(result)))

    def _tell(self, status: str) -> None:
        story = self.episode.story
        if status and (not story or story[-1][1] != status):
            story.append((round(self._now_s(), 2), status))

    def _step(self) -> None:
        street, self._steps = self._street, self._steps + 1
        street.pan_target_rad = self._scheduler.pan_target_rad
        street.step(_STEP_S)
        if self._steps % 2:
            self._scorer.watch()
        for name in set(self._stack.profile.nodes) - self.silent:
            self._peers.hear(name, Heartbeat("rig", self._base.hold_reason * (name == "base")))
        self._driver.base_mode = self._base.mode
        self._driver.around.hear_odometry(street.odometry, street.time_s)
        self._scheduler.hear_pan(street.pan_rad, street.time_s)
        while self._due and self._due[0][0] <= street.time_s:
            heapq.heappop(self._due)[2]()
        self._perceive()
        self._drive()
        self._runner.tick()
        if velocity := self._base.output(street.time_s):
            street.begin()
            street.command(velocity)

    def _perceive(self) -> None:
        scheduler, stack = self._scheduler, self._stack
        scheduler.is_resting = self._runner.state.phase != Phase.EXECUTING
        if scheduler.is_busy:
            return
        frame = cache(partial(self._cameras.frame, scheduler.camera))
        scheduler.offer(Shot(scheduler.camera, self._now_s(), FIELD_OF_VIEW_DEG, frame))
        if job := scheduler.next_job(self._now_s()):
            job.shot.frame()  # The camera's time is not the stack's.
            if self._looking and job.look.way != "zoom":
                self._truth = true_facts(stack.domain, self._cameras.sightings())
            work = partial(job.run, stack.scene_builder)
            self._timed(work, self._perceived, stack.scene_latency_s)

    def _perceived(self, scene: Scene) -> None:
        if plain := self._scheduler.finish(scene):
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
        if progress and progress.outcome and self._following:
            self._following.give((progress.outcome, progress.status))
