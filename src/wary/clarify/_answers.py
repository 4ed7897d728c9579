"""Merges an operator's answer into the command that was asked about."""

import math
import re
from collections.abc import Collection
from dataclasses import replace

from wary.clarify._question import Category, Question
from wary.clarify.proposals import picked
from wary.clarify.targets import chosen
from wary.command import Command, Leg
from wary.domain import Domain
from wary.errors import BadInputError
from wary.language.command import read_amount, read_command
from wary.language.lexicon import plain

_YES = re.compile(
    r"(?:(?:yes|yeah|yea|yep|yup|y|ok|okay|sure|correct|exactly|fine|alright|all right|of course"
    r"|affirmative|absolutely|do it|do that|please do|go for it|sounds good|that works|that one"
    r"|why not"
    r"|that(?:'?s| is) (?:right|fine|it|correct|the one|what i meant))\b(?!')\W*)+"
)
# To an offer these mean "yes", not "straight on".
_GO_AHEAD = re.compile(r"(?:go|go ahead|go on|proceed|continue|carry on|(?:right )?here)(?: then)?")
_NO = re.compile(r"(?:(?:no|nope|nah|n|negative)\b(?![/'])\W*)+")
_NEVER_MIND = re.compile(
    r"(?:just )?(?:never ?mind|nvm|cancel|abort|quit|nothing|neither|none|forget(?: about)?|skip"
    r"|leave|drop|scratch|don'?t(?: bother| do)?|do not(?: do)?|do nothing|not now"
    r"|i(?:'ve| have)? changed my mind)(?: it| that| this| the command)?(?: then)?"
)
_OPENING = re.compile(
    r"^(?:(?:oh|ah|um|uh|er|hmm|oops|sorry|well|actually|my bad|my mistake)\b\W*)+"
)
_POLITE = re.compile(r"\b(?:please|thanks|thank you|sorry)\W*$|\bi meant?\b|\b(?:use|make it)\b")
_ONCE = re.compile(r"(?:just |only )?(?:once|one|1)(?: time)?")
_TWICE = re.compile(r"twice|both|(?:two|2)(?: times)?")
_PICK = re.compile(r"(?:the )?(first|former|second|latter|last)(?: one| option)?")


def answered(
    domain: Domain, command: Command, question: Question, answer: str, places: Collection[str] = ()
) -> Command | None:
    """The command as the answer leaves it, to be checked again; None if it is called off."""
    text = _POLITE.sub("", _OPENING.sub("", plain(answer).lower().strip())).strip(" \t\r\n.,!")
    agrees, declines = _YES.match(text), _NO.match(text)
    if declines and _negates(domain, text):
        declines = None
    if opening := agrees or declines:
        text = text[opening.end() :]
    # A "no" has the last word: "absolutely not", "yeah, no".
    if _NEVER_MIND.fullmatch(text) or _NO.fullmatch(text) or (opening and text == "not"):
        return None
    if declines and not text:
        return None
    if question.proposals and (own := _proposal(question, text, bool(agrees))):
        return own
    leg, accepts = command.legs[question.leg], False
    if question.offer and not declines:
        if _GO_AHEAD.fullmatch(text):
            text, accepts = "", True
        elif text == "right":  # It may agree, or name a side.
            return replace(command, leftover=(*command.leftover, text))
        if accepts := accepts or bool(agrees):
            command, leg = replace(command, defiant=False), question.offer
    if not text:
        return _with(command, question, [leg])
    if question.candidates and (aimed := chosen(domain, leg, question, text)):
        return _with(command, question, [aimed])
    if question.category == Category.NUMBER and leg.uncounted in ("times", "degrees"):
        if legs := _counted(domain, leg, text):
            return _with(command, question, legs)
    elif question.category == Category.NUMBER:
        amount = read_amount(domain, text) or read_amount(domain, f"{text} {leg.uncounted}")
        if amount and not amount.uncounted and (amount.distance_m or leg.action in domain.actions):
            way = -1 if leg.does(domain) == "back_up" else 1
            distance_m = amount.distance_m and way * amount.distance_m
            leg = replace(leg, count=amount.count, distance_m=distance_m, uncounted="")
            leg.check(domain)
            return _with(
                command, question, [replace(leg, landmark=amount.landmark or leg.landmark)]
            )
    if (pick := _PICK.fullmatch(text)) and len(question.choices) == 2 and not question.offer:
        text = question.choices[pick[1] not in ("first", "former")]
    said = read_command(domain, text, places)
    return _merged(domain, _with(command, question, [leg]), question, said, accepts)


