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
from wary.perception.look_scheduler import Lookout, Shot
from wary.perception.scene_builder import Surveyor
from wary.planning import Planner
from wary.profile import Profile
from wary.scene import Scene
from wary.sim.cameras import Studio
from wary.sim.scenario import Order, Scenario
from wary.sim.scenery import FIELD_OF_VIEW_DEG
from wary.sim.scorer import Score, Scorer, true_facts
from wary.sim.street import World
from wary.support.images import Frame

_STEP_S = 0.05
_MAX_ORDER_S = 240.0
_T = TypeVar("_T")


@dataclass(frozen=True)
class Stack:
    """With `scene_latency_s`, each scene takes that long, however fast the computer is."""

    domain: Domain
    profile: Profile
    surveyor: Surveyor
    planner: Planner
    gate: Gate
    follower_type: type[Follower] = Follower
    scene_latency_s: float | None = None


@dataclass
class Episode:
    """`surveys` holds, for each place where the robot looked, each scene with the true facts."""

    score: Score
    endings: list[m.Finish] = field(default_factory=list)
    story: list[tuple[float, str]] = field(default_factory=list)
    surveys: list[list[tuple[Scene, set[str]]]] = field(default_factory=list)

    @property
    def completed(self) -> bool:
        return self.score.arrived and all(end.outcome == "done" for end in self.endings)


def drive(stack: Stack, scenario: Scenario) -> Episode:
    world = World(scenario)
    with closing(Studio(world)) as studio:
        rig = _Rig(stack, world, studio)
        for order in scenario.orders:
            if rig.carry_out(order).outcome != "done":
                break
        return rig.episode


class _Rig:
    def __init__(self, stack: Stack, world: World, studio: Studio) -> None:
        self._stack, self._world, self._studio = stack, world, studio
        domain, profile = stack.domain, stack.profile
        self._scorer = Scorer(domain, world, studio)
        self._mission, self._base = Mission(domain, profile), Base(profile)
        self._clarifier = Clarifier(domain, profile)
        self._lookout = Lookout(stack.surveyor, profile)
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
        endings, until_s = self.episode.endings, self._world.time_s + _MAX_ORDER_S
        self._answers, ended = list(order.answers), len(endings)
        self._step()
        self._send(m.Commanded(order.command))
        while len(endings) == ended:
            self._step()
            self._send(m.Tick() if self._world.time_s < until_s else m.Cancelled("Out of time."))
        while self._world.velocity.forward_mps:
            self._step()
        self._scorer.watch()
        return endings[-1]

    def _timed(
        self, work: Callable[[], _T], then: Callable[[_T], None], fixed_s: float | None = None
    ) -> None:
        started_s = time.perf_counter()
        result = work()
        due_s = self._world.time_s + (fixed_s or time.perf_counter() - started_s)
        heapq.heappush(self._due, (due_s, next(self._numbers), lambda: then(result)))

    def _tell(self, status: str) -> None:
        story = self.episode.story
        if not story or story[-1][1] != status:
            story.append((round(self._world.time_s, 2), status))

    def _step(self) -> None:
        world, self._steps = self._world, self._steps + 1
        world.pan_target_rad = self._lookout.pan_target_rad
        world.step(_STEP_S)
        if self._steps % 2:
            self._scorer.watch()
        self._executor.around.hear_odometry(world.odometry, world.time_s)
        self._lookout.hear_pan(world.pan_rad, world.time_s)
        while self._due and self._due[0][0] <= world.time_s:
            heapq.heappop(self._due)[2]()
        self._perceive()
        if self._executor.is_following:
            self._follow(self._executor.tick)
        if velocity := self._base.output(world.time_s):
            world.begin()
            world.command(velocity)

    def _perceive(self) -> None:
        lookout, now_s = self._lookout, self._world.time_s
        if lookout.is_busy:
            return
        frame = cache(partial(self._studio.frame, lookout.camera))
        lookout.offer(Shot(lookout.camera, now_s, FIELD_OF_VIEW_DEG, frame))
        if job := lookout.next_job(now_s):
            job.shot.frame()  # The camera's time is not the stack's.
            if self._observing and job.look.way != "zoom":
                self._truth = true_facts(self._stack.domain, self._studio.sightings())
            stack = self._stack
            self._timed(partial(job.run, stack.surveyor), self._perceived, stack.scene_latency_s)

    def _perceived(self, scene: Scene) -> None:
        if plain := self._lookout.finish(scene):
            self._executor.see(plain, self._world.time_s)
        if self._observing and self._lookout.answer:
            (joined, front), request = self._lookout.answer, self._observing
            self._frame, self._observing = front.frame(), 0
            self.episode.surveys[-1].append((joined, self._truth))
            self._send(m.Observed(request, joined))

    def _follow(self, act: Callable[[float], Progress]) -> None:
        progress = act(self._world.time_s)
        self._base.command(progress.velocity, self._world.time_s)
        self._tell(progress.status)
        if progress.calls:
            self._world.called.append(progress.calls)
            self._executor.reply_taker()("")
        if progress.outcome:
            self._send(m.Followed(self._following, progress.outcome, progress.status))

    def _send(self, event: m.Event) -> None:
        before = self._mission
        self._mission, effects = step(before, event, self._world.time_s)
        if self._mission is not before:
            self._tell(self._mission.status)
        for effect in effects:
            self._carry(effect)

    def _carry(self, effect: m.Effect) -> None:
        stack, now_s = self._stack, self._world.time_s
        match effect:
            case m.Observe(request, doubt):
                self._observing = request
                self.episode.surveys += [] if doubt else [[]]
                self._lookout.request(again=doubt is not None, now_s=now_s)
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
                self._lookout.cancel(now_s)
                self._base.command(STILL, now_s)
            case m.Finish():
                self.episode.endings.append(effect)
