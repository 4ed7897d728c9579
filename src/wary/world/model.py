"""The world: fed with stamped poses, scenes and ranges, and read by all that moves the robot."""

import math
from collections import deque
from dataclasses import replace

import numpy as np
import shapely

from wary.domain import Domain
from wary.geometry import Points, Pose
from wary.places import PlaceFile
from wary.profile import Profile
from wary.scene import Scene, State
from wary.world.bearings import Bearings
from wary.world.frames import Transform
from wary.world.freshness import CLOCK_SLACK_S, Pace, staleness
from wary.world.ground import SLACK_M, Ground
from wary.world.junctions import Junctions
from wary.world.odometer import Odometer
from wary.world.sightings import View, from_objects, from_scene, from_sweep, is_refuted
from wary.world.sweeps import DIRECTIONS, Body, PlacedSweep, Reading
from wary.world.things import Things

# The topics' keys, and what the operator calls each.
RANGE_SENSORS = {"scan": "lidar scan", "depth": "depth image", "cloud": "point cloud"}
_SWEEPS_KEPT, _EARLIER_S = 100, 0.5
_SAME_VIEW_M, _PERIODS = 0.1, 2.5
# Simulated time comes as messages, which a reading can overtake on a busy computer.
_OVERTAKES_S = 1.0
_CAMERA_REACH_M, _VOUCHED_M = 12.0, 2.0


