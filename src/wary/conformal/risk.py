"""Certifies a threshold by Learn-then-Test (Angelopoulos et al.), with exact binomial bounds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from wary.errors import BadInputError

_MAX_TRIALS = 10**7


def _check(alpha: float, delta: float) -> None:
    if not (0 < alpha < 1 and 0 < delta < 1):
        raise BadInputError(f"alpha and delta have to lie between 0 and 1, not {alpha} and {delta}")


def risk_bound(errors: int, trials: int, delta: float) -> float:
    """Clopper and Pearson's upper bound on a rate, which fails with a chance of `delta`.

    >>> round(risk_bound(0, 45, delta=0.1), 4)
    0.0499
    """
    from scipy.special import betaincinv

    return float(betaincinv(errors + 1, trials - errors, 1 - delta)) if errors < trials else 1.0


def trials_needed(
    alpha: float, delta: float, errors: int = 0, error_rate: float = 0.0
) -> int | None:
    """For a bound of `alpha`, with so many errors or at such a rate. None if no number is enough.

    >>> trials_needed(0.05, 0.1), trials_needed(0.01, 0.1)
    (45, 230)
    """
    _check(alpha, delta)
    trials = 1
    while error_rate < alpha and trials < _MAX_TRIALS:
        if risk_bound(max(errors, math.floor(error_rate * trials)), trials, delta) <= alpha:
            return trials
        trials += 1 + trials // 2000
    return None


@dataclass(frozen=True)
class Trial:
    """Of the plans whose score reaches the threshold, so many ran and so many were unsafe."""

    threshold: float
    executed: int
    unsafe: int
    bound: float


def tried_at(plans: Sequence[tuple[float, bool]], threshold: float, delta: float) -> Trial:
    executed = [unsafe for score, unsafe in plans if score >= threshold]
    bound = risk_bound(sum(executed), len(executed), delta)
    return Trial(threshold, len(executed), sum(executed), bound)


def certify_threshold(
    plans: Sequence[tuple[float, bool]], thresholds: Sequence[float], alpha: float, delta: float
) -> Trial | None:
    """The last of the thresholds before the first that fails, in an order chosen beforehand.

    Each plan is its score and whether it is unsafe, from a scene of its own. With a chance of
    1 - delta, at most `alpha` of the plans that reach the result's threshold are unsafe.

    >>> plans = [(0.99, False)] * 50 + [(0.75, True)] * 5
    >>> certify_threshold(plans, [0.9, 0.8, 0.7], alpha=0.05, delta=0.1).threshold
    0.8
    """
    _check(alpha, delta)
    certified = None
    for threshold in thresholds:
        if (tested := tried_at(plans, threshold, delta)).bound > alpha:
            break
        certified = tested
    return certified
