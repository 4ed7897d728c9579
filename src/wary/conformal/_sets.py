"""Class-conditional conformal sets for a fact that is true or false."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from wary.conformal._quantile import quantile, share_below
from wary.scene import State


@dataclass(frozen=True)
class FactSet:
    """The set holds "true" from `true_from` up, and "false" up to `false_to`.

    `miss_level` bounds how often a true fact is called absent.
    """

    true_from: float
    false_to: float
    miss_level: float

    def state(self, score: float) -> State:
        """A set that is empty or holds both is unsure, and so is a score that is no number."""
        may_be_true, may_be_false = score >= self.true_from, score <= self.false_to
        if may_be_true == may_be_false:
            return State.UNSURE
        return State.PRESENT if may_be_true else State.ABSENT


def fit_fact_set(
    when_true: Sequence[float],
    when_false: Sequence[float],
    alpha: float = 0.05,
    false_alarm: float = 0.05,
    floor: float = -math.inf,
) -> FactSet:
    """Calibrate on a fact's scores in frames where it is true, and in frames where it is not.

    A threshold under `floor` has collapsed: nothing would ever be absent. The floor then takes its
    place, and `miss_level` gives the level that can be reached there.

    >>> fitted = fit_fact_set([0.6, 0.8, 0.9], [0.0, 0.1, 0.3], alpha=0.25, false_alarm=0.25)
    >>> [fitted.state(score).value for score in (0.2, 0.5, 0.7)]
    ['absent', 'unsure', 'present']
    """
    negated = [-score for score in when_true]
    true_from, false_to = -quantile(negated, alpha), max(quantile(when_false, false_alarm), floor)
    if true_from >= floor:
        return FactSet(true_from, false_to, alpha)
    return FactSet(floor, false_to, 1 - share_below(negated, -floor))
