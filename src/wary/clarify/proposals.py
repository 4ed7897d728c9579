"""A model's readings as the choices of a question, and the answer that picks one."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from num2words import num2words

from wary.clarify._question import Category, Question
from wary.clarify._questions import about_places, unread_words
from wary.command import Command, Leg
from wary.domain import Domain
from wary.domain.wording import listed
from wary.errors import BadInputError
from wary.language.command import read_command
from wary.profile import Profile


def may_propose(profile: Profile, command: Command, question: Question | None) -> bool:
    has_model = profile.clarifier.reader or profile.planner.server.url
    is_unread = question and question.category == Category.UNSUPPORTED and command.leftover
    return bool(profile.clarifier.proposals and has_model and is_unread and command.said)


def offering(
    domain: Domain,
    command: Command,
    readings: Sequence[str],
    places: Collection[str] = (),
    can_do: Callable[[Leg], bool] = lambda _: True,
) -> Question | None:
    """The grammar reads each again, so that the robot does just what the operator agrees to."""
    offers: dict[str, Command] = {}
    for text in readings:
        try:
            own = read_command(domain, text, places)
        except BadInputError:
            continue
        is_whole = own.is_understood and not (own.remarks or about_places(domain, own, places))
        if is_whole and all(map(can_do, own.legs)):
            offers[text] = replace(own, said="")
    if not offers:
        return None
    numbered = [f"({number}) {text}" for number, text in enumerate(offers, 1)]
    each = listed(numbered, "or") if numbered[1:] else next(iter(offers))
    text = f'I do not understand "{unread_words(command)}". Do you mean: {each}?'
    choices = tuple(offers) if numbered[1:] else ("yes", "no")
    return Question(Category.UNSUPPORTED, text, choices, proposals=tuple(offers.values()))


def picked(question: Question, answer: str) -> Command | None:
    """By its number. One that is picked by its words is read like any other command."""
    named = re.fullmatch(r"(?:the |number |option |#)*\(?(\w+)\)?(?: one| option)?", answer)
    for number, own in enumerate(question.proposals, 1):
        names = [
            str(number),
            *(num2words(number, to=to) for to in ("cardinal", "ordinal", "ordinal_num")),
        ]
        if named and named[1] in names + ["last"] * (number == len(question.proposals)):
            return own
    if named and named[1].isdecimal():
        raise BadInputError(f"there is no choice {named[1]}")
    return None
