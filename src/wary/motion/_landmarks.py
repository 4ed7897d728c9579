"""Remembers the objects that mark hold lines, each as a place in the odometry's frame."""

import math
from dataclasses import dataclass, field

import numpy as np

from wary.domain import Domain
from wary.motion._geometry import Points, Pose
from wary.scene import Scene, SeenObject, State

# A bearing is measured well, and a distance poorly.
_SAME_BEARING_RAD = math.radians(6)
_SAME_DISTANCE_RATIO = 1.6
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
        for seen in sorted(scene.objects, key=lambda seen: -seen.confidence):
            facts = self._domain.line_facts().intersection(seen.facts)
            if not facts or not math.isfinite(seen.ahead_m):
                continue
            place = pose.then(seen.ahead_m * self._scale, seen.left_m * self._scale)
            # Each that fits: two that began apart may have turned out to be one thing.
            fitting = [k for k in self.known if _is_same(pose, k.place, place)]
            if not fitting and not updated:
                # The likeliest box is the thing on its bearing, however wrong one of the sizes is.
                most_rad = _SAME_BEARING_RAD / 2
                fitting = [k for k in self.known if _apart_rad(pose, k.place, place) < most_rad][:1]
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
                sure -= {state for fact in facts for state in self._states_with(fact)}
        for landmark in self.known:  # Once it is passed, the next approach has to stop again.
            landmark.is_served &= pose.sees(landmark.place.x_m, landmark.place.y_m)[0] > 0
        self.known = [
            k
            for k in self.known
            if math.hypot(*pose.sees(k.place.x_m, k.place.y_m)) < _FORGOTTEN_BEYOND_M
            and (k.is_sure or scene.stamp_s - k.seen_s < _GLIMPSE_S)
        ]

    def _states_with(self, fact: str) -> tuple[str, ...]:
        variable = self._domain.variable_of(fact)
        return variable.cycle if variable else (fact,)


def _apart_rad(viewer: Pose, one: Pose, other: Pose) -> float:
    (x, y), (other_x, other_y) = (viewer.sees(p.x_m, p.y_m) for p in (one, other))
    return abs(math.atan2(y, x) - math.atan2(other_y, other_x))


def _is_same(viewer: Pose, one: Pose, other: Pose) -> bool:
    (x, y), (other_x, other_y) = (viewer.sees(p.x_m, p.y_m) for p in (one, other))
    apart_rad = _apart_rad(viewer, one, other)
    near_m, far_m = sorted([math.hypot(x, y), math.hypot(other_x, other_y)])
    close = math.hypot(x - other_x, y - other_y) < 1.0
    return close or (apart_rad < _SAME_BEARING_RAD and far_m < _SAME_DISTANCE_RATIO * near_m)


def _refine(landmark: Landmark, viewer: Pose, place: Pose, seen: SeenObject) -> None:
    """Least squares over the sightings. As the robot moves, their bearings take over from size."""
    landmark.confidence = max(landmark.confidence, seen.confidence)
    last = landmark.seen_from
    if last and math.hypot(*last.sees(viewer.x_m, viewer.y_m)) < _BASELINE_M:
        return  # From the same spot, a box has the same error.
    target = np.array([place.x_m, place.y_m])
    sight = target - np.array([viewer.x_m, viewer.y_m])
    across = np.array([-sight[1], sight[0]])
    is_cut = min(seen.box[0], seen.box[1], 1 - seen.box[2]) < _EDGE
    # By the estimate's distance, or a box that is too large would also weigh too much.
    distance_m = max(math.hypot(*viewer.sees(landmark.place.x_m, landmark.place.y_m)), 0.1)
    trust = seen.confidence**2 / (sight @ sight) / distance_m**2 * (1e-3 if is_cut else 1)
    information = trust * (
        np.outer(sight, sight) / _DISTANCE_ERROR**2
        + np.outer(across, across) / _BEARING_ERROR_RAD**2
    )
    landmark.seen_from = viewer
    landmark.information = landmark.information + information
    landmark.pull = landmark.pull + information @ target
    landmark.place = Pose(
        *np.linalg.lstsq(landmark.information, landmark.pull, rcond=None)[0].tolist()
    )
