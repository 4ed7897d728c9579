"""Sets the time that the `full` row of `wary bench sim` took against the truth driver's.

Its arguments are the benchmark's `--trace` folder and its `--seed`.
"""

import json
import sys
from pathlib import Path

from common import DOMAIN
from sim.truth_driver import TruthDriver
from wary.bench.sim import episode_seed
from wary.sim.proving_ground import proving_scenario
from wary.sim.scorer import Scorer
from wary.sim.street import Street


def truths_time_s(scenario):
    street = Street(scenario)
    driver, scorer = TruthDriver(street), Scorer(DOMAIN, street)
    for order in scenario.orders:
        scorer.end_order(driver.carry_out(order, scorer))
    return street.time_s


def main(traces, seed):
    pairs_s = []
    for path in Path(traces).glob("full_*.jsonl"):
        *_, last, end = map(json.loads, path.read_text().splitlines())
        if set(end["outcomes"]) == {"done"}:
            scenario = proving_scenario(episode_seed(int(seed), int(path.stem.split("_")[1])))
            pairs_s.append((last["time_s"], truths_time_s(scenario)))
    ours_s, truths_s = map(sum, zip(*pairs_s, strict=True))
    print(f"{len(pairs_s)} episodes that ended as done took {ours_s / truths_s:.2f} times as long")


if __name__ == "__main__":
    main(*sys.argv[1:])
