"""A leg's path and its hold lines, where they have to be laid from what the camera has seen."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from wary.command import Leg
from wary.geometry import Pose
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
# In lane widths.
_MAX_ASIDE, _WIDEST_ASIDE = 2.0, 3.5
_SAME_WAY_RAD = math.radians(60)
# A junction's signals stand between these distances before its line, and beyond its far side.
_BEFORE_LINE_M, _BEYOND_M = 3.0, 2.5
_SHORT_OF_PAINT_M = 0.7
_BY_THE_JUNCTION_M, _CLEAR_OF_A_THING_M = 8.0, 2.5
# What a robot may overrun a course's end by.
BEYOND_END_M = 0.3
# The share of the camera's angle within which a light is still well inside the picture.
_IN_VIEW = 0.88


class Course:
    """A leg's path, with its hold lines.

    It `lacks_junction` if it is to be made at one, and none has been found. It `turns_here` with
    no junction or landmark to turn at. Where it `ends_there`, nothing beyond its end matters, and
    one that `ends_at_line` is done while that line holds it. A `hindrance` holds the robot for
    now, and a `failure` ends the leg.
    """

    lacks_junction = turns_here = ends_there = ends_at_line = is_backward = False
    hindrance = failure = ""
    last_words = "Done."
    leader: Thing | None = None

    def __init__(self, world: World) -> None:
        self.world, self.path = world, Path.of(world.pose, [])

    def pose(self) -> Pose:
        """The robot's, in the frame that the path lies in."""
        return self.world.pose

    def refine(self, along_m: float) -> None:
        """With each scene."""

    def turn_rad(self) -> float:
        """How far the robot has to turn on the spot before it goes on."""
        return 0.0

    def is_done(self, along_m: float) -> bool:
        is_there = along_m >= self.path.length_m - ARRIVED_M
        return is_there and not (self.hindrance or self.turn_rad() or self.failure)

    def leave(self) -> None:
        """The leg is done."""

    def next_site(self, along_m: float, after_m: float) -> Site | None:
        """The first that lies beyond `after_m`."""
        raise NotImplementedError


def lies_by(leg: Leg, thing_m: float, near_m: float, far_m: float) -> bool:
    """Whether a cross street is the one at, before or past the leg's target."""
    if leg.relation == "at":
        return near_m - _BY_THE_JUNCTION_M < thing_m < far_m + _BY_THE_JUNCTION_M
    return thing_m < far_m if leg.relation == "past" else thing_m > near_m


def aimed_pose(world: World, leg: Leg) -> Pose:
    """For a leg that has its aim."""
    return world.odometer.at(leg.aim[2]).then(*leg.aim[:2])


def aimed_m(world: World, leg: Leg) -> float:
    """How far ahead the leg's target lies; NaN if it has none."""
    if not leg.aim:
        return math.nan
    there = aimed_pose(world, leg)
    return world.pose.sees(there.x_m, there.y_m)[0]


def signals_ahead(world: World, viewer: Pose) -> list[Thing]:
    """The lights and signs that face this road, the nearest first.

    One that is far aside is another street's, unless it is sure, this road has none like it, and
    the widest road would reach it.
    """
    fixed = (thing for thing in world.things if thing.is_fixed)
    aside_m, widest_m = (own * world.profile.route.lane_m for own in (_MAX_ASIDE, _WIDEST_ASIDE))
    facing = [own for own in fixed if abs(viewer.to(own.last.viewer).yaw_rad) < _SAME_WAY_RAD]
    facing = [own for own in facing if abs(viewer.sees(*own.place)[1]) <= widest_m]
    signals = [own for own in facing if abs(viewer.sees(*own.place)[1]) <= aside_m]
    kinds = {own.kind for own in signals if own.ever_sure and viewer.sees(*own.place)[0] > 0}
    signals += [
        own
        for own in facing
        if own not in signals and own.kind not in kinds and world.things.is_established(own)
    ]
    return sorted(signals, key=lambda thing: viewer.sees(*thing.place)[0])


