"""The paper's Table 2 and Figures 6 and 7, with the model at hand.

Plans are decoded with no shield and judged against the labelled scene. Each seed tests on another
third of the groups, so three make a cross-validation. Every result is kept in the
output folder as it comes, so a run that broke off resumes.
"""

import contextlib
import fcntl
import itertools
import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from wary.bench.paper_examiner import Examiner
from wary.conformal import decision_nonconformity
from wary.domain import load_domain
from wary.errors import BadInputError
from wary.gate.calibration import load_nonconformity
from wary.profile import Profile, planner_identity
from wary.refine import RefineOptions
from wary.refine.pool import Picture, held_out_groups, perceived
from wary.refine.refinement import refined_settings, sure_of, teach, with_planner
from wary.refine.trainee import PlanWriter, Trainee
from wary.support.files import digest, read_json, write_json
from wary.training.coco import read_coco
from wary.training.decision import (
    Case,
    as_commanded,
    cases_of,
)

_log = logging.getLogger(__name__)
PIPELINES = ("raw", "raw_active_sensing", "refined_unfiltered", "refined")
AS_IT_IS = "profile"
"""Trains nothing, and tests the profile's adapter on the groups that `refine` holds out."""
_FOLDS, _CALIBRATING_EVERY = 3, 6
_CHECKPOINTS, _CURVE_TESTS = 3, 20
# The raw model writes at length, and fails too plainly to need more.
_RAW_TESTS = 25


@dataclass(frozen=True)
class Sizes:
    """How many scenes to test on, plans to calibrate on, and seeds to run."""

    tests: int = 50
    calibration: int = 40
    seeds: int = 3


