"""From the world and the path ahead to one limit: how far, how fast, and why.

docs/guarantees.md states the promises that these functions keep.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import shapely

from wary.geometry import Points
from wary.motion.progress import Cause
from wary.motion.road_user import CLOSE_M, RoadUser, in_words
from wary.motion.rules import Rules
from wary.motion.surroundings import Surroundings
from wary.profile import ExecutorSettings, Profile
from wary.scene import State
from wary.world.ground import SLACK_M
from wary.world.model import World
from wary.world.sweeps import Flags

WALKING_PACE_MPS = 1.2
ARRIVED_M = 0.03
# ISO/TS 15066's speed for a person who walks up, and what is left between them by default.
_APPROACH_MPS, _SEPARATION_M = 1.6, 0.3
# Past one who stands still beside the path, it may always creep.
_CREEP_MPS = 0.25
# From a decision to the brakes biting.
_ACTUATION_S = 0.15
_UNSEEN_GAP_M, _HEADINGS = 0.5, 30
# One whose middle is this far outside the strip still reaches into it.
_SHOULDER_M = 0.2
# Taken ground that no sensor has found for this long is only remembered.
_REMEMBERED_S = 3.0
# What the robot may still drive once the watcher finds something in the way.
_WATCHED_M = 0.6
# The robot backs up only while this much ground behind it is free, and was seen so this lately.
_BEHIND_M, _JUST_NOW_S = 1.5, 0.7
# Near a hiding place, it keeps to a speed that its brakes take off in this time.
_HIDING_ASIDE_M, _HIDING_AHEAD_M, _HIDING_STOP_S = 3.0, 5.5, 0.45


@dataclass(frozen=True)
class Limit:
    """It `is_unseen` if it stems from what no sensor shows now, so the operator may clear it.

    `blind_rad` has bearings of unseen ground, where that is what ends the room. It `is_tight`
    if a range sensor finds something in the strip, or where the outline would swing.
    """

    room_m: float = math.inf
    speed_mps: float = math.inf
    reason: str = ""
    is_unseen: bool = False
    blind_rad: tuple[float, ...] = ()
    is_tight: bool = False
    cause: Cause = "obstacle"

    @property
    def holds(self) -> bool:
        return self.room_m <= ARRIVED_M


def top_speed_mps(profile: Profile) -> float:
    """With no range sensor, the robot sees only what its camera can recognise."""
    wanted_mps = profile.executor.max_speed_mps
    return wanted_mps if profile.topics.has_range else min(wanted_mps, WALKING_PACE_MPS)


def stoppable_mps(settings: ExecutorSettings, room_m: float, reaction_s: float) -> float:
    """The speed at which the way while it reacts, and the braking, fit in the room."""
    blind_mps = settings.brakes_mps2 * reaction_s
    return math.sqrt(blind_mps**2 + 2 * settings.brakes_mps2 * max(room_m, 0.0)) - blind_mps


def stopping_m(settings: ExecutorSettings, speed_mps: float) -> float:
    return speed_mps * _ACTUATION_S + speed_mps**2 / (2 * settings.brakes_mps2)


def separated_mps(settings: ExecutorSettings, room_m: float, reaction_s: float) -> float:
    """As `stoppable_mps`, while a person walks at the robot until it stands."""
    closing_s = reaction_s + _APPROACH_MPS / settings.brakes_mps2
    return stoppable_mps(settings, room_m - _APPROACH_MPS * reaction_s, closing_s)


def tightest(settings: ExecutorSettings, limits: Iterable[Limit]) -> Limit:
    """The reason is that of the one which allows the least speed now.

    Of several that hold the robot it is the first, but unseen ground comes last: a look at it
    would not help yet. One look serves for all that is unseen.
    """

    def allowed_mps(own: Limit) -> tuple[float, bool]:
        if own.holds and own.reason:
            return -1.0, bool(own.blind_rad)
        return min(own.speed_mps, math.sqrt(settings.brakes_mps2 * max(own.room_m, 0))), False

    every = list(limits)
    room_m, speed_mps = min(own.room_m for own in every), min(own.speed_mps for own in every)
    first = min(every, key=allowed_mps)
    blind_rad = first.blind_rad and tuple(at for own in every if own.holds for at in own.blind_rad)
    return replace(first, room_m=room_m, speed_mps=speed_mps, blind_rad=blind_rad)


def objections(world: World, around: Surroundings, rules: Rules) -> Iterator[Limit]:
    """What holds the robot whichever way it moves."""
    if fault := world.scene.fault:
        yield Limit(0.0, reason=f"I cannot use the camera's picture: {fault}.", cause="sensor")
    binding = {n: s for n, s in around.facts.items() if world.domain.facts[n].binds == "in_path"}
    if objection := rules.objection(binding):
        lost = around.lost()
        cause: Cause = "unseen" if lost else "rule"
        yield Limit(0.0, reason=lost or objection, is_unseen=bool(lost), cause=cause)


def limits_of(world: World, around: Surroundings, rest_m: float, now_s: float) -> Iterator[Limit]:
    """`rest_m` is what is left of the path."""
    yield Limit(speed_mps=top_speed_mps(world.profile), cause="top_speed")
    yield _sight(world)
    if world.scene.close_ahead == State.UNSURE:
        reaction_s = world.paces["camera"].reaction_s + _ACTUATION_S
        speed_mps = stoppable_mps(world.profile.executor, _WATCHED_M, reaction_s)
        yield Limit(speed_mps=speed_mps, reason="Something may be close ahead.")
    yield from _ground(world, around.ahead, rest_m, now_s)
    yield from _hiding_places(world, around, now_s)
    yield from _things(world, around)
    yield from _separation(world, around, [own for own in around.users if not own.is_behind])
    yield from _domain_limits(world, around)


def limits_behind(world: World, rest_m: float, now_s: float) -> Iterator[Limit]:
    """For backing up straight. No camera looks there, so a range sensor has to, and just now."""
    settings, tail_m = world.profile.executor, -world.body.outline.bounds[0]
    yield Limit(rest_m, settings.reverse_mps, cause="top_speed")
    along_m = np.arange(0, min(_BEHIND_M, rest_m + _UNSEEN_GAP_M) + tail_m, world.ground.cell_m / 2)
    behind = np.column_stack([along_m, -along_m, 0 * along_m, 0 * along_m + math.pi])
    places = world.pose.place(_across(world, behind, 0.0)[along_m > tail_m])
    is_unseen = world.ground.is_unseen(places, now_s - _JUST_NOW_S).any() or not world.sensors
    if world.ground.is_taken(places).any():
        yield Limit(0.0, reason="Something is in the way behind me.")
    elif is_unseen:
        yield Limit(0.0, reason="I do not see that the ground behind me is free.", cause="unseen")
    around = Surroundings(world, behind, now_s)
    yield from (replace(own, room_m=0.0) for own in _things(world, around))
    yield from _separation(world, around, around.users)
    yield from _domain_limits(world, around, is_backward=True)


def limits_turning(
    world: World, around: Surroundings, turn_rad: float, now_s: float
) -> Iterator[Limit]:
    """For a turn on the spot. A speed is that of the outline's furthest corner."""
    turn_rad = math.copysign(min(abs(turn_rad), math.pi / 2), turn_rad)
    poses = np.linspace(np.zeros(4), (0, 0, 0, turn_rad), _HEADINGS)
    corners = world.pose.place(_along(poses, shapely.get_coordinates(world.body.outline)))
    swing_m = world.reach_m - world.body.outline.exterior.distance(shapely.Point(0, 0))
    is_crowded = any(own.gap_m < swing_m for own in around.users)
    if is_crowded or touches(world, poses).any():
        yield Limit(0.0, reason="I would swing into something beside me.", is_tight=not is_crowded)
    is_watched = world.profile.executor.free_for_s
    if is_watched and world.ground.is_unseen(corners, now_s - world.lately_s).any():
        yield Limit(
            0.0,
            reason="I have not seen the ground that I would swing over.",
            is_unseen=True,
            cause="unseen",
        )
    yield from _separation(world, around, around.users)
    yield from (own for own in _domain_limits(world, around) if math.isinf(own.room_m))


