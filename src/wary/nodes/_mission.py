"""The mission node: feeds the state machine, and carries its effects out over ROS."""

import math
import time
from typing import Any

from std_msgs.msg import String
from wary_ros import msg
from wary_ros.action import Command

from wary.domain import load_domain
from wary.language.lexicon import lexicon_of
from wary.mission import messages as m
from wary.mission.machine import Mission, Phase, step
from wary.nodes._events import event_message
from wary.nodes._goals import Goal, serve
from wary.nodes._requests import Call, Requests
from wary.nodes.node import LATCHED, RELIABLE, SCENE_NODES, Peers, WaryNode
from wary.nodes.to_ros import question_message
from wary.profile import Profile

_TICK_S = 0.1
# Longer than the executor's limit: a busy model can delay its node's heartbeat, and the robot
# stands while it is waited for.
_PEER_TIMEOUT_S = 4.0


class MissionNode(WaryNode):
    def __init__(self, profile: Profile) -> None:
        domain = load_domain(profile.domain)
        lexicon_of(domain)  # Takes seconds the first time, which no callback may.
        super().__init__("mission", profile)
        self._state = Mission(domain, profile)
        self._peers = Peers(self)
        self._requests = Requests(self, self._peers, self._handle, self._tell)
        self._goal: Goal | None = None
        self._told = ("", "")
        self._was_ready = False
        self._statuses = self.ros.create_publisher(msg.Status, "wary/status", LATCHED)
        self._questions = self.ros.create_publisher(msg.Question, "wary/question", LATCHED)
        self.ros.create_subscription(
            String, "wary/answer", lambda text: self._handle(m.Answered(text.data)), RELIABLE
        )
        self._events = self.ros.create_publisher(msg.Event, "wary/event", RELIABLE)
        self.ros.create_subscription(msg.Junction, "wary/junction", self._on_junction, LATCHED)
        self._tell("Starting.")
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

    def _on_junction(self, junction: Any) -> None:
        self._state, _ = step(self._state, m.Located(junction.line_ahead_m), time.monotonic())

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
        call, limit_s = self._requests.call, self.profile.mission.reply_timeout_s
        if held := self._peers.problem("base"):
            self._handle(m.Blocked(held))
        elif call and (gone := self._gone(call)):
            self._handle(m.Failed(call.request, f"The {gone} node has stopped answering."))
        elif call and not call.sent and time.monotonic() - call.made_s > limit_s:
            self._handle(m.Failed(call.request, f"The {call.peer} node did not answer."))
        elif call and not call.sent:
            self._tell(f"Waiting for the {call.peer} node.")
        self._handle(m.Tick())

    def _gone(self, call: Call) -> str:
        """A node that has started afresh knows nothing of the request."""
        if call.sent and call.instance != self._peers.instance(call.peer):
            return call.peer
        needed = [call.peer, *(name for name in SCENE_NODES if name in self.profile.nodes)]
        return next(
            (n for n in needed if _PEER_TIMEOUT_S < self._peers.silence_s(n) < math.inf), ""
        )

    def _handle(self, event: m.Event) -> None:
        before = self._state
        self._state, effects = step(before, event, time.monotonic())
        if self._state is before:
            return
        if noted := event_message(before, event):
            self._events.publish(noted)
        if Phase.ASKING in (before.phase, self._state.phase):
            self._questions.publish(question_message(self._state.question))
        self._told = ("", "")
        self._tell(self._state.status)
        for effect in effects:
            match effect:
                case m.Abandon() | m.Ask():
                    self._requests.abandon()
                case m.Finish(outcome, reason):
                    self._events.publish(msg.Event(kind=msg.Event.END, result=outcome, text=reason))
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
