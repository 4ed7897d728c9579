"""Sightings from a scene's boxes, and from a sweep's returns."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree

from wary.domain import Domain
from wary.geometry import Points, Pose
from wary.profile import Profile
from wary.scene import SAME_RANGE_RATIO, Road, Scene, SeenObject, State, lies_on
from wary.world.sweeps import Flags, PlacedSweep
from wary.world.thing import Sighting

# The kind of all that the domain has no fact for.
OTHER = "other"
IN_LINE_RAD = math.radians(3)
_MIN_CONFIDENCE = 0.3
_EDGE = 0.005
# A child is half as far away as an adult with the same box.
_NEAREST_SHARE, _FURTHEST_SHARE, _DEPTH_M = 0.45, 1.5, 0.7
_FILLED_SHARE = 0.2
# A road's colour is taken from this far aside, and a side street's from this far beyond its edge.
_OBSTRUCTS_M, _OWN_ROAD_M, _MOUTH_M = 3.0, 0.6, 2.0
_JOIN_M, _TRACKED_M, _LARGEST_M = 0.25, 12.0, 6.0
# From this far off, a bicycle leaves only a return or two on each rim, up to a wheel apart.
_SPARSE_FROM_M, _SCRAP_RETURNS, _WHEEL_M = 4.0, 2, 0.85
# The middle of a long thing's returns slides as the robot passes it, though each of them stays.
_STAYED_M, _STAYED_SHARE, _WIDEST_PERSON_M = 0.15, 0.7, 1.0
# A watcher's finding has no box. It is taken to be this near, and this wide.
_CLOSE_M, _CLOSE_WIDTH_M = 0.8, 0.6


@dataclass(frozen=True)
class View:
    """What the camera covered for one scene. `eye` faces along the robot."""

    eye: Pose
    left_rad: float
    right_rad: float
    up_rad: float

    @classmethod
    def of(cls, scene: Scene, pose: Pose, profile: Profile) -> "View":
        half_deg = profile.camera.field_of_view_deg / 2
        edges_deg = scene.view_deg if any(scene.view_deg) else (half_deg, -half_deg, 90.0)
        return cls(pose.then(profile.camera.ahead_m, 0), *map(math.radians, edges_deg))

    def covers(self, points: Points) -> Flags:
        seen = self.eye.view(points)
        bearings_rad = np.arctan2(seen[:, 1], seen[:, 0])
        return np.asarray((bearings_rad >= self.right_rad) & (bearings_rad <= self.left_rad))

    def is_obstructed(self, solid: Points, road: Road) -> bool:
        """Whether something close stands on the road ahead, or before a corner of that junction."""
        ahead_m, left_m = (seen := self.eye.view(solid)).T
        bearings_rad, hides = np.arctan2(left_m, ahead_m), np.abs(left_m) < _OWN_ROAD_M
        for edge_m in (road.left_m, road.right_m):
            outer_m = edge_m + math.copysign(_MOUTH_M, edge_m)
            ends_rad = math.atan2(edge_m, road.far_m), math.atan2(outer_m, road.near_m)
            hides |= (
                (bearings_rad >= min(ends_rad)) & (bearings_rad <= max(ends_rad)) & bool(edge_m)
            )
        return bool((hides & (np.hypot(*seen.T) < _OBSTRUCTS_M) & self.covers(solid)).any())


def kind_of(domain: Domain, fact: str) -> str:
    """The states of one object share a kind."""
    variable, clearing = domain.variable_of(fact), domain.facts[fact].cleared_by
    return variable.permits if variable else (clearing and clearing.seeing) or fact


def _kinds(domain: Domain, seen: SeenObject) -> set[str]:
    """A light or a sign counts only while it stands for a fact."""
    facts = [name for name in seen.facts if name in domain.facts]
    own = [name for name, fact in domain.facts.items() if seen.label in fact.classes]
    if not facts and seen.confidence >= _MIN_CONFIDENCE:
        movable = {kind_of(domain, name) for name in own if not domain.facts[name].marks_line}
        return movable if own else {OTHER}
    return {kind_of(domain, name) for name in facts}


def from_scene(
    domain: Domain, profile: Profile, scene: Scene, pose: Pose, returns: Points
) -> list[Sighting]:
    """Its objects, and what it holds without a box."""
    eye = pose.then(profile.camera.ahead_m, 0)
    boxed = from_objects(domain, profile, scene, pose, returns)
    return [*boxed, *_unplaced(domain, scene, eye, boxed), *_close(scene, eye)]


def from_objects(
    domain: Domain, profile: Profile, scene: Scene, pose: Pose, returns: Points
) -> list[Sighting]:
    """The likeliest first. `returns` are the range sensors', from the time of the frame."""
    camera = profile.camera
    eye, present = pose.then(camera.ahead_m, 0), set(scene.named(State.PRESENT))
    marks, found = {kind_of(domain, name) for name in domain.line_facts()}, list[Sighting]()
    for seen in sorted(scene.objects, key=lambda seen: -seen.confidence):
        if not all(map(math.isfinite, (seen.ahead_m, seen.left_m))):
            continue
        for kind in _kinds(domain, seen):
            scale = profile.route.landmark_scale if kind in marks else 1.0
            facts = {n for n in seen.facts if n in domain.facts and kind_of(domain, n) == kind}
            width_m, left, top, right, bottom = np.nan_to_num(seen.width_m), *seen.box
            edge = min(left, top, 1 - right) if kind in marks else 1 - bottom
            range_m = math.hypot(seen.ahead_m - camera.ahead_m, seen.left_m)
            sighting = Sighting(
                eye,
                pose.place(np.array([seen.ahead_m, seen.left_m]) * scale),
                pose.across(seen.ahead_m * scale, seen.left_m * scale, width_m * scale),
                kind,
                seen.label,
                seen.confidence,
                frozenset(facts),
                frozenset(facts.intersection(seen.sure)),
                seen.top_m,
                math.atan2(seen.top_m - camera.height_m, range_m),
                is_fixed=kind in marks,
                is_cut=edge < _EDGE,
                box=seen.box,
                faces=seen.faces,
                is_certain=bool(seen.in_view),
            )
            found.append(sighting if kind in marks else _ranged(sighting, returns))
    wholes: list[Sighting] = []
    at_line = {kind_of(domain, n) for n, fact in domain.facts.items() if fact.binds == "at_line"}
    for own in (own for own in found if not any(_is_part(own, other) for other in found)):
        if own.kind not in at_line | marks or not any(
            _repeats(own, likelier) for likelier in wholes
        ):
            wholes.append(own)
    for at, own in enumerate(wholes):  # A fact that is sure vouches only for its likeliest object.
        wholes[at] = replace(own, sure=own.sure | (own.facts & present))
        present -= own.facts
    return wholes


