"""Questions that are put together from the command's and the world's own words."""

import re

from wary.blocks._facts import FOREIGN_COLOURS, Facts, words_of
from wary.blocks._world import COLOURS, BlockWorld
from wary.blocks.categories import CATEGORIES
from wary.domain.wording import listed

_THINGS = re.compile(
    r"(tower|column|row|stack|pile|wall|arrow|cross|square|cube|box|line|letter|shape)(e?s)?"
)


def possible_categories(facts: Facts) -> list[str]:
    """Those that the facts do not rule out."""
    ruled_out = {
        "BLOCK MISSING": not (
            facts.missing or facts.too_few or facts.foreign or "empty" in facts.says
        ),
        "BLOCK": "empty" in facts.says,
        "VERTICAL-HORIZONTAL": "adds" not in facts.says,
    }
    return [name for name in CATEGORIES if not ruled_out.get(name)]


def _blocks(colours: list[str]) -> str:
    return f"the {colours[-1]} blocks" if colours else "the blocks"


def _about_missing(facts: Facts, world: BlockWorld) -> str:
    there = [colour for colour in COLOURS if world.counts[colour]]
    if facts.foreign:
        return f"There are no {facts.foreign[0]} blocks. Which color should I use?"
    if not there:
        return "There are no blocks on the board. Where should I start?"
    if facts.missing:
        gone = facts.missing[0]
        return f"There are no {gone} blocks, only {listed(there)} ones. Which blocks do you mean?"
    return f"There are not that many {facts.too_few[0]} blocks. Which blocks do you mean?"


def question_for(category: str, facts: Facts, world: BlockWorld) -> str:
    new, old = (
        _blocks(facts.uncounted or facts.added),
        facts.one_of_several + facts.some_of_several + facts.found,
    )
    if category == "BLOCK MISSING":
        return _about_missing(facts, world)
    verb = "place" if "adds" in facts.says else "take"
    which = f"{old[0]} " if old else ""
    return {
        "COLOR": "What color should the blocks be?",
        "NUMBER": f"How many {new.removeprefix('the ')} should I {verb}?",
        "VERTICAL-HORIZONTAL": f"Should {new} be placed vertically or horizontally?",
        "DIRECTION": f"In which direction should I place {new}?"
        if "adds" in facts.says
        else "Which direction should I be facing?",
        "SQUARE": f"Where should I place {new}?"
        if "adds" in facts.says
        else "Where exactly do you mean?",
        "BLOCK": f"Which {which}blocks should I destroy?"
        if "removes" in facts.says
        else f"Which {which}block do you mean?",
    }[category]


def is_grounded(question: str, command: str, world: BlockWorld) -> bool:
    """Whether every colour and shape in a generated question is in the command or the world."""

    def things(text: str) -> set[str]:
        words = words_of(text)
        shapes = {found[1] for word in words if (found := _THINGS.fullmatch(word))}
        return shapes | {word for word in words if word in (*COLOURS, *FOREIGN_COLOURS)}

    return things(question) <= things(command) | {c for c in COLOURS if world.counts[c]}