def line_ahead_m(world: World) -> float:
    """About how far it is to the next junction that has been seen; infinite if none has."""
    route, pose = world.profile.route, world.pose
    sure = (own for own in signals_ahead(world, pose) if own.ever_sure)
    signals_m = [own_m for own in sure if (own_m := pose.sees(*own.place)[0]) > 0]
    streets_m = [own.seen_from(pose)["near_m"] for own in world.junctions.ahead(pose)]
    return max(min([math.inf, *signals_m, *streets_m]) - route.hold_before_m, 0.0)


def is_light(world: World, thing: Thing) -> bool:
    return world.domain.variable_of(thing.kind) is not None


def in_view_from_m(world: World, thing: Thing, viewer: Pose) -> float:
    """How far before a light the robot can stand and still see the whole of it."""
    if not (world.view and thing.last.is_placed):
        return 0.0
    view, camera, left_m = world.view, world.profile.camera, viewer.sees(*thing.place)[1]
    side_rad = view.left_rad if left_m > 0 else -view.right_rad
    angles = ((abs(left_m) + 0.2, side_rad), (thing.top_m - camera.height_m, view.up_rad))
    return camera.ahead_m + max(
        size_m / math.tan(max(_IN_VIEW * own, 0.1)) for size_m, own in angles
    )


def site_of_signal(
    world: World, pose: Pose, along_m: float, after_m: float, is_anywhere: bool
) -> Site | None:
    """For the nearest signal that no junction owns. With `is_anywhere`, a light holds at once."""
    route = world.profile.route
    ahead = [t for t in signals_ahead(world, pose) if along_m + pose.sees(*t.place)[0] > after_m]
    if not ahead:
        return None
    at_m = along_m + pose.sees(*ahead[0].place)[0]
    end_m = at_m + route.entry_after_m + 2 * route.lane_m
    signals = owned(world, [t for t in ahead if along_m + pose.sees(*t.place)[0] <= end_m], pose)
    lights = [thing for thing in signals if is_light(world, thing)]
    line_m = at_m - max([route.hold_before_m, *(in_view_from_m(world, t, pose) for t in lights)])
    if (lights and is_anywhere) or not ahead[0].last.is_placed:
        line_m = min(line_m, along_m)
    return Site(line_m, at_m + route.entry_after_m, end_m, signals)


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
        side = 1 if route.keep == "right" else -1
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
        near_m, side = ahead_m + route.entry_after_m, 1 if route.keep == "right" else -1
        right_m, left_m = sorted([1.5 * side * lane_m, -side * lane_m / 2])
        line_m = ahead_m - route.hold_before_m
        return _Crossing(line_m, near_m, near_m + 2 * lane_m, left_m, right_m, is_read=False)

    def _holds(self, crossing: _Crossing, thing: Thing) -> bool:
        """Whether the signal may be that junction's. A small one is nearer than it looks."""
        is_reached = self._start.sees(*thing.nearest_place)[0] < crossing.far_m + _BEYOND_M
        return is_reached and self._ahead_m(thing) > crossing.line_m - _BEFORE_LINE_M

    def _crossings(self) -> Iterator[tuple[Junction, _Crossing]]:
        known = self.world.junctions.ahead(self._start, needs_corners=False)
        return ((junction, self._read(junction)) for junction in known if self._finds_junctions)

    def refine(self, along_m: float) -> None:
        """With each scene, until the turn begins."""
        if along_m >= max(self._turns_at_m - self._settings.look_ahead_m, ARRIVED_M):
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
        side = 1 if self._settings.keep == "right" else -1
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
        signals = owned(world, near, start.then(crossing.line_m, 0))
        lights = (thing for thing in signals if is_light(world, thing) and thing.last.is_placed)
        views_m = (self._ahead_m(own) - in_view_from_m(world, own, start) for own in lights)
        return Site(
            min([crossing.line_m, *views_m]), crossing.near_m, crossing.far_m + _BEYOND_M, signals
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
            self._ahead_m(t) > crossing.line_m - _BEFORE_LINE_M for t in lone.signals[:1]
        ):
            signals = [thing for thing in lone.signals if not self._holds(crossing, thing)]
            end_m = min(lone.end_m, crossing.line_m - _BEFORE_LINE_M)
            return Site(lone.line_m, min(lone.edge_m, end_m), end_m, signals)
        return self._site(crossing, after_m)
