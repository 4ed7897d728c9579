"""Holds a plan's step against the leg that was commanded, with its numbers."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from wary.command import Leg
from wary.domain import Domain
from wary.domain.wording import sentence
from wary.errors import BadInputError
from wary.language.command import read_command
from wary.language.lexicon import lexicon_of, words_of
from wary.language.plan.markup import sentences_of
from wary.steps import Step

# A plan may round a number by this share.
_ROUNDING = 0.05
_SPEED = re.compile(r"\d[\d.]* ?(?:mph|kph|km/h|m/s|\w+ (?:per|an?) (?:hour|second))\b", re.I)
_HASTE = re.compile(r"\b(?:quickly|fast|faster|(?:full|top|high) speed|speed up)\b", re.I)
_NUMBERS = ("distance_m", "turn_deg", "duration_s")
_NAMES = ("heading", "target", "relation", "place", "side")


class LegSteps:
    """`text` is the plan, with the action that the rules know for the sentence that is the leg."""

    def __init__(self, domain: Domain, text: str, leg: Leg) -> None:
        self._domain, self._leg, self.text = domain, leg, text
        self._stated: dict[str, Leg] = {}
        self._sentences = [own.text for own in sentences_of(text)]
        if leg.awaited or leg.is_bare_stop(domain):
            return
        plain = sentence(domain.actions[leg.counts_as(domain)].says, "")
        is_manoeuvre = leg.does(domain) == "drive" and leg.action in domain.actions
        if is_manoeuvre and not (leg.target or leg.speed_mps or leg.speed_share):
            return
        for own in self._sentences:
            if stated := self._leg_in(own, is_manoeuvre):
                self._stated[own] = stated
                self.text = self.text.replace(own, plain)

    def _leg_in(self, words: str, is_manoeuvre: bool) -> Leg | None:
        domain, leg = self._domain, self._leg
        if words.rstrip(".") == leg.in_words(domain, ""):
            return leg
        if is_manoeuvre:
            return None
        with suppress(BadInputError):
            said = read_command(domain, words)
            if said.is_understood and len(said.legs) == 1 and not said.remarks:
                (own,) = said.legs
                is_alike = own.does(domain) == leg.does(domain) and not own.is_bare_stop(domain)
                return own if is_alike and not own.awaited else None
        return None

    def worded(self, steps: Sequence[Step]) -> tuple[Step, ...]:
        """With the plan's own words again."""
        if not (steps and self._stated):
            return tuple(steps)
        action = self._leg.counts_as(self._domain)
        last = max((at for at, step in enumerate(steps) if step.action == action), default=-1)
        words = [*self._stated][-1]
        return tuple(
            replace(own, text=words) if at == last else own for at, own in enumerate(steps)
        )

    def _distance_m(self, text: str) -> float:
        lattice = lexicon_of(self._domain, "plans").lattice(words_of(_SPEED.sub("", text)))
        at, total_m = 0, 0.0
        while at < len(lattice.words):
            found = [
                (n.value * u.value, u.end)
                for n in lattice.at(at, "number")
                for u in lattice.at(n.end, "unit")
            ]
            own_m, at = found[0] if found else (0.0, at + 1)
            total_m += own_m
        return total_m

    def departure(self, steps: Sequence[Step]) -> str:
        """How the plan differs from the leg, or nothing. With no number, it takes the leg's."""
        domain, leg = self._domain, self._leg
        asked = f'"{leg.in_words(domain, "")}" was asked for'
        for words, own in self._stated.items():
            numbers = ((getattr(own, key), getattr(leg, key)) for key in _NUMBERS)
            is_off = any(not math.isclose(a or 0, b or 0, rel_tol=_ROUNDING) for a, b in numbers)
            is_too_fast = own.speed_mps > (leg.speed_mps or math.inf) * (1 + _ROUNDING)
            if (
                is_off
                or is_too_fast
                or any(getattr(own, key) != getattr(leg, key) for key in _NAMES)
            ):
                return f'The plan says "{words}", but {asked}.'
        if len(self._stated) > 1 or (leg.action in domain.skills and not self._stated):
            return f"The plan has no one step that does it, though {asked}."
        moves = [own for own in steps if domain.actions[own.action].moves]
        why = self._too_many(moves) or self._too_fast(moves) or self._off_distance(moves)
        return why and f"The plan {why}, but {asked}."

    def _too_many(self, moves: Sequence[Step]) -> str:
        """What else a plan may do beside a manoeuvre is for the domain's rules to say."""
        if not self._leg.travels(self._domain):
            return "moves" * bool(moves)
        return "moves more than once" * bool(self._stated and len(moves) > 1)

    def _too_fast(self, moves: Sequence[Step]) -> str:
        leg, words = self._leg, " ".join(own.text for own in moves)
        is_slow = 0 < leg.speed_share < 1 or leg.speed_mps
        if is_slow and (haste := _HASTE.search(words)):
            return f'says "{haste[0]}"'
        for speed in _SPEED.findall(words) if leg.speed_mps else ():
            said_mps = read_command(self._domain, f"go at {speed}").legs[0].speed_mps
            if not 0 < said_mps <= leg.speed_mps * (1 + _ROUNDING):
                return f"goes at {speed}"
        return ""

    def _off_distance(self, moves: Sequence[Step]) -> str:
        texts = dict.fromkeys(own.text for own in moves)
        lengths_m = [self._distance_m(own) * max(self._sentences.count(own), 1) for own in texts]
        said_m, wanted_m = sum(lengths_m), 0.0 if self._stated else self._leg.distance_m
        if not said_m or wanted_m is None:
            return ""
        if not math.isclose(said_m, wanted_m, rel_tol=_ROUNDING):
            return f"goes {said_m:g} m{' more' * bool(self._stated)}"
        return f"goes on after {said_m:g} m" * (not lengths_m[-1])
