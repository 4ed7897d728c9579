"""Turns a score into a chance."""

import math
from collections.abc import Sequence

import numpy as np


def _log_odds(score: float) -> float:
    clipped = min(max(score, 0.01), 0.99)
    return math.log(clipped / (1 - clipped))


def logistic(slope: float, intercept: float, score: float) -> float:
    return 0.5 + 0.5 * math.tanh((slope * _log_odds(score) + intercept) / 2)


def logistic_fit(when_true: Sequence[float], when_false: Sequence[float]) -> tuple[float, float]:
    """Platt's scaling, with his softened targets, so that no chance comes out as 0 or 1."""
    from scipy.optimize import minimize

    x = np.array([_log_odds(score) for score in (*when_true, *when_false)])
    trues, falses = len(when_true), len(when_false)
    target = np.repeat([(trues + 1) / (trues + 2), 1 / (falses + 2)], [trues, falses])

    def loss(line: Sequence[float]) -> float:
        logits = line[0] * x + line[1]
        return float(np.mean(np.logaddexp(0, logits) - target * logits))

    slope, intercept = minimize(loss, [1.0, 0.0]).x
    return float(slope), float(intercept)
