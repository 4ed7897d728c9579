"""Merges an operator's answer into the command that was asked about."""

import re
from dataclasses import replace

from wary.clarify._questions import Category, Question
from wary.command import Command, Leg
from wary.domain import Domain
from wary.language._command import read_command
from wary.language._lexicon import plain

_YES = re.compile(r"(yes|yeah|yep|yup|y|ok|okay|sure|correct|do it|please do|that's right)\b\W*")
_NO = re.compile(r"(no|nope|nah|n)\b\W*")
_NEVER_MIND = re.compile(r"(never ?mind|cancel|abort|quit|nothing|forget( about)?)( it| that)?")
_POLITE = re.compile(r"\b(please|thanks|thank you)\W*$|\bi meant?\b")


def answered(domain: Domain, command: Command, question: Question, answer: str) -> Command | None:
    """The command as the answer leaves it, to be checked again; None if it is called off."""
    text = _POLITE.sub("", plain(answer).lower()).strip(" \t\r\n.,!")
    agrees, declines = _YES.match(text), _NO.match(text)
    if opening := agrees or declines:
        text = text[opening.end() :]
    if _NEVER_MIND.fullmatch(text) or (declines and not text):
        return None
    leg = command.legs[question.leg]
    if agrees and question.offer:
        command, leg = replace(command, defiant=False), question.offer
    if not text:
        return _with(command, question, [leg])
    if question.category == Category.NUMBER:
        counted = read_command(domain, f"{text} {leg.uncounted}")
        if not counted.leftover and len(counted.legs) == 1 and not counted.legs[0].uncounted:
            amount = counted.legs[0]
            leg = replace(leg, count=amount.count, distance_m=amount.distance_m, uncounted="")
            return _with(command, question, [leg])
    said = read_command(domain, text)
    first, *later = said.legs
    starts_over = question.category in (Category.UNSUPPORTED, Category.RULE) and not agrees
    if starts_over or (first.action and not domain.actions[first.action].moves):
        return said
    # "No, turn left" turns down the landmark as well, unless it names one.
    keeps_place = question.category != Category.LANDMARK_MISSING or agrees or not first.action
    merged = _filled_in(leg, first, question) if keeps_place else first
    command = replace(
        command,
        leftover=command.leftover + said.leftover,
        defiant=command.defiant or said.defiant,
    )
    return _with(command, question, [merged, *later])


def _filled_in(leg: Leg, said: Leg, question: Question) -> Leg:
    leg = replace(leg, landmark=said.landmark or leg.landmark)
    if said.distance_m or said.count > 1 or said.uncounted:
        leg = replace(leg, distance_m=said.distance_m, count=said.count, uncounted=said.uncounted)
    forbidden = tuple(name for name in leg.forbidden + said.forbidden if name != said.action)
    # "Go 5 metres" reads as straight on, but a bare "5 metres" leaves the manoeuvre as it was.
    only_an_amount = said.distance_m and question.category == Category.NUMBER
    if (said.action or said.choices) and not only_an_amount:
        leg = replace(leg, action=said.action, choices=said.choices, joined_by=said.joined_by)
    return replace(leg, forbidden=forbidden, action=None if leg.action in forbidden else leg.action)


def _with(command: Command, question: Question, legs: list[Leg]) -> Command:
    before, after = command.legs[: question.leg], command.legs[question.leg + 1 :]
    return replace(command, legs=(*before, *legs, *after))
