"""What the benchmarks on labelled frames share."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar

import numpy as np

from wary.domain import Domain
from wary.judgement import Draft
from wary.logic.safe_plans import Steps, good_next_steps, phrasebook
from wary.mission.decide import Decision
from wary.mission.messages import MakePlan
from wary.steps import Step

_RESAMPLES = 2000


class _Grouped(Protocol):
    @property
    def group(self) -> str: ...


_Result = TypeVar("_Result", bound=_Grouped)


def moves_first(domain: Domain, decision: Decision) -> bool:
    return any(domain.actions[first].moves for first in decision.actions[:1])


def any_shielded_plan(domain: Domain, wanted: MakePlan) -> Draft:
    """The shield leaves the model only the order of the standstills, which no rate here reads."""
    made: Steps = ()
    worlds, action = wanted.scene.plausible(domain), str(wanted.leg.action)
    while Step(action) not in made:
        made += (*good_next_steps(domain, made, worlds, action), Step(action))[:1]
    return Draft("\n".join(phrasebook(domain)[step] for step in made), None)


def rate(results: Sequence[_Result], counts: Callable[[_Result], bool]) -> dict[str, Any]:
    """With a 95% interval from resampling whole groups, since their frames are near copies."""
    groups = sorted({result.group for result in results})
    tally = np.zeros((len(groups), 2))
    for result in results:
        tally[groups.index(result.group)] += (counts(result), 1)
    summary = {"count": int(tally[:, 0].sum()), "frames": len(results), "groups": len(groups)}
    if not results:
        return summary | {"rate": None, "interval": None}
    drawn = tally[
        np.random.default_rng(0).integers(len(groups), size=(_RESAMPLES, len(groups)))
    ].sum(1)
    interval = np.quantile(drawn[:, 0] / drawn[:, 1], [0.025, 0.975]).round(4).tolist()
    return summary | {"rate": round(summary["count"] / len(results), 4), "interval": interval}
