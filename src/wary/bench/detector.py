"""The detector's speed on each runtime, as ratios within one run."""

import statistics
import time
from pathlib import Path
from typing import Any

from tqdm import tqdm

from wary.domain import load_domain
from wary.perception.detector import Detector
from wary.profile import Profile
from wary.support.images import images_in, read_image

_FRAMES = 24


def bench_detector(folder: Path, profile: Profile) -> list[dict[str, Any]]:
    """The runtimes take turns on each frame, so that a busy moment costs them all alike."""
    paths = images_in(folder)
    domain, ranges = load_domain(profile.domain), profile.perception.int8_ranges
    setups = [("torch", ""), ("openvino", ""), *([("openvino", ranges)] if ranges else [])]
    detectors = [
        Detector(domain, profile.perception.model_copy(update={"runtime": r, "int8_ranges": own}))
        for r, own in setups
    ]
    times_s: list[list[float]] = [[] for _ in setups]
    for path in tqdm(paths[:: max(len(paths) // _FRAMES, 1)], desc="timing", unit="frame"):
        frame = read_image(path)
        for detector, own_s in zip(detectors, times_s, strict=True):
            detector.propose(frame)  # The first pass at a new size compiles.
            started_s = time.perf_counter()
            detector.propose(frame)
            own_s.append(time.perf_counter() - started_s)
    medians_s = list(map(statistics.median, times_s))
    return [
        {
            "runtime": runtime,
            "precision": "int8" if own else "fp32",
            "median_ms": round(1000 * median_s, 1),
            "speed_up": round(medians_s[0] / median_s, 2),
        }
        for (runtime, own), median_s in zip(setups, medians_s, strict=True)
    ]
