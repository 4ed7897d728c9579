"""The perception node: a scene from the newest frame, again and again, and looks on request."""

import contextlib
import math
import time
from functools import cache, partial
from typing import Any

import cv2
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import String
from wary_ros import msg
from wary_ros.action import Observe

from wary.domain import load_domain
from wary.errors import BadInputError
from wary.lens import Lens
from wary.nodes._goals import Goal, Worker, serve
from wary.nodes._quick_pass import QuickPassRunner
from wary.nodes.frames import Subscription, image_type
from wary.nodes.node import LATCHED, NEWEST, RELIABLE, WaryNode
from wary.nodes.pan import PanHead
from wary.nodes.to_ros import image_message, scene_message
from wary.perception.camera.encodings import frame_of
from wary.perception.drawing import annotated
from wary.perception.look_scheduler import Job, LookScheduler, Shot
from wary.perception.looks import FRONT
from wary.perception.scene_builder import SceneBuilder
from wary.perception.tracker import Tracker
from wary.profile import Profile
from wary.records.from_ros import lens_of, seconds
from wary.scene import Scene

_POLL_S = 0.05
_TRACK_S = 0.08
_REPEAT_AIM_S = 0.5
_CAREFUL_NICENESS = 4


def _as_rgb(shot: Shot) -> Any:
    try:
        return image_message(shot.frame(), shot.source.header)
    except BadInputError:  # Its scene has a fault, so no plan is made on it.
        return Image(header=shot.source.header)


