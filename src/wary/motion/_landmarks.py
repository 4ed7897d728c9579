"""Remembers the objects that mark hold lines, each as a place in the odometry's frame."""

import math
from dataclasses import dataclass, field

from wary.domain import Domain
from wary.motion._geometry import Pose
from wary.scene import Scene, SeenObject, State

# A bearing is measured well, and a distance poorly.
_SAME_BEARING_RAD = math.radians(6)
_SAME_DISTANCE_RATIO = 1.6
_EDGE = 0.005
_FORGOTTEN_BEYOND_M = 40.0
# One that was never surely seen is dropped when it has been missing for this long.
_GLIMPSE_S = 3.0


@dataclass(eq=False)
class Landmark:
    place: Pose
    seen_s: float
    weight: float = 0.0
    confidence: float = 0.0
    facts: set[str] = field(default_factory=set)
    is_sure: bool = False
    is_served: bool = False


class Landmarks:
    def __init__(self, domain: Domain, scale: float) -> None:
        self._domain, self._scale = domain, scale
        self.known: list[Landmark] = []

    def see(self, scene: Scene, pose: Pose) -> None:
        sure = set(scene.named(State.PRESENT))
        sure |= {fact for name in scene.in_view for fact in self._domain.variables[name].cycle}
        updated = []
        for seen in sorted(scene.objects, key=lambda seen: -seen.confidence):
            facts = self._domain.line_facts().intersection(seen.facts)
            if not facts or not math.isfinite(seen.ahead_m):
                continue
            place = pose.then(seen.ahead_m * self._scale, seen.left_m * self._scale)
            landmark = next((k for k in self.known if _is_same(pose, k.place, place)), None)
            if landmark is None:
                self.known.append(landmark := Landmark(place, scene.stamp_s))
            if landmark not in updated:
                updated.append(landmark)
                _refine(landmark, place, seen)
                landmark.seen_s = scene.stamp_s
                landmark.facts |= facts
                landmark.is_sure |= bool(facts & sure)
        self.known = [
            k
            for k in self.known
            if math.hypot(*pose.sees(k.place.x_m, k.place.y_m)) < _FORGOTTEN_BEYOND_M
            and (k.is_sure or scene.stamp_s - k.seen_s < _GLIMPSE_S)
        ]


def _is_same(viewer: Pose, one: Pose, other: Pose) -> bool:
    (x, y), (other_x, other_y) = (viewer.sees(p.x_m, p.y_m) for p in (one, other))
    apart_rad = abs(math.atan2(y, x) - math.atan2(other_y, other_x))
    near_m, far_m = sorted([math.hypot(x, y), math.hypot(other_x, other_y)])
    close = math.hypot(x - other_x, y - other_y) < 1.0
    return close or (apart_rad < _SAME_BEARING_RAD and far_m < _SAME_DISTANCE_RATIO * near_m)


def _refine(landmark: Landmark, place: Pose, seen: SeenObject) -> None:
    """The error of a distance from size grows with its square, so near sightings weigh most."""
    is_cut = min(seen.box[0], seen.box[1], 1 - seen.box[2]) < _EDGE
    weight = seen.confidence**2 / max(seen.ahead_m, 0.1) ** 4 * (1e-3 if is_cut else 1) + 1e-15
    landmark.weight += weight
    landmark.confidence = max(landmark.confidence, seen.confidence)
    share, old = weight / landmark.weight, landmark.place
    landmark.place = Pose(
        old.x_m + share * (place.x_m - old.x_m), old.y_m + share * (place.y_m - old.y_m)
    )
