"""What the phrases of a command stand for, before they are put into legs."""

from dataclasses import dataclass
from typing import Literal

from wary.language.conditions import Facts


@dataclass(frozen=True)
class Order:
    """A `loose` one, a bare "go", gives way to any other in its leg."""

    action: str
    loose: bool = False


@dataclass(frozen=True)
class Vague:
    """Motion with no direction; a turn, if `turns`."""

    turns: bool


@dataclass(frozen=True)
class Ban:
    actions: tuple[str, ...]


@dataclass(frozen=True)
class Place:
    """The `count`th landmark. One said to be the "next" may lie `further` on."""

    landmark: str | None
    count: int = 1
    relation: Literal["at", "up_to", "not"] = "at"
    further: bool = False


@dataclass(frozen=True)
class Amount:
    """How far to drive on: as a `lead_up` to the leg's action, or else from its start."""

    distance_m: float | None = None
    count: int = 1
    uncounted: str = ""
    landmark: str | None = None
    lead_up: bool = False


@dataclass(frozen=True)
class Proviso:
    """Facts that have to be over first. With `ordered`, waiting is a step even on its own."""

    over: Facts
    landmark: str | None
    ordered: bool = False


@dataclass(frozen=True)
class Angle:
    degrees: float


Mark = Literal[
    "then", "or", "and", "but", "comma", "correction", "together", "defiance", "whichever", "polite"
]
Piece = Order | Vague | Ban | Place | Amount | Proviso | Angle | Mark
Reading = tuple[tuple[Piece, ...], int]