class PerceptionNode(WaryNode):
    def __init__(self, profile: Profile) -> None:
        self._domain, topics, looks = load_domain(profile.domain), profile.topics, profile.looks
        self._scene_builder = SceneBuilder(self._domain, profile)
        cv2.setNumThreads(1)  # Or the quick pass would wait for threads of the careful one.
        super().__init__("perception", profile)
        self._worker = Worker(self, _CAREFUL_NICENESS)
        self._scheduler = LookScheduler(self._scene_builder, profile)
        self._quick = QuickPassRunner(self, self._domain, self._scene_builder)
        self._frame_came_s = -math.inf
        self._scene = Scene({})
        self._goal: Goal | None = None
        self._gives_up_s = math.inf
        self._aim: tuple[float, str] | None = None
        self._scenes = self.ros.create_publisher(msg.Scene, "wary/scene", RELIABLE)
        self._pictures = self.ros.create_publisher(Image, "wary/annotated", 1)
        self._looks = self.ros.create_publisher(Image, "wary/look_image", 4)
        self._tracks = self.ros.create_publisher(msg.Scene, "wary/tracks", 1)
        self._tracker: Tracker | None = None
        self._tracked_s = -math.inf
        self._selections = self.ros.create_publisher(String, "wary/camera_select", LATCHED)

        sides = looks.cameras if "camera" in looks.ways else {}
        self._topics = {FRONT: topics.image} | {name: side.topic for name, side in sides.items()}
        self._lenses = {name: Lens.of_angle(side.field_of_view_deg) for name, side in sides.items()}
        self._lenses[FRONT] = Lens.of_angle(profile.camera.field_of_view_deg)
        for name, topic in self._topics.items():
            Subscription(self, image_type(topic), topic, partial(self._on_image, name))
        self.ros.create_subscription(CameraInfo, topics.camera_info, self._on_info, NEWEST)
        self.ros.create_subscription(msg.Status, "wary/status", self._on_status, LATCHED)
        self._pans = None
        if "pan" in looks.ways:
            self._pans = PanHead(self, self._scheduler.hear_pan)
            self.every(_REPEAT_AIM_S, self._send_aim)
        serve(self, Observe, "wary/observe", self._on_goal, self._on_cancel)
        self.every(_POLL_S, self._poll)

    def problem(self) -> str:
        if self.now_s() - self._frame_came_s > self.profile.executor.usual_scene_age_s:
            return f"No frames come on {self.ros.resolve_topic_name(self.profile.topics.image)}."
        fault = self._scene.fault and f"The picture cannot be used: {self._scene.fault}."
        return self._scheduler.problem() or fault

    def warning(self) -> str:
        if self._scheduler.drift.is_on:
            return "Drift: this place is unlike the one calibrated for, so plans are uncertified."
        return "" if self.profile.perception.calibration else "Perception is not calibrated."

    def summary(self) -> str:
        return f"The latest scene scores {self._scene.score:.2f}."

    def _on_image(self, camera: str, image: Any) -> None:
        if camera == FRONT:
            self._frame_came_s = self.now_s()
        frame = cache(partial(frame_of, image, self._topics[camera]))
        stamp_s = seconds(image.header.stamp)
        shot = Shot(camera, stamp_s, self._lenses[camera], frame, image)
        if camera == FRONT and self._scheduler.faces_ahead(stamp_s):
            self._quick.offer(shot)
        self._scheduler.offer(shot)
        self._poll()
        if camera == FRONT:
            self._track(shot)

    def _track(self, shot: Shot) -> None:
        is_due = time.monotonic() - self._tracked_s >= _TRACK_S
        if self._tracker and is_due and self._tracks.get_subscription_count():
            self._tracked_s = time.monotonic()
            with contextlib.suppress(BadInputError):  # The next scene tells of it.
                self._tracks.publish(
                    scene_message(self._tracker.follow(shot.frame(), shot.stamp_s))
                )

    def _on_status(self, status: Any) -> None:
        self._scheduler.is_resting = status.phase != "executing"

    def _on_info(self, info: Any) -> None:
        self._lenses[FRONT] = lens_of(info, self._topics[FRONT]) or self._lenses[FRONT]

    def _on_goal(self, goal: Goal) -> None:
        if self._goal:
            self._give_up("A newer request has replaced this one.")
        self._goal = goal
        self._gives_up_s = time.monotonic() + self.profile.perception.frame_timeout_s
        self._scheduler.request(goal.request.again, self.now_s(), goal.request.wanted)
        goal.report(status="Waiting for a new frame.")
        self._poll()

    def _on_cancel(self, goal: Goal) -> None:
        if goal is self._goal:
            self._give_up("Cancelled.")
        goal.finish(False, error="Cancelled.")

    def _give_up(self, reason: str) -> None:
        if self._goal:
            self._goal.finish(False, error=reason)
        self._goal = None
        self._scheduler.cancel(self.now_s())

    def _send_aim(self) -> None:
        if self._pans:
            self._pans.aim(self._scheduler.pan_target_rad)

    def _poll(self) -> None:
        scheduler = self._scheduler
        if job := scheduler.next_job(self.now_s()):
            draw = self._pictures.get_subscription_count() > 0
            self._worker.run(
                lambda: self._perceive(job, draw),
                partial(self._finish, job),
                lambda fault: self._finish(
                    job, Scene.unusable(self._domain, fault, job.shot.stamp_s)
                ),
            )
        elif self._goal and not scheduler.is_busy and time.monotonic() > self._gives_up_s:
            self._give_up(self.problem() or "The camera's frames have old stamps.")
        if self._aim != (aim := (scheduler.pan_target_rad, scheduler.camera)):
            self._aim = aim
            self._send_aim()
            self._selections.publish(String(data=scheduler.camera))

    def _perceive(self, job: Job, draw: bool) -> Scene:
        scene = job.run(self._scene_builder)
        if draw:
            picture = annotated(job.shot.frame(), job.series.as_seen_from(job.look, scene))
            self._pictures.publish(image_message(picture, job.shot.source.header))
        return scene

    def _finish(self, job: Job, scene: Scene) -> None:
        if plain := self._scheduler.finish(scene):
            self._scene = plain
            self._scenes.publish(scene_message(plain, job.shot.source.header.frame_id))
            self._quick.scheduler.note_careful(job.shot, plain)
            is_followed = not plain.fault and self._tracks.get_subscription_count()
            self._tracker = Tracker(job.shot.frame(), plain) if is_followed else None
        elif job.look.way in ("pan", "camera"):
            self._looks.publish(_as_rgb(job.shot))
        if self._goal and self._scheduler.answer:
            joined, front = self._scheduler.answer
            message = scene_message(joined, front.source.header.frame_id)
            self._goal.finish(True, scene=message, image=_as_rgb(front))
            self._goal = None
        self._poll()
