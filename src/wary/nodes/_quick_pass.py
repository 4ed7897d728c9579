"""The perception node's quick pass, on a thread of its own that comes before the careful one."""

from functools import partial
from typing import Any

from wary_ros import msg

from wary.domain import Domain
from wary.nodes._goals import Worker
from wary.nodes.node import LATCHED, WaryNode
from wary.nodes.to_ros import scene_message
from wary.perception.look_scheduler import Shot
from wary.perception.quick_scheduler import QuickJob, QuickScheduler
from wary.perception.scene_builder import SceneBuilder
from wary.scene import Scene


class QuickPassRunner:
    def __init__(self, node: WaryNode, domain: Domain, scene_builder: SceneBuilder) -> None:
        self._node, self._scene_builder, self._worker = node, scene_builder, Worker(node)
        self.scheduler, self._is_compiled = QuickScheduler(domain, node.profile), False
        self._scenes = node.ros.create_publisher(msg.Scene, "wary/quick_scene", 1)
        node.ros.create_subscription(msg.BaseState, "wary/base_state", self._on_base, LATCHED)

    def _on_base(self, state: Any) -> None:
        if state.driving:
            self.scheduler.note_motion(self._node.now_s())

    def offer(self, shot: Shot) -> None:
        if self._node.profile.perception.quick_hz and not self._is_compiled:
            # The first run takes seconds, which a moving robot does not have.
            self._is_compiled, first = True, partial(QuickJob(shot, None).run, self._scene_builder)
            self._worker.run(first, lambda _: None, lambda _: None)
        self.scheduler.offer(shot)
        self._poll()

    def _poll(self) -> None:
        if job := self.scheduler.next_job(self._node.now_s()):
            # A frame that cannot be read is the careful pass's to report.
            self._worker.run(partial(self._perceive, job), self._finish, self._finish)

    def _perceive(self, job: QuickJob) -> Scene:
        scene = job.run(self._scene_builder)
        self._scenes.publish(scene_message(scene, job.shot.source.header.frame_id))
        return scene

    def _finish(self, _: object) -> None:
        self.scheduler.finish()
        self._poll()
