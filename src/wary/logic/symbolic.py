"""A plan in all scenes at once. Each truth value is a decision diagram over the facts.

It follows `_kripke` step for step, and a test holds the two against each other.
"""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, reduce
from typing import Any

import spot

from wary.domain import Domain, Rule
from wary.domain.formula import parse_ltl
from wary.logic.kripke import World
from wary.logic.spot import BDDS, LOCK, buddy
from wary.scene import Scene
from wary.steps import Claim, Condition, Plan, Step, cleared_by_seeing, cleared_by_standstill

# Up to this many unsure facts, trying each scene is as quick.
_FEW = 3
_TRUE, _FALSE, _not = buddy.bddtrue, buddy.bddfalse, buddy.bdd_not
_Node = tuple[int, str, tuple[Any, ...]]
_Facts = dict[str, Any]
_OWNER = spot.make_twa_graph(BDDS)


def _any(values: Iterable[Any]) -> Any:
    return reduce(operator.or_, values, _FALSE)


def _all(values: Iterable[Any]) -> Any:
    return reduce(operator.and_, values, _TRUE)


@lru_cache(maxsize=4096)
def _variable(fact: str) -> Any:
    return buddy.bdd_ithvar(_OWNER.register_ap(f"is {fact}"))


# A state's value, from its operands' there and its own in the next state.
_STEP: dict[int, Callable[[list[Any], Any], Any]] = {
    spot.op_Not: lambda own, _: _not(own[0]),
    spot.op_And: lambda own, _: _all(own),
    spot.op_Or: lambda own, _: _any(own),
    spot.op_Xor: lambda own, _: own[0] ^ own[1],
    spot.op_Equiv: lambda own, _: _not(own[0] ^ own[1]),
    spot.op_Implies: lambda own, _: _not(own[0]) | own[1],
    spot.op_tt: lambda *_: _TRUE,
    spot.op_ff: lambda *_: _FALSE,
    spot.op_F: lambda own, later: own[0] | later,
    spot.op_G: lambda own, later: own[0] & later,
    spot.op_U: lambda own, later: own[1] | (own[0] & later),
    spot.op_W: lambda own, later: own[1] | (own[0] & later),
    spot.op_R: lambda own, later: own[1] & (own[0] | later),
    spot.op_M: lambda own, later: own[1] & (own[0] | later),
}
_HOLDS_FOR_EVER = (spot.op_G, spot.op_W, spot.op_R)


@lru_cache(maxsize=1024)
def _tree(ltl: str) -> _Node:
    def node(formula: Any) -> _Node:
        name = formula.ap_name() if formula.kind() == spot.op_ap else ""
        return formula.kind(), name, tuple(map(node, formula))

    return node(parse_ltl(ltl))


def _holds(condition: Condition, facts: _Facts) -> Any:
    some = _any(facts[name] for name in condition.facts)
    return some if condition.holds else _not(some)


class _Run:
    """`_states` has, for each step, when it happens and which facts bind it."""

    def __init__(self, domain: Domain, plan: Plan, facts: _Facts, commanded: str | None) -> None:
        self._atoms = domain.fact_atoms() | domain.action_atoms(commanded)
        self._states: list[tuple[Any, _Facts]] = []
        self._values: dict[_Node, list[Any]] = {}
        self.groundings: list[Any] = []
        has_stood, served = _FALSE, cleared_by_standstill(domain)
        for item in plan:
            if isinstance(item, Claim):
                self.groundings.append(_holds(item.condition, facts))
                continue
            happens = _all(_holds(condition, facts) for condition in item.only_if)
            binding = facts | {name: facts[name] & _not(has_stood) for name in served}
            self._states.append((happens, binding | {item.action: _TRUE}))
            if item.until and item.until.holds and not item.only_if:
                there = item.until.facts | cleared_by_seeing(domain, item.until.facts)
                self.groundings.append(_any(facts[name] for name in there))
            facts = facts | _changes(domain, item, facts, happens)
            if not domain.actions[item.action].moves:
                has_stood = has_stood | happens

    @property
    def happenings(self) -> list[Any]:
        return [happens for happens, _ in self._states]

    def keeps(self, ltl: str) -> Any:
        return self._value(_tree(ltl))[0]

    def _value(self, node: _Node) -> list[Any]:
        """From each step on, and last in the empty state. A step left out has the next's."""
        if node in self._values:
            return self._values[node]
        kind, name, children = node
        operands = [self._value(child) for child in children]
        later = _TRUE if kind in _HOLDS_FOR_EVER else _FALSE
        values: list[Any] = []
        for at in range(len(self._states), -1, -1):
            happens, true = self._states[at] if values else (_TRUE, {})
            if name:
                own = _any(true[member] for member in self._atoms.get(name, ()) if member in true)
            elif kind in _STEP:
                own = _STEP[kind]([operand[at] for operand in operands], later)
            else:  # Next, weak or strong: the run has no end.
                own = operands[0][min(at + 1, len(self._states))]
            later = own if happens is _TRUE else buddy.bdd_ite(happens, own, later)
            values.append(later)
        self._values[node] = values[::-1]
        return self._values[node]


