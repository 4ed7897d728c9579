"""How fast the robot may go, and a smooth way to get there."""

import math

from wary.geometry import Velocity
from wary.profile import ExecutorSettings, Profile

WALKING_PACE_MPS = 1.2
# A tick that comes late must not make the speed jump.
_MAX_TICK_S = 0.2


def top_speed_mps(profile: Profile) -> float:
    """With no range sensor, the robot sees only what its detector knows."""
    wanted_mps = profile.executor.max_speed_mps
    return wanted_mps if profile.topics.scan else min(wanted_mps, WALKING_PACE_MPS)


def sighted_speed_mps(settings: ExecutorSettings, scene_age_s: float) -> float:
    """The speed at which the way since the scene was taken, and the braking, fit in its sight."""
    braking_mps2 = settings.max_acceleration_mps2
    blind_mps = braking_mps2 * max(scene_age_s, 0.0)
    return math.sqrt(blind_mps**2 + 2 * braking_mps2 * settings.sight_m) - blind_mps


def stoppable_speed_mps(settings: ExecutorSettings, driven_m: float) -> float:
    """As that, by the way really driven since: a robot that slows has come further."""
    # Two ticks' way short, since the speed follows its limit late.
    left_m = settings.sight_m - driven_m - 2 * settings.max_speed_mps / settings.rate_hz
    return math.sqrt(2 * settings.max_acceleration_mps2 * max(left_m, 0.0))


def next_velocity(
    profile: Profile,
    speed_mps: float,
    room_m: float,
    curvature_per_m: float,
    scene_age_s: float,
    elapsed_s: float,
    limit_mps: float = math.inf,
) -> Velocity:
    settings = profile.executor
    change_mps = settings.max_acceleration_mps2 * min(elapsed_s, _MAX_TICK_S)
    wanted_mps = min(
        top_speed_mps(profile),
        limit_mps,
        sighted_speed_mps(settings, scene_age_s),
        settings.max_turn_rate_radps / max(abs(curvature_per_m), 1e-6),
        # Planned at half the limit, so that the limit is enough to follow it.
        math.sqrt(settings.max_acceleration_mps2 * max(room_m, 0.0)),
    )
    speed_mps = min(max(wanted_mps, speed_mps - change_mps), speed_mps + change_mps)
    limit_radps = settings.max_turn_rate_radps
    return Velocity(speed_mps, min(max(speed_mps * curvature_per_m, -limit_radps), limit_radps))
