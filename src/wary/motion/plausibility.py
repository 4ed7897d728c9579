"""Finds settings that load, but cannot be what was meant."""

import math
from collections.abc import Iterator
from operator import attrgetter

from wary.profile import Profile

_LENGTHS_M = {
    "camera.height_m": 4,
    "camera.ahead_m": 6,
    **{f"{own}.{key}_m": 6 for own in ("lidar", "depth") for key in ("ahead", "left", "height")},
    "executor.axle_behind_m": 6,
    "executor.half_width_m": 3,
    "executor.sight_m": 100,
    "route.hold_before_m": 50,
    "route.commit_m": 15,
    "route.lane_m": 15,
}
_TIMES_S = {
    "executor.max_scene_age_s": 30,
    "executor.max_odometry_age_s": 3,
    "executor.max_lag_s": 10,
    "executor.peer_silence_s": 10,
    "base.command_timeout_s": 3,
    "base.sign_of_life_s": 60,
}
# A common picture is 16:9, which sees less of the ground than any other.
_WIDEST_ASPECT = 16 / 9
_SPARE_M = 0.1


def _blind_m(profile: Profile) -> float:
    """From the robot's centre to the nearest ground in the camera's picture."""
    camera = profile.camera
    half_rad = math.atan(math.tan(math.radians(camera.field_of_view_deg) / 2) / _WIDEST_ASPECT)
    dip_rad = half_rad + math.radians(camera.pitch_deg)
    return camera.ahead_m + camera.height_m / math.tan(dip_rad) if dip_rad > 0 else math.inf


def _doubts(profile: Profile) -> Iterator[tuple[str, str]]:
    settings, topics = profile.executor, profile.topics
    for limits, unit in (
        (_LENGTHS_M, "centimetres for metres"),
        (_TIMES_S, "milliseconds for seconds"),
    ):
        for key, most in limits.items():
            if abs(value := attrgetter(key)(profile)) > most:
                yield key, f"is {value:g}, which looks like {unit}"
    if settings.obstacle_gap_m <= (nose_m := max(ahead_m for ahead_m, _ in settings.outline)):
        yield "executor.obstacle_gap_m", f"ends inside the robot, whose front is {nose_m:g} m ahead"
    if not topics.has_range and (blind_m := _blind_m(profile)) > settings.obstacle_gap_m + _SPARE_M:
        gap = f"executor.obstacle_gap_m is {settings.obstacle_gap_m:g}"
        yield "camera.pitch_deg", f"leaves the first {blind_m:.1f} m of ground unseen, and {gap}"
    if settings.odometry == "commanded" and "camera" not in profile.nodes:
        yield "executor.odometry", "is commanded, so the robot cannot tell whether it moves"


def doubtful_settings(profile: Profile) -> dict[str, str]:
    """By their keys, but for those in `base.confirmed`. The simulator may try anything."""
    doubts = () if "sim" in profile.nodes else _doubts(profile)
    return {key: f"{key} {why}" for key, why in doubts if key not in profile.base.confirmed}