class World:
    """All places are in the odometer's smooth frame, and all times are ROS time."""

    def __init__(self, domain: Domain, profile: Profile) -> None:
        self.domain, self.profile, settings = domain, profile, profile.executor
        self.odometer = Odometer(settings.max_lag_s)
        places = PlaceFile(profile.mission.places, domain.signal_landmarks())
        self.bearings = Bearings(self.odometer, places, profile.route.frame, profile.north_from)
        self.body = Body.of(settings)
        self.nose_m = float(self.body.outline.bounds[2])
        self.reach_m = float(np.hypot(*np.transpose(settings.outline)).max())
        self.sensors = [name for name in RANGE_SENSORS if getattr(profile.topics, name)]
        self.paces = {name: Pace() for name in ("camera", *self.sensors)}
        self._problems: dict[str, str] = {}
        self._changed_at, self._is_frozen = Pose(), False
        self._forget()

    def _forget(self) -> None:
        settings = self.profile.executor
        self.scene = Scene({}, stamp_s=-math.inf)
        self.view: View | None = None
        lasts, has_depth = settings.odometry == "topic", "depth" in self.sensors
        self.things = Things(settings.agreeing_scenes, lasts, has_depth)
        self.junctions = Junctions()
        self.forget_ranges()

    def forget_ranges(self) -> None:
        """They were put in the wrong place."""
        self.ground = Ground(max(0.1, self.profile.executor.half_width_m / 4))
        self.ground.follow(self.pose)
        self._sweeps = {name: deque[PlacedSweep](maxlen=_SWEEPS_KEPT) for name in self.sensors}

    @property
    def pose(self) -> Pose:
        return self.odometer.pose

    @property
    def lately_s(self) -> float:
        """For how long ground that was seen free counts as free."""
        return self.profile.executor.free_for_s + self.paces["camera"].reaction_s

    def hear_odometry(self, pose: Pose, stamp_s: float) -> None:
        jumps, is_first = self.odometer.jumps, math.isinf(self.odometer.stamp_s)
        # A clock that starts again is a simulator that does.
        is_a_start = is_first or stamp_s < self.odometer.stamp_s
        self.odometer.hear(pose.then(-self.profile.executor.axle_behind_m, 0.0), stamp_s)
        if is_first or self.odometer.jumps != jumps:
            self._forget()
            self.bearings.start_afresh(is_a_start)
        self.ground.follow(self.pose)

    def hear_range(
        self, sensor: str, reading: Reading, mount: Transform, stamp_s: float, now_s: float
    ) -> None:
        """`mount` counts from the robot's centre."""
        sweep = reading.sweep(mount, self.body)
        self.note_problem(sensor, "" if sweep else "holds too few valid readings")
        kept = self._sweeps[sensor]
        is_simulated = self.profile.network.clock == "sim"
        if stamp_s > now_s + (_OVERTAKES_S if is_simulated else CLOCK_SLACK_S):
            self._problems[sensor] = staleness(RANGE_SENSORS[sensor], stamp_s, now_s, 0.0)
        elif sweep and (not kept or stamp_s > kept[-1].stamp_s):
            placed = PlacedSweep(sweep, self.odometer.at(stamp_s), stamp_s)
            earlier = (own for own in reversed(kept) if own.stamp_s <= stamp_s - _EARLIER_S)
            tracked = [thing.expected(stamp_s) for thing in self.things.ranged(stamp_s)]
            places, reach_m = np.reshape(tracked, (-1, 2)), self.profile.executor.watched_m
            groups = from_sweep(placed, next(earlier, None), places, reach_m)
            self.things.hear(list(groups), placed)
            self.things.forget_gone(self.view, self.pose, stamp_s)
            self.ground.add(placed, self.lately_s)
            self._vouch_for_own_place(placed.pose, stamp_s)
            self.paces[sensor].note(stamp_s, now_s)
            kept.append(placed)

    def note_problem(self, sensor: str, cause: str) -> None:
        """The robot stands until that sensor gives a sound reading."""
        self._problems[sensor] = cause and f"The {RANGE_SENSORS[sensor]} {cause}."

    def _vouch_for_own_place(self, pose: Pose, stamp_s: float) -> None:
        self.ground.vouch(pose.place(shapely.get_coordinates(self.body.outline)), stamp_s)

    def _sweeps_at(self, stamp_s: float) -> list[PlacedSweep]:
        nearest = (
            min(kept, key=lambda own: abs(own.stamp_s - stamp_s))
            for kept in self._sweeps.values()
            if kept
        )
        return [own for own in nearest if abs(own.stamp_s - stamp_s) <= _EARLIER_S / 2]

    def see(self, scene: Scene, now_s: float) -> bool:
        """Whether it is news. A scene that is repeated or late is not one more that agrees."""
        last_was_future = self.scene.stamp_s > now_s + CLOCK_SLACK_S
        if not (scene.stamp_s > self.scene.stamp_s or last_was_future):
            return False
        pose = self.odometer.at(scene.stamp_s)
        if not scene.repeated:
            self._changed_at, self._is_frozen = pose, False
        elif self.profile.executor.odometry == "topic":
            # A simulated camera may repeat itself while nothing moves. No camera does on the way.
            self._is_frozen |= self._changed_at.distance_m(pose) > _SAME_VIEW_M
        self.scene = scene
        if scene.stamp_s > now_s + CLOCK_SLACK_S:
            return False
        if now_s - scene.stamp_s <= self.profile.executor.max_scene_age_s:
            self.paces["camera"].note(scene.stamp_s, now_s)
        if not scene.fault:
            self._take_in(scene, pose)
        return True

    def see_quickly(self, scene: Scene, now_s: float) -> None:
        """Takes a scene of the quick pass, which can only add to what holds the robot."""
        stamp_s, max_age_s = scene.stamp_s, self.profile.executor.usual_scene_age_s
        if scene.fault or staleness("scene", stamp_s, now_s, max_age_s):
            return
        pose = self.odometer.at(stamp_s)
        sightings = from_objects(self.domain, self.profile, scene, pose, np.zeros((0, 2)))
        view, watched_s = View.of(scene, pose, self.profile), self.paces["camera"].reaction_s
        self.things.see_quickly(sightings, view, stamp_s, watched_s)

    def _take_in(self, scene: Scene, pose: Pose) -> None:
        view = self.view = View.of(scene, pose, self.profile)
        stamp_s, sweeps = scene.stamp_s, self._sweeps_at(scene.stamp_s)
        returns = np.concatenate([np.zeros((0, 2)), *(own.returns for own in sweeps)])
        found = from_scene(self.domain, self.profile, scene, pose, returns)
        sightings = [own for own in found if not is_refuted(own, sweeps)]
        self.things.see(sightings, view, stamp_s, self.paces["camera"].reaction_s)
        self.things.look_for_missing(view, stamp_s, scene.close_ahead == State.ABSENT)
        self.things.forget_gone(view, self.pose, stamp_s)
        # Something close and grey, beside the road, looks like a side street.
        solid = [returns, *(own.outline for own in sightings if own.is_placed and not own.is_fixed)]
        is_obstructed = view.is_obstructed(np.concatenate(solid), scene.road)
        road = replace(scene.road, near_m=0.0, far_m=0.0) if is_obstructed else scene.road
        self.junctions.see(road, pose)
        if not self.sensors:
            self.ground.vouch(self._camera_ground(view, pose), stamp_s)
            self._vouch_for_own_place(pose, stamp_s)

    def _camera_ground(self, view: View, pose: Pose) -> Points:
        """Where a person's middle is in the picture, and the strip straight ahead."""
        bearings_rad = np.linspace(view.right_rad, view.left_rad, 9)
        rim = np.stack([np.cos(bearings_rad), np.sin(bearings_rad)], axis=1)
        reach_m = max(_CAMERA_REACH_M, 2 * self.profile.executor.obstacle_gap_m)
        wedge = shapely.Polygon(view.eye.place(np.vstack([(0, 0), rim * reach_m]))).buffer(-SLACK_M)
        ends = pose.place(np.array([[0.0, 0.0], [reach_m / 2, 0.0]]))
        half_m = max(self.profile.executor.half_width_m - SLACK_M / 2, SLACK_M)
        strip = shapely.LineString(ends).buffer(half_m, cap_style="flat")
        both = shapely.get_parts(wedge.union(strip))
        return shapely.get_coordinates(max(both, key=shapely.area).exterior)

    def recall(self, scene: Scene) -> None:
        """Takes what a plan was approved on, whose looks may have found what no frame shows."""
        pose = self.odometer.at(scene.stamp_s)
        sightings = from_scene(self.domain, self.profile, scene, pose, np.zeros((0, 2)))
        self.things.recall(sightings, View.of(scene, pose, self.profile), scene.stamp_s)

    def take_as_clear(self, now_s: float, keeps_signals: bool) -> None:
        """The operator's word: nothing is near the robot but what its sensors find now."""
        since_s = now_s - max(pace.reaction_s for pace in self.paces.values())
        self.things.forget_unseen(since_s, keeps_signals)
        self.ground.forget_taken(since_s)
        around = self.pose.place(DIRECTIONS[::20] * (self.nose_m + _VOUCHED_M))
        self.ground.vouch(around, now_s + self.profile.executor.max_plan_age_s)

    def leave_junction(self) -> None:
        """Its cross street's signals are often placed too far, and would hold the next leg."""
        if self.view:
            self.things.forget_passed(self.view, self.pose, self.profile.route.lane_m)

    def odometry_fault(self, now_s: float) -> str:
        if not self.odometer.is_sound:
            return "The odometry holds no numbers, or no heading."
        max_age_s = self.profile.executor.max_odometry_age_s
        stale = staleness("odometry", self.odometer.stamp_s, now_s, max_age_s)
        return stale or self.bearings.fault(now_s)

    def fault(self, now_s: float) -> str:
        """Why the robot does not know enough to move, or nothing."""
        settings = self.profile.executor
        if fault := self.odometry_fault(now_s):
            return fault
        if self._is_frozen:
            return "The camera repeats one frame."
        max_age_s = self.paces["camera"].overdue_s(
            settings.usual_scene_age_s, settings.max_scene_age_s
        )
        faults = [staleness("scene", self.scene.stamp_s, now_s, max_age_s)]
        for name, kept in self._sweeps.items():
            stamp_s = kept[-1].stamp_s if kept else -math.inf
            # A depth camera is as slow as a camera, and behind a lidar it is not the last guard.
            is_guard = name != "depth" or len(self.sensors) == 1
            limit_s = settings.max_odometry_age_s if is_guard else settings.usual_scene_age_s
            # A lidar that turns slowly stamps a scan a whole turn before it sends it.
            limit_s = min(max(limit_s, _PERIODS * self.paces[name].period_s), 2 * limit_s)
            faults += [
                self._problems.get(name, ""),
                staleness(RANGE_SENSORS[name], stamp_s, now_s, limit_s),
            ]
        return next(filter(None, faults), "")
