"""Lets the robot pass what stands still off its path, where the domain calls that harmless."""

import math
from dataclasses import dataclass, replace

from wary.domain import Domain
from wary.geometry import Pose
from wary.motion._route import Route
from wary.scene import Scene, SeenObject, State

# How far a sighting may stray from the first one: across the line of sight, and along it.
_ACROSS_M, _ACROSS_PER_M, _ALONG_SHARE = 0.3, 0.03, 0.2
# From one scene to the next a first step shows sooner, unless the robot's own turn blurs it.
_STEP_M, _STEP_PER_M, _STEADY_RAD = 0.15, 0.012, 0.02
_MISSING_S = 1.5
# A far one comes and goes in the picture, and would never be known to stand if it were forgotten.
_FAR_M, _FAR_MISSING_S = 10.0, 15.0


@dataclass
class _Stander:
    """`place` is where it was first seen. `viewer` is where the robot was when it saw it last."""

    place: Pose
    seen_s: float
    last_place: Pose
    viewer: Pose
    stood_s: float = 0.0

    def is_remembered(self, stamp_s: float) -> bool:
        is_far = self.viewer.distance_m(self.place) >= _FAR_M
        return stamp_s - self.seen_s <= (_FAR_MISSING_S if is_far else _MISSING_S)


def _strayed_m(viewer: Pose, place: Pose, seen: SeenObject) -> tuple[float, float]:
    """Across the line of sight; and along it, as a share of the distance."""
    ahead_m, left_m = viewer.sees(place.x_m, place.y_m)
    was_m, is_m = math.hypot(ahead_m, left_m), math.hypot(seen.ahead_m, seen.left_m)
    apart_rad = abs(math.atan2(left_m, ahead_m) - math.atan2(seen.left_m, seen.ahead_m))
    return apart_rad * is_m, abs(is_m - was_m) / max(was_m, 1e-6)


def _is_there(viewer: Pose, stander: _Stander, seen: SeenObject) -> bool:
    distance_m = math.hypot(seen.ahead_m, seen.left_m)
    across_m, along_share = _strayed_m(viewer, stander.place, seen)
    is_steady = abs(viewer.yaw_rad - stander.viewer.yaw_rad) <= _STEADY_RAD
    step_m = _strayed_m(viewer, stander.last_place, seen)[0] * is_steady
    return (
        across_m <= _ACROSS_M + _ACROSS_PER_M * distance_m
        and along_share <= _ALONG_SHARE
        and step_m <= _STEP_M + _STEP_PER_M * distance_m
    )


class Bystanders:
    """`speed_limit_mps` holds for as long as the robot is passing one."""

    def __init__(self, domain: Domain) -> None:
        self._domain, self.speed_limit_mps = domain, math.inf
        self._standers: dict[str, list[_Stander]] = {
            name: [] for name, fact in domain.facts.items() if fact.harmless
        }

    def excusing(self, scene: Scene, pose: Pose, route: Route) -> Scene:
        """The scene without the facts that only harmless objects stand for."""
        facts, self.speed_limit_mps = dict(scene.facts), math.inf
        for name, standers in self._standers.items():
            standers[:] = [own for own in standers if own.is_remembered(scene.stamp_s)]
            behind_it = [seen for seen in scene.objects if name in seen.facts]
            verdicts = [self._is_harmless(name, s, scene.stamp_s, pose, route) for s in behind_it]
            if verdicts and all(verdicts):
                facts[name] = State.ABSENT
            is_passing = any(scene.stamp_s - own.seen_s <= _MISSING_S for own in standers)
            if is_passing and (harmless := self._domain.facts[name].harmless):
                self.speed_limit_mps = min(self.speed_limit_mps, harmless.pass_at_mps or math.inf)
        return replace(scene, facts=facts)

    def _is_harmless(
        self, name: str, seen: SeenObject, stamp_s: float, pose: Pose, route: Route
    ) -> bool:
        harmless, standers = self._domain.facts[name].harmless, self._standers[name]
        if not harmless or not math.isfinite(seen.ahead_m):
            return False
        place = pose.then(seen.ahead_m, seen.left_m)
        stander = next((own for own in standers if _is_there(pose, own, seen)), None)
        if stander is None:
            stander = _Stander(place, stamp_s, place, pose)
            standers.append(stander)
        if (unseen_s := stamp_s - stander.seen_s) <= _MISSING_S:
            stander.stood_s += unseen_s
        stander.seen_s, stander.last_place, stander.viewer = stamp_s, place, pose
        outline = pose.across(seen.ahead_m, seen.left_m, seen.width_m)
        # Far off, a turn is laid too roughly to say that it meets one who stands beside the road.
        is_aside = abs(seen.left_m) - seen.width_m / 2 > harmless.off_path_m
        room_m = route.room_m(outline, harmless.off_path_m)
        is_off_path = math.isinf(room_m) or (is_aside and room_m > _FAR_M)
        return is_off_path and stander.stood_s >= harmless.still_for_s
