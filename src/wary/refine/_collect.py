"""Has the model write plans, and keeps those that the model checker passes."""

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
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
# After so many tasks, a way of writing is dropped once under a quarter of its tries have passed.
_TRIALS = 8
_GRAMMAR_TRIES = 2
_MAX_DRAWS_PER_SAMPLE = 4
_USUAL_PLANS = 48


@dataclass(frozen=True)
class Sample:
    """All are the model's own writing. `failing` is empty if its first try passed.

    `near_misses` have passed for other pictures, and fail for this one.
    """

    task: Task
    passing: str
    failing: str
    near_misses: tuple[str, ...] = ()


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
    ways, passes, drawn = ["free", *["grammar"] * _GRAMMAR_TRIES, *shield], Counter[str](), 0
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
            passes[found["way"]] += 1
            if found["passing"] and (found["failing"] or not wants_pair):
                plans.append(Sample(task, found["passing"], found["failing"]))
                progress.update()
        drawn += team.num_processes
        first = ways[0]
        if first != ways[-1] and drawn >= _TRIALS and passes[first] < ways.count(first) * drawn / 4:
            _log.info("%s decoding passed in %d of %d tasks; dropped", first, passes[first], drawn)
            ways = [way for way in ways if way != first]
    progress.close()
    return _with_near_misses(trainee, plans[: options.samples])


def _steps(plan: str) -> set[str]:
    return {line.partition(" ")[2] for line in plan.splitlines()}


def _with_near_misses(trainee: Trainee, samples: list[Sample]) -> list[Sample]:
    """A raw model's failures show without the picture, so they teach the confidence little."""
    written = Counter((own.task.leg.action, own.passing) for own in samples)
    usual = [plan for plan, _ in written.most_common(_USUAL_PLANS)]

    def misses(sample: Sample) -> Iterator[str]:
        for action, plan in usual:
            is_near = len(_steps(plan) ^ _steps(sample.passing)) == 1
            if (
                action == sample.task.leg.action
                and is_near
                and not trainee.passes(plan, sample.task)
            ):
                yield plan

    return [replace(own, near_misses=tuple(misses(own))) for own in samples]
