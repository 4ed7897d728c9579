"""What another planner's confidence is worth, going by its earlier plans."""

import math
from collections.abc import Sequence

from wary.conformal.curves import logistic, logistic_fit
from wary.errors import BadInputError

_FEWEST = 10


class Trust:
    def __init__(self, history: Sequence[tuple[float, bool]]) -> None:
        if not all(0 <= confidence <= 1 for confidence, _ in history):
            raise BadInputError("history: a confidence has to lie between 0 and 1")
        good = [own for own, is_good in history if is_good]
        bad = [own for own, is_good in history if not is_good]
        if min(len(good), len(bad)) < _FEWEST:
            raise BadInputError(
                f"history: it takes {_FEWEST} good plans and {_FEWEST} bad ones, "
                f"and there are {len(good)} and {len(bad)}"
            )
        self._slope, self._intercept = logistic_fit(good, bad)
        if not 0 < self._slope < math.inf:
            raise BadInputError("history: the planner is no more confident of its good plans")

    def of(self, confidence: float | None) -> float:
        """The chance that a plan is good."""
        if confidence is None or not 0 <= confidence <= 1:
            return 0.0
        return logistic(self._slope, self._intercept, confidence)
