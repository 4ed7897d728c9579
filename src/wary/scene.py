"""What the robot believes about the world: three-valued facts, and the objects behind them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from itertools import product

from wary.domain import Domain
from wary.errors import BadInputError
from wary.support.schema import identifier, suggestion

__all__ = ["Box", "Road", "Scene", "SeenObject", "State"]

# Each unsure fact doubles the scenes to list. The gate lists none, and has no such limit.
MAX_UNSURE_FACTS = 12
# A light's lamps are round, or are arrows.
FACES = ("round", "left", "right", "straight")
# A box tells its distance only to within this ratio. One that differs more is of another place.
SAME_RANGE_RATIO = 1.6
# The label of what is on the way ahead, and looks like no ground and no known thing.
UNKNOWN = "unknown"

COLOURS = (
    "red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "white", "grey", "black",
)  # fmt: skip

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the frame's width and height."""


class State(str, Enum):
    PRESENT = "present"
    ABSENT = "absent"
    UNSURE = "unsure"


def height_of(box: Box) -> float:
    return box[3] - box[1]


def lies_on(box: Box, other: Box) -> bool:
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    return other[0] < x < other[2] and other[1] < y < other[3]


def way_of(turn_deg: float, keep: str) -> str:
    """The arrow that a manoeuvre follows. A U-turn crosses the oncoming lane.

    >>> [way_of(turn_deg, keep="left") for turn_deg in (0, 90, 180)]
    ['straight', 'left', 'right']
    """
    if abs(turn_deg) > 135:
        return "left" if keep == "right" else "right"
    return "left" if turn_deg > 0 else "right" if turn_deg < 0 else "straight"


def governs(faces: Iterable[str], way: str) -> State:
    """Whether a light that may have these faces speaks to that way. One that is unread does."""
    fits = [face in ("round", way) for face in faces]
    return State.PRESENT if all(fits) else State.UNSURE if any(fits) else State.ABSENT


@dataclass(frozen=True)
class SeenObject:
    """`facts` are those that this object alone keeps from being absent.

    Its place counts from the robot's centre, and is NaN where the picture cannot tell.
    `sure` are the facts that it alone would make present, and `top_m` is its top over the ground.
    `faces` are those of FACES that a light may have. It has none where they are not read.
    `in_view` names the variables that it surely is, even if its state is unsure.
    `colours` has its share of each of COLOURS, where they were read.
    """

    label: str
    box: Box
    confidence: float
    score: float
    matters: bool
    facts: tuple[str, ...] = ()
    ahead_m: float = math.nan
    left_m: float = math.nan
    width_m: float = math.nan
    sure: tuple[str, ...] = ()
    top_m: float = 0.0
    faces: tuple[str, ...] = ()
    in_view: tuple[str, ...] = ()
    colours: tuple[float, ...] = ()


@dataclass(frozen=True)
class Road:
    """The road's shape, in metres from the robot's centre. A measure that is not seen is 0.

    Our road's edges lie `left_m` and `right_m` to the left, so the second is negative.
    The stop line lies `line_m` ahead, and a cross street from `near_m` to `far_m`.
    """

    left_m: float = 0.0
    right_m: float = 0.0
    line_m: float = 0.0
    near_m: float = 0.0
    far_m: float = 0.0


@dataclass(frozen=True)
class Scene:
    """One look at the world.

    `chances` holds each fact's calibrated chance of being true, where perception gives one.
    `in_view` names the variables that are surely there, even if their state is unsure.
    `fault` says why the frame could not be used; every fact is then unsure.
    `looks` tells, in words, of each further look that went into the scene.
    `unfamiliar` is set where the place does not look like the one that was calibrated for.
    `repeated` is set where the frame is the one before it, to the last bit.
    `view_deg` holds the bearings of the frame's left and right edges, and the rise of its top.
    `close_ahead` says whether something stands right before the camera, whatever it is.
    """

    facts: Mapping[str, State]
    chances: Mapping[str, float] = field(default_factory=dict)
    objects: tuple[SeenObject, ...] = ()
    score: float = 1.0
    fault: str = ""
    stamp_s: float = 0.0
    in_view: frozenset[str] = frozenset()
    looks: tuple[str, ...] = ()
    unfamiliar: bool = False
    repeated: bool = False
    view_deg: tuple[float, float, float] = (0.0, 0.0, 0.0)
    close_ahead: State | None = None
    road: Road = Road()

    @classmethod
    def of(cls, domain: Domain, sees: Iterable[str] = (), unsure: Iterable[str] = ()) -> "Scene":
        """A scene from the names of the facts that are present, and of those in doubt."""
        facts = dict.fromkeys(domain.facts, State.ABSENT)
        for names, state in ((sees, State.PRESENT), (unsure, State.UNSURE)):
            for name in map(identifier, [names] if isinstance(names, str) else names):
                if name not in facts:
                    raise BadInputError(f"unknown fact '{name}'{suggestion(name, facts)}")
                facts[name] = state
        for variable in domain.variables.values():
            candidates = [name for name in variable.cycle if facts[name] != State.ABSENT]
            if len(candidates) > 1:
                facts |= dict.fromkeys(candidates, State.UNSURE)
        return cls(facts)

    @classmethod
    def unusable(cls, domain: Domain, fault: str, stamp_s: float = 0.0) -> "Scene":
        return cls(
            dict.fromkeys(domain.facts, State.UNSURE), score=0.0, fault=fault, stamp_s=stamp_s
        )

    def named(self, state: State) -> tuple[str, ...]:
        return tuple(name for name, own in self.facts.items() if own == state)

    def has_variable(self, domain: Domain, name: str) -> bool:
        states = domain.variables[name].cycle
        return name in self.in_view or any(self.facts.get(s) == State.PRESENT for s in states)

    def shows(self, domain: Domain, landmark: str) -> bool:
        """Whether the landmark is surely in view. One that cannot be seen is taken on trust."""
        facts = set(domain.landmarks[landmark].facts)
        whole = [set(domain.variables[name].cycle) for name in self.in_view]
        seen = not facts.isdisjoint(self.named(State.PRESENT)) or any(v <= facts for v in whole)
        return seen or not facts

    def settled(self, domain: Domain) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The facts that are present and those in doubt, as is any that the scene leaves out."""
        unsure = [n for n in domain.facts if self.facts.get(n) not in (State.PRESENT, State.ABSENT)]
        settled = Scene.of(domain, self.named(State.PRESENT), unsure)
        return settled.named(State.PRESENT), settled.named(State.UNSURE)

    def plausible(self, domain: Domain) -> list[frozenset[str]]:
        """Every way to settle the unsure facts, fewest facts first."""
        present, doubtful = self.settled(domain)
        if len(doubtful) > MAX_UNSURE_FACTS:
            raise BadInputError(
                f"{len(doubtful)} facts are unsure; at most {MAX_UNSURE_FACTS} may be"
            )
        worlds = (
            frozenset([*present, *filter(None, choice)])
            for choice in product(*[("", name) for name in doubtful])
        )
        cycles = [set(variable.cycle) for variable in domain.variables.values()]
        there = [
            cycle
            for name, cycle in zip(domain.variables, cycles, strict=True)
            if name in self.in_view and cycle & set(doubtful)
        ]
        possible = (w for w in worlds if all(len(w & cycle) <= 1 for cycle in cycles))
        return sorted((w for w in possible if all(w & cycle for cycle in there)), key=len)
