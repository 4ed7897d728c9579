"""Where everything lies. Each junction has a frame: its stop line, in the middle of our lane."""

import math
from dataclasses import dataclass

from wary.geometry import Pose
from wary.sim.scenario import Junction, Scenario

# The light or sign stands this far past the line, so that it is in view from there.
POST_AHEAD_M = 3.5
POST_FROM_KERB_M = 0.4
ENTRY_M = POST_AHEAD_M + 0.5
YELLOW_S = 3.0
TURNS_DEG = {"straight": 0, "left": 90, "right": -90, "around": 180}


@dataclass(frozen=True)
class Site:
    spec: Junction
    line: Pose

    @property
    def centre(self) -> Pose:
        return self.line.then(ENTRY_M + self.spec.lane_m, self.spec.lane_m / 2)

    @property
    def post(self) -> Pose:
        return self.line.then(POST_AHEAD_M, -self.spec.lane_m / 2 - POST_FROM_KERB_M)

    @property
    def exit(self) -> Pose:
        """Where the lane that the turn leads to leaves the junction."""
        facing = self.centre.then(0, 0, math.radians(TURNS_DEG[self.spec.turn]))
        return facing.then(self.spec.lane_m, -self.spec.lane_m / 2)

    def colour(self, time_s: float) -> str:
        spec = self.spec
        if time_s < spec.first_change_s:
            return spec.starts_on
        cycle = [("green", spec.green_s), ("yellow", YELLOW_S), ("red", spec.red_s)]
        after = [name for name, _ in cycle].index(spec.starts_on) + 1
        left_s = (time_s - spec.first_change_s) % sum(length_s for _, length_s in cycle)
        for name, length_s in cycle[after:] + cycle[:after]:
            if (left_s := left_s - length_s) < 0:
                return name
        return spec.starts_on

    def is_road(self, x_m: float, y_m: float, margin_m: float = 0.0) -> bool:
        return min(map(abs, self.centre.sees(x_m, y_m))) <= self.spec.lane_m + margin_m


def sites_of(scenario: Scenario) -> list[Site]:
    """The robot starts at the origin, and each junction lies beyond the last one's exit."""
    sites, start = [], Pose()
    for junction in scenario.junctions:
        sites.append(Site(junction, start.then(junction.approach_m, 0)))
        start = sites[-1].exit
    return sites
