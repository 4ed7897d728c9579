"""Finds the clauses that only tell or explain: "that is my friend", "so that I can get out"."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from wary.language.command._orders import OrderGrammar
from wary.language.command._pieces import Aim, Pace, Said, Verb

_ARTICLES = ("the", "a", "an", "my", "our", "your")


def with_remarks(grammar: OrderGrammar, said: list[Said]) -> list[Said]:
    """Only words that cannot be read otherwise become one, up to the end of their clause."""
    clauses = (list(own) for _, own in groupby(said, lambda own: own.piece == "comma"))
    read: list[Said] = []
    for clause in clauses:
        # "That is my friend, next to the cart" goes on telling.
        goes_on = [own.piece for own in read[-2:-1]] == ["remark"] and len(clause) == 1
        is_aside = goes_on and isinstance(clause[0].piece, Aim)
        read += [replace(clause[0], piece="remark")] if is_aside else _clause(grammar, clause)
    return read


def _clause(grammar: OrderGrammar, clause: list[Said]) -> list[Said]:
    unread = next((at for at, own in enumerate(clause) if own.piece is None), None)
    if (
        unread is None
        or any(own.piece == "defiance" for own in clause)
        or clause[0].piece == "correction"
    ):
        return clause
    end = clause[-1].end
    for at, own in enumerate(clause[: unread + 1]):
        opens = all(earlier.piece in ("polite", "and", "but") for earlier in clause[:at])
        tells = opens and not isinstance(own.piece, Verb) and _tells(grammar, own.start, end)
        is_paced = at > 0 and isinstance(clause[at - 1].piece, Pace)  # "Slow down for the bump"
        explains = grammar.text.at(own.start, "so_as", *["for"] * is_paced) and end > own.start + 1
        # Speech has no commas: "pull over I feel sick".
        is_told = (
            own.piece != "correction"
            and grammar.text.at(own.start, "speaker")
            and not any(map(grammar.orders_at, range(own.start, end)))
        )
        if (tells or explains or is_told) and not any(_weighty(grammar, own.start, end)):
            return [*clause[:at], Said("remark", own.start, end)]
    return clause


def _tells(grammar: OrderGrammar, start: int, end: int) -> bool:
    """It has a subject and a verb, which an order has not."""
    text = grammar.text
    has_verb = any(text.at(at, "remark_verb") for at in range(start + 1, end))
    is_named = grammar.words[start].article in _ARTICLES or grammar.named(start)
    has_subject = is_named or text.at(start + 1, "remark_verb") or text.at(start, "next", "it")
    return bool(text.at(start, "speaker") or (has_subject and has_verb))


def _weighty(grammar: OrderGrammar, start: int, end: int) -> Iterator[bool]:
    """For each word, whether it may change what is to be done, or where."""
    text, domain = grammar.text, grammar.domain
    is_of_another = bool(grammar.named(start) or text.at(start, "someone"))
    for at in range(start, end):
        is_of_another &= not text.at(at, "ourselves")
        signals = any(not own.value <= grammar.can_go for own in text.at(at, "thing"))
        is_counted = text.at(at, "nth", "next") and text.at(at + 1, "landmark", "stretch", "short")
        is_number = text.at(at, "number") and text.words[at] != "one"
        wonders = at > start and at + 1 in text.past(at - 1, "wonder")
        yield bool(
            (text.at(at, "weighty", "demand") and not wonders) or signals or is_counted or is_number
        )
        ways = [own for verb in text.past(at, "go", "make") for own in text.at(verb, "short")]
        turns = any(
            domain.actions[own.value].motion.turn_deg for own in [*text.at(at, "action"), *ways]
        )
        is_a_side = text.at(at - 1, "preposition") or text.at(
            at + 1, "side_noun", "path_place", "here"
        )
        turns = turns or bool(text.at(at, "side_word") and not is_a_side)
        yield bool(turns or text.at(at, "vague_turn")) and not is_of_another
        yield bool(text.at(at, "negation")) and not any(map(grammar.named, range(start, at)))
