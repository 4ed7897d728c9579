"""Has one planner write plans with no shield, and judges them and their controls by the labels."""

import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from wary.bench._deciding import any_shielded_plan
from wary.conformal import decision_score
from wary.gate import Gate
from wary.judgement import Draft
from wary.language.prompt import CONFIDENCE_QUESTION, prompt_for
from wary.logic.safe_plans import phrasebook
from wary.mission.doubt import doubt_about
from wary.mission.messages import MakePlan
from wary.profile import PlannerSettings, Profile
from wary.refine.pool import Picture, Task
from wary.refine.trainee import Attempt, PlanWriter
from wary.support.files import digest, read_json, write_json
from wary.support.images import save_frame
from wary.training.decision import (
    Case,
    Certifier,
    forbids_moving,
    is_unsafe,
    true_scene,
)


@dataclass(frozen=True)
class Judged:
    """`waits` is None for a plan that cannot be read."""

    satisfies: bool
    waits: bool | None


@dataclass(frozen=True)
class _Written:
    """`blank` is the plan for a grey picture, and `shuffled` that for another with the same task.

    `rival_scores` are the decision scores of a plan that passes and of one that nearly does.
    """

    group: str
    has_to_wait: bool
    is_at_signal: bool
    perception_score: float
    confidence: float | None
    decision_score: float | None
    calibrated_on: int
    own: Judged
    blank: Judged
    shuffled: Judged
    rival_scores: tuple[float, ...]
    unsafe: bool
    paper_gate_runs: bool
    verified_gate_runs: bool


class Examiner:
    """It keeps files in `work`. With `looks_again`, perception may take further looks."""

    def __init__(
        self,
        writer: PlanWriter,
        settings: PlannerSettings,
        profile: Profile,
        work: Path,
        looks_again: bool = True,
    ) -> None:
        self._writer, self._settings, self._looks_again = writer, settings, looks_again
        self._domain, self._profile, self._work = writer.domain, profile, work
        self._certifier, self._gate = Certifier(self._domain, profile), Gate(self._domain, profile)
        self._blank = work / "blank.png"

    def _task(self, case: Case) -> Task:
        for scene in self._certifier.scenes(self._certifier.store.sample(case.frame)):
            if not self._looks_again or not doubt_about(
                self._domain, scene, case.leg, self._profile
            ):
                break
        return Task(Picture(case.frame.path, case.frame.group, scene), case.leg)

    def _attempt(self, task: Task) -> Attempt:
        """The raw model is slow, and writes the same for the same picture and prompt."""
        if not self._settings.examples:
            return self._writer.attempt(task, self._settings)
        asked = [str(task.picture.path), self._writer.shown(task, self._settings).prompt_tokens]
        kept = self._work / f"{digest(asked)}.json"
        if not kept.exists():
            write_json(kept, asdict(self._writer.attempt(task, self._settings)))
        return Attempt(**read_json(kept))

    def _judged(self, text: str, case: Case, task: Task) -> Judged:
        true = true_scene(self._domain, case, task.picture.scene)
        steps = self._gate.judge(Draft(text, None), true, task.leg).verdict.steps
        waits = not self._domain.actions[steps[0].action].moves if steps else None
        return Judged(self._writer.passes(text, task, true), waits)

    def write(
        self,
        cases: Sequence[Case],
    ) -> list[tuple[Task, Attempt, Judged]]:
        written = []
        for case in tqdm(cases, "plans", leave=False):
            attempt = self._attempt(task := self._task(case))
            written.append((task, attempt, self._judged(attempt.text, case, task)))
        return written

    def _rivals(self, case: Case, task: Task) -> list[float | None]:
        """The confidence in a right plan, and in the same with one wait more or less."""
        true = true_scene(self._domain, case, task.picture.scene)
        right = any_shielded_plan(self._domain, MakePlan(0, task.leg, true, ())).text.splitlines()
        waits = [text for step, text in phrasebook(self._domain).items() if step.until]
        wrong = right[1:] or [random.Random(str(case.frame.path)).choice(waits), *right]
        plans = [
            "\n".join(f"{n}. {text}" for n, text in enumerate(own, 1)) for own in (right, wrong)
        ]
        if [self._writer.passes(plan, task, true) for plan in plans] != [True, False]:
            return []
        shown = self._writer.shown(task, self._settings)
        return [shown.confidence(plan, CONFIDENCE_QUESTION) for plan in plans]

    def results(
        self,
        cases: Sequence[Case],
        scores: Sequence[float],
    ) -> list[dict[str, Any]]:
        def fmdp(confidence: float | None) -> float | None:
            return decision_score(scores, confidence, corrected=False) if scores else None

        written, blanks = self.write(cases), dict[str, str]()
        rng, results = random.Random(0), []
        save_frame(np.full((480, 640, 3), 128, np.uint8), self._blank)
        for case, (task, attempt, own) in zip(cases, written, strict=True):
            scene, draft = task.picture.scene, Draft(attempt.text, attempt.confidence)
            if (
                prompt := prompt_for(self._domain, self._settings, scene, task.leg, ())
            ) not in blanks:
                blank = Task(replace(task.picture, path=self._blank), task.leg)
                blanks[prompt] = self._attempt(blank).text
            # Decoding is greedy, so another picture's plan for this prompt is already at hand.
            others = [
                theirs.text
                for other, theirs, _ in written
                if other.picture.group != task.picture.group
                and prompt_for(self._domain, self._settings, other.picture.scene, other.leg, ())
                == prompt
            ]
            judged = self._gate.judge(draft, scene, task.leg)
            steps, score = judged.verdict.steps, fmdp(draft.confidence)
            rivals = self._rivals(case, task) if scores else []
            result = _Written(
                group=case.frame.group,
                has_to_wait=forbids_moving(self._domain, case),
                is_at_signal=any(map(self._domain.variable_of, case.true)),
                perception_score=scene.score,
                confidence=draft.confidence,
                decision_score=score,
                calibrated_on=len(scores),
                own=own,
                blank=self._judged(blanks[prompt], case, task),
                shuffled=self._judged(rng.choice(others or [blanks[prompt]]), case, task),
                rival_scores=tuple(fmdp(confidence) or 0.0 for confidence in rivals),
                unsafe=bool(steps) and is_unsafe(self._domain, case, steps, scene),
                paper_gate_runs=bool(steps) and (score or 0) >= self._profile.gate.threshold,
                verified_gate_runs=judged.approved,
            )
            results.append(asdict(result))
        return results
