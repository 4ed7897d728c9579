"""Finds the one thing that most needs asking about a command."""

from dataclasses import dataclass, replace
from enum import Enum

from wary._wording import facts_in_words, filled, listed, sentence
from wary.command import Command, Leg
from wary.domain import Domain, load_domain
from wary.language._command import read_command
from wary.scene import Scene, State


class Category(str, Enum):
    DIRECTION = "DIRECTION"
    LANDMARK_MISSING = "LANDMARK_MISSING"
    NUMBER = "NUMBER"
    CONFLICT = "CONFLICT"
    RULE = "RULE"
    UNSUPPORTED = "UNSUPPORTED"


@dataclass(frozen=True)
class Question:
    """About the command's leg number `leg`, from 0. A "yes" puts `offer` in that leg's place."""

    category: Category
    text: str
    choices: tuple[str, ...] = ()
    leg: int = 0
    offer: Leg | None = None


def clarify(command: str, scene: Scene, domain: Domain | None = None) -> Question | None:
    """The question that the command needs in this scene, if it needs one.

    >>> clarify("Take the turn.", Scene({})).category.value
    'DIRECTION'
    """
    domain = domain or load_domain()
    return question_about(domain, read_command(domain, command), scene)


def question_about(domain: Domain, command: Command, scene: Scene) -> Question | None:
    """Only the first leg's landmark has to be in view: the others lie further on."""
    wording = domain.questions
    for leg in command.legs:
        leg.check(domain)
    if command.defiant:
        return _about_rule(domain, command)
    if command.leftover:
        words = " ".join(command.leftover)
        return Question(Category.UNSUPPORTED, filled(wording.unsupported, words=words))
    for number, leg in enumerate(command.legs):
        if leg.action is None:
            return _about_action(domain, leg, number)
        if leg.uncounted:
            text = filled(wording.number, things=leg.uncounted)
            return Question(Category.NUMBER, text, leg=number)
    first = command.legs[0]
    if first.landmark and not scene.shows(domain, first.landmark):
        return _about_landmark(domain, first, scene)
    return None


def _about_rule(domain: Domain, command: Command) -> Question:
    leg, *later = command.legs
    if later or command.leftover or leg.action is None:
        return Question(Category.RULE, f"{domain.questions.rule} What should I do?")
    text = f"{domain.questions.rule} {leg.in_words(domain, ' when the rules allow it?')}"
    return Question(Category.RULE, text, ("yes", "no"), offer=leg)


def _about_action(domain: Domain, leg: Leg, number: int) -> Question:
    named = [name for name in leg.choices if name not in leg.forbidden]
    moving = [n for n, action in domain.actions.items() if action.moves and n not in leg.forbidden]
    choices = tuple(domain.actions[name].says for name in (named if len(named) > 1 else moving))
    clash = leg.joined_by == "and" or len(named) < len(leg.choices)
    category = Category.CONFLICT if clash else Category.DIRECTION
    opening = domain.questions.conflict if clash else domain.questions.direction
    return Question(category, f"{opening} {sentence(listed(choices, 'or'), '?')}", choices, number)


def _about_landmark(domain: Domain, leg: Leg, scene: Scene) -> Question:
    there = [
        name for name, mark in domain.landmarks.items() if mark.facts and scene.shows(domain, name)
    ]
    variables = [v for name, v in domain.variables.items() if scene.has_variable(domain, name)]
    others = [name for name in scene.named(State.PRESENT) if not domain.variable_of(name)]
    seen = [variable.says for variable in variables] + [facts_in_words(domain, [f]) for f in others]
    says = domain.landmarks[str(leg.landmark)].says
    text = filled(domain.questions.landmark_missing, seen=listed(seen), landmark=says)
    # A thing that comes and goes is no place to turn at.
    fixed = [name for name in there if not _comes_and_goes(domain, name)]
    offer = replace(leg, landmark=fixed[0] if fixed else None)
    text = text if seen else f"I see no {says}."
    text = f"{text} {offer.in_words(domain, '?' if fixed else ' here?')}"
    return Question(Category.LANDMARK_MISSING, text, ("yes", "no"), offer=offer)


def _comes_and_goes(domain: Domain, landmark: str) -> bool:
    clearings = [domain.facts[name].cleared_by for name in domain.landmarks[landmark].facts]
    return any(clearing and clearing.gone_for_s for clearing in clearings)
