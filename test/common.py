"""What several test files share."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from wary.command import Leg
from wary.domain import load_domain
from wary.gate import Gate
from wary.judgement import Draft
from wary.profile import load_profile
from wary.scene import Scene

ROOT = Path(__file__).resolve().parents[1]
DOMAIN = load_domain("driving")
PROFILE = load_profile()


def data(*parts):
    """A path in the public data sets, which are not part of the repository."""
    path = ROOT.parent.joinpath("shared", "data", *parts)
    if not path.exists():
        pytest.skip(f"needs the data set ../shared/data/{parts[0]}")
    return path


def wary(*arguments, cwd=None, stdin="", env=None):
    """The command line, as a process of its own."""
    command = [sys.executable, "-m", "wary", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd, input=stdin, env=env)


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def scene(*sees, unsure=(), **fields):
    return Scene(Scene.of(DOMAIN, sees, unsure).facts, **fields)


def judgement(plan, seen, action="move_forward", **leg):
    return Gate(DOMAIN, PROFILE).judge(Draft(plan, None), seen, Leg(action, **leg))


def tiles(height_px=240, width_px=320, seed=0):
    """A sharp picture of nothing."""
    colours = np.random.default_rng(seed).integers(20, 235, (12, 16, 3), np.uint8)
    rows, columns = np.arange(height_px) * 12 // height_px, np.arange(width_px) * 16 // width_px
    return np.ascontiguousarray(colours[rows][:, columns])