def _sight(world: World) -> Limit:
    """A slow computer makes a slow robot. If scenes stop, it stands within the last one's sight."""
    settings, reaction_s = world.profile.executor, world.paces["camera"].reaction_s
    driven_m = world.odometer.at(world.scene.stamp_s).distance_m(world.pose)
    speed_mps = min(
        stoppable_mps(settings, settings.sight_m, reaction_s + _ACTUATION_S),
        stoppable_mps(settings, settings.sight_m - driven_m, _ACTUATION_S),
    )
    return Limit(speed_mps=speed_mps, reason="My camera's scenes come slowly.", cause="sensor")


def _along(ahead: Points, points: Points) -> Points:
    """For each pose of the path, where those points of the robot would be."""
    cos, sin, (x_m, y_m) = np.cos(ahead[:, 3:]), np.sin(ahead[:, 3:]), points.T
    return np.stack(
        [ahead[:, 1:2] + x_m * cos - y_m * sin, ahead[:, 2:3] + x_m * sin + y_m * cos], axis=-1
    )


def _across(world: World, ahead: Points, forward_m: float) -> Points:
    """A line across the strip, that far in front of each pose."""
    half_m = world.profile.executor.half_width_m
    lefts_m = np.linspace(-half_m, half_m, math.ceil(4 * half_m / world.ground.cell_m) + 1)
    return _along(ahead, np.stack([0 * lefts_m + forward_m, lefts_m], axis=1))


