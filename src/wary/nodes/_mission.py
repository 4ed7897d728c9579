"""The mission node: runs the mission, with the other nodes behind its ports."""

import time
from typing import Any

from std_msgs.msg import String
from std_srvs.srv import Trigger
from wary_ros import msg
from wary_ros.action import Command

from wary.domain import load_domain
from wary.language.command import warm_up
from wary.mission import messages as m
from wary.mission.machine import correction_for
from wary.mission.resuming import offer_of
from wary.mission.runner import Runner
from wary.mission.state import Mission, Phase
from wary.nodes._goals import Goal, serve
from wary.nodes._ports import RosPorts
from wary.nodes.node import LATCHED, RELIABLE, WaryNode
from wary.nodes.to_ros import event_message, question_message, status_message
from wary.profile import Profile

_TICK_S = 0.1
_BY_OPERATOR = "Cancelled by the operator."


class MissionNode(WaryNode):
    def __init__(self, profile: Profile) -> None:
        domain = load_domain(profile.domain)
        warm_up(domain)
        super().__init__("mission", profile)
        state, peers = Mission(domain, profile), self.listen_to_peers()
        self._ports, self._understood = RosPorts(self), ""
        self._runner = Runner(state, self._ports, self._note, self._tell, time.monotonic, peers)
        self._goal: Goal | None = None
        self._told = msg.Status(phase=Phase.IDLE.value)
        self._was_ready = False
        self._statuses = self.ros.create_publisher(msg.Status, "wary/status", LATCHED)
        self._questions = self.ros.create_publisher(msg.Question, "wary/question", LATCHED)
        self.ros.create_subscription(
            String, "wary/answer", lambda text: self._runner.send(m.Answered(text.data)), RELIABLE
        )
        self._events = self.ros.create_publisher(msg.Event, "wary/event", RELIABLE)
        self.ros.create_subscription(msg.Junction, "wary/junction", self._on_junction, LATCHED)
        self.ros.create_subscription(
            String, "wary/outside_goal", lambda key: self._runner.send(m.Guarded(key.data)), 1
        )
        self.ros.create_subscription(msg.Progress, "wary/progress", self._on_progress, LATCHED)
        self.ros.create_service(Trigger, "wary/resume", self._on_resume)
        self.ros.create_service(Trigger, "wary/cancel", self._on_cancel_any)
        self._tell("Starting.")
        serve(self, Command, "wary/command", self._on_goal, self._on_cancel)
        self.every(_TICK_S, self._tick)

    def problem(self) -> str:
        silent = self._runner.silent_nodes()
        return f"Waiting for these nodes: {', '.join(silent)}." if silent else ""

    def summary(self) -> str:
        return str(self._told.text)

    def close(self) -> None:
        self._runner.send(m.Cancelled("The stack is shutting down."))

    def _on_junction(self, junction: Any) -> None:
        self._runner.send(m.Located(junction.line_ahead_m))

    def _on_progress(self, progress: Any) -> None:
        self._runner.send(m.Placed(progress.plan_id, progress.footing or None))
        self._tell(self._told.text)

    def _on_resume(self, *_: Any) -> Any:
        offer = offer_of(self._runner.state)
        refusal = self._runner.hold_reason() or offer.refusal
        if refusal or not offer.way:
            words = refusal or "There is nothing to resume; give a new command."
            return Trigger.Response(success=False, message=words)
        self._runner.send(m.Resumed())
        return Trigger.Response(success=True, message=f"Going on: {offer.words}")

    def _on_cancel_any(self, *_: Any) -> Any:
        """A mission that was resumed has no goal to cancel."""
        self._runner.send(m.Cancelled(_BY_OPERATOR))
        return Trigger.Response(success=True)

    def _on_goal(self, goal: Goal) -> None:
        if correction_for(self._runner.state, goal.request.text):
            self._understood = ""
            self._runner.send(m.Commanded(goal.request.text))
            reason = self._understood or self._runner.state.status
            goal.finish(True, outcome="done", reason=reason)
            return
        self._runner.send(m.Cancelled("A new command has replaced this one."))
        self._goal = goal
        self._runner.send(m.Commanded(goal.request.text))

    def _on_cancel(self, goal: Goal) -> None:
        if goal is self._goal:
            self._runner.send(m.Cancelled(_BY_OPERATOR))
        goal.finish(False, outcome="cancelled", reason=_BY_OPERATOR)

    def _tick(self) -> None:
        if not self._was_ready and not self.problem():
            self._was_ready = True
            self._tell(self._runner.state.status)
        self._runner.tick()

    def _note(self, turn: m.Turn) -> None:
        if turn.kind != "plan":  # The gate publishes those.
            self._events.publish(event_message(turn))
        if turn.kind == "reading":
            self._understood = turn.text
        if turn.kind == "picture":
            self._ports.send_picture()
        if turn.kind == "end" and self._goal:
            self._goal.finish(turn.result == "done", outcome=turn.result, reason=turn.text)
            self._goal = None

    def _tell(self, text: str) -> None:
        state, before = self._runner.state, self._told
        self._told = status = status_message(state, text)
        if status.request != before.request and Phase.ASKING in (before.phase, state.phase):
            self._questions.publish(question_message(state.question))
        if status != before:
            self._statuses.publish(status)
        if (status.phase, status.request, text) == (before.phase, before.request, before.text):
            return
        self.log.info(text)
        if self._goal and state.phase != Phase.IDLE:
            self._goal.report(status=status, question=question_message(state.question))
