"""A course that has to be laid from what the camera has seen."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from wary.command import Leg
from wary.motion.course import (
    BEFORE_LINE_M,
    BEYOND_M,
    Course,
    aimed_m,
    in_view_from_m,
    is_light,
    lies_by,
    signals_ahead,
    site_of_signal,
)
from wary.motion.hold_line import Site, owned
from wary.motion.path import Path, Piece
from wary.motion.supervisor import ARRIVED_M
from wary.scene import Scene
from wary.steps import cleared_by_going
from wary.world.junctions import MAX_ENTRY_M, MIN_ENTRY_M, Junction
from wary.world.model import World
from wary.world.thing import Thing

_RUN_OUT_M, _READ_RUN_OUT_M = 1.0, 2.0
_LANE_TOLERANCE = 0.25
_SHORT_OF_PAINT_M = 0.7
_CLEAR_OF_A_THING_M = 2.5
# A view from further askew than this does not tell which lane the robot is in.
_ALONG_THE_ROAD_RAD = math.radians(12)
_LANE_VIEWS = 2


@dataclass(frozen=True)
class _Crossing:
    """A junction's measures, from where the leg starts."""

    line_m: float
    near_m: float
    far_m: float
    left_edge_m: float
    right_edge_m: float
    is_read: bool


class SeenCourse(Course):
    """With no junction in sight, the manoeuvre is made where the robot stands."""

    def __init__(self, world: World, leg: Leg, approved: Scene) -> None:
        super().__init__(world)
        domain, self._settings = world.domain, world.profile.route
        self._leg, self._start, self._aimed_m = leg, world.pose, aimed_m(world, leg)
        self._turn_rad = math.radians(domain.actions[str(leg.action)].motion.turn_deg)
        self._named = set(domain.landmarks[leg.landmark].facts) if leg.landmark else set()
        self._named -= cleared_by_going(domain) if leg.aim else set()
        self._finds_junctions = self._settings.source == "landmark"
        places_m = (seen.ahead_m for seen in approved.objects if self._named & set(seen.facts))
        lead_m = min(filter(math.isfinite, places_m), default=0.0) * self._finds_junctions
        if leg.aim:
            beyond_m = {"before": -_CLEAR_OF_A_THING_M, "past": _CLEAR_OF_A_THING_M}.get(
                leg.relation, 0
            )
            lead_m = max(self._aimed_m + beyond_m - self._settings.turn_radius_m, 0.0)
        self._landmark: Thing | None = None
        self._junction: Junction | None = None
        self._own: _Crossing | None = None
        self._views_astray = 0
        self._turns_at_m = lead_m if self._turn_rad else math.inf
        self.path = Path.of(self._start, self._plain_pieces(lead_m))
        self.refine(0.0)

    def _is_meant(self, crossing: _Crossing) -> bool:
        return not self._leg.aim or lies_by(
            self._leg, self._aimed_m, crossing.near_m, crossing.far_m
        )

    def _ahead_m(self, thing: Thing) -> float:
        return self._start.sees(*thing.place)[0]

    def _choose_junction(self) -> None:
        """That of the landmark which the leg names, or else the first."""
        world, marks = self.world, self.world.domain.line_facts()
        wanted = self._named & marks
        sure = [
            own
            for own in signals_ahead(world, self._start)
            if own.ever_sure & (wanted or marks) or own.near_facts & wanted
        ]
        sure = [own for own in sure if own.last.is_placed and self._ahead_m(own) > 0]
        sure = [own for own in sure if self._is_meant(self._guessed(own))]
        # A faint one still gets a hold line, but a manoeuvre made by it might leave the road.
        ranks = {own: (world.things.is_established(own), own.is_plain) for own in sure}
        landmark = max(sure, key=ranks.__getitem__, default=None)
        known = world.junctions.ahead(self._start)
        read = next((own for own in known if self._is_meant(self._read(own))), None)
        is_first = read and (not landmark or self._read(read).near_m < self._ahead_m(landmark))
        if is_first and not self._named:
            self._junction, self._landmark = read, None
        elif landmark and landmark is not self._landmark:
            self._junction, self._landmark = None, landmark

    def _read(self, junction: Junction) -> _Crossing:
        route, seen = self._settings, junction.seen_from(self._start)
        near_m, half_m = seen["near_m"], route.lane_m / 2
        line_m = near_m - route.entry_after_m - route.hold_before_m
        if MIN_ENTRY_M < near_m - seen.get("line_m", near_m) < MAX_ENTRY_M:
            line_m = seen["line_m"] - _SHORT_OF_PAINT_M
        far_m = max(seen.get("far_m", near_m + 4 * half_m), near_m + 2 * half_m)
        side = route.oncoming_side
        kerb_m = seen.get("right_m" if side > 0 else "left_m", -side * half_m)
        other_m = seen.get("left_m" if side > 0 else "right_m", -3 * kerb_m)
        return _Crossing(line_m, near_m, far_m, max(kerb_m, other_m), min(kerb_m, other_m), True)

    def _guessed(self, landmark: Thing) -> _Crossing:
        """From the profile's measures, and from how far aside the landmark stands."""
        route, (ahead_m, left_m) = self._settings, self._start.sees(*landmark.place)
        seen_m = 2 * (abs(left_m) - route.from_edge_m)
        least_m, most_m = (route.lane_m * (1 + sign * _LANE_TOLERANCE) for sign in (-1, 1))
        lane_m = min(max(seen_m, least_m), most_m)
        # Past one junction the robot's own drift is part of that, so the last width counts half.
        lane_m = (lane_m + (self.world.junctions.last_lane_m or lane_m)) / 2
        near_m, side = ahead_m + route.entry_after_m, route.oncoming_side
        right_m, left_m = sorted([1.5 * side * lane_m, -side * lane_m / 2])
        line_m = ahead_m - route.hold_before_m
        return _Crossing(line_m, near_m, near_m + 2 * lane_m, left_m, right_m, is_read=False)

    def _holds(self, crossing: _Crossing, thing: Thing) -> bool:
        """Whether the signal may be that junction's. A small one is nearer than it looks."""
        is_reached = self._start.sees(*thing.nearest_place)[0] < crossing.far_m + BEYOND_M
        return is_reached and self._ahead_m(thing) > crossing.line_m - BEFORE_LINE_M

    def _crossings(self) -> Iterator[tuple[Junction, _Crossing]]:
        known = self.world.junctions.ahead(self._start, needs_corners=False)
        return ((junction, self._read(junction)) for junction in known if self._finds_junctions)

    def refine(self, along_m: float) -> None:
        if along_m >= max(self._turns_at_m - self._settings.look_ahead_m, ARRIVED_M):
            self._keep_to_our_side(along_m)
            return
        is_open = along_m < max(self._own.line_m if self._own else 0.0, ARRIVED_M)
        if is_open and self._finds_junctions and not self._leg.distance_m:
            self._choose_junction()
        if (landmark := self._landmark) and not self._junction:
            fitting = (
                own for own, crossing in self._crossings() if self._holds(crossing, landmark)
            )
            self._junction = next(fitting, None)
        if self._junction:
            self._own = self._read(self._junction)
        elif landmark:
            self._own = self._guessed(landmark)
        if self._own:
            pieces = self._junction_pieces(self._own)
            self._turns_at_m = pieces[0][0] if self._turn_rad else math.inf
            self.path = Path.of(self._start, pieces)
        leg, has_streets = self._leg, self.world.domain.junction_landmark()
        is_wanted = bool(has_streets if leg.aim else leg.landmark) and not (
            self._named or leg.distance_m
        )
        self.lacks_junction = is_wanted and self._finds_junctions and not self._own
        self.turns_here = not (self._own or self._turns_at_m)

    def _astray_m(self) -> float:
        """How far our lane's middle lies to the left, if the scene is from the oncoming one."""
        world, route, road = self.world, self._settings, self.world.scene.road
        askew_rad = self.path.pose_at(math.inf).to(world.odometer.at(world.scene.stamp_s)).yaw_rad
        side = route.oncoming_side
        kerb_m, other_m = (-road.right_m, road.left_m)[::side]
        width_m = kerb_m + other_m
        has_two_lanes = other_m > 0 and 1.5 < width_m / route.lane_m < 3.2
        is_across = kerb_m - width_m / 2 > world.profile.executor.half_width_m
        is_astray = has_two_lanes and is_across and abs(askew_rad) < _ALONG_THE_ROAD_RAD
        return -side * (kerb_m - width_m / 4) * is_astray

    def _keep_to_our_side(self, along_m: float) -> None:
        """A cross street's width is read roughly, so a turn may end in its oncoming lane."""
        if not self._own or self._views_astray >= _LANE_VIEWS:
            return
        offset_m, route = self._astray_m(), self._settings
        self._views_astray = self._views_astray + 1 if offset_m else 0
        if self._views_astray < _LANE_VIEWS:
            return
        *turn, _ = self._junction_pieces(self._own)
        driven_m = max(along_m - sum(length_m for length_m, _ in turn), 0.0)
        radius_m = max(route.turn_radius_m, abs(offset_m))
        swing_rad = math.copysign(math.acos(1 - abs(offset_m) / radius_m / 2), offset_m)
        swings = [(abs(swing_rad) * radius_m, way * swing_rad) for way in (1, -1)]
        lead, out = (driven_m + route.look_ahead_m, 0.0), (_READ_RUN_OUT_M, 0.0)
        self.path = Path.of(self._start, [*turn, lead, *swings, out])

    @property
    def line_m(self) -> float:
        """Of the leg's own junction; NaN while it has none."""
        if not self._finds_junctions:
            return 0.0
        return self._site(self._own, 0.0).line_m if self._own else math.nan

    def leave(self) -> None:
        if self._own:
            self.world.leave_junction()
        if self._own and not self._own.is_read:
            self.world.junctions.last_lane_m = (self._own.far_m - self._own.near_m) / 2

    def _plain_pieces(self, lead_m: float) -> list[Piece]:
        if not self._turn_rad:
            return [(self._leg.distance_m or lead_m + self._settings.distance_m, 0.0)]
        arc_m = abs(self._turn_rad) * self._settings.turn_radius_m
        return [(lead_m, 0.0), (arc_m, self._turn_rad), (_RUN_OUT_M, 0.0)]

    def _junction_pieces(self, own: _Crossing) -> list[Piece]:
        """Through a crossing of two streets with one lane each way, and a little beyond."""
        turn_rad, lane_m = self._turn_rad, (own.far_m - own.near_m) / 2
        side = self._settings.oncoming_side
        kerb_m, other_m = (-own.right_edge_m, own.left_edge_m)[::side]
        out_m = _READ_RUN_OUT_M if own.is_read else _RUN_OUT_M
        # Glare makes a street look narrower than it is, and to end beyond it does no harm.
        if not turn_rad:
            return [(max(own.far_m, own.near_m + kerb_m + other_m) + out_m, 0.0)]
        if abs(turn_rad) > 0.75 * math.pi:
            radius_m = (other_m - (kerb_m + other_m) / 4) / 2
            return [(own.near_m, 0.0), (math.pi * radius_m, side * math.pi), (out_m, 0.0)]
        is_near_side = turn_rad * side < 0
        radius_m = lane_m / 2 if is_near_side else lane_m
        middle_m = own.near_m + lane_m * (0.5 if is_near_side else 1.5)
        usual_m = 1.5 * self._settings.lane_m
        beyond_m = max((kerb_m if is_near_side else max(other_m, usual_m)) - radius_m, 0) + out_m
        return [(middle_m - radius_m, 0.0), (abs(turn_rad) * radius_m, turn_rad), (beyond_m, 0.0)]

    def _site(self, crossing: _Crossing, after_m: float) -> Site:
        world, start = self.world, self._start
        near = [own for own in signals_ahead(world, start) if self._ahead_m(own) > after_m]
        near = [own for own in near if self._holds(crossing, own) or not own.last.is_placed]
        beyond = [own for own in near if self._ahead_m(own) >= crossing.far_m + BEYOND_M]
        if any(is_light(world, own) and own.ever_sure for own in near if own not in beyond):
            # A crossing that has a light has no sign, so one that looks to be beyond it is so.
            near = [own for own in near if is_light(world, own) or own not in beyond]
        signals = owned(world, near, start.then(crossing.line_m, 0))
        lights = (thing for thing in signals if is_light(world, thing) and thing.last.is_placed)
        views_m = (self._ahead_m(own) - in_view_from_m(world, own, start) for own in lights)
        return Site(
            min([crossing.line_m, *views_m]), crossing.near_m, crossing.far_m + BEYOND_M, signals
        )

    def next_site(self, along_m: float, after_m: float) -> Site | None:
        own = self._own
        if (own.near_m < after_m) if own else (along_m >= self._turns_at_m and after_m > 0):
            return None
        passed = (c for j, c in self._crossings() if j is not self._junction)
        coming = [c for c in passed if c.near_m > after_m and not (own and c.far_m > own.near_m)]
        crossing = coming[0] if coming else own
        lone = site_of_signal(self.world, self.pose(), along_m, after_m, not self._finds_junctions)
        if crossing is None:
            return lone
        if lone and not any(
            self._ahead_m(t) > crossing.line_m - BEFORE_LINE_M for t in lone.signals[:1]
        ):
            signals = [thing for thing in lone.signals if not self._holds(crossing, thing)]
            end_m = min(lone.end_m, crossing.line_m - BEFORE_LINE_M)
            return Site(lone.line_m, min(lone.edge_m, end_m), end_m, signals)
        return self._site(crossing, after_m)
