"""What the robot believes about the world: three-valued facts, and the objects behind them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from itertools import product

from wary._schema import identifier, suggestion
from wary.domain import Domain
from wary.errors import BadInputError

# Each unsure fact doubles the scenes to check.
MAX_UNSURE_FACTS = 12

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the frame's width and height."""


class State(str, Enum):
    PRESENT = "present"
    ABSENT = "absent"
    UNSURE = "unsure"


@dataclass(frozen=True)
class SeenObject:
    label: str
    box: Box
    confidence: float
    score: float
    matters: bool


@dataclass(frozen=True)
class Scene:
    """One look at the world.

    `chances` holds each fact's calibrated chance of being true, where perception gives one.
    `fault` says why the frame could not be used; every fact is then unsure.
    """

    facts: Mapping[str, State]
    chances: Mapping[str, float] = field(default_factory=dict)
    objects: tuple[SeenObject, ...] = ()
    score: float = 1.0
    fault: str = ""
    stamp_s: float = 0.0

    @classmethod
    def of(cls, domain: Domain, sees: Iterable[str] = (), unsure: Iterable[str] = ()) -> "Scene":
        """A scene from the names of the facts that are present, and of those in doubt."""
        facts = dict.fromkeys(domain.facts, State.ABSENT)
        for names, state in ((sees, State.PRESENT), (unsure, State.UNSURE)):
            for name in map(identifier, names):
                if name not in facts:
                    raise BadInputError(f"unknown fact '{name}'{suggestion(name, facts)}")
                facts[name] = state
        for variable in domain.variables.values():
            candidates = [name for name in variable.cycle if facts[name] != State.ABSENT]
            if len(candidates) > 1:
                facts |= dict.fromkeys(candidates, State.UNSURE)
        return cls(facts)

    def named(self, state: State) -> tuple[str, ...]:
        return tuple(name for name, own in self.facts.items() if own == state)

    def plausible(self, domain: Domain) -> list[frozenset[str]]:
        """Every way to settle the unsure facts, fewest facts first.

        A fact that this scene does not mention counts as unsure.
        """
        unsure = [n for n in domain.facts if self.facts.get(n) not in (State.PRESENT, State.ABSENT)]
        settled = Scene.of(domain, self.named(State.PRESENT), unsure)
        present, doubtful = settled.named(State.PRESENT), settled.named(State.UNSURE)
        if len(doubtful) > MAX_UNSURE_FACTS:
            raise BadInputError(
                f"{len(doubtful)} facts are unsure; at most {MAX_UNSURE_FACTS} may be"
            )
        worlds = (
            frozenset([*present, *filter(None, choice)])
            for choice in product(*[("", name) for name in doubtful])
        )
        cycles = [set(variable.cycle) for variable in domain.variables.values()]
        return sorted((w for w in worlds if all(len(w & c) <= 1 for c in cycles)), key=len)
