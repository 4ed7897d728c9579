"""Lets the robot pass what stands still off its path, where the domain calls that harmless."""

import math
from dataclasses import dataclass, replace

from wary.domain import Domain
from wary.motion._geometry import Pose
from wary.motion._route import Route
from wary.scene import Scene, SeenObject, State

# How far a sighting may stray from the first one: across the line of sight, and along it.
_ACROSS_M, _ACROSS_PER_M, _ALONG_SHARE = 0.3, 0.03, 0.2
_MISSING_S = 1.5


@dataclass
class _Stander:
    place: Pose
    since_s: float
    seen_s: float


def _is_there(viewer: Pose, place: Pose, seen: SeenObject) -> bool:
    ahead_m, left_m = viewer.sees(place.x_m, place.y_m)
    was_m, is_m = math.hypot(ahead_m, left_m), math.hypot(seen.ahead_m, seen.left_m)
    apart_rad = abs(math.atan2(left_m, ahead_m) - math.atan2(seen.left_m, seen.ahead_m))
    across = apart_rad * is_m <= _ACROSS_M + _ACROSS_PER_M * is_m
    return across and abs(is_m - was_m) <= _ALONG_SHARE * was_m


class Bystanders:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._standers: dict[str, list[_Stander]] = {
            name: [] for name, fact in domain.facts.items() if fact.harmless
        }

    def excusing(self, scene: Scene, pose: Pose, route: Route) -> Scene:
        """The scene without the facts that only harmless objects stand for."""
        facts = dict(scene.facts)
        for name, standers in self._standers.items():
            standers[:] = [own for own in standers if scene.stamp_s - own.seen_s <= _MISSING_S]
            behind_it = [seen for seen in scene.objects if name in seen.facts]
            verdicts = [self._is_harmless(name, s, scene.stamp_s, pose, route) for s in behind_it]
            if verdicts and all(verdicts):
                facts[name] = State.ABSENT
        return replace(scene, facts=facts)

    def _is_harmless(
        self, name: str, seen: SeenObject, stamp_s: float, pose: Pose, route: Route
    ) -> bool:
        harmless, standers = self._domain.facts[name].harmless, self._standers[name]
        if not harmless or not math.isfinite(seen.ahead_m):
            return False
        stander = next((own for own in standers if _is_there(pose, own.place, seen)), None)
        if stander is None:
            stander = _Stander(pose.then(seen.ahead_m, seen.left_m), stamp_s, stamp_s)
            standers.append(stander)
        stander.seen_s = stamp_s
        outline = pose.across(seen.ahead_m, seen.left_m, seen.width_m)
        is_off_path = math.isinf(route.room_m(outline, harmless.off_path_m))
        return is_off_path and stamp_s - stander.since_s >= harmless.still_for_s
