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
from wary.mission import messages as m
from wary.mission.machine import Mission, step
from wary.motion.base import Base
from wary.motion.executor import Executor
from wary.motion.follower import Follower, Progress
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
    endings: list[m.Finish] = field(default_factory=list)
    story: list[tuple[float, str]] = field(default_factory=list)
    look_series: list[list[tuple[Scene, set[str]]]] = field(default_factory=list)

    @property
    def completed(self) -> bool:
        return self.score.arrived and all(end.outcome == "done" for end in self.endings)


def drive(stack: Stack, scenario: Scenario) -> Episode:
    street = Street(scenario)
    with closing(Cameras(street)) as cameras:
        rig = _Rig(stack, street, cameras)
        for order in scenario.orders:
            if rig.carry_out(order).outcome != "done":
                break
        return rig.episode


class _Rig:
    def __init__(self, stack: Stack, street: Street, cameras: Cameras) -> None:
        self._stack, self._street, self._cameras = stack, street, cameras
        domain, profile = stack.domain, stack.profile
        self._scorer = Scorer(domain, street, cameras)
        self._mission, self._base = Mission(domain, profile), Base(profile)
        self._clarifier = Clarifier(domain, profile)
        self._scheduler = LookScheduler(stack.scene_builder, profile)
        self._executor = Executor(domain, profile, 0.0)
        self._executor.follower_type = stack.follower_type
        self._due: list[tuple[float, int, Callable[[], None]]] = []
        self._numbers = itertools.count()
        self._answers: list[str] = []
        self._observing = self._following = self._steps = 0
        self._frame: Frame | None = None
        self._truth: set[str] = set()
        self.episode = Episode(self._scorer.score)

    def carry_out(self, order: Order) -> m.Finish:
        endings, until_s = self.episode.endings, self._street.time_s + _MAX_ORDER_S
        self._answers, ended = list(order.answers), len(endings)
        self._step()
        self._send(m.Commanded(order.command))
        while len(endings) == ended:
            self._step()
            self._send(m.Tick() if self._street.time_s < until_s else m.Cancelled("Out of time."))
        while self._street.velocity.forward_mps:
            self._step()
        self._scorer.watch()
        return endings[-1]

    def _timed(
        self, work: Callable[[], _T], then: Callable[[_T], None], fixed_s: float | None = None
    ) -> None:
        started_s = time.perf_counter()
        result = work()
        due_s = self._street.time_s + (fixed_s or time.perf_counter() - started_s)
        heapq.heappush(self._due, (due_s, next(self._numbers), lambda: then(result)))

    def _tell(self, status: str) -> None:
        story = self.episode.story
        if not story or story[-1][1] != status:
            story.append((round(self._street.time_s, 2), status))

    def _step(self) -> None:
        street, self._steps = self._street, self._steps + 1
        street.pan_target_rad = self._scheduler.pan_target_rad
        street.step(_STEP_S)
        if self._steps % 2:
            self._scorer.watch()
        self._executor.around.hear_odometry(street.odometry, street.time_s)
        self._scheduler.hear_pan(street.pan_rad, street.time_s)
        while self._due and self._due[0][0] <= street.time_s:
            heapq.heappop(self._due)[2]()
        self._perceive()
        if self._executor.is_following:
            self._follow(self._executor.tick)
        if velocity := self._base.output(street.time_s):
            street.begin()
            street.command(velocity)

    def _perceive(self) -> None:
        scheduler, now_s = self._scheduler, self._street.time_s
        if scheduler.is_busy:
            return
        frame = cache(partial(self._cameras.frame, scheduler.camera))
        scheduler.offer(Shot(scheduler.camera, now_s, FIELD_OF_VIEW_DEG, frame))
        if job := scheduler.next_job(now_s):
            job.shot.frame()  # The camera's time is not the stack's.
            if self._observing and job.look.way != "zoom":
                self._truth = true_facts(self._stack.domain, self._cameras.sightings())
            stack = self._stack
            self._timed(
                partial(job.run, stack.scene_builder), self._perceived, stack.scene_latency_s
            )

    def _perceived(self, scene: Scene) -> None:
        if plain := self._scheduler.finish(scene):
            self._executor.see(plain, self._street.time_s)
        if self._observing and self._scheduler.answer:
            (joined, front), request = self._scheduler.answer, self._observing
            self._frame, self._observing = front.frame(), 0
            self.episode.look_series[-1].append((joined, self._truth))
            self._send(m.Observed(request, joined))

    def _follow(self, act: Callable[[float], Progress]) -> None:
        progress = act(self._street.time_s)
        self._base.command(progress.velocity, self._street.time_s)
        self._tell(progress.status)
        if progress.calls:
            self._street.called.append(progress.calls)
            self._executor.reply_taker()("")
        if progress.outcome:
            self._send(m.Followed(self._following, progress.outcome, progress.status))

    def _send(self, event: m.Event) -> None:
        before = self._mission
        self._mission, effects = step(before, event, self._street.time_s)
        if self._mission is not before:
            self._tell(self._mission.status)
        for effect in effects:
            self._carry(effect)

    def _carry(self, effect: m.Effect) -> None:
        stack, now_s = self._stack, self._street.time_s
        match effect:
            case m.Observe(request, doubt):
                self._observing = request
                self.episode.look_series += [] if doubt else [[]]
                self._scheduler.request(again=doubt is not None, now_s=now_s)
            case m.Clarify(request, command, scene):
                self._send(m.Clarified(request, self._clarifier.question_about(command, scene)))
            case m.Ask():
                answers = self._answers
                self._send(m.Answered(answers.pop(0)) if answers else m.Cancelled("No answer."))
            case m.MakePlan(request, leg, scene, broken):
                assert self._frame is not None
                plan = partial(stack.planner.plan, self._frame, scene, leg, broken)
                self._timed(plan, lambda draft: self._send(m.Planned(request, draft)))
            case m.Judge(request, leg, scene, draft):
                judgement = stack.gate.judge(draft, scene, leg)
                self._executor.approvals.add(judgement, now_s)
                self._send(m.Judged(request, judgement))
            case m.Follow(request, plan_id):
                self._following = request
                self._follow(partial(self._executor.start, plan_id))
            case m.Abandon():
                self._observing = 0
                self._executor.end()
                self._scheduler.cancel(now_s)
                self._base.command(STILL, now_s)
            case m.Finish():
                self.episode.endings.append(effect)