def _changes(domain: Domain, step: Step, facts: _Facts, happens: Any) -> _Facts:
    if step.until is None:
        return {}
    cleared = cleared_by_seeing(domain, step.until.facts) if step.until.holds else step.until.facts
    changes = {name: facts[name] & _not(happens) for name in cleared}
    if step.until.holds:
        has_changed = happens & _any(facts[name] for name in cleared)
        changes |= {name: changes.get(name, facts[name]) | has_changed for name in step.until.facts}
    return changes


def telling_worlds(
    domain: Domain, scene: Scene, plan: Plan, commanded: str | None, rules: Mapping[str, Rule]
) -> list[World]:
    """A few of the plausible scenes, on which the plan gets the verdict that it gets on all."""
    present, unsure = scene.settled(domain)
    if len(unsure) <= _FEW:
        return scene.plausible(domain)
    with LOCK:
        facts = dict.fromkeys(domain.facts, _FALSE) | dict.fromkeys(present, _TRUE)
        facts |= {name: _variable(name) for name in unsure}
        plausible = _TRUE
        for name, variable in domain.variables.items():
            some = _FALSE
            for state in variable.cycle:
                plausible, some = plausible & _not(some & facts[state]), some | facts[state]
            if name in scene.in_view and set(variable.cycle) & set(unsure):
                plausible = plausible & some
        run = _Run(domain, plan, facts, commanded)
        wanted = [_TRUE, *run.happenings, *run.groundings]
        for rule in rules.values():
            wanted.append(
                _not(run.keeps(rule.ltl)) if rule.kind == "safety" else run.keeps(rule.ltl)
            )
        possible = {own.id(): own for own in (plausible & own for own in wanted) if own != _FALSE}
        worlds = {World([*present, *_fewest(own, unsure)]) for own in possible.values()}
    return sorted(worlds, key=lambda world: (len(world), sorted(world)))


def _fewest(scenes: Any, unsure: Sequence[str]) -> list[str]:
    true = []
    for name in reversed(unsure):
        if (without := scenes & _not(_variable(name))) != _FALSE:
            scenes = without
        else:
            true.append(name)
    return true


def chance_of_keeping(
    domain: Domain, plan: Plan, commanded: str, rules: Iterable[Rule], chances: Mapping[str, float]
) -> float:
    """Facts are taken as independent, except that a variable's states exclude each other."""
    groups = [variable.cycle for variable in domain.variables.values()]
    groups += [(name,) for name in domain.facts if not domain.variable_of(name)]
    with LOCK:
        facts = {name: _variable(name) if chances[name] > 0 else _FALSE for name in domain.facts}
        run = _Run(domain, plan, facts, commanded)
        keeping = _all(run.keeps(rule.ltl) for rule in rules)
        left = {keeping.id(): (keeping, 1.0)}
        for group in groups:
            total, grown = sum(chances[name] for name in group), dict[int, tuple[Any, float]]()
            options = {name: chances[name] / max(total, 1.0) for name in group} | {"": 1 - total}
            for true, chance in options.items():
                case = _all(_variable(n) if n == true else _not(_variable(n)) for n in group)
                for scenes, before in left.values() if chance > 0 else ():
                    if (rest := buddy.bdd_restrict(scenes, case)) != _FALSE:
                        grown[rest.id()] = (
                            rest,
                            grown.get(rest.id(), (rest, 0.0))[1] + before * chance,
                        )
            left = grown
        return min(sum((chance for _, chance in left.values()), 0.0), 1.0)
