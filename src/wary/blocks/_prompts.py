"""A command in its block world, as each kind of model is given it."""

from wary.blocks._facts import count_of, facts_of, words_of
from wary.blocks._world import COLOURS
from wary.blocks.data import Row
from wary.clarify.learned.linear import Case

# The parts of the paper's prompt, in its order and in other words.
_INTRODUCTION = (
    "You are a builder in the block world that the picture shows. You can go anywhere, and put "
    "blocks down or take them away. Decide whether the command below can be carried out as the "
    "world stands. If it leaves out a colour, a number, a direction or another detail, ask for it."
)
_TASKS = {
    "classify": "Say Yes if the command can be carried out, and No if something is missing.",
    "generate": "Say 'I can execute it.' if nothing is missing, or else ask one question.",
}
_USUAL_FACTS = ("place", "compass", "facing", "added", "found", "upright")


def multimodal_prompt(row: Row, task: str) -> str:
    return f"{_INTRODUCTION} {_TASKS[task]}\n{row.command}"


def text_prompt(row: Row, task: str, with_facts: bool) -> str:
    """With the paper's description, or with what code found out, which is shorter."""
    if not with_facts:
        return f"{task}: {row.world.description()}. {row.command}"
    facts = facts_of(row.command, row.world)
    found = {"missing": facts.missing, "too few": facts.too_few, "several": facts.one_of_several}
    notes = [f"{name} {colours[0]}" for name, colours in found.items() if colours]
    return f"{task}: {row.command} | {sum(row.world.counts.values())} blocks {' '.join(notes)}"


def encoder_prompt(row: Row) -> str:
    """The command, and what only the world can tell about it."""
    return text_prompt(row, "", with_facts=True).removeprefix(": ")


def linear_case(row: Row) -> Case:
    """A colour counts only by whether the world has it, as if the colours were permuted."""
    words, flags = words_of(row.command), facts_of(row.command, row.world).flags()
    flags |= {f"no {name}" for name in _USUAL_FACTS if name not in flags}
    flags |= {
        f"length {min(len(words) // 5, 6)}",
        f"size {min(sum(row.world.counts.values()) // 4, 4)}",
    }
    plain = [f"<{bool(count_of(w, row.world))}>" if w in COLOURS else w for w in words]
    return Case(plain, frozenset(flags))
