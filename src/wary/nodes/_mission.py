"""The mission node: feeds the state machine, and carries its effects out over ROS."""

import math
import time

from std_msgs.msg import String
from wary_ros import msg
from wary_ros.action import Command

from wary.domain import load_domain
from wary.language._lexicon import lexicon_of
from wary.mission import _messages as m
from wary.mission._machine import Mission, Phase, step
from wary.nodes._convert import question_message
from wary.nodes._goals import Goal, serve
from wary.nodes._node import LATCHED, RELIABLE, Peers, WaryNode
from wary.nodes._requests import Requests
from wary.profile import Profile

_TICK_S = 0.1
# Longer than the executor's limit: a busy model can delay its node's heartbeat, and the robot
# stands while it is waited for.
_PEER_TIMEOUT_S = 10.0


class MissionNode(WaryNode):
    def __init__(self, profile: Profile) -> None:
        domain = load_domain(profile.domain)
        lexicon_of(domain)  # Takes seconds the first time, which no callback may.
        super().__init__("mission", profile)
        self._state = Mission(domain, profile)
        self._peers = Peers(self)
        self._requests = Requests(self, self._handle, self._tell)
        self._goal: Goal | None = None
        self._told = ("", "")
        self._was_ready = False
        self._statuses = self.ros.create_publisher(msg.Status, "wary/status", LATCHED)
        self._questions = self.ros.create_publisher(msg.Question, "wary/question", LATCHED)
        self.ros.create_subscription(
            String, "wary/answer", lambda text: self._handle(m.Answered(text.data)), RELIABLE
        )
        serve(self, Command, "wary/command", self._on_goal, self._on_cancel)
        self.every(_TICK_S, self._tick)

    def problem(self) -> str:
        silent = [
            name for name in self.profile.nodes if self._peers.silence_s(name) > _PEER_TIMEOUT_S
        ]
        return f"Waiting for these nodes: {', '.join(silent)}." if silent else ""

    def summary(self) -> str:
        return self._told[1]

    def close(self) -> None:
        self._handle(m.Cancelled("The stack is shutting down."))

    def _on_goal(self, goal: Goal) -> None:
        self._handle(m.Cancelled("A new command has replaced this one."))
        self._goal = goal
        self._handle(m.Commanded(goal.request.text))

    def _on_cancel(self, goal: Goal) -> None:
        if goal is self._goal:
            self._handle(m.Cancelled("Cancelled by the operator."))
        goal.finish(False, outcome="cancelled", reason="Cancelled by the operator.")

    def _tick(self) -> None:
        if not self._was_ready and not self.problem():
            self._was_ready = True
            self._tell(self._state.status)
        self._requests.send_if_ready()
        call = self._requests.call
        if held := self._peers.problem("base"):
            self._handle(m.Blocked(held))
        elif call and _PEER_TIMEOUT_S < self._peers.silence_s(call.peer) < math.inf:
            self._handle(m.Failed(call.request, f"The {call.peer} node has stopped answering."))
        elif call and not call.sent:
            self._tell(f"Waiting for the {call.peer} node.")
        self._handle(m.Tick())

    def _handle(self, event: m.Event) -> None:
        before = self._state
        self._state, effects = step(before, event, time.monotonic())
        if self._state is before:
            return
        if Phase.ASKING in (before.phase, self._state.phase):
            self._questions.publish(question_message(self._state.question))
        self._told = ("", "")
        self._tell(self._state.status)
        for effect in effects:
            match effect:
                case m.Abandon() | m.Ask():
                    self._requests.abandon()
                case m.Finish(outcome, reason):
                    if self._goal:
                        self._goal.finish(outcome == "done", outcome=outcome, reason=reason)
                    self._goal = None
                case _:
                    self._requests.start(effect)

    def _tell(self, text: str) -> None:
        phase = self._state.phase
        if (phase.value, text) == self._told:
            return
        self._told = (phase.value, text)
        status = msg.Status(phase=phase.value, text=text)
        self._statuses.publish(status)
        self.log.info(text)
        if self._goal and phase != Phase.IDLE:
            self._goal.report(status=status, question=question_message(self._state.question))
