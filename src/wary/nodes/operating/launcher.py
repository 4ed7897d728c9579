"""Starts and ends the nodes' processes where there is no `ros2 launch`."""

import ctypes
import logging
import os
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence

from wary.errors import BAD_INPUT_STATUS
from wary.nodes.network import free_dead_segments
from wary.nodes.processes import Process, processes_of
from wary.profile import load_profile

_SET_PARENT_DEATH_SIGNAL = 1
_GRACE_S = 5.0
_log = logging.getLogger(__name__)
_PAUSE_S, _LONGEST_PAUSE_S = 1.0, 30.0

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
    free_dead_segments()


class Stack:
    """A profile's processes. One that ends is started again, and a base then starts unarmed."""

    def __init__(
        self, profile: str, overrides: Mapping[str, object], output: int | None = None
    ) -> None:
        is_shadow = load_profile(profile, overrides).base.start == "shadow"
        unarmed = {"base.start": "shadow" if is_shadow else "stopped"}
        self._again = {p.name: p for p in processes_of(profile, {**overrides, **unarmed})}
        self._output, self._restarted = output, set[str]()
        self._due_s: dict[str, float] = {}
        self._pauses_s: dict[str, float] = {}
        self._started_s = dict.fromkeys(self._again, time.monotonic())
        self.running = start(processes_of(profile, overrides), output)

    def tend(self, now_s: float) -> bool:
        """False if a node has refused its input at the start, which no new start would mend."""
        for name, process in self.running.items():
            if process.poll() is None:
                continue
            if process.returncode == BAD_INPUT_STATUS and name not in self._restarted:
                return False
            if name not in self._due_s:
                is_again = now_s - self._started_s[name] < _LONGEST_PAUSE_S / 3
                pause_s = 2 * self._pauses_s.get(name, 0) if is_again else 0
                self._pauses_s[name] = pause_s = min(max(pause_s, _PAUSE_S), _LONGEST_PAUSE_S)
                self._due_s[name] = now_s + pause_s
                _log.error(
                    "the %s node has ended, with status %d; it starts again in %g s",
                    *(name, process.returncode, pause_s),
                )
            elif now_s >= self._due_s[name]:
                del self._due_s[name]
                self._restarted.add(name)
                self._started_s[name] = now_s
                self.running[name] = start([self._again[name]], self._output)[name]
        return True

    def close(self) -> None:
        stop(self.running)
