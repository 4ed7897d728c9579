"""Makes every shipped weight and calibration again, each from those before it.

The slow work is cached by what it depends on, so a run that broke off resumes.
"""

import shutil
from collections.abc import Iterator
from pathlib import Path

from wary.blocks.training import train_linear_clarifier
from wary.domain import load_domain
from wary.errors import BadInputError
from wary.profile import TRAINED_FILES, Profile, load_profile
from wary.refine import RefineOptions, refine
from wary.support import sizes
from wary.support.files import digest, replacing
from wary.support.resources import cache_folder, shipped
from wary.training.coco import read_coco
from wary.training.commands import train_domain_clarifier
from wary.training.gate import calibrate_decision
from wary.training.lookout import train_lookout
from wary.training.perception import calibrate_perception, train_perception
from wary.training.ranges import write_int8_ranges
from wary.training.signals import train_signals
from wary.training.watcher import train_watcher

# The sets whose licences let their results ship; models/perception/README.md gives the credit.
_SETS = ("carla", "signs", "udacity")
_STREET_SET = "streets"
# For each use of the street: its seed, how many scenes, whether they have further views, and
# whether they are plain.
_STREETS = {
    "training": (1, 600, False, True),
    "head": (1, 600, False, False),
    "calibration": (2, 400, True, False),
    "certificate": (3, 330, True, False),
}
_SIM_ALPHA = 0.05
_REFINING = RefineOptions(samples=480, pictures=120, checks=60)


def _drafted(name: str, drafts: dict[Path, Path]) -> Profile:
    """The profile with a draft in the place of each of its files."""
    settings, overrides = load_profile(name).model_dump(), {}
    for section, key in TRAINED_FILES:
        if settings[section][key]:
            path = Path(settings[section][key]).relative_to(shipped())
            overrides[f"{section}.{key}"] = str(
                drafts.setdefault(path, cache_folder("rebuild") / path)
            )
    return load_profile(name, overrides)


def street_set(use: str, profile: Profile) -> Path:
    from wary.sim.collect import collect

    seed, scenes, with_looks, is_plain = _STREETS[use]
    drawn_by = [path.read_text() for path in sorted(Path(__file__).parents[1].glob("sim/*.py"))]
    folder = cache_folder("streets", digest([_STREETS[use], drawn_by, profile.looks.pan_deg]))
    if not (folder / "annotations.json").exists():
        collect(folder, scenes, seed, profile, with_looks, is_plain)
    return folder


def _put(made: Path, draft: str) -> None:
    with replacing(Path(draft)) as scratch:
        shutil.copyfile(made, scratch)


def _make_planner(folders: list[Path], profile: Profile) -> None:
    folder = cache_folder("rebuild", "refined")
    (folder / "adapter.safetensors").unlink(missing_ok=True)
    stock = profile.planner.model_copy(update={"adapter": "", "examples": 3})
    made = refine(folders, profile.model_copy(update={"planner": stock}), folder, _REFINING)
    if made and folder / "decision.json" not in made.written:
        raise BadInputError(f"{folder}: {made.note}")
    _put(folder / "adapter.safetensors", profile.planner.adapter)
    _put(folder / "decision.json", profile.gate.calibration)


def _make_gate(frames: Path, profile: Profile) -> None:
    folder, name = cache_folder("rebuild", "gate"), "certificate.json"
    made = calibrate_decision([frames], profile, folder, plans=0, alpha=_SIM_ALPHA)
    if folder / name not in made.written:
        raise BadInputError(f"{frames}: {made.advice}")
    _put(folder / name, profile.gate.certificate)


def rebuild(data: Path, out: Path) -> Iterator[Path]:
    """The files are put in place at the end, so that the old ones fit each other until then."""
    for name in (name for name in (*_SETS, _STREET_SET, "mm_iglu") if not (data / name).is_dir()):
        raise BadInputError(f"{data / name}: no such folder")
    drafts: dict[Path, Path] = {}
    default, sim = _drafted("default", drafts), _drafted("sim", drafts)
    folders, perception = [data / name for name in _SETS], default.perception
    frames = read_coco(folders, load_domain(default.domain))
    write_int8_ranges(perception.detector, frames, Path(perception.int8_ranges))
    photographs, head = [data / _STREET_SET, *folders], Path(perception.head)
    train_perception([*folders, street_set("head", sim)], default, head)
    train_signals(photographs, sizes.READER_STREETS, sizes.READER_STEPS, default, head)
    calibrate_perception(
        [*photographs, street_set("head", sim)],
        default,
        Path(perception.calibration),
        spares_tests=True,
    )
    calibrate_perception([street_set("calibration", sim)], sim, Path(sim.perception.calibration))
    train_watcher(
        [*folders, photographs[0]], sizes.WATCHER_STREETS, default, Path(perception.watcher)
    )
    train_lookout(photographs, sizes.LOOKOUT_STREETS, default, Path(perception.lookout))
    train_domain_clarifier(load_domain(default.domain), Path(default.clarifier.model))
    train_linear_clarifier(data / "mm_iglu", Path(default.clarifier.blocks_model))
    _make_planner([*folders[:2], street_set("training", sim)], default)
    _make_gate(street_set("certificate", sim), sim)
    for path, draft in drafts.items():
        _put(draft, str(out / path))
        yield out / path
