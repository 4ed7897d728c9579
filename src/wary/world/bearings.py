"""Where the named places lie, and north."""

import math
from collections.abc import Mapping

from wary.command import START
from wary.geometry import Pose
from wary.world.odometer import Odometer

_COMPASS_S = 2.0


class Bearings:
    """Places are kept in the odometry's own frame, so that a localiser's corrections hold.

    `listed` are those of the profile's file. A place's yaw is NaN where any will do.
    """

    def __init__(self, odometer: Odometer, listed: Mapping[str, Pose], north_from: str) -> None:
        self._odometer, self.listed, self._north_from = odometer, listed, north_from
        self._told: dict[str, Pose] = {}
        self._start_yaw_rad: float | None = None
        self._compass = (-math.inf, 0.0)

    @property
    def names(self) -> list[str]:
        return [*self.listed, *self._told]

    def start_afresh(self, is_a_start: bool) -> None:
        """What it was told lay in a frame that is gone."""
        self._told, self._start_yaw_rad = {}, None
        if is_a_start:
            self._start_yaw_rad = self._odometer.reported.yaw_rad
            self.name_here(START)

    def name_here(self, name: str) -> Pose:
        here = self._odometer.reported
        self._told[name] = Pose(here.x_m, here.y_m, math.nan)
        return here

    def place(self, name: str) -> Pose:
        """In the world's smooth frame."""
        own, odometer = {**self.listed, **self._told}[name], self._odometer
        turn_rad = own.yaw_rad - odometer.reported.yaw_rad
        return odometer.pose.then(*odometer.reported.sees(own.x_m, own.y_m), turn_rad)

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
