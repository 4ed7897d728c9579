"""The paper's perception and decision scores. Higher means more certain."""

from collections.abc import Iterable, Sequence

from wary.conformal._quantile import share_below


def perception_score(
    nonconformity: Sequence[float], confidences: Sequence[float], *, corrected: bool = True
) -> float:
    """Eq. 5: the highest coverage at which the prediction set holds the top class alone.

    `nonconformity` holds 1 minus the true class's confidence, for each calibration object.

    >>> perception_score([0.0, 0.1, 0.2, 0.9], confidences=[0.7, 0.2, 0.1])
    0.6
    """
    runner_up = sorted([0.0, *confidences])[-2]
    return share_below(nonconformity, 1 - runner_up, corrected=corrected)


def decision_nonconformity(plans: Iterable[tuple[float, bool]]) -> list[float]:
    """Eq. 7, from each calibration plan's confidence and whether it passed the model check.

    >>> decision_nonconformity([(0.75, True), (0.9, False)])
    [0.25]
    """
    return sorted(1 - confidence for confidence, passed in plans if passed)


def decision_score(
    nonconformity: Sequence[float], confidence: float | None, *, corrected: bool = True
) -> float:
    """Eq. 8, the FMDP score. A confidence under 0.5, or none, scores 0.

    >>> decision_score([0.1, 0.2, 0.3, 0.9], 0.6), decision_score([0.1], 0.4)
    (0.6, 0.0)
    """
    if confidence is None or not 0.5 <= confidence <= 1:
        return 0.0
    return share_below(nonconformity, confidence, corrected=corrected)
