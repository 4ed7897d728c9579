"""Where everything lies. Each junction has a frame: its stop line, in the middle of our lane."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from wary.geometry import Points, Pose
from wary.sim.scenario import Junction, Scenario

ARM_M = 60.0
PAVEMENT_M = 2.2
POST_FROM_KERB_M = 0.4
TURNS_DEG = {"straight": 0, "left": 90, "right": -90, "around": 180}
_RUN_OUT_M = 40.0


def rectangle(
    pose: Pose, ahead_m: tuple[float, float], left_m: tuple[float, float]
) -> shapely.Polygon:
    corners = [(ahead_m[a], left_m[b]) for a, b in ((0, 0), (1, 0), (1, 1), (0, 1))]
    return shapely.Polygon(pose.place(np.array(corners)))


@dataclass(frozen=True)
class Site:
    spec: Junction
    line: Pose

    @property
    def cross_lane_m(self) -> float:
        return self.spec.cross_lane_m or self.spec.lane_m

    @cached_property
    def centre(self) -> Pose:
        return self.line.then(self.spec.entry_m + self.cross_lane_m, self.spec.lane_m / 2)

    def arm(self, turn: str) -> tuple[Pose, float]:
        """The middle of the road where it leaves the junction that way, and its lanes' width."""
        sizes_m = self.cross_lane_m, self.spec.lane_m
        reach_m, lane_m = sizes_m[::-1] if turn in ("left", "right") else sizes_m
        return self.centre.then(0, 0, math.radians(TURNS_DEG[turn])).then(reach_m, 0), lane_m

    @cached_property
    def exit(self) -> Pose:
        """Where the lane that the turn leads to leaves the junction."""
        mouth, lane_m = self.arm(self.spec.turn)
        return mouth.then(0, -lane_m / 2)

    @cached_property
    def cross_street(self) -> shapely.Polygon:
        return rectangle(self.centre, (-self.cross_lane_m, self.cross_lane_m), (-ARM_M, ARM_M))

    @cached_property
    def roads(self) -> shapely.Geometry:
        long_m = max(ARM_M, self.spec.approach_m + self.spec.entry_m + 5)
        roads = (
            rectangle(mouth, (-2 * mouth.distance_m(self.centre), long_m), (-lane_m, lane_m))
            for mouth, lane_m in map(self.arm, (*self.spec.arms, "around"))
        )
        return shapely.union_all(list(roads))

    def colour(self, time_s: float) -> str | None:
        """What its light means, seen or not: a colour, `dark` or `flashing_` and a colour."""
        spec = self.spec
        if spec.control != "light":
            return None
        if spec.signal.fails not in (None, "hidden") and time_s >= spec.signal.fails_at_s:
            return spec.signal.fails
        if time_s < spec.first_change_s:
            return spec.starts_on
        cycle = [("green", spec.green_s), ("yellow", spec.yellow_s), ("red", spec.red_s)]
        after = [name for name, _ in cycle].index(spec.starts_on) + 1
        left_s = (time_s - spec.first_change_s) % sum(length_s for _, length_s in cycle)
        for name, length_s in cycle[after:] + cycle[:after]:
            if (left_s := left_s - length_s) < 0:
                return name
        return spec.starts_on

    def is_road(self, x_m: float, y_m: float, margin_m: float = 0.0) -> bool:
        ahead_m, left_m = map(abs, self.centre.sees(x_m, y_m))
        return min(ahead_m - self.cross_lane_m, left_m - self.spec.lane_m) <= margin_m

    def way_through(self) -> Points:
        """The middle of our lane from the cross street's edge to the exit, as a Bezier curve."""
        entry = self.line.then(self.spec.entry_m, 0)
        pull_m = entry.distance_m(self.exit) * (0.67 if self.spec.turn == "around" else 0.39)
        poses = entry, entry.then(pull_m, 0), self.exit.then(-pull_m, 0), self.exit
        t = np.linspace(0, 1, 21)[:, None]
        weights = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
        return np.asarray(weights @ [(pose.x_m, pose.y_m) for pose in poses], float)


def sites_of(scenario: Scenario) -> list[Site]:
    """The robot starts at the origin, and each junction lies beyond the last one's exit."""
    sites, start = [], Pose()
    for junction in scenario.junctions:
        sites.append(Site(junction, start.then(junction.approach_m, 0)))
        start = sites[-1].exit
    return sites


def lane_of(sites: list[Site]) -> shapely.LineString:
    """The middle of the lane from the start through every junction, and well beyond."""
    end = sites[-1].exit.then(_RUN_OUT_M, 0)
    ways = [site.way_through() for site in sites]
    return shapely.LineString(np.vstack([(0.0, 0.0), *ways, (end.x_m, end.y_m)]))
