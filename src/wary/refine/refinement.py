"""From unlabelled frames to an adapter, its calibration and a profile that uses both."""

import itertools
import logging
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from wary.domain import load_domain
from wary.errors import BadInputError
from wary.gate.calibration import fit_decision_calibration, procedure_identity
from wary.planning.adapter import add_lora, check_adapter, lora_weights, save_adapter
from wary.planning.tasks import task_bank
from wary.profile import PlannerSettings, Profile, load_profile, planner_identity
from wary.refine import pool as pool
from wary.refine._options import RefineOptions
from wary.refine.trainee import Attempt, PlanWriter, Trainee
from wary.scene import Scene, State
from wary.support.files import digest, read_bytes, replacing, write_json

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Refined:
    """The shares of held-out tasks whose plan passes, unshielded. `written` lists new files."""

    before: float
    after: float
    checks: int
    written: tuple[Path, ...]
    note: str = ""


def refined_settings(settings: PlannerSettings, adapter: Path | str) -> PlannerSettings:
    """What the examples showed is learnt, so the prompt does without them."""
    return settings.model_copy(update={"adapter": str(adapter), "examples": 0})


def with_planner(profile: Profile, settings: PlannerSettings) -> Profile:
    return profile.model_copy(update={"planner": settings})


def sure_of(
    pictures: Sequence[pool.Picture], options: RefineOptions, profile: Profile
) -> list[pool.Picture]:
    """A model that is not told what is unsure would learn to wait for what may not be there."""
    is_told = profile.planner.facts_in_prompt

    def is_sure(scene: Scene) -> bool:
        return scene.score >= profile.perception.threshold and (
            is_told or not scene.named(State.UNSURE)
        )

    return [picture for picture in pictures if not options.filter_frames or is_sure(picture.scene)]


def teach(
    trainee: Trainee,
    pictures: Sequence[pool.Picture],
    options: RefineOptions,
    work: Path,
    team: Any,
    after_step: Callable[[int, int], None] = lambda *_: None,
) -> list[float]:
    """Leaves the trainee with its new LoRA weights, and gives each step's loss."""
    import torch

    from wary.refine._collect import collect
    from wary.refine._train import Trainer

    domain, profile = trainee.domain, trainee.profile
    if not (sure := sure_of(pictures, options, profile)):
        raise BadInputError(
            f"none of the {len(pictures)} frames to learn from "
            f"has a perception score of {profile.perception.threshold:g}"
        )
    _log.info("learning from %d of %d frames, by their perception score", len(sure), len(pictures))
    seen = [[digest(read_bytes(p.path)), dict(p.scene.facts)] for p in sure]
    asked = [planner_identity(profile.planner), procedure_identity(domain, profile.planner)]
    drawing = options.model_dump(include={"method", "pictures", "seed"})
    folder = work / digest([seen, asked, domain.tasks, profile.gate.encoding, drawing])
    chosen = pool.of_every_kind(sure, options.pictures, options.seed)
    tasks = pool.tasks_for(chosen, domain, options.seed)
    trainee.model.stay_trainable()
    torch.manual_seed(options.seed)
    lora = add_lora(trainee.model.network, options.rank, options.trains)
    trainer = Trainer(trainee, lora, refined_settings(profile.planner, ""), chosen, options, team)
    trainer.try_a_step(first := next(tasks))
    with trainer.collecting():
        plans = collect(trainee, itertools.chain([first], tasks), options, folder, team)
    run = digest([options.model_dump(exclude={"checks"}), team.num_processes])
    return trainer.train(plans, folder / f"{run}.safetensors", after_step)


def _share(attempts: Sequence[Attempt]) -> float:
    return sum(attempt.passes for attempt in attempts) / len(attempts)


