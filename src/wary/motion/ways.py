"""Routes that are known beforehand, from teaching or from a map, and a leg's course along them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from wary.command import Leg
from wary.domain import Domain
from wary.geometry import Points, Pose, lengths_m
from wary.motion.course import Course, aimed_m, lies_by, signals_ahead, site_of_signal
from wary.motion.hold_line import Site, owned
from wary.motion.path import Path
from wary.motion.progress import NoWayError
from wary.scene import SAME_RANGE_RATIO
from wary.world.model import World
from wary.world.thing import Thing

_SAME_TURN_DEG = 45.0
_SHORTEST_M, _POST_M = 0.1, 1.5
OFF_ROUTE = "I am not on the route, or I face against it."


@dataclass(frozen=True)
class Branch:
    """From a hold line through its junction."""

    points: Points
    turn_deg: float


@dataclass(frozen=True)
class Post:
    """Where a map has one of a line's signals, and which of the domain's landmarks it is."""

    landmark: str
    x_m: float
    y_m: float


@dataclass(frozen=True)
class Stretch:
    """From the robot to the next hold line, or, with no branches, to where the way ends."""

    points: Points
    branches: Sequence[Branch] = ()
    posts: Sequence[Post] = ()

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


class WayCourse(Course):
    """A course along a known way. It lies in the odometry's own frame, so corrections move it."""

    def __init__(self, world: World, ways: RouteSource, leg: Leg) -> None:
        super().__init__(world)
        start = world.odometer.reported
        action = world.domain.actions[str(leg.action)]
        turn_deg, points = action.motion.turn_deg, np.zeros((0, 2))
        wanted_m = 0.0 if turn_deg else leg.distance_m or 0.0
        self._junctions: list[tuple[float, float]] = []
        self._posts: dict[float, Sequence[Post]] = {}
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
                self._posts[line_m] = stretch.posts
            pose = end_of(points)
        if (
            leg.aim
            and self._junctions
            and not lies_by(leg, aimed_m(world, leg), *self._junctions[0])
        ):
            raise NoWayError(f"The next junction is not the one by the {leg.target}.")
        self.path, self._runs_on = Path.through(points), bool(wanted_m) or not self._junctions
        if wanted_m:
            self.path.length_m = min(self.path.locate(start)[0] + wanted_m, length_m)

    def pose(self) -> Pose:
        return self.world.odometer.reported

    @property
    def line_m(self) -> float:
        return self._junctions[0][0] if self._junctions else math.nan

    def leave(self) -> None:
        if not self._runs_on:
            self.world.leave_junction()

    def next_site(self, along_m: float, after_m: float) -> Site | None:
        """A known line owns the signals before it too. With none, a light holds at once."""
        world, route = self.world, self.world.profile.route
        coming = (own for own in self._junctions if own[1] > after_m)
        if (junction := next(coming, None)) is None:
            return (
                site_of_signal(world, world.pose, along_m, after_m, True) if self._runs_on else None
            )
        line_m, end_m = junction
        line = world.pose.after(self.pose().to(self.path.pose_at(line_m)))
        near = {*signals_ahead(world, line), *signals_ahead(world, world.pose)}
        # The robot's own way to them counts, since it may have passed one that it still waits for.
        since_m = min(along_m, line_m) - along_m
        signals = [own for own in near if world.pose.sees(*own.place)[0] > since_m]
        edge_m = route.hold_before_m if route.source == "map" else route.commit_m + world.nose_m
        posts = [own for own in self._posts[line_m] if own.landmark in world.domain.landmarks]
        expects = frozenset(f for own in posts for f in world.domain.landmarks[own.landmark].facts)
        signals = [
            own
            for own in signals
            if own.kind not in expects or any(self._is_on(post, own, line) for post in posts)
        ]
        signals = owned(world, signals, line)
        return Site(line_m, min(line_m + edge_m, end_m), end_m, signals, expects)

    def _is_on(self, post: Post, thing: Thing, line: Pose) -> bool:
        """On the post, or on an arm that reaches from it over our lane and the next."""
        world, lane_m = self.world, self.world.profile.route.lane_m
        if not thing.last.is_placed:
            return bool(thing.showed - {thing.kind})  # It may forbid, but cannot permit.
        there = world.pose.then(*self.pose().sees(post.x_m, post.y_m))
        ahead_m, left_m = line.sees(there.x_m, there.y_m)
        lefts_m = left_m + math.copysign(_POST_M, left_m), -math.copysign(lane_m, left_m)
        arm = thing.last.viewer.view(line.place(np.array([(ahead_m, own) for own in lefts_m])))
        x_m, y_m = thing.last.viewer.sees(*thing.place)
        bearings_rad = np.arctan2(arm[:, 1], arm[:, 0])
        is_in_line = bearings_rad.min() <= math.atan2(y_m, x_m) <= bearings_rad.max()
        ratio = x_m / max(arm[:, 0].mean(), 1e-3)
        return bool(is_in_line and 1 / SAME_RANGE_RATIO < ratio < SAME_RANGE_RATIO)
