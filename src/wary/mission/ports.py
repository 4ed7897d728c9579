"""What the mission asks of the other parts. Each way of running it is one set of these ports."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from wary.clarify import Clarifier, Question
from wary.gate import Gate
from wary.judgement import Draft, Judgement
from wary.mission import messages as m
from wary.scene import Scene

_T = TypeVar("_T")


@dataclass(frozen=True)
class Reply(Generic[_T]):
    """A port may answer at once, later or never. An answer that comes too late is dropped."""

    give: Callable[[_T], None]
    fail: Callable[[str], None]
    report: Callable[[str], None]


class Ports(Protocol):
    def observe(self, request: m.Observe, reply: Reply[Scene]) -> None: ...

    def clarify(self, request: m.Clarify, reply: Reply[Question | None]) -> None: ...

    def propose(self, request: m.Propose, reply: Reply[m.Proposals]) -> None:
        """With no model, the grammar's own question stands."""
        reply.give(m.Proposals())

    def plan(self, request: m.MakePlan, reply: Reply[Draft]) -> None: ...

    def judge(self, request: m.Judge, reply: Reply[Judgement]) -> None: ...

    def follow(self, request: m.Follow, reply: Reply[tuple[m.Outcome, str]]) -> None:
        """Where there is no robot, the mission stays at its approved plan."""
        return

    def abandon(self) -> None:
        """Cancels whatever is under way."""
        return

    def set_pace(self, speed_mps: float) -> None:
        """For the leg under way, in the place of its own; 0 takes that back."""
        return

    def is_ready(self, node: str) -> bool:
        return True


class LocalPorts(Ports):
    """For a clarifier and a gate in this process.

    `offered` holds the next junction's actions, and `places` the names that the executor knows.
    """

    def __init__(self, clarifier: Clarifier, gate: Gate) -> None:
        self._clarifier, self._gate = clarifier, gate
        self.offered: Sequence[str] = ()
        self.places: Sequence[str] = ()
        self.judgements: list[Judgement] = []

    def clarify(self, request: m.Clarify, reply: Reply[Question | None]) -> None:
        known = self.offered, self.places
        reply.give(self._clarifier.question_about(request.command, request.scene, *known))

    def judge(self, request: m.Judge, reply: Reply[Judgement]) -> None:
        self.judgements.append(self._gate.judge(request.draft, request.scene, request.leg))
        reply.give(self.judgements[-1])
