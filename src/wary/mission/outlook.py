"""Whether the place that a leg names is in sight, and how far to drive on to find it."""

import math
from dataclasses import dataclass

from wary.command import Leg
from wary.domain import Domain
from wary.mission.doubt import Doubt, lines_lie_beyond
from wary.profile import Profile
from wary.scene import Scene, State

_STEP_M, _SHORTEST_M = 6.0, 1.0
# A box that is this share of the frame's height may hide a signal.
_HIDES = 0.4
# So may anything in the lane that is nearer than this.
_QUEUE_M = 8.0
# A step this short serves only to wait until the way is free.
_NUDGE_M = 0.3


@dataclass(frozen=True)
class Outlook:
    """`line_ahead_m` is the executor's: infinite if it knows no line, NaN if it has not said."""

    domain: Domain
    profile: Profile
    scene: Scene
    line_ahead_m: float

    def lacks_junction(self, leg: Leg) -> bool:
        """The leg is to be made at a junction, and none has been seen."""
        is_named = leg.landmark and not self.domain.landmarks[leg.landmark].facts
        is_counted = leg.count > 1 and not (leg.landmark or leg.distance_m)
        marks = self.domain.line_facts().intersection(self.scene.named(State.PRESENT))
        is_seen = self.scene.road.near_m or marks or self.line_ahead_m != math.inf
        return bool(leg.action and (is_named or is_counted) and not is_seen)

    def _marks_line(self, leg: Leg) -> bool:
        facts = self.domain.landmarks[leg.landmark].facts if leg.landmark else ()
        return bool(self.domain.line_facts().intersection(facts))

    def _to_line_m(self) -> float:
        """Of the junction that the road's paint or its shape shows."""
        route, road = self.profile.route, self.scene.road
        by_shape_m = (road.near_m or math.inf) - route.entry_after_m - route.hold_before_m
        return road.line_m or by_shape_m

    def _queue_m(self) -> float:
        """To the nearest road user in the robot's lane."""
        marks, half_m = self.domain.line_facts(), self.profile.route.lane_m / 2
        users = (seen for seen in self.scene.objects if set(seen.facts) - marks)
        return min((seen.ahead_m for seen in users if abs(seen.left_m) < half_m), default=math.inf)

    def step_on_m(self, said: Leg, leg: Leg, doubt: Doubt | None) -> float:
        """A later leg's landmark may lie further on than the camera can make out."""
        if not doubt:
            return _STEP_M * (self.profile.perception.reads_road and self.lacks_junction(said))
        if doubt.cause == "frame" or not self._marks_line(leg):
            return 0.0
        is_mapped = self.profile.route.source in ("map", "taught")
        if is_mapped and _STEP_M < self.line_ahead_m < math.inf:
            return self.line_ahead_m - _STEP_M / 2
        is_open = lines_lie_beyond(self.domain, self.scene, self.profile, _STEP_M)
        return _STEP_M * (is_open and self._to_line_m() > _STEP_M)

    def step_closer_m(self, leg: Leg, doubt: Doubt | None) -> float:
        """When no look has helped: it may be hidden, or plainer from nearer its junction."""
        is_lacking = self.lacks_junction(leg)
        if not (is_lacking or (doubt and doubt.cause != "frame" and self._marks_line(leg))):
            return 0.0
        room_m = min(self._to_line_m(), self.line_ahead_m) - _SHORTEST_M
        if any(seen.box[3] - seen.box[1] > _HIDES for seen in self.scene.objects):
            return _NUDGE_M
        if (queue_m := self._queue_m()) < _QUEUE_M:
            # A little further than it can get now, so that the step ends once the other drives on.
            free_m = queue_m - self.profile.executor.obstacle_gap_m
            return max(min(free_m, room_m, _STEP_M / 2), 0) + _NUDGE_M
        has_other = self.domain.line_facts().intersection(self.scene.named(State.PRESENT))
        return min(room_m, _STEP_M) if _SHORTEST_M <= room_m < math.inf and not has_other else 0.0
