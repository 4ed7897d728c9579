"""Remembers the objects that mark hold lines, each as a place in the odometry's frame."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from wary.domain import Domain
from wary.geometry import Points, Pose
from wary.scene import Scene, SeenObject, State

# A bearing is measured well, and a distance poorly.
_SAME_BEARING_RAD = math.radians(6)
_SAME_DISTANCE_RATIO = 1.6
_SAME_PLACE_M = 1.0
_BEARING_ERROR_RAD, _DISTANCE_ERROR = math.radians(0.4), 0.35
_BASELINE_M = 0.1
_EDGE = 0.005
_FORGOTTEN_BEYOND_M = 40.0
# One that was never surely seen is dropped when it has been missing for this long.
_GLIMPSE_S = 3.0


@dataclass(eq=False)
class Landmark:
    place: Pose
    seen_s: float
    seen_from: Pose | None = None
    information: Points = field(default_factory=lambda: np.zeros((2, 2)))
    pull: Points = field(default_factory=lambda: np.zeros(2))
    confidence: float = 0.0
    facts: set[str] = field(default_factory=set)
    sure_facts: set[str] = field(default_factory=set)
    is_served: bool = False

    @property
    def is_sure(self) -> bool:
        return bool(self.sure_facts)

    def is_at(self, place: Pose) -> bool:
        return self.place.distance_m(place) < _SAME_PLACE_M


class Landmarks:
    """`awaited` is the one whose line the last plan did not cross, and `lane_m` the last width."""

    def __init__(self, domain: Domain, scale: float) -> None:
        self._domain, self._scale = domain, scale
        self.known: list[Landmark] = []
        self.awaited: Landmark | None = None
        self.lane_m: float | None = None

    def see(self, scene: Scene, pose: Pose) -> None:
        sure = set(scene.named(State.PRESENT))
        sure |= {fact for name in scene.in_view for fact in self._domain.variables[name].cycle}
        updated: list[Landmark] = []
        for seen, place in self._wholes(scene, pose):
            facts = self._domain.line_facts().intersection(seen.facts)
            kind = self._kind(facts)
            # Each that fits: two that began apart may have turned out to be one thing.
            fitting = [
                k
                for k in self.known
                if _is_same(pose, k, place) or (k.facts & kind and _was_part(k, seen, place))
            ]
            if not fitting and not any(k.facts & kind for k in updated):
                # The likeliest box is the thing on its bearing, however wrong one of the sizes is.
                fitting = [k for k in self.known if _is_in_line(pose, k.place, place)][:1]
            if not fitting:
                self.known += (fitting := [Landmark(place, scene.stamp_s)])
            fresh = [landmark for landmark in fitting if landmark not in updated]
            for landmark in fresh:
                _refine(landmark, pose, place, seen)
                landmark.seen_s = scene.stamp_s
                landmark.facts |= facts
                landmark.sure_facts |= facts & sure
            updated += fresh
            if fresh:  # A sure fact vouches only for its likeliest object.
                sure -= kind
        for landmark in self.known:  # Once it is passed, the next approach has to stop again.
            landmark.is_served &= pose.sees(landmark.place.x_m, landmark.place.y_m)[0] > 0
        self.known = [
            k
            for k in self.known
            if pose.distance_m(k.place) < _FORGOTTEN_BEYOND_M
            and (k.is_sure or scene.stamp_s - k.seen_s < _GLIMPSE_S)
        ]

    def _wholes(self, scene: Scene, pose: Pose) -> list[tuple[SeenObject, Pose]]:
        """The likeliest first, and none that is a part of another, as a lamp is of its light."""
        placed = [
            (seen, pose.then(seen.ahead_m * self._scale, seen.left_m * self._scale))
            for seen in sorted(scene.objects, key=lambda seen: -seen.confidence)
            if self._domain.line_facts().intersection(seen.facts) and math.isfinite(seen.ahead_m)
        ]
        return [
            (seen, place)
            for seen, place in placed
            if not any(
                self._kind(seen.facts).intersection(other.facts)
                and other.confidence >= seen.confidence / 2
                and _is_behind(pose, place, its_place)
                for other, its_place in placed
            )
        ]

    def _kind(self, facts: Iterable[str]) -> set[str]:
        """Every fact that the same object may show."""
        variables = {fact: self._domain.variable_of(fact) for fact in facts}
        return {s for fact, own in variables.items() for s in (own.cycle if own else (fact,))}


def _apart_rad(viewer: Pose, one: Pose, other: Pose) -> float:
    (x, y), (other_x, other_y) = (viewer.sees(p.x_m, p.y_m) for p in (one, other))
    return abs(math.atan2(y, x) - math.atan2(other_y, other_x))


def _is_in_line(viewer: Pose, one: Pose, other: Pose) -> bool:
    return _apart_rad(viewer, one, other) < _SAME_BEARING_RAD / 2


def _is_behind(viewer: Pose, far: Pose, near: Pose) -> bool:
    """Where a box around a part of the near thing would put it."""
    is_further = viewer.distance_m(far) > _SAME_DISTANCE_RATIO * viewer.distance_m(near)
    return is_further and _is_in_line(viewer, far, near)


def _was_part(landmark: Landmark, seen: SeenObject, place: Pose) -> bool:
    """Whether the landmark was placed from a part of what is now seen whole."""
    viewer, is_credible = landmark.seen_from, seen.confidence >= landmark.confidence / 2
    return bool(viewer and is_credible and _is_behind(viewer, landmark.place, place))


def _is_same(viewer: Pose, landmark: Landmark, place: Pose) -> bool:
    near_m, far_m = sorted(viewer.distance_m(own) for own in (landmark.place, place))
    is_aligned = _apart_rad(viewer, landmark.place, place) < _SAME_BEARING_RAD
    return landmark.is_at(place) or (is_aligned and far_m < _SAME_DISTANCE_RATIO * near_m)


def _refine(landmark: Landmark, viewer: Pose, place: Pose, seen: SeenObject) -> None:
    """Least squares over the sightings. As the robot moves, their bearings take over from size."""
    landmark.confidence = max(landmark.confidence, seen.confidence)
    last = landmark.seen_from
    if last and last.distance_m(viewer) < _BASELINE_M:
        return  # From the same spot, a box has the same error.
    origin = np.array([viewer.x_m, viewer.y_m])
    sight = np.array([place.x_m, place.y_m]) - origin
    if _is_behind(viewer, place, landmark.place):
        # Either size may be the wrong one, so it pulls, but no harder than a box that fits.
        most_m = _SAME_DISTANCE_RATIO * viewer.distance_m(landmark.place)
        sight *= most_m / viewer.distance_m(place)
    across = np.array([-sight[1], sight[0]])
    is_cut = min(seen.box[0], seen.box[1], 1 - seen.box[2]) < _EDGE
    # By the estimate's distance, or a box that is too large would also weigh too much.
    distance_m = max(viewer.distance_m(landmark.place), 0.1)
    trust = seen.confidence**2 / (sight @ sight) / distance_m**2 * (1e-3 if is_cut else 1)
    information = trust * (
        np.outer(sight, sight) / _DISTANCE_ERROR**2
        + np.outer(across, across) / _BEARING_ERROR_RAD**2
    )
    landmark.seen_from = viewer
    landmark.information = landmark.information + information
    landmark.pull = landmark.pull + information @ (origin + sight)
    landmark.place = Pose(
        *np.linalg.lstsq(landmark.information, landmark.pull, rcond=None)[0].tolist()
    )
