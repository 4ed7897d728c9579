"""Lays a leg's route, and its hold lines, from the landmarks that the camera has placed."""

import math
from collections.abc import Set

from wary.command import Leg
from wary.domain import Domain
from wary.geometry import Pose
from wary.motion._landmarks import Landmark, Landmarks
from wary.motion._route import Piece, Route
from wary.profile import RouteSettings
from wary.scene import Scene

_RUN_OUT_M = 1.0
# At the line, the robot does not creep after a smaller correction than this.
_SETTLED_M = 0.25
_LANE_TOLERANCE = 0.25
# In lane widths: a landmark further to the side is another street's.
_MAX_ASIDE = 2.0


class Course:
    """`hold_m` is the next hold line. With no landmark, that is where the robot starts."""

    def __init__(
        self,
        domain: Domain,
        settings: RouteSettings,
        landmarks: Landmarks,
        leg: Leg,
        approved: Scene,
        start: Pose,
    ) -> None:
        self._settings, self._landmarks, self._start = settings, landmarks, start
        self._runs_on = bool(leg.distance_m)
        self._turn_rad = math.radians(domain.actions[str(leg.action)].motion.turn_deg)
        named = set(domain.landmarks[leg.landmark].facts) if leg.landmark else set()
        self._marks, self._since_s, self._beyond_m = domain.line_facts(), approved.stamp_s, 0.0
        self._last_lane_m, self._awaited = landmarks.lane_m, landmarks.awaited
        found = self._first(named & self._marks or self._marks)
        self._junction = found if found and found.is_sure and not leg.distance_m else None
        self.landmark = self._junction or (None if self._turn_rad else found)
        self.hold_m = 0.0
        self._lead_m = 0.0
        if settings.source == "landmark":
            places_m = (seen.ahead_m for seen in approved.objects if named & set(seen.facts))
            self._lead_m = min(filter(math.isfinite, places_m), default=0.0)
        self.route = Route(start, self._plain_pieces(leg, self._lead_m))
        self._lay(0.0)
        self.refine(0.0)

    def _first(self, facts: Set[str]) -> Landmark | None:
        """The nearest of those that are about as credible as the best."""
        if self._settings.source != "landmark":
            return None
        ahead = [
            own
            for own in self._landmarks.known
            if own.facts & facts
            and (own.seen_s >= self._since_s or own is self._awaited)
            and self._place(own)[0] > self._beyond_m
        ]
        beside = [o for o in ahead if abs(self._place(o)[1]) <= _MAX_ASIDE * self._settings.lane_m]
        beside = [own for own in beside if own.is_sure] or beside
        best = max((own.confidence for own in beside), default=0.0)
        credible = (own for own in beside if own.confidence >= best / 2)
        return min(credible, key=lambda own: self._place(own)[0], default=None)

    def _place(self, landmark: Landmark) -> tuple[float, float]:
        return self._start.sees(landmark.place.x_m, landmark.place.y_m)

    def _is_junction(self, landmark: Landmark | None) -> bool:
        return bool(landmark and self._junction and landmark.is_at(self._junction.place))

    def _lane_m(self, landmark: Landmark) -> float:
        """From how far aside the landmark stands.

        Past one junction the robot's own drift is part of that, so the last width counts half.
        """
        usual_m = self._settings.lane_m
        seen_m = 2 * (abs(self._place(landmark)[1]) - self._settings.from_edge_m)
        seen_m = min(max(seen_m, usual_m * (1 - _LANE_TOLERANCE)), usual_m * (1 + _LANE_TOLERANCE))
        return (seen_m + (self._last_lane_m or seen_m)) / 2

    def _plain_pieces(self, leg: Leg, lead_m: float) -> list[Piece]:
        if not self._turn_rad:
            return [(leg.distance_m or lead_m + self._settings.distance_m, 0.0)]
        arc_m = abs(self._turn_rad) * self._settings.turn_radius_m
        return [(lead_m, 0.0), (arc_m, self._turn_rad), (_RUN_OUT_M, 0.0)]

    def _junction_pieces(self, landmark: Landmark) -> list[Piece]:
        """Through a crossing of two streets with one lane each way, and a little beyond."""
        lane_m, turn_rad = self._lane_m(landmark), self._turn_rad
        entry_m = self._place(landmark)[0] + self._settings.entry_after_m
        away_rad = math.pi if self._settings.keep == "right" else -math.pi
        if not turn_rad:
            return [(entry_m + 2 * lane_m + _RUN_OUT_M, 0.0)]
        if abs(turn_rad) > 0.75 * math.pi:
            return [(entry_m, 0.0), (math.pi * lane_m / 2, away_rad), (_RUN_OUT_M, 0.0)]
        if turn_rad * away_rad < 0:
            return [(entry_m, 0.0), (abs(turn_rad) * lane_m / 2, turn_rad), (_RUN_OUT_M, 0.0)]
        arc = (abs(turn_rad) * lane_m, turn_rad)
        return [(entry_m + lane_m / 2, 0.0), arc, (lane_m / 2 + _RUN_OUT_M, 0.0)]

    def _line_m(self, landmark: Landmark) -> float:
        return self._place(landmark)[0] - self._settings.hold_before_m

    def _lay(self, along_m: float) -> None:
        if self.landmark:
            self.hold_m = max(self._line_m(self.landmark), along_m)
        if self._junction:
            self.route = Route(self._start, self._junction_pieces(self._junction))

    def refine(self, along_m: float) -> None:
        """With each scene. A nearer landmark that comes into view holds the robot first."""
        if self.landmark is None:
            return
        # A line that turns out to lie a whole lane further on has not been crossed after all.
        line_m = max(self.hold_m, self._line_m(self.landmark) - self._settings.lane_m)
        if along_m > line_m + self._settings.commit_m:
            self._landmarks.awaited = self._awaited = None
            if self._is_junction(self.landmark):
                self._landmarks.lane_m = self._lane_m(self.landmark)
            return
        found = self._first(self._marks)
        if found and (found.is_sure or not self.landmark.is_sure):
            is_nearer = self._line_m(found) < self._line_m(self.landmark) - self._settings.lane_m
            if is_nearer or self.landmark not in self._landmarks.known:
                self.landmark = found
        self._landmarks.awaited = self.landmark if self.landmark.is_sure else None
        old_m = self.hold_m
        self._lay(min(along_m, old_m))
        if old_m - along_m < _SETTLED_M and 0 < self.hold_m - old_m < _SETTLED_M:
            self.hold_m = old_m

    @property
    def is_always_at_a_line(self) -> bool:
        """On a straight run that places no landmarks, any signal holds the robot on the spot."""
        return self._settings.source != "landmark" and self._runs_on and not self._turn_rad

    def take_next_line(self, along_m: float, now_s: float) -> bool:
        """Once a line is crossed: that of a landmark beyond its junction, if the route has one."""
        if self.is_always_at_a_line:
            self.hold_m = along_m
            return True
        last, junction = self.landmark, self._junction
        if self._is_junction(last) if junction else self._turn_rad and along_m >= self._lead_m:
            return False
        self._beyond_m, self._since_s = along_m, now_s
        if junction and self._line_m(junction) - along_m < self._settings.lane_m:
            found: Landmark | None = junction
        elif last and last.is_sure:
            if along_m < self._place(last)[0]:
                return False  # It is still in view, and would pass for the next.
            self._beyond_m = max(self._place(last)[0] + 2 * self._lane_m(last), along_m)
            found = self._first(self._marks) or junction
        else:
            found = self._first(self._marks) or junction
        if found is None or found is last:
            return False
        if self._turn_rad and not junction and self._line_m(found) > self._lead_m:
            return False  # The route turns off before it.
        self.landmark = (
            junction if junction and self._line_m(found) > self._line_m(junction) else found
        )
        self._lay(along_m)
        return True