def _repeats(seen: Sighting, likelier: Sighting) -> bool:
    """A second box on one signal or vehicle would be followed as another.

    A larger one that is sure of something else may hold a neighbour, and stays.
    """
    if seen.kind != likelier.kind:
        return False
    if seen.box[3] - seen.box[1] <= likelier.box[3] - likelier.box[1]:
        return lies_on(seen.box, likelier.box)
    return seen.is_fixed and lies_on(likelier.box, seen.box) and seen.sure <= likelier.facts


def _is_part(part: Sighting, whole: Sighting) -> bool:
    """A box round one lamp looks like a whole light that is further away."""
    if not (part.is_fixed and part.kind == whole.kind and whole.confidence >= part.confidence / 2):
        return False
    (x, y), (near_x, near_y) = part.viewer.sees(*part.place), part.viewer.sees(*whole.place)
    is_in_line = abs(math.atan2(y, x) - math.atan2(near_y, near_x)) < IN_LINE_RAD
    return is_in_line and math.hypot(x, y) > SAME_RANGE_RATIO * math.hypot(near_x, near_y)


def _ranged(seen: Sighting, returns: Points) -> Sighting:
    """At the nearest returns within its box, if they lie about where the box puts it."""
    ends, points = seen.viewer.view(seen.outline[[0, -1]]), seen.viewer.view(returns)
    right_rad, left_rad = np.sort(np.arctan2(ends[:, 1], ends[:, 0]))
    bearings_rad, ranges_m = np.arctan2(points[:, 1], points[:, 0]), np.hypot(*points.T)
    shares = ranges_m / max(math.dist(seen.place, seen.origin), 1e-3)
    fits = (bearings_rad >= right_rad) & (bearings_rad <= left_rad) & (shares <= _FURTHEST_SHARE)
    fits &= seen.is_cut | (shares >= _NEAREST_SHARE)
    if fits.sum() < 2:
        return seen
    middle_m = np.quantile(ranges_m[fits], 0.4, method="lower")
    fits &= np.abs(ranges_m - middle_m) <= _DEPTH_M + seen.width_m / 2
    if np.ptp(bearings_rad[fits]) < _FILLED_SHARE * (left_rad - right_rad):
        return seen  # A post before it, more likely.
    own = returns[fits]
    return replace(seen, place=own.mean(axis=0), outline=own, is_ranged=True, is_cut=False)


def is_refuted(seen: Sighting, sweeps: Iterable[PlacedSweep]) -> bool:
    """A faint box, where a range sensor would have found the thing and finds nothing."""
    is_faint = seen.confidence < _MIN_CONFIDENCE and not seen.is_ranged
    return (is_faint and seen.is_placed and not seen.is_fixed) and any(
        own.sees_through(seen.outline, seen.top_m, _DEPTH_M).all() for own in sweeps
    )


