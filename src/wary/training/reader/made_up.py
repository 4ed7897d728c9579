"""Commands made from templates, and the slips of people who speak or type in haste."""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from num2words import num2words

from wary.command import HEADINGS
from wary.planning.menu import MAX_CLAUSES, NOTHING, THEN
from wary.support.files import read_text, read_yaml
from wary.support.resources import shipped

ASIDE, UNNAMED = "-", "thing"
_UNITS = {
    "feet": ["feet", "feet", "foot", "ft"],
    "meters": ["meters", "metres", "m", "meter"],
    "inches": ["inches"],
    "yards": ["yards"],
    "centimeters": ["cm", "centimeters"],
}
_JOINS = (", then ", " and ", " and then ", ", ", ". after that, ", ", and ", ". ", ", next ")
_FILLERS = "like|just|okay|so|well|please|now|kind of|you know|alright|maybe|robot|there|let's see"


@dataclass(frozen=True)
class MadeUp:
    """`kinds` are those of the things that it speaks of."""

    words: str
    plainly: str
    kinds: tuple[str, ...] = ()


def templates() -> list[tuple[str, str]]:
    lines = read_text(shipped("models", "reader", "templates.txt")).splitlines()
    pairs = (line.partition(" => ") for line in lines if line and not line.startswith("#"))
    return [(wording, reading) for wording, _, reading in pairs]


@cache
def slot_words() -> dict[str, Any]:
    return read_yaml(shipped("models", "reader", "slots.yaml"))


def _one_of(rng: random.Random, choices: str) -> str:
    return rng.choice(choices.split("|"))


def _distance(rng: random.Random) -> tuple[str, str]:
    number = rng.choice([rng.randint(1, 10), rng.randint(1, 30), 5 * rng.randint(1, 40), 1.5, 2.5])
    unit = rng.choices(list(_UNITS), [5, 4, 1, 1, 0.5])[0]
    return f"{number} {rng.choice(_UNITS[unit])}", f"{number} {unit}"


def _slots(rng: random.Random, kinds: list[str]) -> dict[str, Callable[[], tuple[str, str]]]:
    """For each, a way to draw it as it is said and as it is read."""
    listed = slot_words()

    def thing(among: str) -> tuple[str, str]:
        kinds.append(kind := _one_of(rng, among))
        if rng.random() < 0.04:  # Only what is in view tells what this is.
            return UNNAMED, kind
        own = listed["kinds"][kind]
        colour = f"{_one_of(rng, listed['colours'])} " * (rng.random() < float(own["coloured"]))
        return same(colour + _one_of(rng, own["nouns"]))

    def word(among: str) -> tuple[str, str]:
        return same(_one_of(rng, among))

    def same(value: object) -> tuple[str, str]:
        return str(value), str(value)

    def time() -> tuple[str, str]:
        number = rng.choice([rng.randint(2, 10), 5 * rng.randint(1, 12)])
        return f"{number} {_one_of(rng, 'seconds|seconds|secs')}", f"{number} s"

    count, (side, other) = rng.choice([2, 2, 3, 3, 4, 5]), rng.sample(["left", "right"], 2)
    return {
        "distance": lambda: _distance(rng),
        "angle": lambda: same(rng.choice([45, 90, 5 * rng.randint(1, 35), rng.randint(2, 179)])),
        "time": time,
        "side": lambda: same(side),
        "other": lambda: same(other),
        "heading": lambda: same(rng.choice([*HEADINGS, *HEADINGS[::2] * 2])),
        "nth": lambda: same(num2words(count, to="ordinal")),
        "number": lambda: same(count),
        **{slot: partial(thing, among) for slot, among in listed["things"].items()},
        **{slot: partial(word, among) for slot, among in listed["words"].items()},
    }


def filled(template: tuple[str, str], rng: random.Random) -> MadeUp:
    wording, reading = template
    wording = re.sub(r"\(([^()]*)\)", lambda own: _one_of(rng, own[1]), wording)
    kinds: list[str] = []
    draws = _slots(rng, kinds)
    for slot in dict.fromkeys(re.findall(r"{(\w+)}", f"{reading} {wording}")):
        said, read = draws[slot.removesuffix("2")]()
        wording, reading = (
            wording.replace(f"{{{slot}}}", said),
            reading.replace(f"{{{slot}}}", read),
        )
    return MadeUp(" ".join(wording.split()), reading, tuple(kinds))


def joined(first: MadeUp, second: MadeUp, rng: random.Random) -> MadeUp:
    """Or the first alone, where the two in a row would mean something else than each does."""
    clauses = [own for each in (first, second) for own in each.plainly.split(f" {THEN} ")]
    is_loose = {NOTHING, "stop", "wait", "go straight"}.intersection(clauses)
    if is_loose or len(clauses) > MAX_CLAUSES or first.plainly == second.plainly:
        return first
    words = first.words.rstrip(".") + rng.choice(_JOINS) + second.words
    return MadeUp(words, f" {THEN} ".join(clauses), first.kinds + second.kinds)


def with_slips(own: MadeUp, asides: Sequence[str], rng: random.Random) -> str:
    """The words that the reading needs stay whole."""
    words = own.words.split()
    for _ in range(rng.choice([0, 0, 1, 1, 2])):
        at = rng.randrange(len(words))
        word, cut = words[at], rng.randrange(len(words[at]))
        is_spare = word.isalpha() and len(word) > 3 and word.lower() not in own.plainly
        words[at : at + 1] = rng.choice([
            [word[: cut + 1], word] if word.isalpha() else [word],
            [*words[at : at + rng.randint(1, 2)], word],
            [_one_of(rng, _FILLERS), word],
            [*filter(str.isalpha, [rng.choice(rng.choice(asides).split())]), word],
            [word[:cut] + word[cut + 1 :] if is_spare else word],
        ])  # fmt: skip
    text = " ".join(words)
    if rng.random() < 0.2:
        text = _one_of(rng, ", |. | ").join(rng.sample([text, rng.choice(asides)], 2))
    return re.sub(r"[.,?!](?!\d)", "", text) if rng.random() < 0.25 else text
