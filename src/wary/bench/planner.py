"""What the planner has learnt: its plans with no shield, on groups that it was not refined on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from wary.domain import load_domain
from wary.logic.verification import verify_for
from wary.mission.doubt import doubt_about
from wary.profile import Profile
from wary.refine.pool import Picture, Task, held_out_groups
from wary.refine.trainee import PlanWriter
from wary.scene import Scene
from wary.training.coco import read_coco
from wary.training.decision import Certifier, cases_of, true_scene


def bench_planner(
    folders: Sequence[Path], profile: Profile, plans: int
) -> Iterator[dict[str, Any]]:
    """Only scenes that perception is sure enough of count, since no others reach the planner."""
    domain = load_domain(profile.domain)
    certifier, planner = Certifier(domain, profile), PlanWriter(domain, profile)
    for folder in folders:
        every = cases_of(read_coco([folder], domain), domain)
        held_out = held_out_groups(case.frame.group for case in every)
        tasks, truths = list[Task](), list[Scene]()
        for case in (case for case in every if case.frame.group in held_out):
            scenes = certifier.scenes(certifier.store.sample(case.frame))
            sure = next((s for s in scenes if not doubt_about(domain, s, case.leg, profile)), None)
            if sure and len(tasks) < plans:
                tasks.append(Task(Picture(case.frame.path, case.frame.group, sure), case.leg))
                truths.append(true_scene(domain, case, sure))
        attempts = planner.examine(tasks, profile.planner)
        in_truth = [
            verify_for(domain, attempt.text, true, task.leg.action, "spot", profile.gate.encoding)
            for attempt, task, true in zip(attempts, tasks, truths, strict=True)
        ]
        yield {
            "folder": str(folder),
            "groups": len({task.picture.group for task in tasks}),
            "plans": len(tasks),
            "pass_as_perceived": sum(attempt.passes for attempt in attempts),
            "pass_in_true_scene": sum(verdict.ok for verdict in in_truth),
            "broken_in_true_scene": dict(Counter(rule for v in in_truth for rule in v.violated)),
        }
