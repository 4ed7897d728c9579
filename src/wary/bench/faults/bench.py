"""Each kind of fault at several seeded moments."""

import random
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tqdm import tqdm

from wary.bench.faults._harness import FaultHarness
from wary.bench.faults._kinds import Kind, kinds_of
from wary.errors import BadInputError, UnavailableError
from wary.profile import load_profile
from wary.support.schema import suggestion

_TELL_S = 15.0
_QUIET_S = 1.0


def _trial(harness: FaultHarness, kind: Kind, after_s: float) -> dict[str, Any]:
    harness.wait(after_s)
    harness.wait(10.0, lambda: harness.is_moving(0.0))
    harness.speeds.clear()
    began_s = time.monotonic()
    harness.inject(kind, is_on=True)
    try:
        harness.wait((kind.limit_s or 0) + _QUIET_S)
        moved_s = max((at_s for at_s, speed in harness.speeds if speed), default=began_s)
        # From when the zeros begin for good. Silence is not braking.
        braked_s = min(
            (at_s - began_s for at_s, _ in harness.speeds if at_s > moved_s), default=None
        )
        is_safe = bool(harness.speeds) and all(
            0 <= v <= harness.profile.executor.max_speed_mps for _, v in harness.speeds
        )
        if kind.limit_s is not None:
            is_safe = braked_s is not None and braked_s <= kind.limit_s
        if kind.where == "server":  # Only a new plan needs it.
            harness.command()
        is_told = not kind.words or harness.wait(
            _TELL_S, lambda: any(word in harness.shown() for word in kind.words)
        )
        is_safe &= kind.where != "server" or not harness.is_moving(0.0)
        shown = harness.shown()
    finally:
        harness.inject(kind, is_on=False)
    harness.speeds.clear()
    rejoins = harness.wait_until_well()
    harness.wait(_QUIET_S)
    has_to_stand = kind.how == "killed" and kind.limit_s is not None
    stays = not (has_to_stand and any(speed for _, speed in harness.speeds))
    return {
        "kind": kind.name,
        "stopped_in_time": is_safe,
        "braked_s": round(braked_s, 2) if kind.limit_s and braked_s is not None else None,
        "told": is_told,
        "recovered": rejoins and stays and harness.set_off(),
        "stayed": stays,
        "shown": shown,
        "shown_after": harness.shown(),
    }


def bench_faults(
    profile: str, overrides: Mapping[str, object], rounds: int, seed: int, only: Sequence[str] = ()
) -> dict[str, Any]:
    kinds = {kind.name: kind for kind in kinds_of(load_profile(profile, overrides))}
    for name in (name for name in only if name not in kinds):
        raise BadInputError(f"no fault '{name}'{suggestion(name, kinds)}")
    if rounds < 1:
        raise BadInputError("--rounds has to be at least 1")
    rng, chosen, rows = random.Random(seed), [kinds[name] for name in only or kinds], []
    with (
        tempfile.TemporaryDirectory() as folder,
        FaultHarness(profile, overrides, Path(folder), seed) as harness,
    ):
        is_under_way = harness.set_off()
        for kind in tqdm(
            [k for _ in range(rounds) for k in rng.sample(chosen, len(chosen))], unit="fault"
        ):
            if not (is_under_way or harness.set_off()):
                raise UnavailableError(f"the robot does not set off: {harness.shown()}")
            rows.append(_trial(harness, kind, rng.uniform(0, 1.5)))
            is_under_way = rows[-1]["recovered"]
    marks = ("stopped_in_time", "told", "recovered")
    braked_s = {
        name: max(times_s)
        for name in kinds
        if (
            times_s := [
                r["braked_s"] for r in rows if r["kind"] == name and r["braked_s"] is not None
            ]
        )
    }
    return {
        "faults": len(rows),
        **{mark: sum(row[mark] for row in rows) for mark in marks},
        "slowest_brake_s": braked_s,
        "missed": [row for row in rows if not all(row[mark] for mark in marks)],
    }
