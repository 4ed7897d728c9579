"""Poses and velocities on the ground. x is forward, y is left, and a left turn is positive."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]
"""One row of x and y for each point."""


@dataclass(frozen=True)
class Velocity:
    forward_mps: float = 0.0
    turn_radps: float = 0.0


STILL = Velocity()


@dataclass(frozen=True)
class Pose:
    x_m: float = 0.0
    y_m: float = 0.0
    yaw_rad: float = 0.0

    def moved(self, velocity: Velocity, duration_s: float) -> "Pose":
        """
        >>> Pose().moved(Velocity(0.5, 0.0), 2.0)
        Pose(x_m=1.0, y_m=0.0, yaw_rad=0.0)
        """
        turn_rad, distance_m = velocity.turn_radps * duration_s, velocity.forward_mps * duration_s
        heading_rad = self.yaw_rad + turn_rad / 2
        return Pose(
            self.x_m + distance_m * math.cos(heading_rad),
            self.y_m + distance_m * math.sin(heading_rad),
            self.yaw_rad + turn_rad,
        )

    def then(self, ahead_m: float, left_m: float, turn_rad: float = 0.0) -> "Pose":
        """The pose that lies there, as seen from this one."""
        cos, sin = math.cos(self.yaw_rad), math.sin(self.yaw_rad)
        x_m, y_m = self.x_m + ahead_m * cos - left_m * sin, self.y_m + ahead_m * sin + left_m * cos
        return Pose(x_m, y_m, self.yaw_rad + turn_rad)

    def after(self, step: "Pose") -> "Pose":
        """As `then`, for a step that is given as a pose."""
        return self.then(step.x_m, step.y_m, step.yaw_rad)

    def place(self, points: Points) -> Points:
        """Points that are given as seen from this pose."""
        cos, sin = math.cos(self.yaw_rad), math.sin(self.yaw_rad)
        turned = points @ np.array([[cos, sin], [-sin, cos]])
        return np.asarray(turned + np.array([self.x_m, self.y_m]), float)

    def view(self, points: Points) -> Points:
        """The points as seen from this pose, which undoes `place`."""
        cos, sin = math.cos(self.yaw_rad), math.sin(self.yaw_rad)
        shifted = points - np.array([self.x_m, self.y_m])
        return np.asarray(shifted @ np.array([[cos, -sin], [sin, cos]]), float)

    def to(self, other: "Pose") -> "Pose":
        """The other as seen from this pose, which undoes `then`."""
        turn_rad = math.remainder(other.yaw_rad - self.yaw_rad, math.tau)
        return Pose(*self.sees(other.x_m, other.y_m), turn_rad)

    def across(self, ahead_m: float, left_m: float, width_m: float) -> Points:
        """Points along the face of an object, no more than a hand apart."""
        count = min(math.ceil(width_m / 0.1), 200) + 1
        lefts_m = np.linspace(left_m - width_m / 2, left_m + width_m / 2, count)
        return self.place(np.stack([np.full(count, ahead_m), lefts_m], axis=1))

    def distance_m(self, other: "Pose") -> float:
        return math.hypot(*self.sees(other.x_m, other.y_m))

    def sees(self, x_m: float, y_m: float) -> tuple[float, float]:
        """How far ahead of this pose a point lies, and how far to its left."""
        east_m, north_m = float(x_m - self.x_m), float(y_m - self.y_m)
        cos, sin = math.cos(self.yaw_rad), math.sin(self.yaw_rad)
        return east_m * cos + north_m * sin, north_m * cos - east_m * sin


def lengths_m(points: Points) -> Points:
    """How far along a path each of its points lies."""
    return np.concatenate([[0.0], np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))])


def resampled(points: Points, spacing_m: float) -> Points:
    """Evenly along the line, with its ends, and at most that far apart."""
    known_m = lengths_m(points)
    along_m = np.linspace(0, known_m[-1], math.ceil(known_m[-1] / spacing_m) + 1)
    return np.stack([np.interp(along_m, known_m, points[:, axis]) for axis in (0, 1)], axis=1)
