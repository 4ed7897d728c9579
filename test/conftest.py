import contextlib
import os
import tempfile
from dataclasses import dataclass
from functools import cache

import psutil
import pytest

from common import DOMAIN, PROFILE, data
from wary.cli import main
from wary.perception import read_image
from wary.perception.scene_builder import SceneBuilder
from wary.profile import load_profile
from wary.scene import State
from wary.training.coco import read_coco

# Two test runs on one computer must not hear each other, or a robot.
os.environ["ROS_DOMAIN_ID"] = str(20 + os.getpid() % 80)
# Nor may their records push the user's own out of the budget.
_DATA = tempfile.TemporaryDirectory()
os.environ["XDG_DATA_HOME"] = _DATA.name
# Humble always checks the fields of a message, and Jazzy only if it is asked to.
os.environ["ROS_PYTHON_CHECK_FIELDS"] = "1"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Of two workers, one begins with all the tests that drive in real time."""
    items.sort(key=lambda item: not item.get_closest_marker("real_time"))
    for item in items:
        lane = "real_time" if item.get_closest_marker("real_time") else item.path.stem
        item.add_marker(pytest.mark.xdist_group(lane))


def pytest_runtest_setup(item):
    if "PYTEST_XDIST_WORKER" in os.environ and not item.get_closest_marker("real_time"):
        give_way()


@cache
def give_way():
    """Use only the time that the stacks leave over, or their scenes would go stale."""
    for thread in psutil.Process().threads():
        with contextlib.suppress(ProcessLookupError):
            os.setpriority(os.PRIO_PROCESS, thread.id, 19)


@pytest.fixture(scope="session")
def perceiver():
    return SceneBuilder(DOMAIN, PROFILE)


@pytest.fixture(scope="session")
def sim_perceiver():
    return SceneBuilder(DOMAIN, load_profile("sim"))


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


@pytest.fixture(scope="session")
def plain_frames(carla_frames, perceiver):
    def plain(fact):
        """The nearest labelled frame that leaves no doubt, since a replay cannot look again."""
        for path in carla_frames(fact)[:10]:
            seen = perceiver.perceive(read_image(path))
            alone = seen.named(State.PRESENT) == (fact,) and not seen.named(State.UNSURE)
            if alone and seen.score >= PROFILE.perception.threshold:
                return path
        pytest.fail(f"none of the ten nearest frames of {fact} is read without doubt")

    return {fact: plain(fact) for fact in ("red_light", "green_light")}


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
