"""What a running plan gives at each tick."""

from dataclasses import dataclass
from typing import Literal

from wary.geometry import Velocity

Ending = Literal["done", "blocked", "failed", "refused", "cancelled", "shadow"]


class NoWayError(Exception):
    """Its text tells the operator why the leg cannot be driven from here."""


@dataclass(frozen=True)
class Progress:
    """`calls` names a service to call once; the run's `hear_reply` takes its answer."""

    velocity: Velocity
    status: str
    outcome: Ending | None = None
    calls: str | None = None
