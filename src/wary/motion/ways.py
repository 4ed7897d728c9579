"""Routes that are known beforehand, from teaching or from a map, and a leg's course along them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from wary.command import Leg
from wary.domain import Domain
from wary.geometry import Points, Pose, lengths_m
from wary.motion._route import Route
from wary.profile import Profile

_SAME_TURN_DEG = 45.0
_SHORTEST_M = 0.1
OFF_ROUTE = "I am not on the route, or I face against it."


class NoWayError(Exception):
    """Its text tells the operator why the leg cannot be driven from here."""


@dataclass(frozen=True)
class Branch:
    """From a hold line through its junction."""

    points: Points
    turn_deg: float


@dataclass(frozen=True)
class Stretch:
    """From the robot to the next hold line, or, with no branches, to where the way ends."""

    points: Points
    branches: Sequence[Branch] = ()

    @property
    def line_ahead_m(self) -> float:
        return float(lengths_m(self.points)[-1]) if self.branches else math.inf

    def branch(self, turn_deg: float) -> Branch | None:
        def off_deg(branch: Branch) -> float:
            return abs(math.remainder(branch.turn_deg - turn_deg, 360))

        return min(
            (b for b in self.branches if off_deg(b) < _SAME_TURN_DEG), key=off_deg, default=None
        )

    def actions(self, domain: Domain) -> list[str]:
        if not self.branches:
            return [domain.action_of("drive")]
        moving = {name: a.motion for name, a in domain.actions.items() if a.moves}
        return [name for name, motion in moving.items() if self.branch(motion.turn_deg)]


class RouteSource(Protocol):
    def ahead(self, pose: Pose) -> Stretch | None:
        """None where the pose is on no way."""


def end_of(points: Points) -> Pose:
    east_m, north_m = points[-1] - points[max(len(points) - 3, 0)]
    return Pose(float(points[-1, 0]), float(points[-1, 1]), math.atan2(north_m, east_m))


class WayCourse:
    """As `Course`. Where no line is known, the robot is always at one: any signal holds it."""

    landmark = None

    def __init__(
        self, domain: Domain, profile: Profile, ways: RouteSource, leg: Leg, start: Pose
    ) -> None:
        action = domain.actions[str(leg.action)]
        turn_deg, points = action.motion.turn_deg, np.zeros((0, 2))
        wanted_m = 0.0 if turn_deg else leg.distance_m or 0.0
        self._junctions: list[tuple[float, float]] = []
        pose, length_m = start, 0.0
        while not len(points) or length_m < wanted_m:
            stretch = ways.ahead(pose)
            if stretch is None:
                raise NoWayError(
                    f"The route ends after {length_m:.0f} m." if length_m else OFF_ROUTE
                )
            points = np.concatenate([points, stretch.points])
            line_m, branch = float(lengths_m(points)[-1]), stretch.branch(turn_deg)
            if branch:
                points = np.concatenate([points, branch.points])
            elif turn_deg or (stretch.branches and not 0 < wanted_m <= line_m):
                raise NoWayError(f"The route ahead does not let me {action.says}.")
            before_m, length_m = length_m, float(lengths_m(points)[-1])
            if length_m - before_m < _SHORTEST_M:
                raise NoWayError(f"The route ends after {length_m:.0f} m.")
            if stretch.branches:
                self._junctions.append((line_m, length_m))
            pose = end_of(points)
        run_on_m = profile.executor.obstacle_gap_m + profile.route.look_ahead_m
        self.route = Route.through(points, run_on_m)
        if wanted_m:
            self.route.length_m = min(self.route.locate(start)[0] + wanted_m, length_m)
        self.hold_m = self._junctions[0][0] if self._junctions else 0.0

    def refine(self, along_m: float) -> None:
        """A known way needs no correction from the camera."""

    @property
    def is_always_at_a_line(self) -> bool:
        return not self._junctions

    def take_next_line(self, along_m: float, now_s: float) -> bool:
        if self.is_always_at_a_line:
            self.hold_m = along_m
            return True
        if along_m < self._junctions[0][1]:
            return False
        del self._junctions[0]
        self.hold_m = self._junctions[0][0] if self._junctions else along_m
        return True
