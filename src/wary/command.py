"""A command as wary reads it: legs to drive, and whatever else the words hold."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

from num2words import num2words

from wary.domain import IN_PLACE, Domain
from wary.domain.wording import sentence
from wary.errors import BadInputError
from wary.steps import cleared_by_going

__all__ = ["Command", "Leg"]

# A leg's route is laid out whole, every few centimetres.
MAX_DISTANCE_M = 2000
MAX_TURN_DEG, MAX_DURATION_S = 720, 3600
START = "start"
HEADINGS = ("north", "northwest", "west", "southwest", "south", "southeast", "east", "northeast")
"""Each lies 45 degrees to the left of the one before."""
RELATIONS = {
    "at": "at",
    "beside": "beside",
    "behind": "behind",
    "in_front": "in front of",
    "before": "before",
    "past": "past",
    "opposite": "across from",
}
_IN_PLACE = ("stand", *IN_PLACE)
_READ_OUT = (
    "distance_m", "turn_deg", "heading", "landmark", "target", "relation", "place", "side",
    "speed_mps", "speed_share", "duration_s", "awaited",
)  # fmt: skip


@dataclass(frozen=True)
class Leg:
    """One action or skill, made at the `count`th landmark or kept up for `distance_m`.

    `choices` lists the actions named where there is no single one, and `joined_by` how.
    `uncounted` is what the command wants an unstated number of.
    With a `turn_deg` or a `heading`, the robot turns on the spot. `speed_share` is of the pace so
    far. A wait lasts until the `awaited` facts are over. `aim` says where the target or the place
    was: metres ahead, metres to the left, and the stamp of the scene that they count from.
    """

    action: str | None = None
    landmark: str | None = None
    count: int = 1
    distance_m: float | None = None
    choices: tuple[str, ...] = ()
    joined_by: str = ""
    forbidden: tuple[str, ...] = ()
    uncounted: str = ""
    turn_deg: float = 0.0
    heading: str = ""
    target: str = ""
    relation: str = ""
    place: str = ""
    side: str = ""
    speed_mps: float = 0.0
    speed_share: float = 0.0
    duration_s: float = 0.0
    awaited: tuple[str, ...] = ()
    aim: tuple[float, ...] = ()

    def check(self, domain: Domain) -> None:
        for action in filter(None, (self.action, *self.choices, *self.forbidden)):
            if action not in domain.actions and action not in domain.skills:
                raise BadInputError(f"domain {domain.name} has no action '{action}'")
        if self.landmark and self.landmark not in domain.landmarks:
            raise BadInputError(f"domain {domain.name} has no landmark '{self.landmark}'")
        for own, known in (
            (self.heading, HEADINGS),
            (self.relation, RELATIONS),
            (self.side, ("left", "right")),
            *((fact, domain.facts) for fact in self.awaited),
        ):
            if own and own not in known:
                raise BadInputError(f"'{own}' is none of {', '.join(known)}")
        self._check_numbers(domain)

    def _check_numbers(self, domain: Domain) -> None:
        if not abs(self.distance_m or 0) <= MAX_DISTANCE_M:
            raise BadInputError(f"a leg can be {MAX_DISTANCE_M} m long at most")
        if self.distance_m and (self.distance_m < 0) != (self.does(domain) == "back_up"):
            raise BadInputError("a distance is negative if the leg backs up, and only then")
        if not abs(self.turn_deg) <= MAX_TURN_DEG:
            raise BadInputError(f"a turn can be {MAX_TURN_DEG} degrees at most")
        if not 0 <= self.duration_s <= MAX_DURATION_S:
            raise BadInputError(f"a leg can last {MAX_DURATION_S} seconds at most")
        if not all(0 <= own < math.inf for own in (self.speed_mps, self.speed_share)):
            raise BadInputError("a speed has to be a positive number")
        if len(self.aim) not in (0, 3) or not all(map(math.isfinite, self.aim)):
            raise BadInputError("an aim is three numbers")

    def does(self, domain: Domain) -> str:
        """A skill's primitive, `stand`, or `stop_at` a line. Empty while it has no action."""
        if self.action is None:
            return ""
        if skill := domain.skills.get(self.action):
            return skill.does
        action = domain.actions[self.action]
        if action.motion.service:
            return "call"
        if action.moves:
            return "turn" if self.turn_deg else "drive"
        facts = domain.landmarks[self.landmark].facts if self.landmark else ()
        is_line = self.landmark and cleared_by_going(domain).isdisjoint(facts)
        return "stop_at" if is_line and not self.awaited else "stand"

    def travels(self, domain: Domain) -> bool:
        return self.does(domain) not in _IN_PLACE

    def is_bare_stop(self, domain: Domain) -> bool:
        lasts = self.duration_s or self.awaited or self.distance_m or self.count > 1
        return self.does(domain) == "stand" and not lasts

    @property
    def is_open(self) -> bool:
        """Whether the words leave open something that it cannot do without."""
        return self.action is None or bool(self.uncounted)

    def counts_as(self, domain: Domain) -> str:
        """The action that the rules take it for. Driving up to a line is part of stopping there."""
        self.check(domain)
        if self.action is None:
            raise BadInputError("the leg names no action")
        does, skill = self.does(domain), domain.skills.get(self.action)
        if skill and skill.counts_as:
            return skill.counts_as
        if self.awaited:
            return domain.action_of("wait")
        if not (skill or does == "stop_at" or self.duration_s):
            return self.action
        if does == "turn":
            # Which way a heading or a thing lies is not known yet, so it may be the widest turn.
            turns = {n: own.motion.turn_deg for n, own in domain.actions.items() if own.moves}
            return min(turns, key=lambda name: abs(turns[name] - (self.turn_deg or 180)))
        return domain.action_of("stand" if does in (*_IN_PLACE, "stop_at") else "drive")

    def manoeuvre(self, domain: Domain) -> str:
        """The action that it counts as, which has to be one that moves."""
        if not self.action or not domain.actions[action := self.counts_as(domain)].moves:
            raise BadInputError("the leg names no action that moves")
        return action

    def in_words(self, domain: Domain, end: str = ".") -> str:
        """For a leg that has its action."""
        if self.awaited:
            steps = (domain.facts[name].step for name in self.awaited)
            return " ".join(dict.fromkeys(filter(None, steps))).removesuffix(".") + end
        words, does = self._doing(domain), self.does(domain)
        if self.distance_m:
            runs_on = does in ("follow", "drive", "keep_lane") and not self._turns(domain)
            lead = "" if does == "back_up" else "for " if runs_on else "in "
            words += f" {lead}{round(abs(self.distance_m), 2) or abs(self.distance_m):g} m"
        words += f" for {self.duration_s:g} s" * bool(self.duration_s)
        if self.speed_mps:
            words += f" {'to' if does == 'pace' else 'at'} {self.speed_mps:.3g} m/s"
        elif self.speed_share and does != "pace":
            words += " slowly" if self.speed_share < 1 else " faster"
        return sentence(words, end)

    def _turns(self, domain: Domain) -> float:
        action = domain.actions.get(str(self.action))
        return self.turn_deg or (action.motion.turn_deg if action else 0.0)

    def _doing(self, domain: Domain) -> str:
        does, name = self.does(domain), str(self.action)
        says = domain.skills[name].says if name in domain.skills else domain.actions[name].says
        thing = f"the {self.target or self.place}"
        if does == "turn" and self.turn_deg:
            side = " left" if self.turn_deg > 0 else " right"
            return f"turn{side * (self.turn_deg != 180)} {abs(self.turn_deg):g} degrees"
        if does == "turn":
            return f"turn to face {self.heading or thing}"
        if does == "go_to" and self.side:
            return f"stop to the {self.side} of {thing}"
        if does == "go_to" and self.relation not in ("", "at"):
            return (
                f"{'go' if self.relation == 'past' else 'stop'} {RELATIONS[self.relation]} {thing}"
            )
        if does == "go_to":
            return "go back to the start" if self.place == START else f"go to {thing}"
        if does == "drive" and self.target:
            return f"{says} {RELATIONS[self.relation or 'at']} {thing}"
        says += f" {thing}" * bool(self.target or self.place)
        says += f" {'to' if does == 'change_lane' else 'on'} the {self.side}" * bool(self.side)
        place = domain.landmarks[self.landmark].says if self.landmark else "junction"
        if self.count > 1:
            return f"{says} at the {num2words(self.count, to='ordinal')} {place}"
        return f"{says} at the {place}" if self.landmark else says

    def as_row(self, domain: Domain) -> dict[str, Any]:
        own = vars(self) | {"turn_deg": self._turns(domain)}
        given = {key: own[key] for key in _READ_OUT if own[key]}
        rounded = {k: round(v, 4) if isinstance(v, float) else v for k, v in given.items()}
        return {"action": self.action, **rounded} | (
            {"count": self.count} if self.count > 1 else {}
        )


