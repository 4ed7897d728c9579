"""When the wheels began to brake, from their speeds."""

from collections.abc import Sequence
from itertools import pairwise

# The simulator's brakes take more than this off in one step, and the executor's slowing down less.
_HARD_MPS = 0.1


def braking_of(speeds: Sequence[tuple[float, float]]) -> tuple[float, float] | None:
    """The first time of the last hard braking, and of the standstill; None if they turn at the end.

    >>> braking_of([(0, 0.5), (1, 0.45), (2, 0.3), (3, 0.15), (4, 0.0), (5, 0.0)])
    (2, 4)
    """
    if not speeds or speeds[-1][1]:
        return None
    still = max((at + 1 for at, (_, speed_mps) in enumerate(speeds) if speed_mps), default=0)
    steps = enumerate(pairwise(speeds[:still]), 1)
    began = max((at for at, (a, b) in steps if a[1] - b[1] < _HARD_MPS), default=0) + 1
    return speeds[min(began, still)][0], speeds[still][0]
