"""The split-conformal quantile and its inverse, with the finite-sample correction."""

import math
from collections.abc import Sequence

import numpy as np

from wary.errors import BadInputError

# Keeps a product that is a hair over a whole number in floating point from rounding up.
_ROUNDING = 1e-9


def size_needed(alpha: float) -> int:
    """The fewest calibration scores that can promise an error of at most `alpha`.

    >>> size_needed(0.05)
    19
    """
    if not 0 < alpha < 1:
        raise BadInputError(f"alpha has to lie between 0 and 1, not {alpha}")
    return math.ceil(1 / alpha - 1 - _ROUNDING)


def _checked(scores: Sequence[float]) -> Sequence[float]:
    if not len(scores) or not np.isfinite(scores).all():
        raise BadInputError("calibration scores have to be finite numbers, and at least one")
    return scores


def quantile(scores: Sequence[float], alpha: float) -> float:
    """The value that a new, exchangeable score exceeds with a chance of at most `alpha`.

    >>> quantile([0.1, 0.4, 0.2, 0.3], alpha=0.4)
    0.3
    """
    if len(scores) < (needed := size_needed(alpha)):
        raise BadInputError(
            f"alpha={alpha:g} needs at least {needed} calibration scores, got {len(scores)}"
        )
    rank = math.ceil((len(scores) + 1) * (1 - alpha) - _ROUNDING)
    return float(sorted(_checked(scores))[max(rank, 1) - 1])


def share_below(scores: Sequence[float], value: float, *, corrected: bool = True) -> float:
    """A lower bound on the chance that a new score is at most `value`.

    Uncorrected, it is the plain share of the scores, as the paper computes it.

    >>> share_below([0.1, 0.4, 0.2, 0.3], 0.35), share_below([0.1, 0.4], 0.35, corrected=False)
    (0.6, 0.5)
    """
    below = int(np.count_nonzero(np.asarray(_checked(scores)) <= value))
    return below / (len(scores) + corrected)
