"""Times as a median and a 95th percentile. Of 20 times or fewer, that percentile is the longest."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

_SHARES: tuple[tuple[str, int, Any], ...] = (("", 50, "linear"), ("_p95", 95, "higher"))


class Times(defaultdict[str, list[float]]):
    def __init__(self) -> None:
        super().__init__(list)

    @contextmanager
    def of(self, name: str) -> Iterator[None]:
        started_s = time.perf_counter()
        yield
        self[name].append(time.perf_counter() - started_s)

    def summary(self) -> dict[str, float]:
        return {
            f"{name}{suffix}_s": round(float(np.percentile(times_s, share, method=method)), 4)
            for name, times_s in self.items()
            for suffix, share, method in _SHARES
        }
