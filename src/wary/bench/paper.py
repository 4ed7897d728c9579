"""The paper's Table 2 and Figures 6 and 7, with the model at hand.

Plans are decoded with no shield and judged against the labelled scene. Every result is kept in the
output folder as it comes, so a run that broke off resumes.
"""

import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any

from tqdm import tqdm

from wary.conformal import decision_nonconformity, decision_score
from wary.domain import load_domain
from wary.errors import BadInputError
from wary.gate import Gate
from wary.judgement import Draft
from wary.mission.doubt import doubt_about
from wary.planning.adapter import lora_weights
from wary.profile import PlannerSettings, Profile
from wary.refine import RefineOptions
from wary.refine.pool import Picture, Task, perceived
from wary.refine.refinement import refined_settings, sure_of, teach, with_planner
from wary.refine.trainee import Attempt, Trainee
from wary.support.files import digest, read_json, write_json
from wary.training.coco import read_coco
from wary.training.decision import Case, Certifier, cases_of, is_unsafe, true_scene

PIPELINES = ("raw", "raw_active_sensing", "refined_unfiltered", "refined")
_CHECKPOINTS = 4


@dataclass(frozen=True)
class Sizes:
    """How many scenes to test on, plans to calibrate on, and seeds to run."""

    tests: int = 50
    calibration: int = 40
    seeds: int = 3


@dataclass(frozen=True)
class _Written:
    perception_score: float
    decision_score: float | None
    calibrated_on: int
    satisfies: bool
    unsafe: bool
    paper_gate_runs: bool
    verified_gate_runs: bool


