"""Whether an input is recent, and how late a sensor lets the robot react."""

import math
import statistics
from collections import deque

# Two computers' clocks never agree exactly.
CLOCK_SLACK_S = 0.1
_KEPT, _LATEST = 8, 3
_OVERDUE = 1.5


def staleness(what: str, stamp_s: float, now_s: float, max_age_s: float) -> str:
    age_s = now_s - stamp_s
    if -CLOCK_SLACK_S <= age_s <= max_age_s:  # The good case, so that NaN is stale.
        return ""
    if math.isinf(age_s):
        return f"There is no {what}."
    if age_s < 0:
        return f"The {what} is stamped in the future."
    return f"The {what} is over {round(max_age_s, 2):g} s old."


class Pace:
    """What happens just after one reading is taken is known when the next has been worked out."""

    def __init__(self) -> None:
        self._delays_s: deque[float] = deque(maxlen=_KEPT)
        self._periods_s: deque[float] = deque(maxlen=_KEPT)
        self._works_s: deque[float] = deque(maxlen=_LATEST)
        self._stamp_s = math.inf

    def note(self, stamp_s: float, now_s: float) -> None:
        self._delays_s.append(max(now_s - stamp_s, 0.0))
        if stamp_s > self._stamp_s:
            self._periods_s.append(stamp_s - self._stamp_s)
            self._works_s.append(min(self._delays_s[-1], self._periods_s[-1]))
        self._stamp_s = stamp_s

    @property
    def period_s(self) -> float:
        """The sensor's own, whichever readings were lost."""
        return min(self._periods_s, default=0.0)

    @property
    def reaction_s(self) -> float:
        """The worst of late, but for one long pause, such as a look aside makes."""
        delay_s = max(self._delays_s, default=0.0)
        periods_s = sorted(self._periods_s)[:-1]
        return delay_s + max([delay_s, *periods_s[-1:]])

    def overdue_s(self, usual_s: float, most_s: float) -> float:
        """The age at which the newest reading is late, even for this computer.

        A slow computer makes readings both old and rare. A late camera makes them only old.
        """
        work_s = statistics.median(self._works_s or [0.0])
        return min(max(usual_s, _OVERDUE * (work_s + max(work_s, self.period_s))), most_s)
