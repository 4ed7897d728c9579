"""Calibrates the FMDP score: the planner's confidence in plans that pass in the true scene."""

import random
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from wary._files import digest, read_bytes, read_json, write_json
from wary._images import decode_image
from wary._resources import cache_folder
from wary.command import Leg
from wary.conformal import decision_nonconformity, size_needed
from wary.domain import Domain, load_domain
from wary.errors import BadInputError
from wary.gate._calibration import DecisionCalibration
from wary.language._command import read_command
from wary.logic._verify import verify_for
from wary.perception import Perceiver
from wary.planning import Draft, Planner
from wary.planning._prompt import planner_identity, procedure_identity
from wary.profile import Profile
from wary.scene import Scene
from wary.training._coco import LabelledFrame, read_coco

_ALPHA = 0.05


def _cases(
    frames: Sequence[LabelledFrame], domain: Domain, count: int
) -> list[tuple[LabelledFrame, Scene, Leg]]:
    """Frames with a task whose landmark is in them, taken from each group in turn."""
    dice = random.Random(0)
    tasks = [read_command(domain, task).legs[0] for task in domain.tasks]
    groups: dict[str, list[tuple[LabelledFrame, Scene, Leg]]] = {}
    for frame in dice.sample(list(frames), len(frames)):
        true = Scene.of(domain, [name for name, holds in frame.truth(domain).items() if holds])
        if fitting := [t for t in tasks if not t.landmark or true.shows(domain, t.landmark)]:
            groups.setdefault(frame.group, []).append((frame, true, dice.choice(fitting)))
    turns = [(turn, case) for cases in groups.values() for turn, case in enumerate(cases)]
    return [case for _, case in sorted(turns, key=lambda pair: pair[0])][:count]


def calibrate_decision(
    folders: Sequence[Path], profile: Profile, out: Path, plans: int = 100
) -> DecisionCalibration:
    """Each plan is cached as it is written, so a run that broke off resumes."""
    domain = load_domain(profile.domain)
    cases = _cases(read_coco(folders, domain), domain, plans)
    where, needed = ", ".join(map(str, folders)), size_needed(_ALPHA)
    if len(cases) < needed:
        raise BadInputError(f"{where}: needs {needed} frames that fit a task, got {len(cases)}")
    made_for = planner_identity(profile.planner) | procedure_identity(domain, profile.planner)
    perceiver, planner = Perceiver(domain, profile), Planner(domain, profile.planner)
    results = []
    for labelled, true, leg in tqdm(cases, desc="writing plans", unit="plan"):
        data = read_bytes(labelled.path)
        frame = decode_image(data, labelled.path)
        scene = perceiver.perceive(frame)
        key = [made_for, digest(data), dict(scene.facts), sorted(scene.in_view), repr(leg)]
        kept = cache_folder("plans") / f"{digest(key)}.json"
        if not kept.exists():
            write_json(kept, vars(planner.plan(frame, scene, leg)))
        draft = Draft(**read_json(kept))
        if draft.confidence is not None:
            verdict = verify_for(
                domain, draft.text, true, leg.action, "spot", profile.gate.encoding
            )
            results.append((draft.confidence, verdict.ok))
    scores = tuple(round(score, 5) for score in decision_nonconformity(results))
    if len(scores) < needed:
        raise BadInputError(
            f"{where}: needs {needed} plans that pass and have a confidence, "
            f"got {len(scores)} of {len(cases)}"
        )
    calibration = DecisionCalibration(made_for=made_for, plans=len(cases), nonconformity=scores)
    write_json(out, calibration.model_dump())
    return calibration
