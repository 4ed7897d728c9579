"""Starts and ends the nodes' processes where there is no `ros2 launch`."""

import ctypes
import os
import signal
import subprocess
import time
from collections.abc import Sequence

from wary.nodes._processes import Process

_SET_PARENT_DEATH_SIGNAL = 1
_GRACE_S = 5.0

Running = dict[str, "subprocess.Popen[bytes]"]


def _end_with_parent() -> None:
    """Even if the starter is killed outright, no node drives on without it."""
    ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGTERM)


def start(processes: Sequence[Process], output: int | None = None) -> Running:
    environment = {"RCUTILS_CONSOLE_OUTPUT_FORMAT": "{name}: {message}", **os.environ}
    environment["PYTHONSAFEPATH"] = "1"  # A file in the working folder is no module of ours.
    return {
        process.name: subprocess.Popen(
            process.command,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            preexec_fn=_end_with_parent,
        )
        for process in processes
    }


def stop(running: Running) -> None:
    for process in running.values():
        process.terminate()
    deadline_s = time.monotonic() + _GRACE_S
    for process in running.values():
        try:
            process.wait(max(deadline_s - time.monotonic(), 0))
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
