"""What the phrases of a command stand for, before they are put into legs."""

from dataclasses import dataclass
from typing import Literal

from wary.language.conditions import Facts


@dataclass(frozen=True)
class Order:
    """A `loose` one, a bare "go", gives way to any other in its leg. A `bare` one has no verb."""

    action: str
    loose: bool = False
    bare: bool = False


@dataclass(frozen=True)
class Deed:
    """One of the domain's skills."""

    skill: str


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
    relation: Literal["at", "up_to", "before", "after", "not"] = "at"
    further: bool = False


@dataclass(frozen=True)
class Aim:
    """A thing, or else a place's name. Its relation is a leg's, `toward`, `through` or `after`."""

    relation: str
    words: str
    is_thing: bool = True


@dataclass(frozen=True)
class Amount:
    """How far to drive on: as a `lead_up` to the leg's action, or else from its start.

    One that `is_slight` has no unit, and may be of a turn or of the pace.
    """

    distance_m: float | None = None
    count: int = 1
    uncounted: str = ""
    landmark: str | None = None
    lead_up: bool = False
    is_slight: bool = False


@dataclass(frozen=True)
class Proviso:
    """Facts that have to be over first. With `ordered`, waiting is a step even on its own."""

    over: Facts
    landmark: str | None
    ordered: bool = False


@dataclass(frozen=True)
class Angle:
    """One that a `skill` implies gives way to one that is said."""

    degrees: float
    skill: str = ""


@dataclass(frozen=True)
class Heading:
    """One that `is_faced` is only to be turned to, even with a verb such as "go"."""

    name: str
    is_faced: bool


@dataclass(frozen=True)
class Side:
    name: str


@dataclass(frozen=True)
class Pace:
    skill: str
    speed_mps: float = 0.0
    share: float = 0.0


@dataclass(frozen=True)
class Duration:
    seconds: float


Mark = Literal[
    "then", "or", "and", "but", "comma", "correction", "together", "defiance", "whichever",
    "polite", "remark",
]  # fmt: skip
Verb = Order | Deed | Vague
Detail = Place | Aim | Amount | Angle | Heading | Side | Pace | Duration
Piece = Verb | Detail | Ban | Proviso | Mark
Reading = tuple[tuple[Piece, ...], int]


@dataclass(frozen=True)
class Said:
    """A piece, read from the words `start` to `end`. With no piece, they are not understood."""

    piece: Piece | None
    start: int
    end: int
