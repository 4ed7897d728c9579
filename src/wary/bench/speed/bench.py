"""Runs each part of the speed benchmark, and gathers the figures."""

import os
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

from wary.bench.speed._frames import street_frame
from wary.bench.speed._stack import SpeedHarness
from wary.errors import BadInputError
from wary.profile import Profile, load_profile
from wary.support.images import Frame


def _in_one_process(profile: Profile, frames: list[Frame], server: str) -> dict[str, Any]:
    from wary.bench.speed._pipeline import time_gate, time_plans
    from wary.support.device import choose_device, fastest_dtype

    times, device = time_plans(profile, frames, server), choose_device(profile.planner.device)
    time_gate(profile, times)
    return times.summary() | {"device": str(device), "dtype": str(fastest_dtype(device))}


def bench_speed(
    name: str, overrides: Mapping[str, object], frames: int, minutes: float, server: str
) -> dict[str, Any]:
    if frames < 1:
        raise BadInputError("--frames has to be at least 1")
    pictures = [street_frame(seed, ("green", "red")[seed % 2]) for seed in range(frames + 1)]
    # In a process that ends, so that its models have left the memory before the stack starts.
    with ProcessPoolExecutor(1, get_context("spawn")) as other:
        summary = other.submit(
            _in_one_process, load_profile(name, overrides), pictures, server
        ).result()
    with SpeedHarness(name, overrides, pictures[0], street_frame(0, has_person=True)) as bench:
        summary |= {"ready_s": bench.ready(), **bench.watching(), "idle_cores": bench.idle_cores()}
        bench.stopping(frames, minutes)
    resident_mb, proportional_mb = zip(*bench.memory_mb, strict=True)
    periods_s, times = bench.times["acting_period"], bench.times.summary()
    return (
        summary
        | times
        | {
            "frames": frames,
            "hazard_s": times["hazard_latency_p95_s"],
            "acting_hz": round(len(periods_s) / sum(periods_s), 2) if periods_s else None,
            "peak_rss_mb": round(max(resident_mb)),
            "peak_pss_mb": round(max(proportional_mb)),
            "second_half_growth_mb": round(resident_mb[-1] - resident_mb[len(resident_mb) // 2]),
            "cores": len(os.sched_getaffinity(0)),
        }
    )
