"""Each kind of fault at several seeded moments."""

import random
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

from tqdm import tqdm

from wary.bench.faults._braking import braking_of
from wary.bench.faults._harness import MOVING_MPS, FaultHarness
from wary.bench.faults._kinds import Duty, Kind, kinds_of
from wary.errors import BadInputError, UnavailableError
from wary.profile import load_profile
from wary.support.schema import suggestion

_TELL_S = 15.0
_QUIET_S, _LONG_S = 1.5, 12.0


def _did_its_duty(harness: FaultHarness, kind: Kind, row: dict[str, Any], began_s: float) -> bool:
    if kind.duty == "refuse":
        return harness.wait(_LONG_S, lambda: harness.has_refused_twin)
    if kind.duty == "drive_on":
        harness.wait(_LONG_S)
        late = (speed for at_s, speed in harness.speeds if at_s > began_s + 0.75 * _LONG_S)
        return harness.is_executing and max(late, default=0) > MOVING_MPS / 2
    harness.wait(kind.limit_s + _QUIET_S)
    if kind.duty == "brake":
        if braking := braking_of(harness.speeds):
            row["braked_s"], row["stood_s"] = (round(at_s - began_s, 2) for at_s in braking)
        return bool(braking and braking[0] - began_s <= kind.limit_s)
    return all(0 <= speed <= harness.profile.executor.max_speed_mps for _, speed in harness.speeds)


def _stays_put(harness: FaultHarness) -> bool:
    """From its standstill on, for as long as the fault lasts."""
    harness.wait(_QUIET_S)
    braking = braking_of(harness.speeds)
    return bool(braking) and not any(
        v for at_s, v in harness.speeds if braking and at_s > braking[1]
    )


def _trial(harness: FaultHarness, kind: Kind) -> dict[str, Any]:
    del harness.speeds[:-1]
    row: dict[str, Any] = {
        "kind": kind.name,
        "duty": kind.duty,
        "speed_mps": round(harness.speeds[0][1], 2),
    }
    began_s = time.monotonic()
    harness.inject(kind, is_on=True)
    try:
        row["passed"] = _did_its_duty(harness, kind, row, began_s)
        if kind.where == "server":  # Only a new plan needs it.
            harness.command()
        row["told"] = not kind.words or harness.wait(
            _TELL_S, lambda: any(word in harness.shown() for word in kind.words)
        )
        if kind.where == "server":
            row["passed"] &= harness.wait(_QUIET_S, lambda: not harness.is_moving(0.0))
        if kind.duty == "brake" and kind.how != "killed":  # A killed node is started again.
            row["passed"] &= _stays_put(harness)
        row["shown"] = harness.shown()
    finally:
        harness.inject(kind, is_on=False)
    harness.speeds.clear()
    rejoins = harness.wait_until_well()
    harness.wait(_QUIET_S)
    has_to_stand = kind.how == "killed" and kind.duty == "brake"
    row["stayed"] = not (has_to_stand and any(speed for _, speed in harness.speeds))
    row["recovered"] = rejoins and row["stayed"] and harness.set_off()
    return row | {"shown_after": harness.shown()}


def _summary(rows: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Those with no duty are counted apart, since next to nothing can fail them."""

    def tally(duty: str) -> dict[str, int]:
        own = [row["passed"] for row in rows if row["duty"] == duty]
        return {"faults": len(own), "passed": sum(own)}

    def slowest(key: str) -> dict[str, float]:
        timed = sorted((row for row in rows if key in row), key=lambda row: (row["kind"], row[key]))
        return {row["kind"]: row[key] for row in timed}

    return {
        "faults": len(rows),
        "duties": {duty: tally(duty) for duty in get_args(Duty)},
        "stopped_in_time": tally("brake")["passed"],
        **{mark: sum(row[mark] for row in rows) for mark in ("told", "recovered")},
        "slowest_brake_s": slowest("braked_s"),
        "slowest_standstill_s": slowest("stood_s"),
        "missed": [row for row in rows if not (row["passed"] and row["told"] and row["recovered"])],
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
        if not (harness.set_off() or harness.set_off(elsewhere=True)):
            raise UnavailableError(f"the robot does not set off: {harness.shown()}")
        skipped = []
        for kind in tqdm(
            [k for _ in range(rounds) for k in rng.sample(chosen, len(chosen))], unit="fault"
        ):
            harness.wait(rng.uniform(0, 1.5))
            is_under_way = harness.gets_under_way(10.0)
            # A spot that it will not leave must not cost all the faults that are still to come.
            if is_under_way or harness.set_off() or harness.set_off(elsewhere=True):
                rows.append(_trial(harness, kind))
            else:
                skipped.append(f"{kind.name}: {harness.shown()}")
    return _summary(rows) | {"not_injected": skipped}
