"""The proving ground is hard, and fair: a driver that knows the truth gets through it."""

import os
from collections import Counter

import pytest

from common import DOMAIN, PROFILE
from sim.truth_driver import driven
from wary.bench.sim import named_scenarios
from wary.sim.proving_ground import proving_scenario
from wary.sim.scenario import Scenario, load_scenario

# docs/evaluation.md gives the figure for more of them.
EPISODES = int(os.environ.get("PROVING_EPISODES", 30))
SCENARIOS = [proving_scenario(seed) for seed in range(300)]
JUNCTIONS = [junction for scenario in SCENARIOS for junction in scenario.junctions]


def is_driven_rightly(scenario):
    score = driven(DOMAIN, scenario)
    assert (score.collisions, score.violations) == ([], []), scenario.seed
    ending = (False, "blocked") if scenario.is_blocked else (True, "done")
    return (score.arrived, score.outcomes[-1]) == ending


def test_a_driver_that_knows_the_truth_touches_nothing_and_gets_through():
    scenarios = [proving_scenario(10**6 + number) for number in range(EPISODES)]
    tally = Counter((own.is_blocked, is_driven_rightly(own)) for own in scenarios)
    print(f"(blocked, right): {dict(tally)}")
    assert tally[True, False] == 0 < tally[True, True]
    assert tally[False, True] >= 0.98 * (tally[False, True] + tally[False, False])


@pytest.mark.parametrize("name", named_scenarios())
def test_each_named_scenario_can_be_driven_rightly(name):
    assert is_driven_rightly(load_scenario(name))


@pytest.mark.parametrize("turns", [("straight", "left"), ("right", "left")])
def test_indoors_no_room_stands_in_another_junctions_corridor(turns):
    junctions = [{"control": "clock", "turn": turn} for turn in turns]
    assert is_driven_rightly(Scenario(junctions=junctions, orders=[{"command": "Go."}]))


def test_each_measure_varies_by_a_quarter_from_what_the_stack_assumes():
    route, marked = PROFILE.route, [own for own in JUNCTIONS if own.control != "none"]
    ratios = [
        [own.lane_m / route.lane_m for own in JUNCTIONS],
        [own.cross_lane_m / route.lane_m for own in JUNCTIONS],
        [own.signal.ahead_m / route.hold_before_m for own in marked],
        [(own.entry_m - own.signal.ahead_m) / route.entry_after_m for own in marked],
        [(-own.signal.left_m - own.lane_m / 2) / route.from_edge_m for own in marked],
        [own.signal.size for own in marked],
    ]
    for key in ("people", "cars", "lead_cars", "props"):
        ratios.append([thing.size for own in JUNCTIONS for thing in getattr(own, key)])
    assert [(min(own) <= 0.75, max(own) >= 1.25) for own in ratios] == [(True, True)] * len(ratios)


def test_it_has_every_kind_of_thing_signal_and_junction():
    def kinds(key):
        return {thing.kind for own in JUNCTIONS for thing in getattr(own, key)}

    assert kinds("people") == {"adult", "child", "dog", "cyclist"}
    assert kinds("props") >= {"parked_car", "cone", "barrier", "box", "slab", "bench", "bin"}
    assert kinds("other_lights") == {"round", "pedestrian", "left", "right"}
    assert {own.signal.fails for own in JUNCTIONS} == {
        None,
        "dark",
        "flashing_red",
        "flashing_yellow",
    }
    assert {len(own.arms) for own in JUNCTIONS} == {1, 2, 3}


def test_a_seeded_scenario_is_a_file_like_any_other():
    for scenario in SCENARIOS[:40]:
        assert Scenario.model_validate_json(scenario.model_dump_json()) == scenario
