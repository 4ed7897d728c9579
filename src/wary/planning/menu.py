"""The clauses that a model may put a command in: the grammar under which it writes its readings.

They hold only what the domain has and its rules allow, and the numbers and things that were named.
"""

import itertools
import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from wary.command import HEADINGS, RELATIONS, START, Leg
from wary.domain import Domain
from wary.errors import BadInputError
from wary.language.command import UNITS, Mentions
from wary.logic.kripke import World
from wary.logic.safe_plans import may_go
from wary.steps import cleared_by_going

NOTHING, THEN, MAX_CLAUSES = "nothing", "then", 4
# Words such as "a couple", "a quarter turn" and "half a minute" name these without a number.
_USUAL_NUMBERS, _USUAL_DEGREES, _USUAL_TIMES_S = (1, 2), (45, 90, 180, 360), (30, 60)
_MAX_COUNT, _MAX_NUMBERS, _MAX_THINGS = 5, 6, 48
_SIDES = ("left", "right")


def clause_of(domain: Domain, leg: Leg, said: Mentions) -> str:
    """A distance keeps the speaker's unit, so that a model has only to copy it."""
    words = replace(leg, distance_m=None).in_words(domain, "").lower()
    if not leg.distance_m:
        return words
    amounts = ((round(abs(leg.distance_m) / own_m, 3), own_m) for own_m in (*said.units_m, 1.0))
    number, unit_m = max(amounts, key=lambda own: own[0] in _numbers(said))
    return f"{words}{' for' * (leg.distance_m > 0)} {number:g} {UNITS[unit_m]}"


def _numbers(said: Mentions) -> list[float]:
    return [*said.numbers[-_MAX_NUMBERS:], *_USUAL_NUMBERS * _lacks_digits(said)]


def _lacks_digits(said: Mentions) -> bool:
    return not any(map(str.isdigit, said.words))


def recognisable_kinds(domain: Domain) -> list[str]:
    return [own.says for name, own in domain.targets().items() if domain.target_labels(name)]


def _things(domain: Domain, said: Mentions) -> list[str]:
    kinds = recognisable_kinds(domain)
    colours = ["", *(f"{colour} " for colour in said.colours)]
    sides = ["", *(f" on the {side}" for side in said.sides)]
    nouns = said.nouns or kinds[: 2 * bool(said.colours or said.sides)]
    described = (f"{c}{noun}{side}" for side in sides for c in colours for noun in nouns)
    return list(dict.fromkeys([*kinds, *described]))[:_MAX_THINGS]


def _at_landmarks(domain: Domain) -> Iterator[Leg]:
    passing = cleared_by_going(domain)
    fixed = [name for name, own in domain.landmarks.items() if passing.isdisjoint(own.facts)]
    for name, action in domain.actions.items():
        yield Leg(name)
        if action.moves or name == domain.action_of("stand"):
            places = itertools.product(fixed, range(1, _MAX_COUNT + 1))
            yield from (Leg(name, landmark, count) for landmark, count in places)


def _measured(domain: Domain, said: Mentions) -> Iterator[Leg]:
    back, wait = domain.skill_of("back_up"), domain.action_of("wait")
    for number, unit_m in itertools.product(_numbers(said), said.units_m):
        yield Leg(domain.action_of("drive"), distance_m=number * unit_m)
        yield from [Leg(back, distance_m=-number * unit_m)] if back else []
    times_s = (number * unit_s for number in _numbers(said) for unit_s in said.times_s)
    yield from (
        Leg(wait, duration_s=own_s) for own_s in (*times_s, *_USUAL_TIMES_S * _lacks_digits(said))
    )
    lasting = (n for n, own in domain.facts.items() if own.step and own.cleared_by)
    yield from (Leg(wait, awaited=(name,)) for name in lasting)
    if turn := domain.skill_of("turn"):
        degrees = itertools.product((*said.numbers[-_MAX_NUMBERS:], *_USUAL_DEGREES), (1, -1))
        yield from (Leg(turn, turn_deg=math.copysign(*own)) for own in degrees)
        yield from (Leg(turn, heading=heading) for heading in HEADINGS)


def _skills(domain: Domain, things: Sequence[str], places: Collection[str]) -> Iterator[Leg]:
    for name, skill in domain.skills.items():
        if skill.has_aim or skill.turn_deg or skill.distance_m:
            yield Leg(name, place=skill.place or "", target=skill.target or "")
        elif skill.does == "go_to":
            yield from (Leg(name, place=place) for place in (START, *places))
            yield from (Leg(name, target=t, relation=r) for t in things for r in RELATIONS)
        elif skill.does in ("follow", "go_round", "turn"):
            yield from (Leg(name, target=thing) for thing in things)
        elif skill.does == "change_lane":
            yield from (Leg(name, side=side) for side in _SIDES)
        elif skill.does not in ("back_up", "name_place"):
            yield Leg(name)
    for name in (n for n, own in domain.actions.items() if 0 < abs(own.motion.turn_deg) < 180):
        yield from (Leg(name, target=t, relation=r) for t in things for r in ("before", "past"))


def menu_for(
    domain: Domain, said: Mentions, places: Collection[str] = (), forbidden: Collection[str] = ()
) -> list[str]:
    """`forbidden` are the actions that the command itself rules out."""
    barred = {*forbidden} | {name for name in domain.actions if not may_go(domain, name, World())}
    legs = [*_at_landmarks(domain), *_measured(domain, said)]
    clauses = []
    for leg in [*legs, *_skills(domain, _things(domain, said), places)]:
        try:
            if leg.counts_as(domain) not in barred and leg.action not in barred:
                clauses.append(clause_of(domain, leg, said))
        except BadInputError:
            continue  # A number beyond what a leg may have.
    return list(dict.fromkeys(clauses))
