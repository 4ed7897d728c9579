"""The perception node: a scene from the newest frame, again and again, and on request."""

import time
from typing import Any

from sensor_msgs.msg import Image
from wary_ros import msg
from wary_ros.action import Observe

from wary.camera._encodings import frame_of
from wary.domain import load_domain
from wary.nodes._convert import image_message, scene_message, seconds
from wary.nodes._goals import Goal, Worker, serve
from wary.nodes._node import NEWEST, RELIABLE, WaryNode
from wary.perception import Perceiver
from wary.perception._drawing import annotated
from wary.profile import Profile
from wary.scene import Scene

_POLL_S = 0.05


class PerceptionNode(WaryNode):
    def __init__(self, profile: Profile) -> None:
        self._domain = load_domain(profile.domain)
        self._perceiver = Perceiver(self._domain, profile.perception)
        super().__init__("perception", profile)
        self._worker = Worker(self)
        self._newest: Any = None
        self._busy = False
        self._started_s = self._frame_came_s = -float("inf")
        self._scene = Scene({})
        # Each goal, with the capture time that it needs and the steady time when it gives up.
        self._goals: dict[Goal, tuple[float, float]] = {}
        self._scenes = self.ros.create_publisher(msg.Scene, "wary/scene", RELIABLE)
        self._pictures = self.ros.create_publisher(Image, "wary/annotated", 1)
        self.ros.create_subscription(Image, profile.topics.image, self._on_image, NEWEST)
        serve(
            self,
            Observe,
            "wary/observe",
            self._on_goal,
            lambda goal: self._give_up(goal, "Cancelled."),
        )
        self.every(_POLL_S, self._poll)

    def problem(self) -> str:
        if time.monotonic() - self._frame_came_s > self.profile.executor.max_scene_age_s:
            return f"No frames come on {self.ros.resolve_topic_name(self.profile.topics.image)}."
        return self._scene.fault and f"The picture cannot be used: {self._scene.fault}."

    def summary(self) -> str:
        return f"The latest scene scores {self._scene.score:.2f}."

    def _on_image(self, image: Any) -> None:
        self._newest, self._frame_came_s = image, time.monotonic()
        self._poll()

    def _on_goal(self, goal: Goal) -> None:
        delay_s = self.profile.mission.look_delay_s if goal.request.cause else 0.0
        patience_s = delay_s + self.profile.perception.frame_timeout_s
        self._goals[goal] = (self.now_s() + delay_s, time.monotonic() + patience_s)
        goal.report(status="Waiting for a new frame.")

    def _give_up(self, goal: Goal, reason: str) -> None:
        self._goals.pop(goal, None)
        goal.finish(False, error=reason)

    def _poll(self) -> None:
        if self._busy:
            return
        for goal, (_, deadline_s) in list(self._goals.items()):
            if time.monotonic() > deadline_s:
                self._give_up(goal, self.problem() or "The camera's frames have old stamps.")
        if (
            self._newest
            and time.monotonic() - self._started_s >= 1 / self.profile.perception.max_rate_hz
        ):
            image, self._newest = self._newest, None
            self._busy, self._started_s = True, time.monotonic()
            draw = self._pictures.get_subscription_count() > 0
            self._worker.run(
                lambda: self._perceive(image, draw),
                lambda scene: self._publish(image, scene),
                lambda fault: self._publish(
                    image, Scene.unusable(self._domain, fault, seconds(image.header.stamp))
                ),
            )

    def _perceive(self, image: Any, draw: bool) -> Scene:
        frame = frame_of(image, self.profile.topics.image)
        scene = self._perceiver.perceive(frame, seconds(image.header.stamp))
        if draw:
            self._pictures.publish(image_message(annotated(frame, scene), image.header))
        return scene

    def _publish(self, image: Any, scene: Scene) -> None:
        self._busy, self._scene = False, scene
        message = scene_message(scene, image.header.frame_id)
        self._scenes.publish(message)
        for goal, (not_before_s, _) in list(self._goals.items()):
            if scene.stamp_s >= not_before_s:
                del self._goals[goal]
                goal.finish(True, scene=message, image=image)
        self._poll()
