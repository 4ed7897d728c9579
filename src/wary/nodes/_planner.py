"""The planner node: the vision-language model, on a thread of its own."""

import math
import time
from functools import partial
from typing import Any

from wary_ros.action import MakePlan, Propose
from wary_ros.msg import BaseState, Status

from wary.domain import load_domain
from wary.judgement import Draft
from wary.nodes._goals import Goal, Worker, serve
from wary.nodes.frames import NewestImage
from wary.nodes.node import LATCHED, WaryNode
from wary.nodes.to_ros import draft_fields
from wary.perception.camera.encodings import frame_of
from wary.planning import Planner
from wary.planning.reader import Reader
from wary.profile import Profile
from wary.records.from_ros import leg_of, scene_of
from wary.support.images import Frame, is_same_view, thumbnail

_WATCH_S, _GIVE_WAY_S = 1.0, 0.05


class PlannerNode(WaryNode):
    def __init__(self, profile: Profile) -> None:
        self._planner = Planner(domain := load_domain(profile.domain), profile)
        self._reader = Reader(domain, profile)
        super().__init__("planner", profile)
        self._worker = Worker(self)

        def cancel(goal: Goal) -> None:
            goal.finish(False, error="Cancelled.")

        serve(self, MakePlan, "wary/make_plan", self._start, cancel)
        serve(self, Propose, "wary/propose", self._propose, cancel)
        self._drove_s = -math.inf
        self.ros.create_subscription(BaseState, "wary/base_state", self._on_base, LATCHED)
        self._is_idle, self._is_watching = True, False
        self._view: Frame | None = None
        if profile.planner.watches and not profile.planner.server.url:
            self._camera = NewestImage(self, profile.topics.image)
            self.ros.create_subscription(Status, "wary/status", self._on_status, LATCHED)
            self.every(_WATCH_S, self._watch)

    def _on_base(self, state: Any) -> None:
        self._drove_s = time.monotonic() if state.driving else -math.inf

    def _give_way(self, goal: Goal) -> None:
        """While the robot moves, the computer is perception's. For the worker's thread."""
        goal.checkpoint()
        while time.monotonic() - self._drove_s < self.profile.executor.peer_silence_s:
            time.sleep(_GIVE_WAY_S)
            goal.checkpoint()

    def _on_status(self, status: Any) -> None:
        self._is_idle = status.phase in ("idle", "asking")
        self._camera.listen(self._is_idle)

    def _watch(self) -> None:
        """Only a view that holds still is worth it, and only while the robot has to stand."""
        if not self._is_idle or self._is_watching or not (image := self._camera.message()):
            return

        def watch() -> None:
            frame = frame_of(image, self._camera.topic)
            before, self._view = self._view, thumbnail(frame)
            if before is not None and is_same_view(before, self._view):
                self._planner.watch(frame)

        def over(_: object) -> None:
            self._is_watching = False

        self._is_watching = True
        self._worker.run(watch, over, over)

    def summary(self) -> str:
        return f"{self.profile.planner.model}, {self.profile.planner.decoding} decoding."

    def _start(self, goal: Goal) -> None:
        def plan() -> Draft:
            request, give_way = goal.request, partial(self._give_way, goal)
            give_way()
            frame = frame_of(request.image, "the goal's image")
            scene, leg = scene_of(request.scene), leg_of(request.leg)
            return self._planner.plan(frame, scene, leg, request.broken_rules, checkpoint=give_way)

        goal.report(status="Writing the plan.")
        self._worker.run(
            plan,
            lambda draft: goal.finish(True, **draft_fields(draft)),
            lambda reason: goal.finish(False, error=f"The planner failed: {reason}"),
        )

    def _propose(self, goal: Goal) -> None:
        def read() -> tuple[str, ...]:
            request = goal.request
            frame = frame_of(request.image, "the goal's image") if request.image.data else None
            scene = scene_of(request.scene)
            return self._reader.propose(
                request.words, scene, request.places, frame, goal.checkpoint
            )

        def fail(reason: str) -> None:
            self.log.warning(f"No readings are proposed: {reason}")
            goal.finish(False, error=f"The reader failed: {reason}")

        self._worker.run(read, lambda readings: goal.finish(True, readings=readings), fail)