@dataclass(frozen=True)
class Command:
    """`defiant` is set when the words ask for a rule to be set aside.

    `said` holds the words themselves, until the command has been confirmed. `remarks` are those
    that order nothing, and were left aside.
    """

    legs: tuple[Leg, ...]
    leftover: tuple[str, ...] = ()
    defiant: bool = False
    said: str = field(default="", compare=False)
    remarks: tuple[str, ...] = field(default=(), compare=False)

    def only_stands(self, domain: Domain) -> bool:
        return all(leg.is_bare_stop(domain) for leg in self.legs)

    @property
    def is_understood(self) -> bool:
        return not (self.leftover or self.defiant or any(leg.is_open for leg in self.legs))

    def unrolled(self, domain: Domain) -> "Command":
        """With a leg of its own for each landmark passed and for the way up to a turn."""
        ahead, legs = domain.action_of("drive"), list[Leg]()
        for leg in self._parted(domain):
            passing = Leg(ahead, leg.landmark, speed_mps=leg.speed_mps)
            legs += [*[passing] * (leg.count - 1), replace(leg, count=1)]
        return replace(self, legs=tuple(legs))

    def _parted(self, domain: Domain) -> list[Leg]:
        ahead, legs = domain.action_of("drive"), list[Leg]()
        for leg in self.legs:
            is_led_up_to = leg.action not in domain.skills and not domain.goes_straight(leg.action)
            if leg.distance_m and is_led_up_to:
                way = Leg(ahead, distance_m=leg.distance_m)
                legs.append(replace(way, speed_mps=leg.speed_mps, speed_share=leg.speed_share))
                leg = replace(leg, distance_m=None)
            legs.append(leg)
        return legs

    def _deeds(self, domain: Domain) -> list[Leg]:
        """The robot stands after every leg, so a bare stop among others is none."""
        legs = self._parted(domain)
        return [leg for leg in legs if not leg.is_bare_stop(domain)] or legs[:1]

    def reading(self, domain: Domain) -> list[dict[str, Any]] | None:
        """As docs/commands.md has it; None unless the words were understood."""
        rows = (leg.as_row(domain) for leg in self._deeds(domain))
        return list(rows) if self.is_understood else None

    def in_words(self, domain: Domain) -> str:
        """For a command that is understood, or that only stands."""
        first, *later = (leg.in_words(domain) for leg in self._deeds(domain))
        thens = (f"Then {own[0].lower()}{own[1:]}" for own in later)
        asides = (f'I leave aside "{own}".' for own in self.remarks)
        unread = (f'I do not understand "{own}".' for own in self.leftover)
        return " ".join([first, *thens, *asides, *unread])