def refine(
    sources: Sequence[Path], profile: Profile, out: Path, options: RefineOptions | None = None
) -> Refined | None:
    """Starts from the stock model. Under `accelerate launch`, only one process gets a result."""
    from accelerate import Accelerator

    options, domain = options or RefineOptions(), load_domain(profile.domain)
    task_bank(domain)
    if profile.planner.server.url:
        raise BadInputError("a model on a server cannot be refined; set planner.server.url to ''")
    if (earlier := out / "adapter.safetensors").exists():  # It is judged again at the very end.
        check_adapter(refined_settings(profile.planner, earlier))
    team, work = Accelerator(cpu=profile.planner.device == "cpu"), out / "work"
    with team.main_process_first():
        files = pool.files_of(sources, domain, profile, work, options.max_frames)
        learnt, held_out = pool.split(pool.perceived(files, domain, profile))
    held_out = [p for p in held_out if p.scene.score >= profile.perception.threshold]
    if not learnt or not held_out:
        raise BadInputError(
            f"{', '.join(map(str, sources))}: too few of the {len(files)} frames are sound, and "
            "sure enough, to learn from some and check on others"
        )
    examples = profile.planner.examples or len(domain.examples)
    stock = profile.planner.model_copy(update={"adapter": "", "examples": examples})
    trainee = Trainee(domain, with_planner(profile, stock))
    teach(trainee, learnt, options, work, team)
    team.wait_for_everyone()
    if not team.is_main_process:
        return None
    save_adapter(
        lora_weights(trainee.model.network), options.rank, stock, work / "adapter.safetensors"
    )
    del trainee  # A large model fits in memory once, and the accelerator holds on to it too.
    team.free_memory()
    return _put_in_place(profile, pool.tasks_as_they_come(held_out, domain, options.checks), out)


def _put_in_place(profile: Profile, checks: Sequence[pool.Task], out: Path) -> Refined:
    """The saved file is what gets judged, against the adapter that it would replace."""
    domain, target = load_domain(profile.domain), out / "adapter.safetensors"
    old = refined_settings(profile.planner, target) if target.exists() else profile.planner
    # A stock model has nothing to lose, and takes long over its plans.
    rival_checks = checks if old.adapter else checks[:20]
    before = _share(PlanWriter(domain, with_planner(profile, old)).examine(rival_checks, old))
    new = refined_settings(profile.planner, out / "work" / "adapter.safetensors")
    planner = PlanWriter(domain, with_planner(profile, new))
    attempts = planner.examine(checks, new)
    result = (before, _share(attempts), len(checks))
    if _share(attempts[: len(rival_checks)]) < before:
        return Refined(*result, (), "The new adapter is worse, so nothing was replaced.")
    if new.decoding != "free":
        attempts = planner.examine(checks, new, new.decoding)
    written, note = [target, out / "profile.yaml"], ""
    try:
        plans = [(attempt.confidence, attempt.passes) for attempt in attempts]
        calibration = fit_decision_calibration(domain, new, plans)
        write_json(out / "decision.json", calibration.model_dump())
        written.append(out / "decision.json")
    except BadInputError as error:
        note = f"There is no FMDP calibration: {error}."
    with replacing(target) as scratch:
        shutil.copyfile(new.adapter, scratch)
    _write_profile(profile, new, calibrated=not note, path=out / "profile.yaml")
    return Refined(*result, tuple(written), note)


def _write_profile(profile: Profile, new: PlannerSettings, calibrated: bool, path: Path) -> None:
    """The profile that was refined with, as far as it differs from the default."""

    def differing(own: dict[str, Any], usual: dict[str, Any]) -> dict[str, Any]:
        return {
            key: differing(value, usual.get(key, {})) if isinstance(value, dict) else value
            for key, value in own.items()
            if value != usual.get(key)
        }

    content = differing(profile.model_dump(mode="json"), load_profile().model_dump(mode="json"))
    content.setdefault("planner", {}).update(adapter="adapter.safetensors", examples=new.examples)
    content.setdefault("gate", {}).update(calibration="decision.json" * calibrated, certificate="")
    with replacing(path) as scratch:
        scratch.write_text(yaml.safe_dump({"format": profile.format, **content}, sort_keys=False))
