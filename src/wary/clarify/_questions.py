"""Finds the one thing that most needs asking about a command."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from wary.clarify._question import Category, Question
from wary.clarify._refusals import nearest_to
from wary.clarify.targets import LEAST_COLOUR, about_target
from wary.command import START, Command, Leg
from wary.domain import Domain, load_domain
from wary.domain.wording import facts_in_words, filled, listed, sentence
from wary.language.command import read_command
from wary.scene import Scene, State

_MAX_QUOTED, _MAX_OFFERED = 60, 3


def clarify(command: str, scene: Scene, domain: Domain | None = None) -> Question | None:
    """The question that the command needs in this scene, if it needs one.

    >>> clarify("Take the turn.", Scene({})).category.value
    'DIRECTION'
    """
    domain = domain or load_domain()
    return question_about(domain, read_command(domain, command), scene)


def question_about(
    domain: Domain,
    command: Command,
    scene: Scene,
    places: Collection[str] = (),
    least_colour: float = LEAST_COLOUR,
) -> Question | None:
    """Only the first leg's landmark or target has to be in view: the others lie further on."""
    for leg in command.legs:
        leg.check(domain)
    seen = _in_view(domain, scene)
    first = command.legs[0]
    question = _about_words(domain, command) or about_places(domain, command, places)
    if (
        not question
        and first.landmark
        and not first.aim
        and not scene.shows(domain, first.landmark)
    ):
        return _about_landmark(domain, first, scene, seen)
    if not question and first.target:
        question = about_target(domain, first, scene, least_colour)
    # A question with candidates says itself what is seen.
    if question and seen and not question.candidates:
        return replace(question, text=f"I see {seen}. {question.text}")
    return question


def about_places(domain: Domain, command: Command, places: Collection[str]) -> Question | None:
    known, skill = {START, *places}, domain.skill_of("go_to")
    for number, leg in enumerate(command.legs):
        if leg.does(domain) == "name_place":
            known.add(leg.place)
        elif leg.place and leg.place not in known:
            nearest = sorted(known, key=lambda name: -fuzz.ratio(name, leg.place))[:_MAX_OFFERED]
            choices = [Leg(skill, place=name).in_words(domain, "").lower() for name in nearest]
            opening = f'I know no place and no kind of thing called "{_cut(leg.place)}".'
            return replace(_among(Category.UNSUPPORTED, opening, choices), leg=number)
    return None


def _cut(words: str) -> str:
    words = "".join(filter(str.isprintable, words))
    return words if len(words) <= _MAX_QUOTED else f"{words[:_MAX_QUOTED].rstrip()}..."


def unread_words(command: Command) -> str:
    return _cut(" ".join(" ... ".join(command.leftover).split()).removesuffix("."))


def about_junction(domain: Domain, command: Command, offered: Sequence[str]) -> Question | None:
    """`offered` are the manoeuvres of the next junction, where a route or a map knows them."""
    leg = command.legs[0]
    is_here = leg.count == 1 and not leg.distance_m and leg.action in _manoeuvres(domain)
    is_here = is_here and leg.does(domain) == "drive"
    if not (offered and is_here) or leg.action in offered:
        return None
    opening = f"I cannot {domain.actions[str(leg.action)].says} here."
    if len(offered) > 1:
        return _choice(domain, Category.DIRECTION, opening, list(offered))
    offer = replace(leg, action=offered[0])
    text = f"{opening} {offer.in_words(domain, '?')}"
    return Question(Category.DIRECTION, text, ("yes", "no"), offer=offer)


def _in_view(domain: Domain, scene: Scene) -> str:
    variables = [v for name, v in domain.variables.items() if scene.has_variable(domain, name)]
    others = [name for name in scene.named(State.PRESENT) if not domain.variable_of(name)]
    return listed([*(v.says for v in variables), *(facts_in_words(domain, [f]) for f in others)])


def _about_words(domain: Domain, command: Command) -> Question | None:
    wording = domain.questions
    if command.defiant:
        return _about_rule(domain, command)
    if command.leftover:
        opening = filled(wording.unsupported, words=unread_words(command))
        return _among(Category.UNSUPPORTED, opening, nearest_to(domain, command))
    for number, leg in enumerate(command.legs):
        if leg.action is None:
            question = _about_action(domain, leg)
            # Of several legs, say which one is meant.
            which = f"For step {number + 1}: " if len(command.legs) > 1 else ""
            return replace(question, text=which + question.text, leg=number)
        if leg.uncounted == "times":
            text = f"I heard this twice: {leg.in_words(domain)} Once or twice?"
            return Question(Category.NUMBER, text, ("once", "twice"), number)
        if leg.uncounted:
            text = filled(wording.number, things=leg.uncounted)
            return Question(Category.NUMBER, text, leg=number)
    return None


def _manoeuvres(domain: Domain) -> list[str]:
    return [name for name, action in domain.actions.items() if action.moves]


def _choice(domain: Domain, category: Category, opening: str, actions: list[str]) -> Question:
    return _among(category, opening, [domain.actions[name].says for name in actions])


def _among(category: Category, opening: str, offered: Sequence[str]) -> Question:
    choices = tuple(offered)
    if opening.endswith("?"):
        return Question(category, f"{opening[:-1]}: {listed(choices, 'or')}?", choices)
    return Question(category, f"{opening} {sentence(listed(choices, 'or'), '?')}", choices)


def _about_rule(domain: Domain, command: Command) -> Question:
    leg, *later = command.legs
    if later or command.leftover or leg.action is None:
        opening = f"{domain.questions.rule} What should I do within the rules?"
        return _choice(domain, Category.RULE, opening, _manoeuvres(domain))
    text = f"{domain.questions.rule} {leg.in_words(domain, ' when the rules allow it?')}"
    return Question(Category.RULE, text, ("yes", "no"), offer=leg)


def _about_action(domain: Domain, leg: Leg) -> Question:
    named = [name for name in leg.choices if name not in leg.forbidden]
    allowed = [name for name in _manoeuvres(domain) if name not in leg.forbidden]
    actions = named if len(named) > 1 else allowed or _manoeuvres(domain)
    if leg.joined_by == "and" or len(named) < len(leg.choices):
        return _choice(domain, Category.CONFLICT, domain.questions.conflict, actions)
    return _choice(domain, Category.DIRECTION, domain.questions.direction, actions)


def _about_landmark(domain: Domain, leg: Leg, scene: Scene, seen: str) -> Question:
    there = [
        name for name, mark in domain.landmarks.items() if mark.facts and scene.shows(domain, name)
    ]
    says = domain.landmarks[str(leg.landmark)].says
    text = filled(domain.questions.landmark_missing, seen=seen, landmark=says)
    # A thing that comes and goes is no place to turn at.
    fixed = [name for name in there if not _comes_and_goes(domain, name)]
    offer = replace(leg, landmark=fixed[0] if fixed else None, target="", relation="")
    text = text if seen else f"I see no {says}."
    text = f"{text} {offer.in_words(domain, '?' if fixed or offer.count > 1 else ' here?')}"
    return Question(Category.LANDMARK_MISSING, text, ("yes", "no"), offer=offer)


def _comes_and_goes(domain: Domain, landmark: str) -> bool:
    clearings = [domain.facts[name].cleared_by for name in domain.landmarks[landmark].facts]
    return any(clearing and clearing.gone_for_s for clearing in clearings)
