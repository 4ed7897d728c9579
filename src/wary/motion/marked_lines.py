"""The hold lines of the places' file, where a path crosses them."""

from dataclasses import replace

import numpy as np

from wary.geometry import Pose
from wary.motion.course import BEYOND_M, Course, signals_ahead
from wary.motion.hold_line import Site, owned
from wary.places import Line
from wary.world.model import World
from wary.world.thing import Thing

_GRAZED_M = 1.0


def _crossed_at_m(course: Course, line: Line, along_m: float, is_held: bool) -> float | None:
    """A robot that is just past a line has yet to decide on it.

    So has one that `is_held` by it, however far a localiser's correction has put it past.
    """
    world, path = course.world, course.path
    there = course.pose().after(world.bearings.here.to(line.pose))
    rows = path.between(along_m, path.length_m)
    past_m, aside_m = there.view(rows[:, 1:3]).T
    is_in = (past_m >= 0) & (past_m < (line.length_m if is_held else world.profile.route.commit_m))
    is_in &= (np.abs(aside_m) <= line.width_m / 2) & (np.cos(rows[:, 3] - there.yaw_rad) > 0.05)
    first = np.flatnonzero(is_in)[:1]
    return float((rows[first, 0] - past_m[first])[0]) if len(first) else None


def _may_be_within(line: Line, there: Pose, signal: Thing) -> bool:
    """Of the line's crossing, which begins `there`. A small signal is nearer than it looks."""
    return there.sees(*signal.nearest_place)[0] < line.length_m + BEYOND_M


def cross_streets_signals(world: World, line: Line) -> list[Thing]:
    """Those by the line's crossing that stand neither over our lane nor at its kerb.

    From inside, their lamps show. Seen so aslant, they may be placed at half their distance.
    """
    there, route = world.bearings.in_world(line.pose), world.profile.route
    side = route.oncoming_side
    return [
        own
        for own in signals_ahead(world, there)
        if own.last.is_placed and _may_be_within(line, there, own)
        if not -route.lane_m <= side * there.sees(*own.place)[1] <= route.lane_m / 2
    ]


def _site(world: World, line: Line, line_m: float, next_m: float) -> Site:
    there: Pose = world.bearings.in_world(line.pose)
    near = [
        own
        for own in signals_ahead(world, there)
        if there.sees(*own.place)[0] > 0 and _may_be_within(line, there, own)
    ]
    expects = world.domain.landmarks[line.signal].facts if line.signal else ()
    end_m = min(line_m + line.length_m, next_m)
    edge_m = min(line_m + world.profile.route.commit_m + world.nose_m, end_m)
    signals = owned(world, near, there)
    return Site(line_m, edge_m, end_m, signals, frozenset(expects), there.yaw_rad, line)


def marked_site(
    course: Course, along_m: float, after_m: float, held: Line | None = None
) -> Site | None:
    lines = course.world.bearings.marks.lines.values()
    crossings = ((_crossed_at_m(course, line, along_m, line == held), line) for line in lines)
    coming = sorted(
        ((at_m, line) for at_m, line in crossings if at_m is not None), key=lambda own: own[0]
    )
    nexts_m = [*(at_m for at_m, _ in coming[1:]), np.inf]
    sites = (
        _site(course.world, line, at_m, next_m)
        for (at_m, line), next_m in zip(coming, nexts_m, strict=False)
    )
    return next((site for site in sites if site.end_m > after_m), None)


def only_grazes(course: Course, site: Site, along_m: float) -> bool:
    """As a robot does that has waited on a line, and leaves along it."""
    assert site.mark
    world, later = course.world, course.path.pose_at(max(site.line_m, along_m) + _GRAZED_M)
    there = course.pose().after(world.bearings.here.to(site.mark.pose))
    return there.to(later).x_m < world.profile.route.commit_m / 2


def crosses_marked_line(course: Course, along_m: float) -> bool:
    return marked_site(course, along_m, -np.inf) is not None


def first_site(course: Course, along_m: float, after_m: float, held: Line | None) -> Site | None:
    """Marked, or the course's own. A marked line replaces one that is guessed from its signals."""
    seen, marked = course.next_site(along_m, after_m), marked_site(course, along_m, after_m, held)
    if not (seen and marked):
        return seen or marked
    others = [own for own in seen.signals if own not in marked.signals]
    is_apart = others or seen.expects or (not seen.signals and seen.end_m <= marked.line_m)
    if not is_apart or seen.line_m >= marked.line_m:
        return marked
    edge_m, end_m = min(seen.edge_m, marked.line_m), min(seen.end_m, marked.line_m)
    return replace(seen, edge_m=edge_m, end_m=end_m, signals=others)