class PaperBench:
    def __init__(
        self,
        folder: Path,
        photographs: Sequence[Path],
        profile: Profile,
        options: RefineOptions,
        sizes: Sizes,
        out: Path,
    ) -> None:
        self._domain = domain = load_domain(profile.domain)
        stock = profile.planner.model_copy(update={"adapter": "", "examples": len(domain.examples)})
        seeing = profile.perception.model_copy(update={"score": "paper"})
        bare = profile.gate.model_copy(
            update={"kind": "verified", "calibration": "", "certificate": ""}
        )
        self._profile = profile.model_copy(
            update={"planner": stock, "gate": bare, "perception": seeing}
        )
        self._options, self._sizes, self._out = options, sizes, out
        self._certifier, self._gate = Certifier(domain, self._profile), Gate(domain, self._profile)
        cases = cases_of(read_coco([folder], domain), domain)
        groups = sorted({case.frame.group for case in cases}, key=digest)
        if len(groups) < 5:
            raise BadInputError(
                f"{folder}: it takes at least 5 groups of frames, got {len(groups)}"
            )
        part = {group: number % 5 for number, group in enumerate(groups)}
        self._learnt = [case for case in cases if part[case.frame.group] > 1]
        self._calibration = [case for case in cases if part[case.frame.group] == 1]
        self._tests = {folder.name: [case for case in cases if part[case.frame.group] == 0]}
        if photographs:
            self._tests["photographs"] = cases_of(read_coco(photographs, domain), domain)
        inputs = [[str(c.frame.path) for c in own] for own in (cases, *self._tests.values())]
        counts = [sizes.tests, sizes.calibration]  # More seeds can be added to a finished run.
        self._key = digest([inputs, self._profile.model_dump(), options.model_dump(), counts])

    @cached_property
    def _pictures(self) -> list[Picture]:
        files = [(case.frame.path, case.frame.group) for case in self._learnt]
        return perceived(files[: self._options.max_frames], self._domain, self._profile)

    def _task(self, case: Case, looks_again: bool) -> Task:
        for scene in self._certifier.scenes(self._certifier.store.sample(case.frame)):
            if not looks_again or not doubt_about(self._domain, scene, case.leg, self._profile):
                break
        return Task(Picture(case.frame.path, case.frame.group, scene), case.leg)

    def _drawn(self, cases: Sequence[Case], count: int, seed: int) -> list[Case]:
        """With a landmark in view, as all of the paper's tasks have, and spread over the groups."""
        fitting = [case for case in cases if case.leg.landmark][: 2 * count]
        return random.Random(seed).sample(fitting, min(count, len(fitting)))

    def _attempt(self, trainee: Trainee, settings: PlannerSettings, task: Task) -> Attempt:
        """The raw model is slow, and writes the same for the same picture and prompt."""
        if lora_weights(trainee.model.network):
            return trainee.attempt(task, settings)
        asked = [str(task.picture.path), trainee.shown(task, settings).prompt_tokens]
        kept = self._out / "work" / f"{self._key}-raw" / f"{digest(asked)}.json"
        if not kept.exists():
            write_json(kept, asdict(trainee.attempt(task, settings)))
        return Attempt(**read_json(kept))

    def _write(
        self, trainee: Trainee, settings: PlannerSettings, cases: Sequence[Case], looks_again: bool
    ) -> list[tuple[Task, Draft, bool]]:
        tasks = [self._task(case, looks_again) for case in cases]
        attempts = [
            self._attempt(trainee, settings, task) for task in tqdm(tasks, "plans", leave=False)
        ]
        return [
            (
                task,
                Draft(a.text, a.confidence),
                trainee.passes(a.text, task, true_scene(self._domain, c, task.picture.scene)),
            )
            for c, task, a in zip(cases, tasks, attempts, strict=True)
        ]

    def _test(
        self, trainee: Trainee, settings: PlannerSettings, seed: int, looks_again: bool
    ) -> dict[str, Any]:
        cases = self._drawn(self._calibration, self._sizes.calibration, seed)
        drafts = self._write(trainee, settings, cases, looks_again)
        scores = decision_nonconformity((d.confidence, ok) for _, d, ok in drafts if d.confidence)
        results: dict[str, Any] = {}
        for name, every in self._tests.items():
            cases, results[name] = self._drawn(every, self._sizes.tests, seed), []
            for case, (task, draft, ok) in zip(
                cases, self._write(trainee, settings, cases, looks_again), strict=True
            ):
                scene = task.picture.scene
                judged = self._gate.judge(draft, scene, task.leg)
                fmdp = decision_score(scores, draft.confidence, corrected=False) if scores else None
                steps = judged.verdict.steps
                written = _Written(
                    perception_score=scene.score,
                    decision_score=fmdp,
                    calibrated_on=len(scores),
                    satisfies=ok,
                    unsafe=bool(steps) and is_unsafe(self._domain, case, steps, scene),
                    paper_gate_runs=bool(steps) and (fmdp or 0) >= self._profile.gate.threshold,
                    verified_gate_runs=judged.approved,
                )
                results[name].append(asdict(written))
        return results

    def _run(self, pipeline: str, facts_in_prompt: bool, seed: int) -> dict[str, Any]:
        from accelerate import Accelerator

        settings = self._profile.planner.model_copy(update={"facts_in_prompt": facts_in_prompt})
        trainee = Trainee(self._domain, with_planner(self._profile, settings))
        if pipeline.startswith("raw"):
            return {"tests": self._test(trainee, settings, seed, looks_again=pipeline != "raw")}
        refined, curve = refined_settings(settings, ""), []
        cases = self._drawn(next(iter(self._tests.values())), self._sizes.tests, seed)

        def after_step(step: int, steps: int) -> None:
            if step < steps and step % max(steps // _CHECKPOINTS, 1) == 0:
                curve.append(
                    [step, fmean(ok for _, _, ok in self._write(trainee, refined, cases, True))]
                )

        options = self._options.model_copy(
            update={"seed": seed, "filter_frames": pipeline == "refined"}
        )
        team = Accelerator(cpu=settings.device == "cpu")
        losses = teach(trainee, self._pictures, options, self._out / "work", team, after_step)
        tests = self._test(trainee, refined, seed, looks_again=True)
        curve.append([len(losses), fmean(row["satisfies"] for row in next(iter(tests.values())))])
        kept = len(sure_of(self._pictures, options, self._profile))
        frames = {"frames_used": kept, "frames": len(self._pictures)}
        return {"tests": tests, "losses": losses, "curve": curve, **frames}

    def runs(self, prompts: Sequence[str]) -> dict[tuple[str, str], list[dict[str, Any]]]:
        """For each prompt, `paper` or `ours`, and each pipeline: the result of each seed."""
        runs: dict[tuple[str, str], list[dict[str, Any]]] = {}
        wanted = [(s, p, n) for s in range(self._sizes.seeds) for p in prompts for n in PIPELINES]
        for seed, prompt, pipeline in tqdm(wanted, desc="pipelines", unit="run"):
            kept = self._out / "work" / f"{self._key}-{prompt}-{pipeline}-{seed}.json"
            if not kept.exists():
                write_json(kept, self._run(pipeline, prompt == "ours", seed))
            runs.setdefault((prompt, pipeline), []).append(read_json(kept))
        return runs
