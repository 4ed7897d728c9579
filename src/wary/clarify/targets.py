"""Matches a target's words to the things in a scene, and asks where they fit several."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from num2words import num2words

from wary.clarify._question import Category, Question
from wary.command import Leg
from wary.domain import Domain
from wary.domain.wording import listed
from wary.language.command import Description, read_description
from wary.language.inflection import with_s
from wary.scene import COLOURS, Scene, SeenObject, State, height_of, lies_on

# The default of `clarifier.least_colour`.
LEAST_COLOUR = 0.29
# A set of one may hold a thing with a mere trace of the colour, while the one meant is unseen.
_PLAIN_COLOUR = 0.5
_CREDIBLE, _AS_HIGH, _MOST_OFFERED = 0.5, 0.7, 4
# A thing whose middle is nearer than this to the robot's line is on neither side.
_ASIDE_M = 1.0
# A box tells its distance so poorly that two this near in range may be in either order.
_ORDER_RATIO = 1.15


def _range_m(seen: SeenObject) -> float:
    return math.hypot(seen.ahead_m, seen.left_m)


def _bearing_rad(seen: SeenObject) -> float:
    return math.atan2(seen.left_m, seen.ahead_m)


def _is_same(seen: SeenObject, other: SeenObject) -> bool:
    """A second box on one thing. One that is much lower may be on another, behind it."""
    low, high = sorted((height_of(seen.box), height_of(other.box)))
    return (lies_on(seen.box, other.box) or lies_on(other.box, seen.box)) and low >= _AS_HIGH * high


def things_like(domain: Domain, kind: str, scene: Scene) -> list[SeenObject]:
    """From left to right, each thing once."""
    labels, kept = domain.target_labels(kind), list[SeenObject]()
    for seen in sorted(scene.objects, key=lambda own: -own.confidence):
        is_one = (
            seen.label in labels and seen.confidence >= _CREDIBLE and math.isfinite(seen.ahead_m)
        )
        if is_one and not any(_is_same(seen, own) for own in kept):
            kept.append(seen)
    return sorted(kept, key=_bearing_rad, reverse=True)


def colour_match(seen: SeenObject, names: frozenset[str]) -> float:
    """Its share of those colours, against that of its main one. Unread, it may be any."""
    if not seen.colours:
        return 1.0
    share = sum(seen.colours[COLOURS.index(name)] for name in names)
    return min(share / max(seen.colours), 1.0)


def _nth(things: list[SeenObject], index: int) -> list[SeenObject]:
    """By distance, with those that cannot be told from it."""
    ranges_m = sorted(map(_range_m, things))
    if not -len(things) <= index < len(things):
        return []
    return [
        own for own in things if 1 / _ORDER_RATIO < _range_m(own) / ranges_m[index] < _ORDER_RATIO
    ]


def _placed(things: list[SeenObject], where: str) -> list[SeenObject]:
    if where in ("left", "right"):
        aside_m = {own: own.left_m * (1 if where == "left" else -1) for own in things}
        plainly = [own for own in things if aside_m[own] > _ASIDE_M]
        return plainly or [own for own in things if aside_m[own] > -_ASIDE_M]
    if where == "ahead":
        return [own for own in things if abs(own.left_m) <= _ASIDE_M < own.ahead_m] or things
    if where in ("nearest", "furthest"):
        return _nth(things, 0 if where == "nearest" else -1)
    return {"leftmost": things[:1], "rightmost": things[-1:]}.get(where) or things[1:-1] or things


def matching(things: list[SeenObject], said: Description, least_colour: float) -> list[SeenObject]:
    """`things` come from left to right. The set holds each that the words may mean."""
    if said.colours:
        wanted = frozenset().union(*said.colours)
        things = [own for own in things if colour_match(own, wanted) >= least_colour]
    for where in sorted(said.whereabouts, key=lambda own: own in ("nearest", "furthest")):
        things = _placed(things, where) if things else things
    return _nth(things, said.nth - 1) if said.nth else things


def candidates(domain: Domain, leg: Leg, scene: Scene, least_colour: float) -> list[SeenObject]:
    said = read_description(domain, leg.target)
    return matching(things_like(domain, said.kind, scene), said, least_colour) if said.kind else []


def wanted_labels(domain: Domain, leg: Leg) -> tuple[str, ...]:
    kind = read_description(domain, leg.target).kind if leg.target else ""
    return tuple(sorted(domain.target_labels(kind))) if kind else ()


def aimed_at(leg: Leg, seen: SeenObject, stamp_s: float) -> Leg:
    return replace(leg, aim=(seen.ahead_m, seen.left_m, stamp_s))


def _told_apart(things: Sequence[SeenObject]) -> list[str]:
    def in_words(seen: SeenObject) -> str:
        colour = f"{COLOURS[seen.colours.index(max(seen.colours))]} " if seen.colours else ""
        side = "on the left" if seen.left_m > 0 else "on the right"
        ahead = "ahead" if seen.ahead_m > 0 else "behind"
        return f"{colour}one {side if abs(seen.left_m) > _ASIDE_M else ahead}"

    plain = [in_words(seen) for seen in things]
    far = [
        f"{own} at {_range_m(seen):.0f} m" if plain.count(own) > 1 else own
        for own, seen in zip(plain, things, strict=True)
    ]
    return [f"{own} ({at})" if far.count(own) > 1 else own for at, own in enumerate(far, 1)]


def aim_in_words(domain: Domain, leg: Leg, scene: Scene) -> str:
    """As a question would have named it, or nothing if the leg was not aimed in that scene."""
    kind = read_description(domain, leg.target).kind if leg.target and leg.aim else ""
    things = things_like(domain, kind, scene) if kind else []
    named = zip(things, _told_apart(things), strict=True)
    return next(
        (f"the {name}" for own, name in named if aimed_at(leg, own, scene.stamp_s) == leg), ""
    )


def asking_which(
    domain: Domain, leg: Leg, things: Sequence[SeenObject], stamp_s: float, opening: str = ""
) -> Question:
    """Of many, the nearest are offered."""
    says = domain.targets()[read_description(domain, leg.target).kind].says
    offered = sorted(sorted(things, key=_range_m)[:_MOST_OFFERED], key=_bearing_rad, reverse=True)
    names = _told_apart(offered)
    if len(offered) == 1:
        text = f"{opening} Do you mean the {names[0].replace('one', says, 1)}?".strip()
        offer = aimed_at(leg, offered[0], stamp_s)
        return Question(Category.TARGET, text, ("yes", "no"), 0, offer, tuple(offered), stamp_s)
    plural = {"person": "people"}.get(says, with_s(says))
    each = listed(
        f"{'an' if own[0] in 'aeiou' else 'a'} {own}".replace("an one", "one") for own in names
    )
    text = f"{opening} I see {num2words(len(things))} {plural}: {each}. Which?".strip()
    choices = tuple(f"the {own}" for own in names)
    return Question(Category.TARGET, text, choices, 0, None, tuple(offered), stamp_s)


def _is_plainly(seen: SeenObject, said: Description) -> bool:
    wanted = frozenset().union(*said.colours)
    return not wanted or (bool(seen.colours) and colour_match(seen, wanted) >= _PLAIN_COLOUR)


def about_target(domain: Domain, leg: Leg, scene: Scene, least_colour: float) -> Question | None:
    if leg.aim:
        return None
    said = read_description(domain, leg.target)
    if not (said.kind and domain.target_labels(said.kind)):
        text = f'I cannot recognise "{leg.target}". What should I do instead?'
        return Question(Category.LANDMARK_MISSING, text, ("never mind",))
    alike = things_like(domain, said.kind, scene)
    fitting = matching(alike, said, least_colour)
    if len(fitting) == 1 and not said.unchecked and _is_plainly(fitting[0], said):
        return None
    if fitting:
        doubted = said.unchecked or (leg.target if len(fitting) == 1 else "")
        return asking_which(
            domain, leg, fitting, scene.stamp_s, f'I cannot check "{doubted}".' * bool(doubted)
        )
    if alike:
        question = asking_which(domain, leg, alike, scene.stamp_s, f"I see no {leg.target}.")
        return replace(question, category=Category.LANDMARK_MISSING)
    # A scene that is given as facts alone has no things to choose from.
    if not scene.objects and domain.target_facts(said.kind) & set(scene.named(State.PRESENT)):
        return None
    text = f"I see no {leg.target}. Should I look again?"
    return Question(Category.LANDMARK_MISSING, text, ("yes", "no"), offer=leg)


def chosen(domain: Domain, leg: Leg, question: Question, answer: str) -> Leg | None:
    """The leg with the candidate that the answer picks: by its number, or as it describes it."""
    things = list(question.candidates)
    if answer in question.choices[: len(things) * (len(things) > 1)]:
        return aimed_at(leg, things[question.choices.index(answer)], question.stamp_s)
    numbers = [(str(n), num2words(n)) for n in range(1, len(things) + 1)]
    if by_number := [at for at, own in enumerate(numbers) if re.sub("^number ", "", answer) in own]:
        return aimed_at(leg, things[by_number[0]], question.stamp_s)
    said = read_description(domain, answer)
    if said.unchecked or said.kind not in ("", read_description(domain, leg.target).kind):
        return None
    # "The second" is the second that the question named.
    fitting = matching(things, replace(said, nth=0), 1.0) or matching(
        things, replace(said, nth=0), _PLAIN_COLOUR
    )
    fitting = fitting[said.nth - 1 : said.nth] if said.nth else fitting
    return aimed_at(leg, fitting[0], question.stamp_s) if len(fitting) == 1 else None
