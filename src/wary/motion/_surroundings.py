"""All that the executor knows of the world. It outlasts a plan, so a served sign stays served."""

import math

from wary.domain import Domain
from wary.motion._geometry import Points, Pose
from wary.motion._landmarks import Landmarks
from wary.motion._obstacles import Obstacles
from wary.motion._odometer import Odometer
from wary.profile import Profile
from wary.scene import Scene

# Two computers' clocks never agree exactly.
_CLOCK_SLACK_S = 0.1


def staleness(what: str, stamp_s: float, now_s: float, max_age_s: float) -> str:
    age_s = now_s - stamp_s
    if -_CLOCK_SLACK_S <= age_s <= max_age_s:  # The good case, so that NaN is stale.
        return ""
    if math.isinf(age_s):
        return f"There is no {what}."
    if age_s < 0:
        return f"The {what} is stamped in the future."
    return f"The {what} is over {max_age_s:g} s old."


class Surroundings:
    def __init__(self, domain: Domain, profile: Profile) -> None:
        self._domain, self._profile = domain, profile
        self.odometer = Odometer()
        self._forget()

    def _forget(self) -> None:
        self.scene = Scene({}, stamp_s=-math.inf)
        self.landmarks = Landmarks(self._domain, self._profile.route.landmark_scale)
        self.obstacles = Obstacles(self._domain, self._profile.executor.agreeing_scenes)

    def hear_odometry(self, pose: Pose, stamp_s: float) -> None:
        jumps = self.odometer.jumps
        self.odometer.hear(pose, stamp_s)
        if self.odometer.jumps != jumps:
            self._forget()

    def hear_scan(self, points: Points, stamp_s: float) -> None:
        self.obstacles.hear_scan(points, self.odometer.at(stamp_s), stamp_s)

    def see(self, scene: Scene, now_s: float) -> bool:
        """Whether it is news. A scene that is repeated or late is not one more that agrees."""
        last_was_future = self.scene.stamp_s > now_s + _CLOCK_SLACK_S
        if not (scene.stamp_s > self.scene.stamp_s or last_was_future):
            return False
        self.scene, pose = scene, self.odometer.at(scene.stamp_s)
        self.landmarks.see(scene, pose)
        self.obstacles.see(scene, pose)
        return scene.stamp_s <= now_s + _CLOCK_SLACK_S

    def fault(self, now_s: float) -> str:
        """Why the robot does not know enough to move, or nothing."""
        settings = self._profile.executor
        if not self.odometer.is_sound:
            return "The odometry holds no numbers."
        inputs = [("odometry", self.odometer.stamp_s, settings.max_odometry_age_s)]
        inputs.append(("scene", self.scene.stamp_s, settings.max_scene_age_s))
        if self._profile.topics.scan:
            inputs.append(("lidar scan", self.obstacles.scan_stamp_s, settings.max_odometry_age_s))
        faults = (staleness(what, stamp_s, now_s, age_s) for what, stamp_s, age_s in inputs)
        return next(filter(None, faults), "")