def _proposal(question: Question, text: str, agrees: bool) -> Command | None:
    if text != "right" and text and not _GO_AHEAD.fullmatch(text):
        return picked(question, text)
    # "Right" may agree, or name a side.
    if question.proposals[1:] or text == "right" or not (agrees or text):
        raise BadInputError("the answer picks none of the choices")
    return question.proposals[0]


def _counted(domain: Domain, leg: Leg, text: str) -> list[Leg]:
    """With the number of times or of degrees that the answer gives, if it gives one."""
    whole = replace(leg, uncounted="")
    if leg.uncounted == "times":
        return [whole] * (1 if _ONCE.fullmatch(text) else 2 if _TWICE.fullmatch(text) else 0)
    for words in (text, f"{text} degrees"):
        said = read_command(domain, words)
        if not said.leftover and (degrees := said.legs[0].turn_deg) and len(said.legs) == 1:
            is_sided = said.legs[0].action in domain.actions and abs(degrees) != 180
            return [
                said.legs[0]
                if is_sided
                else replace(whole, turn_deg=math.copysign(degrees, leg.turn_deg))
            ]
    return []


def _negates(domain: Domain, text: str) -> bool:
    """Whether the opening "no" belongs to what follows it: "no left turn", "no stopping"."""
    if not re.match(r"no \w", text):
        return False
    said = read_command(domain, text)
    return said.defiant or bool(said.legs[0].forbidden)


def _merged(
    domain: Domain, command: Command, question: Question, said: Command, accepts: bool
) -> Command:
    first, *later = said.legs
    starts_over = question.category in (Category.UNSUPPORTED, Category.RULE) and not accepts
    starts_over = starts_over or (
        said.is_understood and first.does(domain) not in ("drive", "turn")
    )
    stands = first.is_bare_stop(domain) and not later
    if starts_over or stands:
        return said
    if said.leftover and not said.defiant and not question.offer:
        return command  # The question stands, and the other legs are not lost.
    # "No, turn left" turns down the landmark as well, unless it names one.
    keeps_place = question.category != Category.LANDMARK_MISSING or accepts or not first.action
    asked = command.legs[question.leg]
    if asked.action in domain.skills and not (said.is_understood or said.defiant):
        return command
    is_filled_in = (
        keeps_place and asked.action not in domain.skills and first.does(domain) != "turn"
    )
    merged = _filled_in(asked, first) if is_filled_in else first
    if merged.turn_deg and is_filled_in and merged.action:
        way_deg = domain.actions[merged.action].motion.turn_deg
        is_side = abs(way_deg) not in (0, 180)
        merged = replace(merged, turn_deg=math.copysign(merged.turn_deg, way_deg) * is_side)
    command = replace(
        command, leftover=command.leftover + said.leftover, defiant=command.defiant or said.defiant
    )
    return _with(command, question, [merged, *later])


def _filled_in(leg: Leg, said: Leg) -> Leg:
    leg = replace(leg, landmark=said.landmark or leg.landmark)
    if said.distance_m or said.count > 1 or said.uncounted:
        leg = replace(leg, distance_m=said.distance_m, count=said.count, uncounted=said.uncounted)
    forbidden = tuple(name for name in leg.forbidden + said.forbidden if name != said.action)
    left = tuple(name for name in leg.choices if name not in forbidden)
    if said.action or said.choices:
        leg = replace(leg, action=said.action, choices=said.choices, joined_by=said.joined_by)
    elif said.forbidden and len(left) == 1:
        leg = replace(leg, action=left[0], choices=(), joined_by="")
    elif said.forbidden:
        leg = replace(leg, choices=left)
    return replace(leg, forbidden=forbidden, action=None if leg.action in forbidden else leg.action)


def _with(command: Command, question: Question, legs: list[Leg]) -> Command:
    before, after = command.legs[: question.leg], command.legs[question.leg + 1 :]
    return replace(command, legs=(*before, *legs, *after), said="")
