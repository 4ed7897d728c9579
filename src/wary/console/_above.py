"""The view from above, as the page draws it."""

import math
from typing import Any

import numpy as np

from wary.domain import Domain
from wary.scene import State

# For the limits that need no reason of their own.
_LIMITS = {"top_speed": "The profile's top speed.", "pace": "The pace that you set."}
_LIMITS["goal"] = "The leg ends soon."


def _pairs(numbers: Any) -> list[list[float]]:
    return list(np.reshape(numbers, (-1, 2)).astype(float).round(2).tolist())


def _runs(cells: Any) -> list[list[int]]:
    """Each value with how often it repeats, which is small enough for a weak link."""
    cells = np.asarray(cells)
    starts = np.flatnonzero(np.diff(cells, prepend=cells[:1] + 1))
    return list(np.column_stack([cells[starts], np.diff(starts, append=len(cells))]).tolist())


def _signal(domain: Domain, signals: Any) -> dict[str, str]:
    """`state` is go, stop or unsure; or none, for a line with no signal."""
    sure = [own.name for own in signals if own.state == State.PRESENT]
    if len(sure) < len(signals):
        return {"state": "unsure", "text": "not sure of the signal"}
    state = "stop" if set(sure) - domain.permitting_facts() else "go" if sure else "none"
    says = (domain.facts[name].says if name in domain.facts else name for name in sure)
    return {"state": state, "text": ", ".join(says)}


def above(domain: Domain, overview: Any) -> dict[str, Any]:
    limit = {
        "speed_mps": overview.speed_mps if math.isfinite(overview.speed_mps) else None,
        "cause": overview.cause,
        "text": overview.reason or _LIMITS.get(overview.cause, ""),
    }
    things = [
        {
            "label": own.label.replace("_", " "),
            "place": _pairs(own.place_m)[0],
            "velocity": _pairs(own.velocity_mps)[0],
            "width_m": round(own.width_m, 2),
            "is_seen": own.is_seen,
        }
        for own in overview.things
    ]
    ground = {name: getattr(overview, name) for name in ("columns", "cell_m", "ahead_m")}
    lines = ("outline", "route", "line", "room_end")
    return {name: _pairs(getattr(overview, name)) for name in lines} | {
        "things": things,
        "signal": _signal(domain, overview.signals),
        "limit": limit if overview.cause else None,
        "ground": ground | {"runs": _runs(overview.ground)},
    }
