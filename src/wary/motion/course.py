"""A leg's path and its hold lines, and the signals that any course has to heed."""

import math

from wary.command import START, Leg
from wary.geometry import Pose
from wary.motion.hold_line import Site, owned
from wary.motion.path import Path
from wary.motion.progress import NoWayError
from wary.motion.supervisor import ARRIVED_M
from wary.world.model import World
from wary.world.thing import Thing

# In lane widths.
_MAX_ASIDE, _WIDEST_ASIDE = 2.0, 3.5
_SAME_WAY_RAD = math.radians(60)
# A junction's signals stand between these distances before its line, and beyond its far side.
BEFORE_LINE_M, BEYOND_M = 3.0, 2.5
_BY_THE_JUNCTION_M = 8.0
# What a robot may overrun a course's end by.
BEYOND_END_M = 0.3
# The share of the camera's angle within which a light is still well inside the picture.
_IN_VIEW = 0.88
NOT_BACK_ACROSS = "I do not back across a line whose signal I cannot see."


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
    overrun_m = BEYOND_END_M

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

    def resume(self, break_s: float) -> None:
        """The leg goes on, and that long a break does not count toward its time."""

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


def place_of(world: World, leg: Leg) -> Pose:
    """On the site, for a leg that goes to one. The yaw is NaN where any will do."""
    if leg.relation not in ("at", "beside", "in_front"):
        raise NoWayError(f"I know the {leg.place} only as a spot to go to.")
    if leg.aim:
        return world.bearings.was_at(leg.aim[2]).then(leg.aim[0], leg.aim[1], math.nan)
    if leg.place not in world.bearings.names:
        lost, unknown = (
            "I no longer know where I started.",
            f'I know no place called "{leg.place}".',
        )
        raise NoWayError(lost if leg.place == START else unknown)
    return world.bearings.on_site(leg.place)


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


def backs_across_line(world: World, length_m: float) -> bool:
    behind = world.pose.then(0, 0, math.pi)
    signals_m = (
        behind.sees(*own.place)[0] for own in signals_ahead(world, behind) if own.ever_sure
    )
    return any(0 < at_m < length_m + world.profile.route.hold_before_m for at_m in signals_m)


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
