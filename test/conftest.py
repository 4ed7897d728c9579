import os
import tempfile
from dataclasses import dataclass

import pytest

from support import DOMAIN, PROFILE, data
from wary.cli import main
from wary.perception import Perceiver
from wary.profile import load_profile
from wary.training._coco import read_coco

# Two test runs on one computer must not hear each other, or a robot.
os.environ["ROS_DOMAIN_ID"] = str(20 + os.getpid() % 80)
# Nor may their records push the user's own out of the budget.
_DATA = tempfile.TemporaryDirectory()
os.environ["XDG_DATA_HOME"] = _DATA.name


@pytest.fixture(scope="session")
def perceiver():
    return Perceiver(DOMAIN, PROFILE)


@pytest.fixture(scope="session")
def sim_perceiver():
    return Perceiver(DOMAIN, load_profile("sim"))


@pytest.fixture(scope="session")
def carla_frames():
    """By its labels alone: for a light's colour, the frames with nothing else, nearest first."""
    frames = read_coco([data("carla")], DOMAIN)

    def showing(fact):
        def height(frame):
            return max(x.box[3] - x.box[1] for x in frame.labels if fact in x.classes)

        alone = [f for f in frames if {n for n, true in f.truth(DOMAIN).items() if true} == {fact}]
        return [frame.path for frame in sorted(alone, key=height, reverse=True)]

    return showing


@dataclass
class Ran:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """The command line in this process, which saves loading the libraries again."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return Ran(status, *capsys.readouterr())

    return run
