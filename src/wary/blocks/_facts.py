"""What can be checked in code about a command: is the block that it names there, and only one?"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from num2words import num2words
from rapidfuzz import process
from rapidfuzz.distance import OSA

from wary.blocks._world import COLOURS, BlockWorld

FOREIGN_COLOURS = ("white", "black", "pink", "brown", "grey", "gray", "gold", "silver")
_NUMBERS = {"a": 1, "an": 1, "another": 1, "single": 1} | {num2words(n): n for n in range(1, 21)}
_ADDS = {"place", "placed", "put", "build", "built", "add", "stack", "make", "create"}
_ADDS |= {"replace", "fill", "extend", "connect", "surround"}
_REMOVES = {"destroy", "destroyed", "remove", "break", "broke", "delete", "erase", "take"}
_POINTS = {"the", "each", "every", "all", "existing", "that", "those", "these", "both"}
_LINKS = {"of", "to", "on", "at", "with", "from", "by", "and", "in"}
_LINKS |= {"under", "above", "below", "beside", "atop", "between"}
_NOUNS = re.compile(r"(block|box|cube|brick|square|one)(e?s)?")
_PICKS_ONE = re.compile(
    r"\b(\w*most|\w+est|top|bottom|upper|lower|middle|cent\w+|left|right|first|second|third|last"
    r"|each|every|all|new|\w*(?:north|south|east|west)\w*)\b"
)
_KINDS = {
    "place": r"a?top|under\w*|above|below|beneath|next|beside|between|behind|front|side|corner"
    r"|cent\w+|middle|edge|left|right|around|replace|(north|south|east|west)\w*",
    "compass": r"\w*(?:north|south|east|west)\w*",
    "facing": r"fac\w+|look\w*",
    "relative": r"left\w*|right\w*|front|behind|back",
    "beside": r"next|beside\w*|near|adjacent|side",
    "flat": r"horizontal\w*|row|line",
    "upright": r"vertical\w*|stack\w*|column|tower|top|pile",
}


def words_of(command: str) -> list[str]:
    """In lower case, with misspelt colours put right and sentence ends kept."""

    def mended(word: str) -> str:
        if len(word) < 5 or word in ("greet", "range", "fellow", "blues"):
            return word
        close = process.extractOne(word, COLOURS, scorer=OSA.distance, score_cutoff=1)
        return close[0] if close else word

    return [mended(word) for word in re.findall(r"[^\W\d_]+|\d+|[.;]", command.lower())]


@dataclass(frozen=True)
class Mention:
    """`is_old` says that the blocks are spoken of as being there already."""

    colour: str
    is_old: bool
    count: int | None
    is_plural: bool
    is_picked: bool
    verb: str


def _mentions(words: list[str]) -> Iterator[Mention]:
    verb = ""
    for at, word in enumerate(words):
        verb = "add" if word in _ADDS else "remove" if word in _REMOVES else verb
        if word not in COLOURS:
            continue
        start = at
        while (
            start and at - start < 5 and words[start - 1] not in {*_LINKS, *_ADDS, *_REMOVES, "."}
        ):
            start -= 1
        before, after = words[start:at], words[at + 1 : at + 7]
        counts = [int(w) if w.isdecimal() and len(w) < 4 else _NUMBERS.get(w) for w in before]
        count = next(filter(None, reversed(counts)), None)
        link = words[start - 1] if start else ""
        is_place = link in _LINKS - {"of", "with", "and", "by", "in"} and not count
        is_place |= (
            words[max(start - 2, 0) : start] in (["top", "of"], ["side", "of"]) and not count
        )
        yield Mention(
            colour=word,
            is_old=bool(_POINTS.intersection(before))
            or is_place
            or (verb == "remove" and link != "with"),
            count=count,
            is_plural=bool(after) and after[0].endswith("s"),
            is_picked=bool(_PICKS_ONE.search(" ".join([*before, *after[1:]]))),
            verb=verb,
        )


@dataclass
class Facts:
    """Each list holds colours. `says` holds the kinds of word that the command has."""

    missing: list[str] = field(default_factory=list)
    too_few: list[str] = field(default_factory=list)
    one_of_several: list[str] = field(default_factory=list)
    some_of_several: list[str] = field(default_factory=list)
    uncounted: list[str] = field(default_factory=list)
    found: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)
    foreign: list[str] = field(default_factory=list)
    says: set[str] = field(default_factory=set)

    def flags(self) -> set[str]:
        return {name for name, own in vars(self).items() if own and name != "says"} | self.says


def count_of(colour: str, world: BlockWorld) -> int:
    """People take the game's orange for yellow."""
    return world.counts[colour] or (world.counts["orange"] if colour == "yellow" else 0)


def facts_of(command: str, world: BlockWorld) -> Facts:
    words, facts = words_of(command), Facts()
    for mention in _mentions(words):
        colour, there = mention.colour, count_of(mention.colour, world)
        if not mention.is_old:
            facts.added.append(colour)
            facts.uncounted += [colour] * (mention.is_plural and not mention.count)
        elif colour not in facts.added and colour not in facts.missing:
            wanted = mention.count or (0 if mention.is_plural else 1)
            if not there:
                facts.missing.append(colour)
            elif wanted > there:
                facts.too_few.append(colour)
            elif 0 < wanted < there and not mention.is_picked:
                (facts.one_of_several if wanted == 1 else facts.some_of_several).append(colour)
            else:
                facts.found.append(colour)
    facts.foreign = [word for word in words if word in FOREIGN_COLOURS]
    facts.says = {
        kind for kind, pattern in _KINDS.items() if any(re.fullmatch(pattern, w) for w in words)
    }
    facts.says |= {
        name for name, verbs in (("adds", _ADDS), ("removes", _REMOVES)) if verbs & set(words)
    }
    facts.says |= {"block"} if any(map(_NOUNS.fullmatch, words)) else set()
    facts.says |= set() if any(world.counts.values()) else {"empty"}
    return facts
