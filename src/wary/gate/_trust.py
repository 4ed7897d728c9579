"""What another planner's confidence is worth, going by its earlier plans."""

import math
from collections.abc import Sequence

from wary.conformal.curves import logistic_fit
from wary.errors import BadInputError
from wary.gate.certificate import Curve

_FEWEST, _SUREST = 10, 0.99


def _short_of_sure(confidence: float) -> float:
    return min(max(confidence, 1 - _SUREST), _SUREST)


class Trust:
    def __init__(self, history: Sequence[tuple[float, bool]]) -> None:
        if not all(0 <= confidence <= 1 for confidence, _ in history):
            raise BadInputError("history: a confidence has to lie between 0 and 1")
        good = [_short_of_sure(own) for own, is_good in history if is_good]
        bad = [_short_of_sure(own) for own, is_good in history if not is_good]
        if min(len(good), len(bad)) < _FEWEST:
            raise BadInputError(
                f"history: it takes {_FEWEST} good plans and {_FEWEST} bad ones, "
                f"and there are {len(good)} and {len(bad)}"
            )
        slope, intercept = logistic_fit(good, bad)
        if not 0 < slope < math.inf:
            raise BadInputError("history: the planner is no more confident of its good plans")
        self._curve = Curve(slope=slope, intercept=intercept)

    def of(self, confidence: float | None) -> float:
        """The chance that a plan is good."""
        if confidence is None or not 0 <= confidence <= 1:
            return 0.0
        return self._curve.of(_short_of_sure(confidence))
