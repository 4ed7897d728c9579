"""Makes the shipped weights and calibrations again, each from those before it.

A run that broke off skips the stages that it has finished, and their slow work is cached too.
"""

import logging
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from wary.blocks.training import train_linear_clarifier
from wary.domain import load_domain
from wary.errors import BadInputError
from wary.profile import TRAINED_FILES, Profile, load_profile
from wary.refine import RefineOptions, refine
from wary.support import sizes
from wary.support.files import digest, replacing
from wary.support.resources import cache_folder, shipped
from wary.training.commands import train_domain_clarifier
from wary.training.gate import calibrate_decision
from wary.training.lookout import train_lookout
from wary.training.perception import calibrate_perception, train_perception
from wary.training.reader import train_reader
from wary.training.signals import train_signals
from wary.training.watcher import train_watcher

_log = logging.getLogger(__name__)
# The sets whose licences let their results ship; the model cards give the credit.
_SETS = ("carla", "signs", "udacity")
_OTHER_SETS = ("streets", "mm_iglu", "scout", "wordings")
_WORDINGS = ("scout/commands.jsonl", "scout/situated.jsonl", "wordings/touchdown.jsonl")
# Users' own heads, calibrations and certificates name these files of release 0.1 by their digests.
_KEPT = (
    Path("models/perception/detector_int8.json"),
    Path("models/planner/adapter.safetensors"),
    Path("calibration/decision.json"),
)
# For each use of the street: its seed, how many scenes, and whether they have further views.
_STREETS = {"head": (1, 600, False), "calibration": (2, 400, True), "certificate": (3, 330, True)}
_SIM_ALPHA = 0.05
_REFINING = RefineOptions(pictures=500, checks=60, trains="connector")


def _drafted(name: str, drafts: dict[Path, Path]) -> Profile:
    """The profile with a draft in the place of each of its files that is made again."""
    settings, overrides = load_profile(name).model_dump(), {}
    for section, key in (own for own in TRAINED_FILES if settings[own[0]][own[1]]):
        if (path := Path(settings[section][key]).relative_to(shipped())) not in _KEPT:
            overrides[f"{section}.{key}"] = str(
                drafts.setdefault(path, cache_folder("rebuild") / path)
            )
    return load_profile(name, overrides)


def _street_set(use: str, profile: Profile) -> Path:
    seed, scenes, with_looks = _STREETS[use]
    drawn_by = [path.read_text() for path in sorted(Path(__file__).parents[1].glob("sim/*.py"))]
    folder = cache_folder("streets", digest([_STREETS[use], drawn_by, profile.looks.pan_deg]))
    if not (folder / "annotations.json").exists():
        from wary.sim.collect import collect

        collect(folder, scenes, seed, profile, with_looks, is_plain=False)
    return folder


def _put(made: Path, draft: str) -> None:
    with replacing(Path(draft)) as scratch:
        shutil.copyfile(made, scratch)


def _make_gate(frames: Path, profile: Profile) -> None:
    folder, name = cache_folder("rebuild", "gate"), "certificate.json"
    made = calibrate_decision([frames], profile, folder, plans=0, alpha=_SIM_ALPHA)
    if folder / name not in made.written:
        raise BadInputError(f"{frames}: {made.advice}")
    _put(folder / name, profile.gate.certificate)


def _make_paper_small(folders: list[Path], profile: Profile) -> None:
    folder = cache_folder("rebuild", "refined")
    (folder / "adapter.safetensors").unlink(missing_ok=True)
    stock = profile.planner.model_copy(update={"adapter": "", "examples": 3})
    made = refine(folders, profile.model_copy(update={"planner": stock}), folder, _REFINING)
    if made and folder / "decision.json" not in made.written:
        raise BadInputError(f"{folder}: {made.note}")
    _put(folder / "adapter.safetensors", profile.planner.adapter)
    _put(folder / "decision.json", profile.gate.calibration)


def _stages(data: Path, drafts: dict[Path, Path]) -> dict[str, Callable[[], object]]:
    default, sim = _drafted("default", drafts), _drafted("sim", drafts)
    # It learns from the installed perception, so that a computer with a GPU need not wait for that.
    seen_by = {"perception": load_profile().perception}
    small = _drafted("paper_small", drafts).model_copy(update=seen_by)
    folders, seeing, asking = [data / name for name in _SETS], default.perception, default.clarifier
    photographs, head = [data / "streets", *folders], Path(seeing.head)
    return {
        "head": lambda: train_perception([*folders, _street_set("head", sim)], default, head),
        "signal reader": lambda: train_signals(
            photographs, sizes.READER_STREETS, sizes.READER_STEPS, default, head
        ),
        "calibration": lambda: calibrate_perception(
            [*photographs, _street_set("head", sim)],
            default,
            Path(seeing.calibration),
            spares_tests=True,
        ),
        "simulator's calibration": lambda: calibrate_perception(
            [_street_set("calibration", sim)], sim, Path(sim.perception.calibration)
        ),
        "watcher": lambda: train_watcher(
            [*folders, photographs[0]], sizes.WATCHER_STREETS, default, Path(seeing.watcher)
        ),
        "lookout": lambda: train_lookout(
            photographs, sizes.LOOKOUT_STREETS, default, Path(seeing.lookout)
        ),
        "clarifier": lambda: train_domain_clarifier(
            load_domain(default.domain), Path(asking.model)
        ),
        "block world's clarifier": lambda: train_linear_clarifier(
            data / "mm_iglu", Path(asking.blocks_model)
        ),
        "command reader": lambda: train_reader(
            [data / name for name in _WORDINGS],
            sizes.COMMAND_READER_STEPS,
            sizes.COMMAND_READER_BATCH,
            default,
            Path(asking.reader),
        ),
        "small planner": lambda: _make_paper_small(folders[:1], small),
        # Last, since it runs the whole stack.
        "certificate": lambda: _make_gate(_street_set("certificate", sim), sim),
    }


def rebuild(data: Path, out: Path, only: str | None = None) -> Iterator[Path]:
    """The files are put in place at the end, so that the old ones fit each other until then."""
    for name in (name for name in (*_SETS, *_OTHER_SETS) if not (data / name).is_dir()):
        raise BadInputError(f"{data / name}: no such folder")
    drafts: dict[Path, Path] = {}
    finished = cache_folder("rebuild", "finished", digest(str(data.resolve())))
    stages = _stages(data, drafts)
    if only and only not in stages:
        raise BadInputError(f"--only: '{only}' is none of: {', '.join(stages)}")
    for name, make in stages.items():
        if only in (None, name) and not (finished / name).exists():
            _log.info("making the %s", name)
            make()
            (finished / name).touch()
    if only:
        return
    for path, draft in drafts.items():
        _put(draft, str(out / path))
        yield out / path
    shutil.rmtree(finished)
