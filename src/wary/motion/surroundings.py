"""All that the executor knows of the world. It outlasts a plan, so a served sign stays served."""

import math
from pathlib import Path

from wary.domain import Domain
from wary.errors import BadInputError
from wary.geometry import Points, Pose
from wary.motion._landmarks import Landmarks
from wary.motion._odometer import Odometer
from wary.motion.lanes import LaneGraph
from wary.motion.obstacles import Obstacles
from wary.motion.route_file import read_route
from wary.motion.taught import TaughtRoute
from wary.motion.ways import RouteSource
from wary.profile import Profile, RouteSettings
from wary.scene import Scene
from wary.support.files import read_text

# Two computers' clocks never agree exactly.
_CLOCK_SLACK_S = 0.1
_SAME_VIEW_M = 0.1


def staleness(what: str, stamp_s: float, now_s: float, max_age_s: float) -> str:
    age_s = now_s - stamp_s
    if -_CLOCK_SLACK_S <= age_s <= max_age_s:  # The good case, so that NaN is stale.
        return ""
    if math.isinf(age_s):
        return f"There is no {what}."
    if age_s < 0:
        return f"The {what} is stamped in the future."
    return f"The {what} is over {max_age_s:g} s old."


def load_route_source(settings: RouteSettings) -> RouteSource | None:
    if settings.source == "taught":
        if not settings.file:
            raise BadInputError("route.source is taught, so route.file has to name a route")
        return TaughtRoute(read_route(Path(settings.file)), settings.commit_m)
    if settings.source == "map" and settings.file:
        return LaneGraph(read_text(Path(settings.file)), settings, settings.file)
    return None


class Surroundings:
    def __init__(self, domain: Domain, profile: Profile) -> None:
        self._domain, self._profile = domain, profile
        self.odometer = Odometer()
        self.ways = load_route_source(profile.route)
        self._changed_at, self._is_frozen = Pose(), False
        self._forget()

    def _forget(self) -> None:
        self.scene = Scene({}, stamp_s=-math.inf)
        self.landmarks = Landmarks(self._domain, self._profile.route.landmark_scale)
        self.obstacles = Obstacles(self._domain, self._profile.executor.agreeing_scenes)

    def hear_odometry(self, pose: Pose, stamp_s: float) -> None:
        jumps = self.odometer.jumps
        self.odometer.hear(pose.then(-self._profile.executor.axle_behind_m, 0.0), stamp_s)
        if self.odometer.jumps != jumps:
            self._forget()

    def hear_scan(self, points: Points, stamp_s: float) -> None:
        self.obstacles.hear_scan(points, self.odometer.at(stamp_s), stamp_s)

    def see(self, scene: Scene, now_s: float) -> bool:
        """Whether it is news. A scene that is repeated or late is not one more that agrees."""
        last_was_future = self.scene.stamp_s > now_s + _CLOCK_SLACK_S
        if not (scene.stamp_s > self.scene.stamp_s or last_was_future):
            return False
        pose = self.odometer.at(scene.stamp_s)
        if not scene.repeated:
            self._changed_at, self._is_frozen = pose, False
        elif self._profile.executor.odometry == "topic":
            # A simulated camera may repeat itself while nothing moves. No camera does on the way.
            moved_m = self._changed_at.distance_m(pose)
            self._is_frozen |= moved_m > _SAME_VIEW_M
        self.scene = scene
        self.landmarks.see(scene, pose)
        self.obstacles.see(scene, pose)
        return scene.stamp_s <= now_s + _CLOCK_SLACK_S

    def odometry_fault(self, now_s: float) -> str:
        if not self.odometer.is_sound:
            return "The odometry holds no numbers."
        max_age_s = self._profile.executor.max_odometry_age_s
        return staleness("odometry", self.odometer.stamp_s, now_s, max_age_s)

    def fault(self, now_s: float) -> str:
        """Why the robot does not know enough to move, or nothing."""
        settings = self._profile.executor
        if fault := self.odometry_fault(now_s):
            return fault
        if self._is_frozen:
            return "The camera repeats one frame."
        if self._profile.route.source == "map" and self.ways is None:
            return f"No map has come on {self._profile.topics.map}."
        inputs = [("scene", self.scene.stamp_s, settings.max_scene_age_s)]
        if self._profile.topics.scan:
            inputs.append(("lidar scan", self.obstacles.scan_stamp_s, settings.max_odometry_age_s))
        faults = (staleness(what, stamp_s, now_s, age_s) for what, stamp_s, age_s in inputs)
        return next(filter(None, faults), "")
