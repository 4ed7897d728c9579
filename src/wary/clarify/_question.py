"""A question to the operator."""

from dataclasses import dataclass
from enum import Enum

from wary.command import Command, Leg
from wary.scene import SeenObject


class Category(str, Enum):
    DIRECTION = "DIRECTION"
    LANDMARK_MISSING = "LANDMARK_MISSING"
    NUMBER = "NUMBER"
    CONFLICT = "CONFLICT"
    RULE = "RULE"
    UNSUPPORTED = "UNSUPPORTED"
    TARGET = "TARGET"


@dataclass(frozen=True)
class Question:
    """About the command's leg number `leg`, from 0. A "yes" puts `offer` in that leg's place.

    Where it asks which thing is meant, each choice has its candidate, as seen at `stamp_s`.
    `proposals` are a model's readings of words that the grammar cannot read.
    """

    category: Category
    text: str
    choices: tuple[str, ...] = ()
    leg: int = 0
    offer: Leg | None = None
    candidates: tuple[SeenObject, ...] = ()
    stamp_s: float = 0.0
    proposals: tuple[Command, ...] = ()
