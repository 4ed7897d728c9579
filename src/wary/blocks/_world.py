"""A world of coloured blocks, and the same in words."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from num2words import num2words

from wary.errors import BadInputError

COLOURS = ("blue", "yellow", "green", "orange", "purple", "red")
_WEST_EDGE = -5
MAX_BLOCKS = 11 * 11 * 9
_MAX_CHARACTERS = 5000

Block = tuple[int, int, int, str]
"""x, y, z and the colour; y is the height, and 0 is the ground."""


@cache
def _numbers() -> dict[str, int]:
    spelt = {num2words(n).replace("-", " "): n for n in range(1, MAX_BLOCKS + 1)}
    return spelt | {"no": 0, "zero": 0, "a": 1, "an": 1, "a single": 1}


def _count_ending(words: list[str], colour: str) -> int:
    for ending in (" ".join(words[at:]) for at in range(len(words))):
        if ending in _numbers() or (ending.isdecimal() and len(ending) < 5):
            return int(_numbers().get(ending, ending))
    raise BadInputError(f"description: '{colour}' needs a count before it, as in 'two {colour}'")


@dataclass(frozen=True)
class BlockWorld:
    """`blocks` is None where only a description was given, which tells no more than the counts."""

    counts: Mapping[str, int]
    blocks: tuple[Block, ...] | None = None

    @classmethod
    def of(cls, blocks: Iterable[Block]) -> "BlockWorld":
        own = tuple((x, y, z, colour.strip().lower()) for x, y, z, colour in blocks)
        if len(own) > MAX_BLOCKS:
            raise BadInputError(f"a world holds at most {MAX_BLOCKS} blocks, not {len(own)}")
        counts = Counter(block[3] for block in own)
        for colour in set(counts) - set(COLOURS):
            raise BadInputError(f"unknown colour '{colour}'; there are {', '.join(COLOURS)}")
        return cls({colour: counts[colour] for colour in COLOURS}, own)

    @classmethod
    def described(cls, description: str) -> "BlockWorld":
        """
        >>> BlockWorld.described("There are no blue blocks, twenty-one red blocks").counts["red"]
        21
        """
        if len(description) > _MAX_CHARACTERS:
            raise BadInputError(f"description: it is longer than {_MAX_CHARACTERS} characters")
        words = re.findall(r"\w+|[,.;]", re.sub(r"\bmore\b", "", description.lower()))
        if not set(words) & set(COLOURS):
            raise BadInputError("description: it counts no blocks of any colour")
        counts = dict.fromkeys(COLOURS, 0)
        for at, colour in enumerate(words):
            if colour in COLOURS:
                counts[colour] += _count_ending(words[max(at - 6, 0) : at], colour)
        return cls(counts)

    def description(self) -> str:
        """The paper's example 1, word for word as its data set has it.

        There, a colour's blocks are all "on the ground" if one of them lies on the board's west
        edge, whatever their height.
        """
        parts = []
        for colour in COLOURS:
            count = num2words(self.counts[colour]) if self.counts[colour] else "no"
            parts.append(f"{count} {colour} blocks")
            if any(block[0] == _WEST_EDGE for block in self.coloured(colour)):
                parts.append(f"{count} of which are on the ground")
        return f"there are {', '.join(parts)}"

    def coloured(self, colour: str) -> list[Block]:
        return [block for block in self.blocks or () if block[3] == colour]
