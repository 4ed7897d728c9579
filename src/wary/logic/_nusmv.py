"""NuSMV as a second model checker, through pynusmv in a Python of its own."""

import atexit
import json
import os
import subprocess
import tempfile
import threading
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from wary.domain import Rule
from wary.errors import UnavailableError

_LOCK = threading.Lock()
# What points this Python at its libraries would mislead the other.
_NOT_INHERITED = ("LD_LIBRARY_PATH", "PYTHONPATH", "PYTHONHOME", "_ROS_WHEELS_BOOTSTRAP_COMPLETE")


@cache
def _worker() -> "subprocess.Popen[str]":
    python = os.environ.get("WARY_NUSMV_PYTHON", "")
    if not os.access(python, os.X_OK):
        raise UnavailableError(
            "the nusmv checker needs WARY_NUSMV_PYTHON to name a Python 3.6 that has pynusmv; "
            "./run sets one up"
        )
    worker = subprocess.Popen(
        [python, "-I", str(Path(__file__).with_name("_nusmv_worker.py"))],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={name: value for name, value in os.environ.items() if name not in _NOT_INHERITED},
        text=True,
    )
    atexit.register(worker.communicate)
    return worker


def broken_rules(model: str, rules: Mapping[str, Rule]) -> set[str]:
    """The rules that the SMV model breaks; its specifications stand in the order of `rules`."""
    with _LOCK, tempfile.NamedTemporaryFile("w", suffix=".smv") as file:
        file.write(model)
        file.flush()
        worker = _worker()
        assert worker.stdin
        assert worker.stdout
        try:
            print(file.name, file=worker.stdin, flush=True)
            answer = json.loads(worker.stdout.readline())
        except (OSError, json.JSONDecodeError) as error:
            _worker.cache_clear()
            raise UnavailableError("NuSMV gave no answer; is pynusmv installed?") from error
    if "error" in answer:
        raise UnavailableError(f"NuSMV could not check the plan: {answer['error']}")
    truths = zip(rules.items(), answer["truths"], strict=True)
    return {name for (name, rule), truth in truths if truth != (rule.kind == "safety")}
