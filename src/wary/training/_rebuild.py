"""Makes every shipped weight and calibration again, each from those before it.

The slow work is cached by what it depends on, so a run that broke off resumes.
"""

import shutil
from collections.abc import Iterator
from pathlib import Path

from wary._files import replacing
from wary._resources import cache_folder, shipped
from wary.domain import load_domain
from wary.profile import load_profile
from wary.training._coco import read_coco
from wary.training._decision import calibrate_decision
from wary.training._perception import calibrate_perception, train_perception
from wary.training._ranges import write_int8_ranges

# The sets whose licences let their results ship; models/perception/README.md gives the credit.
_SETS = ("carla", "signs", "udacity")


def rebuild(data: Path, out: Path) -> Iterator[Path]:
    """The files are put in place at the end, so that the old ones fit each other until then."""
    default, folders = load_profile(), [data / name for name in _SETS]
    frames = read_coco(folders, load_domain(default.domain))
    files = {
        "perception.int8_ranges": default.perception.int8_ranges,
        "perception.head": default.perception.head,
        "perception.calibration": default.perception.calibration,
        "gate.calibration": default.gate.calibration,
    }
    drafts = {key: cache_folder("rebuild") / Path(path).name for key, path in files.items()}
    profile = load_profile("default", {key: str(path) for key, path in drafts.items()})
    write_int8_ranges(profile.perception.detector, frames, drafts["perception.int8_ranges"])
    train_perception(folders, profile, drafts["perception.head"])
    calibrate_perception(folders, profile, drafts["perception.calibration"])
    calibrate_decision(folders[:1], profile, drafts["gate.calibration"])
    for key, path in files.items():
        target = out / Path(path).relative_to(shipped())
        with replacing(target) as scratch:
            shutil.copyfile(drafts[key], scratch)
        yield target
