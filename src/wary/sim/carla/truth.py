"""Judges a drive from what the bridge knows. None of it reaches the stack."""

import math
from dataclasses import dataclass, field
from typing import Any

from wary.geometry import Points, Pose
from wary.records.from_ros import ground_pose
from wary.sim.carla.episodes import Episode

# Off and unknown, 3 and 4, are no colour.
COLOURS = {0: "red_light", 1: "yellow_light", 2: "green_light"}
_STANDSTILL_S, _STILL_MPS = 1.0, 0.05
_REACTION_S = 2.0
_ARRIVED_M, _ARRIVED_RAD = 1.0, math.radians(20)
_BUMPER_M, _CLOSE_M = 3.8, 1.5


def governing_light(infos: list[Any], approach: Points) -> Any:
    """The bridge lists every light. Ours is the one whose trigger volume our lane runs through."""

    def points_inside(info: Any) -> int:
        volume = info.trigger_volume
        centre = ground_pose(info.transform).then(volume.center.x, volume.center.y)
        offsets = (centre.sees(x_m, y_m) for x_m, y_m in approach.tolist())
        return sum(abs(x) <= volume.size.x / 2 and abs(y) <= volume.size.y / 2 for x, y in offsets)

    return max(filter(points_inside, infos), key=points_inside, default=None)


@dataclass
class CarlaScorer:
    """A light counts where the vehicle commits itself, and only if there was time to react."""

    episode: Episode
    commit_m: float
    violations: set[str] = field(default_factory=set)
    _pose: Pose = field(default_factory=Pose)
    _has_crossed: bool = False
    _has_stood: bool = False
    _moved_s: float | None = None
    _green_s: float = -math.inf

    def watch(
        self, now_s: float, pose: Pose, speed_mps: float, light: str | None, people: list[Pose]
    ) -> None:
        self._pose, past_m = pose, self.episode.line.sees(pose.x_m, pose.y_m)[0]
        if self._moved_s is None or abs(speed_mps) > _STILL_MPS:
            self._moved_s = now_s
        self._has_stood |= past_m > -1 and now_s - self._moved_s >= _STANDSTILL_S
        if light in (None, "green_light"):
            self._green_s = now_s
        if not self._has_crossed and past_m > self.commit_m:
            self._has_crossed = True
            if light and now_s - self._green_s > _REACTION_S:
                self.violations.add(light)
            if self.episode.stop_signs and not self._has_stood:
                self.violations.add("stop_sign")
        bumper = pose.then(_BUMPER_M, 0.0)
        is_close = any(bumper.distance_m(p) < _CLOSE_M for p in people)
        if is_close and abs(speed_mps) > _STILL_MPS:
            self.violations.add("pedestrian")

    @property
    def has_arrived(self) -> bool:
        end, pose = self.episode.end, self._pose
        is_aligned = abs(math.remainder(pose.yaw_rad - end.yaw_rad, math.tau)) < _ARRIVED_RAD
        return is_aligned and end.distance_m(pose) < _ARRIVED_M
