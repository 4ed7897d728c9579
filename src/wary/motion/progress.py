"""What a running plan gives at each tick."""

from dataclasses import dataclass
from typing import Literal

from wary.geometry import Velocity

Ending = Literal["done", "blocked", "failed", "refused", "cancelled", "shadow"]
Cause = Literal[
    "step", "signal", "rule", "person", "obstacle", "unseen", "sensor", "looking", "route", "node",
    "top_speed", "pace", "goal",
]  # fmt: skip
"""What holds the robot or slows it. A `step` is a standstill that the plan asks for."""
Footing = Literal["done", "unmoved", "on_route", "off_route", "lost"]
"""Where the robot is, as to a plan that has ended. It is `lost` once the odometry has jumped."""


class NoWayError(Exception):
    """Its text tells the operator why the leg cannot be driven from here."""


@dataclass(frozen=True)
class Progress:
    """`calls` names a service to call once; the run's `hear_reply` takes its answer.

    `cause` is why the robot stands while the plan goes on.
    """

    velocity: Velocity
    status: str
    outcome: Ending | None = None
    calls: str | None = None
    cause: Cause | None = None
