"""The one way to run a mission: it feeds the state machine, and passes its requests to ports."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from wary.mission import messages as m
from wary.mission.machine import step
from wary.mission.ports import Ports, Reply
from wary.mission.state import SERVED_BY, Mission
from wary.motion.watchdog import SCENE_NODES, WAS_STOPPED, Peers

# Longer than the executor's usual limit: a busy model can delay its node's heartbeat, and the
# robot stands while it is waited for.
_PEER_TIMEOUT_S = 4.0


@dataclass
class _Call:
    """`instance` is that of the node which took the request; None until it has been sent."""

    request: m.Request
    node: str
    made_s: float
    instance: str | None = None


class Runner:
    """`clock` is a steady one. `note` gets each decision, and `tell` each status.

    With `peers`, a request waits for its node, and fails if that node falls silent.
    """

    def __init__(
        self,
        state: Mission,
        ports: Ports,
        note: Callable[[m.Turn], None],
        tell: Callable[[str], None] = lambda _: None,
        clock: Callable[[], float] = lambda: 0.0,
        peers: Peers | None = None,
    ) -> None:
        self.state, self._ports, self._peers = state, ports, peers
        self._note, self._tell, self._clock = note, tell, clock
        self._call: _Call | None = None
        self._events: deque[m.Event] = deque()
        self._stops = 0
        self._timeout_s = max(_PEER_TIMEOUT_S, state.profile.executor.peer_timeout_s)

    def send(self, event: m.Event) -> None:
        """An event that a port sends while it is being asked waits for its turn."""
        self._events.append(event)
        if len(self._events) == 1:
            while self._events:
                self._handle(self._events[0])
                self._events.popleft()

    def _handle(self, event: m.Event) -> None:
        before = self.state
        self.state, effects = step(before, event, self._clock())
        if self._peers and any(
            isinstance(own, m.Turn) and own.kind == "command" for own in effects
        ):
            self._stops = self._peers["base"].stops
        if self.state.corrected_mps != before.corrected_mps:
            self._ports.set_pace(self.state.corrected_mps)
        if self.state.request != before.request:
            self._call = None
            if effects and isinstance(effects[0], m.Turn):  # A record begins with its command.
                self._note(effects[0])
                del effects[0]
            self._tell(self.state.status)
        for effect in effects:
            if isinstance(effect, m.Turn):
                self._note(effect)
            elif isinstance(effect, m.Abandon):
                self._ports.abandon()
            elif isinstance(effect, m.Request):
                self.ask(effect)

    def ask(self, request: m.Request) -> None:
        """For the state's own phase. Replay starts here, from a recorded state."""
        self._call = _Call(request, SERVED_BY[self.state.phase], self._clock())
        self._send_if_ready(self._call)

    def _send_if_ready(self, call: _Call) -> None:
        # A server can be seen before its replies can get back to us. A heartbeat comes later.
        instance = self._peers[call.node].instance if self._peers else "here"
        if not (instance and self._ports.is_ready(call.node)):
            return
        call.instance, ports, request = instance, self._ports, call.request

        def give(answer: Any) -> None:
            self.send(m.Replied(request.request, answer))

        reply = Reply(give, lambda reason: give(("failed", reason)), partial(self._report, call))
        match request:
            case m.Observe():
                ports.observe(request, reply)
            case m.Clarify():
                ports.clarify(request, reply)
            case m.Propose():
                ports.propose(request, reply)
            case m.MakePlan():
                ports.plan(request, reply)
            case m.Judge():
                ports.judge(request, reply)
            case m.Follow():
                ports.follow(request, reply)

    def _report(self, call: _Call, status: str) -> None:
        if call is self._call:
            self._tell(status)

    def hold_reason(self) -> str:
        """Why the base would not move, or nothing."""
        return self._peers["base"].problem if self._peers else ""

    def silent_nodes(self) -> list[str]:
        peers, nodes = self._peers, self.state.profile.nodes
        return [name for name in nodes if peers and peers.silence_s(name) > self._timeout_s]

    def tick(self) -> None:
        """Call it ten times a second."""
        if self._call and self._call.instance is None:
            self._send_if_ready(self._call)
        call, limit_s = self._call, self.state.profile.mission.reply_timeout_s
        if held := self.hold_reason():
            self.send(m.Cancelled(held, "blocked"))
        elif self._peers and self._peers["base"].stops > self._stops:
            self.send(m.Cancelled(WAS_STOPPED, "blocked"))
        elif call and (gone := self._gone(call)):
            self.send(m.Cancelled(f"The {gone} node has stopped answering.", "failed"))
        elif call and call.instance is None and self._clock() - call.made_s > limit_s:
            self.send(m.Cancelled(f"The {call.node} node did not answer.", "failed"))
        elif call and call.instance is None:
            self._tell(f"Waiting for the {call.node} node.")
        self.send(m.Tick())

    def _gone(self, call: _Call) -> str:
        """A node that has started afresh knows nothing of the request."""
        if not (peers := self._peers):
            return ""
        if call.instance not in (None, peers[call.node].instance):
            return call.node
        needed = [call.node, *(name for name in SCENE_NODES if name in self.state.profile.nodes)]
        return next((n for n in needed if self._timeout_s < peers.silence_s(n) < math.inf), "")
