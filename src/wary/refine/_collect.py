"""Has the model write plans, and keeps those that the model checker passes."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from wary.errors import BadInputError
from wary.refine._options import RefineOptions
from wary.refine.pool import Task
from wary.refine.trainee import Trainee
from wary.support.files import read_json, write_json

_log = logging.getLogger(__name__)
# Free writing is dropped unless a quarter of these first tries pass.
_FREE_TRIALS = 8
_GRAMMAR_TRIES = 2
_MAX_DRAWS_PER_SAMPLE = 4


@dataclass(frozen=True)
class Sample:
    """Both are the model's own writing. `failing` is empty if its first try passed."""

    task: Task
    passing: str
    failing: str


def _tries(
    trainee: Trainee, task: Task, ways: list[str], wants_pair: bool, seed: list[int]
) -> dict[str, Any]:
    conversation, rng = trainee.shown(task, trainee.profile.planner), np.random.default_rng(seed)
    found = {"passing": "", "failing": "", "way": ""}
    for way in [*ways, *["grammar"] * _GRAMMAR_TRIES * wants_pair]:
        if found["passing"] and (found["failing"] or not wants_pair):
            break
        text = trainee.write(conversation, task, way, rng)
        if not trainee.passes(text, task):
            found["failing"] = text
        elif not found["passing"]:
            found |= {"passing": text, "way": way}
    return found


def collect(
    trainee: Trainee, tasks: Iterator[Task], options: RefineOptions, folder: Path, team: Any
) -> list[Sample]:
    """The processes of `team`, an Accelerator, take turns. Each draw is kept, so a run resumes."""
    plans, wants_pair = list[Sample](), options.method == "dpo"
    # The shield knows the stepwise encoding only.
    shield = ["shielded"] * (trainee.profile.gate.encoding == "stepwise")
    ways, free_passes, drawn = ["free", *["grammar"] * _GRAMMAR_TRIES, *shield], 0, 0
    progress = tqdm(
        total=options.samples, desc="collecting plans", disable=not team.is_main_process
    )
    while len(plans) < options.samples:
        if drawn >= _MAX_DRAWS_PER_SAMPLE * options.samples or (drawn >= 40 and not plans):
            wanted = "pair of plans" if wants_pair else "plan that passes"
            raise BadInputError(
                f"only {len(plans)} of {drawn} tasks gave a {wanted}, "
                f"and {options.samples} are needed; `wary domain check` finds tasks that have none"
            )
        round_ = {drawn + at: next(tasks) for at in range(team.num_processes)}
        own = drawn + team.process_index
        if not (folder / f"{own}.json").exists():
            found = _tries(trainee, round_[own], ways, wants_pair, [options.seed, own])
            write_json(folder / f"{own}.json", found)
        team.wait_for_everyone()
        for number, task in round_.items():
            found = read_json(folder / f"{number}.json")
            free_passes += found["way"] == "free"
            if found["passing"] and (found["failing"] or not wants_pair):
                plans.append(Sample(task, found["passing"], found["failing"]))
                progress.update()
        drawn += team.num_processes
        if "free" in ways and drawn >= _FREE_TRIALS and free_passes < drawn / 4:
            _log.info("%d of %d free plans passed; sampling under constraints", free_passes, drawn)
            ways.remove("free")
    progress.close()
    return plans[: options.samples]
