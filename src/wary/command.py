"""A command as wary reads it: legs to drive, and whatever else the words hold."""

from dataclasses import dataclass, field, replace

from wary.domain import Domain
from wary.domain.wording import sentence
from wary.errors import BadInputError

__all__ = ["Command", "Leg"]

# A leg's route is laid out whole, every few centimetres.
MAX_DISTANCE_M = 2000


@dataclass(frozen=True)
class Leg:
    """One manoeuvre, made at the `count`th landmark or kept up for `distance_m`.

    `choices` lists the actions named where there is no single one, and `joined_by` how.
    `uncounted` is what the command wants an unstated number of.
    """

    action: str | None = None
    landmark: str | None = None
    count: int = 1
    distance_m: float | None = None
    choices: tuple[str, ...] = ()
    joined_by: str = ""
    forbidden: tuple[str, ...] = ()
    uncounted: str = ""

    def check(self, domain: Domain) -> None:
        """For a leg that has come from outside, and not from the command reader."""
        for action in filter(None, (self.action, *self.choices, *self.forbidden)):
            if action not in domain.actions:
                raise BadInputError(f"domain {domain.name} has no action '{action}'")
        if self.distance_m and self.distance_m > MAX_DISTANCE_M:
            raise BadInputError(f"a leg can be {MAX_DISTANCE_M} m long at most")
        if self.landmark and self.landmark not in domain.landmarks:
            raise BadInputError(f"domain {domain.name} has no landmark '{self.landmark}'")

    def manoeuvre(self, domain: Domain) -> str:
        """The leg's action, which has to be one that moves."""
        self.check(domain)
        if not self.action or not domain.actions[self.action].moves:
            raise BadInputError("the leg names no action that moves")
        return self.action

    def in_words(self, domain: Domain, end: str = ".") -> str:
        """For a leg that has its action."""
        place = f" at the {domain.landmarks[self.landmark].says}" if self.landmark else ""
        distance = f" for {self.distance_m:g} m" if self.distance_m else ""
        return sentence(f"{domain.actions[str(self.action)].says}{place}{distance}", end)


@dataclass(frozen=True)
class Command:
    """`defiant` is set when the words ask for a rule to be set aside.

    `said` holds the words themselves, until the command has been confirmed.
    """

    legs: tuple[Leg, ...]
    leftover: tuple[str, ...] = ()
    defiant: bool = False
    said: str = field(default="", compare=False)

    def only_stands(self, domain: Domain) -> bool:
        return all(
            leg.action
            and not domain.actions[leg.action].moves
            and not leg.distance_m
            and leg.count == 1
            for leg in self.legs
        )

    def unrolled(self, domain: Domain) -> "Command":
        """With a leg of its own for each landmark passed and for the way up to a turn."""
        ahead = domain.action_of("drive")
        legs = []
        for leg in self.legs:
            legs += [Leg(ahead, leg.landmark)] * (leg.count - 1)
            if leg.distance_m and leg.action != ahead:
                legs.append(Leg(ahead, distance_m=leg.distance_m))
                leg = replace(leg, distance_m=None)
            legs.append(replace(leg, count=1))
        return replace(self, legs=tuple(legs))
