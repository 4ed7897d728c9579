"""Backs the robot up to a hold line that it has passed, once its light is out of sight."""

from wary.motion.hold_line import HoldLine, Phase
from wary.motion.supervisor import ARRIVED_M
from wary.world.model import World

# Nearer to the line than this, going back to it would show nothing new.
_PAST_M = 0.3


class Retreat:
    """It goes back only over ground that it has driven under this plan."""

    def __init__(self, world: World) -> None:
        self._world, self._is_under_way = world, False

    def rest_m(self, line: HoldLine | None, along_m: float) -> float:
        """How far there is still to go back; 0 while there is no need to."""
        if not (line and line.phase == Phase.HOLDING and self._world.profile.can_reverse):
            self._is_under_way = False
            return 0.0
        rest_m = along_m - max(line.site.line_m, 0.0)
        # A doubt with no place has no line that the light could be seen from.
        is_lost = bool(line.lost_light and line.lost_light.last.is_placed)
        is_due = rest_m > _PAST_M and is_lost and self._world.odometer.is_at_rest
        self._is_under_way = rest_m > ARRIVED_M and (self._is_under_way or is_due)
        if self._is_under_way:  # Or a line that wavers would have it shuttle to and fro.
            line.furthest_m = min(line.furthest_m, along_m - _PAST_M * is_due)
        return rest_m * self._is_under_way
