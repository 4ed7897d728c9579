"""The one reader of command text: legs, and whatever else the words hold."""

from collections.abc import Collection

from wary.command import Command, Leg
from wary.domain import Domain
from wary.language.command._description import Description, description_of
from wary.language.command._drafts import Drafter
from wary.language.command._legs import LegWriter
from wary.language.command._mentions import UNITS, Mentions, mentions_of
from wary.language.command._orders import OrderGrammar
from wary.language.command._pieces import Amount, Piece, Said
from wary.language.command._remarks import with_remarks
from wary.language.command._speech import MAX_COMMAND_CHARACTERS, checked, heard
from wary.language.lexicon import lexicon_of, words_of

__all__ = [
    "MAX_COMMAND_CHARACTERS",
    "UNITS",
    "Description",
    "Mentions",
    "mentions_in",
    "names_a_goal",
    "read_amount",
    "read_command",
    "read_description",
    "warm_up",
]


def read_command(domain: Domain, text: str, places: Collection[str] = ()) -> Command:
    """Takes the longest known phrase at each word; a word that none covers is left over.

    `places` are names that the robot knows, which may sound like things or directions.
    """
    grammar = _grammar(domain, text, places)
    said = with_remarks(grammar, _pieces(grammar))
    if all(isinstance(own.piece, str) and own.piece != "defiance" for own in said):
        return Command((Leg(),), (text.strip(),), said=text)
    drafter, writer = Drafter(domain, said), LegWriter(grammar)
    legs = writer.legs(drafter.drafts())
    for leg in legs:
        leg.check(domain)
    leftover = _quotes(grammar, [*drafter.leftover, *writer.leftover])
    remarks = _quotes(grammar, [*(own for own in said if own.piece == "remark"), *writer.remarks])
    defiant = any(own.piece == "defiance" for own in said)
    return Command(legs or (Leg(),), leftover, defiant, text, remarks)


def read_amount(domain: Domain, text: str) -> Amount | None:
    """The count or distance that the whole text is, if it is one."""
    grammar = _grammar(domain, text)
    found = grammar.amounts(0) if grammar.words else ()
    return next((amount for amount, end in found if end == len(grammar.words)), None)


def read_description(domain: Domain, text: str) -> Description:
    return description_of(_grammar(domain, text))


def mentions_in(domain: Domain, text: str) -> Mentions:
    speech = heard(lexicon_of(domain), checked(text))
    return mentions_of(OrderGrammar(domain, speech, ()), speech.heard)


def names_a_goal(domain: Domain, action: str) -> bool:
    """Whether one of several actions that drive straight on is worded as if it led somewhere."""
    straight = [name for name in domain.actions if domain.goes_straight(name)]
    if action not in straight or straight == [action]:
        return False
    text = lexicon_of(domain).lattice(words_of(domain.actions[action].says))
    leads = (own for at in range(1, len(text.words)) for own in text.at(at, "relation"))
    return any(own.end < len(text.words) and own.value != "through" for own in leads)


def warm_up(domain: Domain) -> None:
    """The first reading takes seconds, which no node's callback may."""
    read_command(domain, "zxq")


def _grammar(domain: Domain, text: str, places: Collection[str] = ()) -> OrderGrammar:
    return OrderGrammar(domain, heard(lexicon_of(domain), checked(text)), places)


def _pieces(grammar: OrderGrammar) -> list[Said]:
    said: list[Said] = []
    pieces: list[Piece] = []
    at = 0
    while at < len(grammar.words):
        found, end = grammar.longest(at, pieces) or ((), at + 1)
        said += [Said(piece, at, end) for piece in found] or [Said(None, at, end)]
        pieces += found
        at = end
    return said


def _quotes(grammar: OrderGrammar, said: list[Said]) -> tuple[str, ...]:
    """As typed, from the first to the last in each clause."""
    spans: list[list[int]] = []
    for own in sorted(said, key=lambda own: own.start):
        between = range(spans[-1][1], own.start) if spans else ()
        if spans and not any(grammar.text.at(at, "comma", "then", "and") for at in between):
            spans[-1][1] = max(spans[-1][1], own.end)
        else:
            spans.append([own.start, own.end])
    return tuple(grammar.quoted(*span) for span in spans)