def touches(world: World, ahead: Points) -> Flags:
    """For each pose, whether the outline would have swung onto taken ground."""
    rim = shapely.get_coordinates(world.body.outline.segmentize(world.ground.cell_m))
    points = _along(ahead, rim)
    is_taken = world.ground.is_taken(world.pose.place(points))
    if is_taken.any():  # A cell that the robot already stands on is partly free.
        own = world.body.outline.buffer(ARRIVED_M / 3)
        is_taken &= ~shapely.intersects_xy(own, points[..., 0], points[..., 1])
    return np.asarray(is_taken.any(axis=1))


def _first_m(ahead: Points, is_hit: Flags) -> float:
    """`is_hit` has one flag for each pose, or a row of them."""
    return float(ahead[np.nonzero(is_hit)[0], 0].min(initial=math.inf))


def _ground(world: World, ahead: Points, rest_m: float, now_s: float) -> Iterator[Limit]:
    settings = world.profile.executor
    ahead = ahead[ahead[:, 0] <= settings.watched_m + _UNSEEN_GAP_M]
    if world.sensors:
        yield from _taken_ground(world, ahead, now_s)
    if settings.free_for_s:
        yield from _unseen_ground(world, ahead[(ahead[:, 0] >= 0) & (ahead[:, 0] <= rest_m)], now_s)


def _taken_ground(world: World, ahead: Points, now_s: float) -> Iterator[Limit]:
    sensor = "lidar" if world.sensors != ["depth"] else "depth camera"
    for forward_m in (0.0, world.nose_m):  # In a turn, the front swings wide of the strip.
        places = world.pose.place(points := _across(world, ahead, forward_m))
        if (is_taken := world.ground.is_taken(places)).any():
            at_m = _first_m(ahead, is_taken) + forward_m
            room_m = at_m - world.profile.executor.obstacle_gap_m
            if world.ground.is_taken(places, now_s - _REMEMBERED_S).any():
                yield Limit(
                    room_m, reason=f"The {sensor} finds something in my path.", is_tight=True
                )
            else:
                where = in_words(*points[is_taken][0].tolist())
                reason = f"I found something {where}, and did not see it leave."
                yield Limit(room_m, reason=reason, is_unseen=True, cause="unseen")
    room_m = _first_m(ahead, touches(world, ahead)) - _UNSEEN_GAP_M
    yield Limit(room_m, reason="I would swing into something beside me.", is_tight=True)


def _unseen_ground(world: World, ahead: Points, now_s: float) -> Iterator[Limit]:
    front = _across(world, ahead, world.nose_m)
    is_unseen = world.ground.is_unseen(world.pose.place(front), now_s - world.lately_s)
    if is_unseen.any():
        at_m = _first_m(ahead, is_unseen)
        first = front[is_unseen & (ahead[:, :1] == at_m)]
        bearings_rad = np.arctan2(first[:, 1], first[:, 0])
        blind_rad = float(bearings_rad.min()), float(bearings_rad.max())
        reason = f"I have not seen the ground {in_words(*first[0].tolist())}."
        yield Limit(
            at_m - _UNSEEN_GAP_M, reason=reason, is_unseen=True, blind_rad=blind_rad, cause="unseen"
        )


