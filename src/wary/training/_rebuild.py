"""Makes every shipped weight and calibration again, each from those before it.

The slow work is cached by what it depends on, so a run that broke off resumes.
"""

import shutil
from collections.abc import Iterator
from pathlib import Path

from wary._files import digest, replacing
from wary._resources import cache_folder, shipped
from wary.domain import load_domain
from wary.profile import Profile, load_profile
from wary.training._coco import read_coco
from wary.training._gate import calibrate_decision
from wary.training._perception import calibrate_perception, train_perception
from wary.training._ranges import write_int8_ranges

# The sets whose licences let their results ship; models/perception/README.md gives the credit.
_SETS = ("carla", "signs", "udacity")
_FILE_KEYS = (
    "perception.int8_ranges",
    "perception.head",
    "perception.calibration",
    "gate.calibration",
)
# For each use of the street: its seed, how many scenes, and whether they have further views.
_STREETS = {"training": (1, 600, False), "calibration": (2, 400, True)}


def _drafted(name: str, drafts: dict[Path, Path]) -> Profile:
    """The profile with a draft in the place of each of its files."""
    settings, overrides = load_profile(name).model_dump(), {}
    for dotted in _FILE_KEYS:
        section, key = dotted.split(".")
        path = Path(settings[section][key]).relative_to(shipped())
        overrides[dotted] = str(drafts.setdefault(path, cache_folder("rebuild") / path))
    return load_profile(name, overrides)


def street_set(use: str, profile: Profile) -> Path:
    from wary.sim._collect import collect

    seed, scenes, with_looks = _STREETS[use]
    drawn_by = [path.read_text() for path in sorted(Path(__file__).parents[1].glob("sim/*.py"))]
    folder = cache_folder("streets", digest([_STREETS[use], drawn_by, profile.looks.pan_deg]))
    if not (folder / "annotations.json").exists():
        collect(folder, scenes, seed, profile, with_looks)
    return folder


def rebuild(data: Path, out: Path) -> Iterator[Path]:
    """The files are put in place at the end, so that the old ones fit each other until then."""
    drafts: dict[Path, Path] = {}
    default, sim = _drafted("default", drafts), _drafted("sim", drafts)
    folders, perception = [data / name for name in _SETS], default.perception
    frames = read_coco(folders, load_domain(default.domain))
    write_int8_ranges(perception.detector, frames, Path(perception.int8_ranges))
    train_perception(folders, default, Path(perception.head))
    calibrate_perception(folders, default, Path(perception.calibration))
    # CARLA's labels count lights that face other streets, which the street's head has to ignore.
    train_perception([*folders[1:], street_set("training", sim)], sim, Path(sim.perception.head))
    calibrate_perception([street_set("calibration", sim)], sim, Path(sim.perception.calibration))
    calibrate_decision(folders[:1], default, Path(default.gate.calibration))
    for path, draft in drafts.items():
        with replacing(out / path) as scratch:
            shutil.copyfile(draft, scratch)
        yield out / path
