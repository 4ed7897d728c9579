"""Decides which frame perception takes next, and where the head points. It runs no model."""

import math
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from wary.lens import Lens
from wary.perception.look_series import LookSeries
from wary.perception.looks import FRONT, Look
from wary.perception.place import DriftAlarm
from wary.perception.scene_builder import SceneBuilder
from wary.profile import Profile
from wary.scene import Scene
from wary.support.images import Frame

_ARRIVED_RAD = math.radians(1.0)
_CLOCK_JUMP_S = 1.0
_HEAD_TIMEOUT_S = 3.0
_PLACE_CHECK_S = 1.0


@dataclass(frozen=True)
class Shot:
    """A frame that is decoded only if it is used. `source` is whatever it came from."""

    camera: str
    stamp_s: float
    lens: Lens
    frame: Callable[[], Frame]
    source: Any = None

    def checksum(self) -> int:
        return zlib.crc32(self.source.data if self.source else self.frame().tobytes())


@dataclass(frozen=True)
class Job:
    series: LookSeries
    look: Look
    shot: Shot
    checks_place: bool = False
    labels: tuple[str, ...] = ()

    def run(self, scene_builder: SceneBuilder) -> Scene:
        """The slow part, for a worker thread."""
        frame = None if self.look.way == "zoom" else self.shot.frame()
        self.series.add(self.look, frame, self.shot.lens)
        scene = scene_builder.scene_of(self.series, self.shot.stamp_s, self.labels)
        is_odd = self.checks_place and scene_builder.is_unfamiliar(self.shot.frame())
        return replace(scene, unfamiliar=is_odd)


class LookScheduler:
    """Between requests it watches ahead. Only frames from a centred, still head become scenes.

    Times are ROS time. `answer` is set, with the last front shot, once a request has been met.
    """

    def __init__(self, scene_builder: SceneBuilder, profile: Profile) -> None:
        self._scene_builder, self._settings = scene_builder, profile.looks
        self._rates = profile.perception
        self.is_resting = False
        self._shots: dict[str, Shot] = {}
        self._series = scene_builder.series()
        self._front: Shot | None = None
        self._wanted: Look | None = None
        self._labels: tuple[str, ...] = ()
        self._running: Job | None = None
        self._not_before_s = self._started_s = self._aimed_s = -math.inf
        self._still_from_s = math.inf if "pan" in profile.looks.ways else -math.inf
        self._place_checked_s = self._panned_s = -math.inf
        self._checksum: int | None = None
        self.drift = DriftAlarm()
        self.pan_target_rad = 0.0
        self.answer: tuple[Scene, Shot] | None = None

    @property
    def camera(self) -> str:
        return self._wanted.camera if self._wanted else FRONT

    @property
    def is_busy(self) -> bool:
        return self._running is not None

    def faces_ahead(self, stamp_s: float) -> bool:
        return not self.pan_target_rad and stamp_s >= self._still_from_s

    def problem(self) -> str:
        waits = self._still_from_s == math.inf and not self.pan_target_rad
        return "The pan head is not known to face ahead." if waits else ""

    def request(self, again: bool, now_s: float, labels: Sequence[str] = ()) -> None:
        """A first look, or one more that adds to the earlier ones. It searches for the `labels`."""
        self._labels = tuple(labels)
        is_busy = self._running is not None and self._running.series is self._series
        if not again or is_busy or self._front is None:
            self._series = self._scene_builder.series()
        self._wanted, self.answer = self._series.next_look(), None
        waits = bool(self._series.taken) and self._wanted.way == "recapture"
        self._not_before_s = now_s + self._settings.delay_s * waits
        self._aim(self._wanted.yaw_deg if self._wanted.way == "pan" else 0.0, now_s)

    def cancel(self, now_s: float) -> None:
        self._series, self._wanted, self.answer = self._scene_builder.series(), None, None
        self._aim(0.0, now_s)

    def _aim(self, yaw_deg: float, now_s: float) -> None:
        if math.radians(yaw_deg) != self.pan_target_rad:
            self.pan_target_rad, self._still_from_s = math.radians(yaw_deg), math.inf
            self._aimed_s = now_s

    def hear_pan(self, angle_rad: float, stamp_s: float) -> None:
        if stamp_s < self._panned_s - _CLOCK_JUMP_S:  # As when a simulator starts afresh.
            self._still_from_s, self._aimed_s = math.inf, -math.inf
        self._panned_s = stamp_s
        if not abs(angle_rad - self.pan_target_rad) <= _ARRIVED_RAD:
            self._still_from_s = math.inf
        elif self._still_from_s == math.inf and stamp_s >= self._aimed_s:
            self._still_from_s = stamp_s + self._settings.settle_s

    def offer(self, shot: Shot) -> None:
        self._shots[shot.camera] = shot

    def next_job(self, now_s: float) -> Job | None:
        if self._running is None:
            self._running = self._wanted_job(now_s) or self._watching_job(now_s)
            if self._running:
                self._started_s = now_s
            return self._running
        return None

    def _take(self, camera: str, not_before_s: float) -> Shot | None:
        shot = self._shots.pop(camera, None)
        not_before_s = max(not_before_s, self._still_from_s) if camera == FRONT else not_before_s
        return shot if shot and shot.stamp_s >= not_before_s else None

    def _wanted_job(self, now_s: float) -> Job | None:
        look = self._wanted
        if look is None:
            return None
        if look.way in ("pan", "camera") and now_s - self._not_before_s > _HEAD_TIMEOUT_S:
            # A head that sticks or a camera that is dead costs this look, and no more.
            self._series.taken_in_vain(look)
            look = self._wanted = Look()
            self._aim(0.0, now_s)
        shot = self._front if look.way == "zoom" else self._take(look.camera, self._not_before_s)
        if shot is None:
            return None
        self._aim(0.0, now_s)
        return Job(self._series, look, shot, labels=self._labels)

    def _watching_job(self, now_s: float) -> Job | None:
        rate_hz = min(
            self._rates.max_rate_hz, self._rates.resting_hz if self.is_resting else math.inf
        )
        if self._wanted or 0 <= now_s - self._started_s < 1 / rate_hz:
            return None
        shot = self._take(FRONT, -math.inf)
        if shot is None:
            return None
        checks_place = not 0 <= now_s - self._place_checked_s < _PLACE_CHECK_S
        self._place_checked_s = now_s if checks_place else self._place_checked_s
        return Job(self._scene_builder.series(), Look(), shot, checks_place)

    def finish(self, scene: Scene) -> Scene | None:
        """Takes the running job's scene, and gives it back if it is of a single front frame."""
        job, self._running = self._running, None
        assert job
        if job.checks_place and not scene.fault:
            self.drift.note(scene.unfamiliar)
        scene = replace(scene, unfamiliar=self.drift.is_on)
        if job.series is self._series and self._wanted:
            if job.look.way == "recapture":
                self._front = job.shot
            self._wanted, self.answer = None, (scene, self._front or job.shot)
        if len(job.series.taken) > 1:
            return None
        before, self._checksum = self._checksum, job.shot.checksum()
        return replace(scene, repeated=self._checksum == before)