def _unplaced(
    domain: Domain, scene: Scene, eye: Pose, placed: list[Sighting]
) -> Iterator[Sighting]:
    """A fact with no object to show for it is taken to be right here."""
    doubts: dict[str, set[str]] = {}
    for name in domain.facts:
        if scene.facts.get(name) != State.ABSENT:
            doubts.setdefault(kind_of(domain, name), set()).add(name)
    here = eye.place(np.array([[1.0, 0.0]]))
    for kind, facts in doubts.items():
        if not any(own.kind == kind and own.facts for own in placed):
            sure, is_fixed = (
                facts.intersection(scene.named(State.PRESENT)),
                facts & domain.line_facts(),
            )
            about = (kind, min(facts), 1.0, frozenset(facts), frozenset(sure))
            yield Sighting(eye, here[0], here, *about, is_fixed=bool(is_fixed), is_placed=False)


def _close(scene: Scene, eye: Pose) -> Iterator[Sighting]:
    if scene.close_ahead == State.PRESENT:
        outline = eye.across(_CLOSE_M, 0.0, _CLOSE_WIDTH_M)
        yield Sighting(eye, outline.mean(axis=0), outline, OTHER, "", 1.0, top_m=1.0, is_cut=True)


def _strung(points: Points, groups: NDArray[np.int_], may_join: Flags) -> NDArray[np.int_]:
    """Three or more scraps in a row become one group. Two may be drops of rain."""
    scraps = np.flatnonzero(may_join & (np.bincount(groups)[groups] <= _SCRAP_RETURNS))
    if len(scraps) <= _SCRAP_RETURNS:
        return groups
    tree = cKDTree(points[scraps])
    strings = connected_components(tree.sparse_distance_matrix(tree, _WHEEL_M), directed=False)[1]
    is_strung, groups = np.bincount(strings)[strings] > _SCRAP_RETURNS, groups.copy()
    groups[scraps[is_strung]] = groups.max() + 1 + strings[is_strung]
    return np.unique(groups, return_inverse=True)[1]


def from_sweep(
    placed: PlacedSweep, earlier: PlacedSweep | None, tracked: Points, reach_m: float
) -> Iterator[tuple[Sighting, bool]]:
    """Groups of returns near a `tracked` place, or where nothing stood `earlier`."""
    sweep, reach_m = placed.sweep, max(reach_m, _TRACKED_M)
    # Further out, the beams lie further apart.
    join_m = _JOIN_M * reach_m / _TRACKED_M
    is_near = np.abs(sweep.returns).max(axis=1, initial=0) < reach_m
    points, tops_m = placed.returns[is_near], sweep.tops_m[is_near]
    cells = tuple(((sweep.returns[is_near] + reach_m) / join_m).astype(int).T)
    grid = np.zeros([math.ceil(2 * reach_m / join_m)] * 2, bool)
    grid[cells] = True
    groups = ndimage.label(grid, np.ones((3, 3)))[0][cells] - 1
    if earlier:
        intrudes = earlier.sees_through(points, math.inf, _JOIN_M)
        is_far = np.hypot(*sweep.returns[is_near].T) > _SPARSE_FROM_M
        groups = _strung(points, groups, intrudes & is_far)
    count = len(sizes := np.bincount(groups))
    centres = np.stack([np.bincount(groups, own, count) for own in points.T], 1) / sizes[:, None]
    is_new, has_stayed = np.zeros((2, count), bool)
    if earlier:
        intruders = np.bincount(groups, intrudes, count)
        is_new = intruders >= np.maximum(0.4 * sizes, 2)
        if len(tracked):
            was_m = cKDTree(earlier.returns).query(points, distance_upper_bound=_STAYED_M)[0]
            has_stayed = np.bincount(groups, np.isfinite(was_m), count) >= _STAYED_SHARE * sizes
            has_stayed &= intruders < 2
    gaps_m = np.linalg.norm(centres[:, None] - tracked, axis=2).min(axis=1, initial=np.inf)
    viewer = placed.pose.then(*sweep.origin)
    for group in np.flatnonzero(is_new | (gaps_m < 2 * join_m)):
        own = groups == group
        outline = points[own][:: math.ceil(sizes[group] / 60)]
        seen = Sighting(viewer, centres[group], outline, top_m=tops_m[own].max(), is_ranged=True)
        if seen.width_m <= _LARGEST_M:
            stays = bool(has_stayed[group]) and seen.width_m > _WIDEST_PERSON_M
            yield replace(seen, has_stayed=stays), bool(is_new[group])
