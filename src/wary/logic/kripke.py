"""A plan in one scene as a Kripke structure: a chain of states that ends in an empty loop."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from wary.domain import Domain
from wary.steps import Claim, Plan, Step, cleared_by_seeing, cleared_by_standstill

World = frozenset[str]


@dataclass(frozen=True)
class KripkeState:
    """`atoms` are the names true here; `step` is what made the state, if a step did."""

    atoms: frozenset[str]
    step: Step | None = None


Chain = tuple[KripkeState, ...]
"""The states before the empty one."""


@dataclass(frozen=True)
class Moment:
    """The facts as an item of the plan starts. What was served is still `visible`."""

    item: Step | Claim
    binding: World
    visible: World

    @property
    def happens(self) -> bool:
        return isinstance(self.item, Step) and all(
            c.true_of(self.visible) for c in self.item.only_if
        )


def after_step(domain: Domain, step: Step, world: World) -> World:
    """What waiting does to the world; serving a standstill aside."""
    if step.until is None:
        return world
    if not step.until.holds:
        return world - step.until.facts
    cleared = cleared_by_seeing(domain, step.until.facts) & world
    return world - cleared | step.until.facts if cleared else world


def moments(domain: Domain, plan: Plan, world: World) -> Iterator[Moment]:
    served: World = frozenset()
    for item in plan:
        moment = Moment(item, world - served, world)
        yield moment
        if isinstance(item, Step) and moment.happens:
            world = after_step(domain, item, world)
            if not domain.actions[item.action].moves:
                served = cleared_by_standstill(domain)


def true_atoms(atoms: Mapping[str, frozenset[str]], names: frozenset[str]) -> frozenset[str]:
    return frozenset(atom for atom, members in atoms.items() if members & names)


def chain_of(domain: Domain, plan: Plan, world: World, commanded: str | None) -> Chain:
    atoms = domain.fact_atoms() | domain.action_atoms(commanded)
    return tuple(
        KripkeState(true_atoms(atoms, moment.binding | {moment.item.action}), moment.item)
        for moment in moments(domain, plan, world)
        if isinstance(moment.item, Step) and moment.happens
    )