class PaperBench:
    """`others` are folders that are only learnt from, and `photographs` only tested on."""

    def __init__(
        self,
        folder: Path,
        photographs: Sequence[Path],
        others: Sequence[Path],
        profile: Profile,
        options: RefineOptions,
        sizes: Sizes,
        out: Path,
    ) -> None:
        self._domain = domain = load_domain(profile.domain)
        stock = profile.planner.model_copy(update={"adapter": "", "examples": len(domain.examples)})
        bare = profile.gate.model_copy(
            update={"kind": "verified", "calibration": "", "certificate": ""}
        )
        self._profile = profile.model_copy(update={"planner": stock, "gate": bare})
        self._given = profile
        self._options, self._sizes, self._out, self._name = options, sizes, out, folder.name
        self._cases, self._photographs, self._others = (
            as_commanded(cases_of(read_coco(own, domain), domain)) if own else []
            for own in ([folder], photographs, others)
        )
        self._groups = sorted({case.frame.group for case in self._cases}, key=digest)
        if len(self._groups) < 5:
            raise BadInputError(
                f"{folder}: it takes at least 5 groups of frames, got {len(self._groups)}"
            )
        every = (self._cases, self._photographs, self._others)
        inputs = [[str(case.frame.path) for case in own] for own in every]
        counts = [sizes.tests, sizes.calibration]  # More seeds can be added to a finished run.
        self._key = digest(
            [
                inputs,
                self._profile.model_dump(),
                planner_identity(profile.planner),
                options.model_dump(),
                counts,
            ]
        )
        self._kept = out / "work" / f"{self._key}-raw"

    def _parts(self, seed: int) -> tuple[list[Case], list[Case], list[Case]]:
        """Those to learn from, to calibrate on and to test on."""
        tested = self._groups[seed % _FOLDS :: _FOLDS]
        rest = [group for group in self._groups if group not in tested]
        calibrating = rest[::_CALIBRATING_EVERY]
        learnt, calibration, tests = (
            [case for case in self._cases if case.frame.group in groups]
            for groups in ({*rest} - {*calibrating}, calibrating, tested)
        )
        return learnt + self._others, calibration, tests

    def _pictures(self, seed: int) -> list[Picture]:
        files = [(case.frame.path, case.frame.group) for case in self._parts(seed)[0]]
        return perceived(files[: self._options.max_frames], self._domain, self._profile)

    def _drawn(self, cases: Sequence[Case], count: int) -> list[Case]:
        """From each group in turn. Where two signals disagree, the labels tell nothing."""
        return [case for case in cases if not self._domain.has_rivals(case.true)][:count]

    def _test(self, examiner: Examiner, seed: int, most: int) -> dict[str, Any]:
        _, calibration, tests = self._parts(seed)
        written = examiner.write(self._drawn(calibration, min(self._sizes.calibration, most)))
        scores = decision_nonconformity(
            (attempt.confidence, own.satisfies) for _, attempt, own in written if attempt.confidence
        )
        sets = {self._name: tests, "photographs": self._photographs[seed % _FOLDS :: _FOLDS]}
        return {
            name: examiner.results(self._drawn(own, most), scores) for name, own in sets.items()
        }

    def _test_as_it_is(self) -> dict[str, Any]:
        """A third as many photographs are tried."""
        given, most, held_out = self._given, self._sizes.tests, held_out_groups(self._groups)
        examiner = Examiner(
            PlanWriter(self._domain, given), given.planner, self._profile, self._kept
        )
        tests = self._drawn([case for case in self._cases if case.frame.group in held_out], most)
        sets = {self._name: tests, "photographs": self._drawn(self._photographs, most // _FOLDS)}
        scores = load_nonconformity(self._domain, given)
        return {name: examiner.results(own, scores) for name, own in sets.items()}

    def _run(self, pipeline: str, facts_in_prompt: bool, seed: int) -> dict[str, Any]:
        from accelerate import Accelerator

        if pipeline == AS_IT_IS:
            return {"tests": self._test_as_it_is()}
        profile, most = self._profile, self._sizes.tests
        settings = profile.planner.model_copy(update={"facts_in_prompt": facts_in_prompt})
        trainee = Trainee(self._domain, with_planner(profile, settings))
        if pipeline.startswith("raw"):
            examiner = Examiner(trainee, settings, profile, self._kept, pipeline != "raw")
            return {"tests": self._test(examiner, seed, min(most, _RAW_TESTS))}
        examiner = Examiner(trainee, refined_settings(settings, ""), profile, self._kept)
        cases, curve = self._drawn(self._parts(seed)[2], min(most, _CURVE_TESTS)), []

        def after_step(step: int, steps: int) -> None:
            if step < steps and step % math.ceil(steps / _CHECKPOINTS) == 0:
                curve.append([step, fmean(own.satisfies for _, _, own in examiner.write(cases))])

        options = self._options.model_copy(
            update={"seed": seed, "filter_frames": pipeline == "refined"}
        )
        team, pictures = Accelerator(cpu=settings.device == "cpu"), self._pictures(seed)
        losses = teach(trainee, pictures, options, self._out / "work", team, after_step)
        tests = self._test(examiner, seed, most)
        curve.append([len(losses), fmean(row["own"]["satisfies"] for row in tests[self._name])])
        frames = {"frames_used": len(sure_of(pictures, options, trainee.profile))}
        return {"tests": tests, "losses": losses, "curve": curve, "frames": len(pictures), **frames}

    def runs(
        self, prompts: Sequence[str], pipelines: Sequence[str] = PIPELINES
    ) -> dict[tuple[str, str], list[dict[str, Any]]]:
        """For each prompt, `paper` or `ours`, and each pipeline: the result of each seed.

        Processes that are started with the same arguments share the runs among them.
        """
        seeds, trained = range(self._sizes.seeds), [own for own in pipelines if own != AS_IT_IS]
        wanted = list(itertools.product(seeds, prompts, trained))
        if AS_IT_IS in pipelines:
            wanted.append((0, "ours" if self._given.planner.facts_in_prompt else "paper", AS_IT_IS))
        (work := self._out / "work").mkdir(parents=True, exist_ok=True)
        files = {own: work / "{}-{}-{}-{}.json".format(self._key, *own) for own in wanted}
        for waiting in (fcntl.LOCK_NB, 0):
            for (seed, prompt, pipeline), kept in files.items():
                with (
                    kept.with_suffix(".lock").open("w") as lock,
                    contextlib.suppress(BlockingIOError),
                ):
                    fcntl.flock(lock, fcntl.LOCK_EX | waiting)
                    if not kept.exists():
                        _log.info("%s, with seed %d and the prompt '%s'", pipeline, seed, prompt)
                        write_json(kept, self._run(pipeline, prompt == "ours", seed))
        runs: dict[tuple[str, str], list[dict[str, Any]]] = {}
        for (_, prompt, pipeline), kept in files.items():
            runs.setdefault((prompt, pipeline), []).append(read_json(kept))
        return runs
