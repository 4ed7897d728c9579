"""Where the robot, the named places and the marked lines lie on the site, and north."""

import bisect
import math
from collections import deque

from wary.command import START
from wary.geometry import Points, Pose
from wary.places import Marks, PlaceFile
from wary.world.odometer import Odometer

_COMPASS_S, _LOCALISED_S = 2.0, 1.0
# A correction of this size is a localiser that has only now found the robot.
_FOUND_M = 1.0
_TRAIL, _TRAIL_M = 100_000, 0.05


class Bearings:
    """The site's frame is `frame`, or else the odometry's own. Corrections to either hold.

    A place's yaw is NaN where any will do.
    """

    def __init__(self, odometer: Odometer, file: PlaceFile, frame: str, north_from: str) -> None:
        self._odometer, self._file = odometer, file
        self._frame, self._north_from = frame, north_from
        self._told: dict[str, Pose] = {}
        self._start_yaw_rad: float | None = None
        self._compass = (-math.inf, 0.0)
        self._origin, self._localised_s = Pose(), -math.inf
        self._trail: deque[tuple[float, Pose]] = deque(maxlen=_TRAIL)

    @property
    def marks(self) -> Marks:
        return self._file.marks

    @property
    def names(self) -> list[str]:
        return [*self.marks.places, *self._told]

    @property
    def here(self) -> Pose:
        return self._origin.after(self._odometer.reported)

    def localise(self, origin: Pose, stamp_s: float) -> None:
        """`origin` is that of the odometry's frame, on the site."""
        was, is_first = self.here, not self._trail
        self._origin, self._localised_s = origin, stamp_s
        if is_first:
            self.name_here(START)
        elif was.distance_m(self.here) > _FOUND_M:
            for name in [n for n, own in self._told.items() if was.distance_m(own) < _FOUND_M]:
                self.name_here(name)
        if is_first or self._trail[-1][1].distance_m(self.here) >= _TRAIL_M:
            self._trail.append((stamp_s, self.here))

    def fault(self, now_s: float) -> str:
        is_known = not self._frame or abs(now_s - self._localised_s) <= _LOCALISED_S
        return "" if is_known else f"tf does not say where I am in the frame '{self._frame}'."

    def start_afresh(self, is_a_start: bool) -> None:
        """The odometry's frame is a new one, and what lay in the old one is gone."""
        self._start_yaw_rad = self._odometer.reported.yaw_rad if is_a_start else None
        self._localised_s = -math.inf
        if is_a_start or not self._frame:
            self._told = {}
            self._trail.clear()
        if is_a_start:
            self.name_here(START)

    def name_here(self, name: str) -> Pose:
        here = self.here
        self._told[name] = Pose(here.x_m, here.y_m, math.nan)
        return here

    def on_site(self, name: str) -> Pose:
        return {**self.marks.places, **self._told}[name]

    def was_at(self, stamp_s: float) -> Pose:
        """On the site. Over a long way, a localiser knows that better than the odometry."""
        if not self._trail:
            return self.here.after(self._odometer.pose.to(self._odometer.at(stamp_s)))
        after = bisect.bisect_right(self._trail, stamp_s, key=lambda entry: entry[0])
        return self._trail[max(after - 1, 0)][1]

    def in_world(self, pose: Pose) -> Pose:
        """From the site's frame into the world's smooth one."""
        return self._odometer.pose.after(self.here.to(pose))

    def points_in_world(self, points: Points) -> Points:
        return self._odometer.pose.place(self.here.view(points))

    def place(self, name: str) -> Pose:
        return self.in_world(self.on_site(name))

    def hear_compass(self, yaw_rad: float, stamp_s: float) -> None:
        """An IMU's yaw counts from east."""
        if math.isfinite(yaw_rad):
            self._compass = stamp_s, self._odometer.at(stamp_s).yaw_rad + math.pi / 2 - yaw_rad

    def north_rad(self) -> float | None:
        """In the world's smooth frame."""
        odometer = self._odometer
        if self._north_from == "imu":
            return self._compass[1] if odometer.stamp_s - self._compass[0] < _COMPASS_S else None
        own_rad = math.pi / 2 if self._north_from == "map" else self._start_yaw_rad
        return (
            None if own_rad is None else odometer.pose.yaw_rad + own_rad - odometer.reported.yaw_rad
        )
