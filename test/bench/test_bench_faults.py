"""What the fault benchmark makes of the wheels' speeds, and that it sees a fault through."""

import pytest

from common import json_lines, wary
from graph import BRISK
from wary.bench.faults._braking import braking_of


@pytest.mark.parametrize(
    ("speeds_mps", "braking"),
    [
        ([1.2, 1.2, 1.2], None),
        ([0.3, 0.15, 0, 0, 0.05], None),
        ([0.45, 0.3, 0.15, 0, 0], (1, 3)),
        ([0.3, 0.15, 0, 0.15, 0.3, 0.3, 0.15, 0], (6, 7)),
        ([0.15, 0.1, 0.05, 0], (3, 3)),
    ],
)
def test_only_braking_that_lasts_counts(speeds_mps, braking):
    assert braking_of(list(enumerate(speeds_mps))) == braking


@pytest.mark.real_time
@pytest.mark.long
def test_a_fault_is_injected_under_way_and_those_with_no_deadline_are_counted_apart():
    patient = ("--set", "executor.peer_timeout_s=5", *BRISK)
    ran = wary(
        "bench", "faults", "--rounds", 1, "--only", "scan_stops,all_lossy", "--json", *patient
    )
    (summary,) = json_lines(ran.stdout)
    assert [summary["duties"][duty]["faults"] for duty in ("brake", "none")] == [1, 1], ran.stderr
    assert (
        0
        < summary["slowest_brake_s"]["scan_stops"]
        <= summary["slowest_standstill_s"]["scan_stops"]
    )
