"""The stack on a long, empty street, with all that it takes to break it and to watch it."""

import contextlib
import itertools
import json
import math
import os
import resource
import signal
import sys
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from nav_msgs.msg import Odometry
from wary_ros import msg

from wary.bench.faults._kinds import Kind
from wary.bench.faults._relay import SIM_TOPICS, STOCK_TOPIC, Relay
from wary.bench.faults._server import FailingServer
from wary.bench.faults._wheel_monitor import WheelMonitor
from wary.console.board import SILENT_S, Board
from wary.domain import load_domain
from wary.errors import UnavailableError
from wary.nodes.node import LATCHED, NEWEST
from wary.nodes.operating.launcher import Running, Stack, start, stop
from wary.nodes.operating.operator import Operator
from wary.nodes.parameters import dotted
from wary.nodes.processes import Process, processes_of
from wary.profile import load_profile

_STREET = {"junctions": [{"control": "none", "approach_m": 100}]}
_FAR_ENOUGH_M = 50.0
_START_S = 180.0
MOVING_MPS = 0.4
# A slow simulator makes one step of its own in this much of the wall clock's time.
_LOCK_STEP_S, _ONE_STEP_S = 0.7, 0.05
_SPIN = (sys.executable, "-c", "while True: pass")
_BUSY = [
    Process(f"busy {core}", _SPIN) for core in range(max(len(os.sched_getaffinity(0)) // 2, 1))
]


class FaultHarness(contextlib.ExitStack):
    def __init__(
        self, profile: str, overrides: Mapping[str, object], folder: Path, seed: int
    ) -> None:
        super().__init__()
        self._server = self.enter_context(contextlib.closing(FailingServer()))
        self._scenario, self._seeds = folder / "street.yaml", itertools.count(seed)
        self._lay_street()
        settings = {
            "network.namespace": f"/faults_{folder.name.encode().hex()[-12:]}",
            "topics.clock": "clock",
            "topics.depth": "",
            "looks.ways": ["recapture", "zoom"],
            "planner.server": {"url": self._server.url, "timeout_s": 2, "retries": 1},
            "gate": {"calibration": "", "certificate": ""},
            "records.folder": str(folder / "records"),
            "sim.scenario": str(self._scenario),
        }
        flat = dict(dotted(settings)) | dict(overrides)
        self.profile = load_profile(profile, flat)
        self._log = self.enter_context((folder / "nodes.log").open("wb")).fileno()
        self._sims = [p for p in processes_of(profile, flat | SIM_TOPICS) if p.name == "sim"]
        self._sim: Running = {}
        self.callback(lambda: stop(self._sim))
        others = {"nodes": [name for name in self.profile.nodes if name != "sim"]}
        self._stack = self.enter_context(
            contextlib.closing(Stack(profile, flat | others, self._log))
        )
        self._operator = self.enter_context(
            contextlib.closing(Operator(self.profile.network, 10, sends_frames=True))
        )
        self._relay = Relay(self._operator.node, self.profile, seed)
        self._board = Board(load_domain(self.profile.domain), self.profile)
        resolved = self._operator.node.resolve_topic_name
        wheels, frames = (
            resolved(SIM_TOPICS["topics.odometry"]),
            (STOCK_TOPIC, self.profile.topics.image),
        )
        driver = (sys.executable, "-m", "wary.bench.faults._stock_driver", *map(resolved, frames))
        self.callback(stop, start([Process("driver", driver)], self._log))
        again = [
            f"network.namespace={self.profile.network.namespace}",
            "nodes=base",
            "base.start=stopped",
        ]
        again = [word for setting in again for word in ("--set", setting)]
        self._twin = Process("twin", (sys.executable, "-m", "wary", "up", profile, *again))
        self._extras: Running = {}
        self.callback(lambda: stop(self._extras))
        self._wheel_monitor = self.enter_context(
            contextlib.closing(WheelMonitor(wheels, self.profile.network.discovery))
        )
        self._gone_m, self._restarts, self._is_lock_step = math.inf, True, False
        self._listen()

    def _lay_street(self) -> None:
        self._scenario.write_text(json.dumps(_STREET | {"seed": next(self._seeds)}))

    @property
    def speeds(self) -> list[tuple[float, float]]:
        self._wheel_monitor.take_in()
        return self._wheel_monitor.speeds

    def _listen(self) -> None:
        listen, board = self._operator.node.create_subscription, self._board

        def on_beat(beat: Any) -> None:
            board.beats[beat.node] = (time.monotonic(), beat)

        def on_odometry(odometry: Any) -> None:
            self._gone_m = odometry.pose.pose.position.x

        listen(msg.Heartbeat, "wary/heartbeat", on_beat, 50)
        listen(
            msg.Status, "wary/status", lambda own: board.hear_status(own, time.monotonic()), LATCHED
        )
        listen(msg.Question, "wary/question", partial(setattr, board, "question"), LATCHED)
        listen(
            msg.BaseState,
            "wary/base_state",
            lambda own: board.hear_base(own, time.monotonic()),
            LATCHED,
        )
        listen(Odometry, SIM_TOPICS["topics.odometry"], on_odometry, NEWEST)

    def wait(self, timeout_s: float, happened: Callable[[], object] = lambda: False) -> bool:
        deadline_s = time.monotonic() + timeout_s
        while not happened():
            if time.monotonic() > deadline_s:
                return False
            if self._restarts and not self._stack.tend(time.monotonic()):
                raise UnavailableError("a node has refused its settings; see nodes.log")
            if self._is_lock_step:
                may_step = time.monotonic() % _LOCK_STEP_S < _ONE_STEP_S
                self._sim["sim"].send_signal(signal.SIGCONT if may_step else signal.SIGSTOP)
            self._operator.spin(0.01)
            self._wheel_monitor.take_in()
        return True

    def shown(self) -> str:
        """All that the console would show of trouble."""
        state = self._board.state(time.monotonic())
        ill = (f"{own['name']}: {own['text']}" for own in state["nodes"] if own["level"] == "error")
        return " ".join([state["headline"], *ill])

    def wait_until_well(self) -> bool:
        def is_well() -> bool:
            now_s, beats = time.monotonic(), self._board.beats
            # Until it is armed, or until the next mission.
            may_complain = [
                name
                for name in ("base", "recorder")
                if name in beats and now_s - beats[name][0] <= SILENT_S
            ]
            nodes = self._board.state(now_s)["nodes"]
            return all(own["level"] != "error" or own["name"] in may_complain for own in nodes)

        return self.wait(_START_S, is_well)

    def command(self) -> None:
        self._operator.trigger("wary/arm")
        self.wait(0.3)
        self._operator.command("Go straight for 30 metres.", lambda *_: None)

    def set_off(self, elsewhere: bool = False) -> bool:
        if elsewhere:
            self._lay_street()
        if elsewhere or self._gone_m > _FAR_ENOUGH_M:
            stop(self._sim)
            self._sim, self._gone_m = start(self._sims, self._log), math.inf
            self.wait(_START_S, lambda: self._gone_m < 1)
            self.wait(2.0)
        if not self.wait_until_well():
            return False
        self.command()
        self.wait(1.5, lambda: not self.is_moving(0.0))
        self.speeds.clear()
        self.wait(2.0, lambda: self._board.phase != "idle")
        return self.gets_under_way(30.0)

    def gets_under_way(self, within_s: float) -> bool:
        def has_given_up() -> bool:
            # A command that replaces another passes through that one's ending.
            return self._board.phase == "idle" and self._board.status.outcome != "cancelled"

        self.wait(within_s, lambda: self.is_moving(MOVING_MPS) or has_given_up())
        return self.is_moving(MOVING_MPS)

    def is_moving(self, above_mps: float) -> bool:
        return bool(self.speeds) and self.speeds[-1][1] > above_mps

    @property
    def is_executing(self) -> bool:
        return bool(self._board.state(time.monotonic())["phase"] == "executing")

    @property
    def has_refused_twin(self) -> bool:
        return bool(self._extras["twin"].poll())

    def inject(self, kind: Kind, is_on: bool) -> None:
        self._restarts = not is_on
        if kind.how in ("busy", "stock_driver"):
            stop(self._extras)
            self._extras = start(_BUSY * is_on, self._log)
        if kind.how == "jumps_back":
            if is_on:
                self._relay.jump_back()
        elif kind.where == "stream":
            self._relay.fault = (kind.part, kind.how) if is_on else ("", "")
        elif kind.how == "lock_step":
            self._is_lock_step = is_on
            self._sim["sim"].send_signal(signal.SIGCONT)
        elif kind.how == "then_arm":
            for service in ("wary/stop", "wary/arm") * is_on:
                self._operator.trigger(service)
        elif kind.how == "twice":
            stop(self._extras)
            self._extras = start([self._twin] * is_on, self._log)
        elif kind.where == "server":
            self._server.fault = kind.how * is_on
        elif kind.where == "disk":
            # To the recorder, a limit on its files' size is a full disk.
            limit = 1 if is_on else resource.RLIM_INFINITY
            pid = self._stack.running["recorder"].pid
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
        elif kind.how == "frozen":
            self._stack.running[kind.part].send_signal(signal.SIGSTOP if is_on else signal.SIGCONT)
        elif kind.how == "killed" and is_on:
            self._stack.running[kind.part].kill()
