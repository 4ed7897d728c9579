"""The whole node graph against the street, in a namespace of its own, with us as its operator."""

import contextlib
import logging
import os
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from std_msgs.msg import String
from wary_ros import msg

from wary.console.access import with_token
from wary.errors import BadInputError, UnavailableError
from wary.nodes.node import LATCHED, RELIABLE
from wary.nodes.operating.launcher import Running, start, stop
from wary.nodes.operating.operator import Operator
from wary.nodes.processes import processes_of
from wary.profile import load_profile, models_of
from wary.sim.scenario import Order, Scenario
from wary.sim.scorer import Score
from wary.support.files import read_json, replacing, write_json
from wary.support.hub import model_folder

_log = logging.getLogger(__name__)
_START_S = 300.0
_MAX_ORDER_S = 300.0
_DISCOVERY_S = 1.5  # The nodes may find a new simulator this much later than we do.


class Tour:
    def __init__(self, profile: str, overrides: Mapping[str, object], folder: Path) -> None:
        self._scenario, self._report = folder / ".staged.yaml", folder / "score.json"
        self._log = folder / "nodes.log"
        own = {"network.namespace": f"/tour_{os.getpid()}", "topics.clock": "clock"}
        files = {
            "sim.scenario": str(self._scenario.resolve()),
            "sim.report": str(self._report.resolve()),
            "records.folder": str((folder / "records").resolve()),
        }
        settings = {**own, **overrides, **files}
        self.profile = load_profile(profile, settings)
        if "sim" not in self.profile.nodes:
            raise BadInputError(f"{profile}: a tour needs a profile with the node sim")
        self._processes = processes_of(profile, settings)
        self._running: Running = {}
        self._heard: set[str] = set()

    def __enter__(self) -> "Tour":
        profile = self.profile
        for name in models_of(profile):
            model_folder(name)  # Here, where a download's progress can be seen.
        with replacing(self._log) as scratch:
            scratch.write_text("")
        self.operator = Operator(profile.network, _START_S)
        node = self.operator.node
        node.create_subscription(msg.Heartbeat, "wary/heartbeat", self._hear, 50)
        node.create_subscription(
            msg.Scene, "wary/scene", lambda _: self._heard.add("a scene"), RELIABLE
        )
        node.create_subscription(String, "wary/console", self._tell_console, LATCHED)
        self._start(*(name for name in profile.nodes if name != "sim"))
        return self

    def __exit__(self, *_: object) -> None:
        stop(self._running)
        self.operator.close()

    def _hear(self, beat: Any) -> None:
        self._heard.add(beat.node)
        if beat.node == "mission" and not beat.problem:
            self._heard.add("a ready mission")

    def _tell_console(self, address: Any) -> None:
        print(f"The console is at {with_token(address.data)}", file=sys.stderr, flush=True)

    def _start(self, *names: str) -> None:
        with self._log.open("ab") as log:
            self._running |= start([p for p in self._processes if p.name in names], log.fileno())

    def _check(self) -> None:
        for name, process in self._running.items():
            if process.poll() is not None:
                last_words = self._log.read_text(errors="replace").strip().splitlines()[-1:]
                raise UnavailableError(
                    f"the {name} node has ended: {''.join(last_words)} (see {self._log})"
                )

    def _wait_for(self, names: set[str]) -> None:
        deadline_s, told_s = time.monotonic() + _START_S, time.monotonic()
        while missing := ", ".join(sorted(names - self._heard)):
            self._check()
            if time.monotonic() > deadline_s:
                raise UnavailableError(f"still waiting for {missing}; see {self._log}")
            if time.monotonic() > told_s + 10:
                told_s = time.monotonic()
                _log.info("waiting for %s", missing)
            self.operator.spin(0.05)

    def hand_over(self, scenario: Scenario) -> None:
        """Until Ctrl-C."""
        self._stage(scenario)
        _log.info(
            'the robot is yours; try "%s". Ctrl-C ends it',
            scenario.orders[0].command if scenario.orders else "Go straight.",
        )
        with contextlib.suppress(KeyboardInterrupt):
            while True:
                self._check()
                self.operator.spin(0.2)

    def _stage(self, scenario: Scenario) -> None:
        write_json(self._scenario, scenario.model_dump())
        self._heard.discard("sim")
        self._start("sim")
        self._wait_for(set(self.profile.nodes))
        self.operator.wait(_DISCOVERY_S)
        signs = {"a scene", "a ready mission"}
        self._heard -= signs
        self._wait_for(signs)
        self.operator.trigger("wary/arm")

    def drive(self, scenario: Scenario, tell: Callable[[str], None]) -> Score:
        """It ends with the first order that is not done."""
        self._stage(scenario)
        outcomes: list[str] = []
        for order in scenario.orders:
            outcomes.append(self._carry_out(order, tell))
            if outcomes[-1] != "done":
                break
        self.operator.wait(_DISCOVERY_S)  # The robot comes to rest, and the scorer hears the end.
        stop({"sim": self._running.pop("sim")})
        return replace(Score(**read_json(self._report)), outcomes=outcomes)

    def _carry_out(self, order: Order, tell: Callable[[str], None]) -> str:
        answers, asked = list(order.answers), list[str]()

        def on_status(status: str, is_question: bool) -> None:
            tell(f"wary: {status}")
            asked.extend([status] * is_question)

        tell(f"operator: {order.command}")
        self.operator.command(order.command, on_status)
        deadline_s = time.monotonic() + _MAX_ORDER_S
        while (ending := self.operator.poll()) is None:
            self._check()
            if time.monotonic() > deadline_s or (asked and not answers):
                self.operator.cancel()
            elif asked:
                tell(f"operator: {answers[0]}")
                self.operator.answer(answers.pop(0))
            asked.clear()
        tell(f"wary: {ending[1]}")
        return ending[0]
