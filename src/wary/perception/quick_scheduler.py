"""Decides which frame the quick pass takes next. It runs no model."""

import math
from dataclasses import dataclass, replace

from wary.domain import Domain
from wary.perception.look_scheduler import Shot
from wary.perception.quick import permitting_lights
from wary.perception.scene_builder import SceneBuilder
from wary.perception.tracker import Tracker
from wary.profile import Profile
from wary.scene import Scene

# A robot that has just stopped may set off again at once.
_LINGER_S = 1.0


@dataclass(frozen=True)
class QuickJob:
    shot: Shot
    lights: Tracker | None

    def run(self, scene_builder: SceneBuilder) -> Scene:
        """The slow part, for a worker thread."""
        scene = scene_builder.quick_scene(self.shot.frame(), self.shot.lens, self.lights)
        return replace(scene, stamp_s=self.shot.stamp_s)


class QuickScheduler:
    """It works only while the robot moves. One that stands needs the careful pass, to go on."""

    def __init__(self, domain: Domain, profile: Profile) -> None:
        self._domain, self._rate_hz = domain, profile.perception.quick_hz
        self._finds_things = not profile.topics.has_range
        self._shot: Shot | None = None
        self._lights: Tracker | None = None
        self._moved_s = self._due_s = -math.inf
        self._is_busy = False

    def note_motion(self, now_s: float) -> None:
        self._moved_s = now_s

    def note_careful(self, shot: Shot, scene: Scene) -> None:
        lights = permitting_lights(self._domain, scene)
        self._lights = Tracker(shot.frame(), Scene({}, objects=lights)) if lights else None

    def is_wanted(self, now_s: float) -> bool:
        has_work = self._finds_things or self._lights
        return bool(self._rate_hz and has_work and 0 <= now_s - self._moved_s <= _LINGER_S)

    def offer(self, shot: Shot) -> None:
        """A frame from the front camera, while that faces ahead."""
        self._shot = shot

    def next_job(self, now_s: float) -> QuickJob | None:
        if self._is_busy or not (self._shot and self.is_wanted(now_s)):
            return None
        period_s = 1 / self._rate_hz
        if now_s < self._due_s <= now_s + period_s:
            return None
        # From when it was due, or each wait for a frame would lower the rate.
        self._due_s = min(max(self._due_s, now_s - period_s / 2), now_s) + period_s
        job, self._shot, self._is_busy = QuickJob(self._shot, self._lights), None, True
        return job

    def finish(self) -> None:
        self._is_busy = False
