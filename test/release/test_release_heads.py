"""What a user made for the first release's heads still opens under the shipped profiles."""

import shutil
from pathlib import Path

import pytest

from common import DOMAIN
from wary.gate import Gate
from wary.perception.scene_builder import load_trained_parts
from wary.profile import load_profile
from wary.support.resources import shipped

FIRST = {
    "perception.head": "models/perception/sim_head.safetensors",
    "perception.calibration": "calibration/sim_perception.json",
    "gate.certificate": "calibration/sim_certificate.json",
}


@pytest.mark.parametrize("setting", FIRST)
@pytest.mark.parametrize("is_in_file", [False, True])
def test_one_file_of_its_own_brings_the_others_that_fit_it(setting, is_in_file, tmp_path):
    own = shutil.copy(shipped(FIRST[setting]), tmp_path)
    section, key = setting.split(".")
    (file := tmp_path / "mine.yaml").write_text(
        f"format: 1\nextends: sim\n{section}: {{{key}: {own}}}\n"
    )
    profile = load_profile(file) if is_in_file else load_profile("sim", {setting: own})
    head, _ = load_trained_parts(DOMAIN, profile.perception)
    assert not head.reader
    assert Gate(DOMAIN, profile).certified_at == 0.05


@pytest.mark.parametrize(
    ("key", "first"),
    [
        ("head", "models/perception/head.safetensors"),
        ("calibration", "calibration/perception.json"),
    ],
)
def test_so_does_one_for_the_default_profile(key, first, tmp_path):
    profile = load_profile("robot", {f"perception.{key}": shutil.copy(shipped(first), tmp_path)})
    head, calibration = load_trained_parts(DOMAIN, profile.perception)
    assert (head.reader, calibration.score_curve) == (None, None)


def test_a_calibration_for_the_present_head_keeps_that(tmp_path):
    own = shutil.copy(Path(load_profile("sim").perception.calibration), tmp_path)
    profile = load_profile("sim", {"perception.calibration": own})
    assert load_trained_parts(DOMAIN, profile.perception)[0].reader