def limits_beside(world: World, ahead: Points, began_s: float, now_s: float) -> Iterator[Limit]:
    """A camera finds one whose middle it sees, and so nobody who stands just beside the front.

    The robot looks there before it sets off on the plan that `began_s`. Later it creeps, where
    it has stood for so long that it no longer knows.
    """
    settings = world.profile.executor
    if world.sensors or not settings.free_for_s:
        return
    side_m = settings.half_width_m + _SHOULDER_M
    flanks = _along(ahead[:1], np.array([(world.nose_m + SLACK_M, s * side_m) for s in (-1, 1)]))[0]
    places, reason = world.pose.place(flanks), "I have not seen the ground beside my front."
    is_unseen = world.ground.is_unseen(places, began_s - world.lately_s)
    if is_unseen.any():
        blind_rad = tuple(math.atan2(left_m, ahead_m) for ahead_m, left_m in flanks[is_unseen])
        yield Limit(0.0, reason=reason, is_unseen=True, blind_rad=blind_rad, cause="unseen")
    elif world.ground.is_unseen(places, now_s - world.lately_s).any():
        yield Limit(speed_mps=_CREEP_MPS, reason=reason, cause="unseen")


def _hiding_places(world: World, around: Surroundings, now_s: float) -> Iterator[Limit]:
    """Only a sensor that sees all round tells a hiding place from the edge of its own view."""
    settings = world.profile.executor
    if settings.free_for_s and {"scan", "cloud"}.intersection(world.sensors):
        places = world.pose.view(world.ground.hiding_places(now_s - world.lately_s))
        if (around.along_m(places[places[:, 0] > 0], _HIDING_ASIDE_M) <= _HIDING_AHEAD_M).any():
            speed_mps = max(settings.brakes_mps2 * _HIDING_STOP_S, _CREEP_MPS)
            yield Limit(
                speed_mps=speed_mps,
                reason="Somebody could step out from behind something.",
                cause="unseen",
            )


def _things(world: World, around: Surroundings) -> Iterator[Limit]:
    """What the camera has found may be too low or too far for a range sensor, or out of sight."""
    for user in around.users:
        room_m = around.meets_m(user, world.profile.executor.half_width_m)
        if math.isfinite(room_m):
            room_m -= world.profile.executor.obstacle_gap_m
            cause: Cause = "unseen" if user.is_lost else "obstacle"
            yield Limit(room_m, reason=user.in_the_way(), is_unseen=user.is_lost, cause=cause)


def _reaction_s(world: World) -> float:
    """Of the quickest sensor that would find a person."""
    return min(world.paces[name].reaction_s for name in world.sensors or ["camera"]) + _ACTUATION_S


def _separation(world: World, around: Surroundings, users: list[RoadUser]) -> Iterator[Limit]:
    settings, domain, reaction_s = world.profile.executor, world.domain, _reaction_s(world)
    kept_m = [
        (domain.labels_of(limit.near), limit.within_m)
        for limit in domain.limits.values()
        if not limit.max_speed_mps
    ]
    for user in (own for own in users if own.may_be_a_person):
        gaps_m = (within_m for labels, within_m in kept_m if user.may_be(labels))
        room_m = user.gap_m - max(gaps_m, default=_SEPARATION_M)
        speed_mps = separated_mps(settings, room_m, reaction_s)
        if harmless := around.harmless(user):
            speed_mps = max(speed_mps, _CREEP_MPS)
            is_passed = user.thing is not around.leader and (user.is_near or user.gap_m < CLOSE_M)
            if harmless.pass_at_mps and is_passed:
                speed_mps = min(speed_mps, harmless.pass_at_mps)
        room_m = math.inf if speed_mps > _CREEP_MPS / 5 else 0.0
        yield Limit(room_m, speed_mps, f"{user.described.capitalize()} is near me.", cause="person")
    for user in (own for own in around.users if own.is_near and not own.may_be_a_person):
        if (harmless := around.harmless(user)) and harmless.pass_at_mps:
            yield Limit(speed_mps=harmless.pass_at_mps, reason=f"I am passing {user.described}.")


def _domain_limits(
    world: World, around: Surroundings, is_backward: bool = False
) -> Iterator[Limit]:
    settings = world.profile.executor
    for limit in world.domain.limits.values():
        labels = world.domain.labels_of(limit.near)
        for user in (own for own in around.users if own.may_be(labels)):
            room_m = around.nears_m(user, limit.within_m)
            if limit.max_speed_mps:
                slowing_mps = stoppable_mps(settings, room_m / 2, _reaction_s(world))
                speed_mps = math.hypot(limit.max_speed_mps, slowing_mps)
                yield Limit(speed_mps=speed_mps, reason=limit.says, cause="rule")
            elif user.is_behind == is_backward:
                yield Limit(room_m, reason=limit.says, cause="rule")
