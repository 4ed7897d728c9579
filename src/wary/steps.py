"""A plan as wary reads it: the steps to take, and what the text claims along the way."""

from collections.abc import Collection
from dataclasses import dataclass, field

from wary.domain import Domain

__all__ = ["Condition", "Step"]


@dataclass(frozen=True)
class Condition:
    """At least one of the facts holds; or, if not `holds`, none of them does."""

    facts: frozenset[str]
    holds: bool = True

    def true_of(self, world: Collection[str]) -> bool:
        return self.facts.isdisjoint(world) != self.holds

    def negated(self) -> "Condition":
        return Condition(self.facts, not self.holds)


@dataclass(frozen=True)
class Step:
    """One action. A wait lasts `until` a condition is met; `only_if` may skip the step."""

    action: str
    until: Condition | None = None
    only_if: tuple[Condition, ...] = ()
    text: str = field(default="", compare=False)


@dataclass(frozen=True)
class Claim:
    condition: Condition
    text: str = field(default="", compare=False)


Plan = tuple[Step | Claim, ...]


def cleared_by_standstill(domain: Domain) -> frozenset[str]:
    return frozenset(
        n for n, f in domain.facts.items() if f.cleared_by and f.cleared_by.standstill_s
    )


def cleared_by_going(domain: Domain) -> frozenset[str]:
    return frozenset(n for n, f in domain.facts.items() if f.cleared_by and f.cleared_by.gone_for_s)


def cleared_by_seeing(domain: Domain, seen: Collection[str]) -> frozenset[str]:
    return frozenset(
        name for name, f in domain.facts.items() if f.cleared_by and f.cleared_by.seeing in seen
    )
