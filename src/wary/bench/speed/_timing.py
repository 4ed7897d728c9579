"""Times as a median and a 95th percentile."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np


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
            f"{name}{suffix}_s": round(float(np.percentile(times_s, share)), 4)
            for name, times_s in self.items()
            for suffix, share in (("", 50), ("_p95", 95))
        }
