"""Turns a score into a chance."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize


def log_odds(score: float) -> float:
    clipped = min(max(score, 0.01), 0.99)
    return math.log(clipped / (1 - clipped))


def logistic_fit(when_true: Sequence[float], when_false: Sequence[float]) -> tuple[float, float]:
    """Platt's scaling, with his softened targets, so that no chance comes out as 0 or 1."""
    x = np.array([log_odds(score) for score in (*when_true, *when_false)])
    trues, falses = len(when_true), len(when_false)
    target = np.repeat([(trues + 1) / (trues + 2), 1 / (falses + 2)], [trues, falses])

    def loss(line: Sequence[float]) -> float:
        logits = line[0] * x + line[1]
        return float(np.mean(np.logaddexp(0, logits) - target * logits))

    slope, intercept = minimize(loss, [1.0, 0.0]).x
    return float(slope), float(intercept)
