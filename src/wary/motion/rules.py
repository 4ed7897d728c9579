"""Holds the next action against the domain's safety rules, in the scene of this leg."""

from collections.abc import Mapping
from functools import lru_cache

from wary.domain import Domain, Rule
from wary.domain.wording import facts_in_words
from wary.logic.kripke import World, chain_of
from wary.logic.spot import satisfies
from wary.logic.symbolic import telling_worlds
from wary.logic.verification import rules_in_force
from wary.scene import Scene, State
from wary.steps import Condition, Step, cleared_by_seeing


def is_met(domain: Domain, facts: Mapping[str, State], condition: Condition) -> bool:
    if not condition.holds:
        return all(facts[name] == State.ABSENT for name in condition.facts)
    # A wait that was planned for a mere doubt ends when the doubt does.
    cleared = cleared_by_seeing(domain, condition.facts)
    was_nothing = bool(cleared) and all(facts[name] == State.ABSENT for name in cleared)
    return was_nothing or any(facts[name] == State.PRESENT for name in condition.facts)


class Rules:
    def __init__(self, domain: Domain, action: str) -> None:
        self._domain, self._action = domain, action
        self._objection = lru_cache(maxsize=256)(self._find_objection)

    def objection(self, facts: Mapping[str, State], served: tuple[Step, ...] = ()) -> str:
        """Why the action may not go on, or nothing. A fact that is left out is absent."""
        return self._objection(
            tuple(facts.get(n, State.ABSENT) for n in self._domain.facts), served
        )

    def _find_objection(self, states: tuple[State, ...], served: tuple[Step, ...]) -> str:
        domain, action = self._domain, self._action
        believed, steps = (
            Scene(dict(zip(domain.facts, states, strict=True))),
            (*served, Step(action)),
        )
        rules = rules_in_force(domain.rules, action)
        for world in telling_worlds(domain, believed, steps, action, rules):
            chain = chain_of(domain, steps, world, action)
            for rule in rules.values():
                if rule.kind == "safety" and not satisfies(chain, rule.ltl):
                    return self._grounds(world, believed, steps, rule)
        return ""

    def _grounds(self, world: World, believed: Scene, steps: tuple[Step, ...], rule: Rule) -> str:
        domain, action = self._domain, self._action
        at_fault = [
            f for f in world if satisfies(chain_of(domain, steps, world - {f}, action), rule.ltl)
        ]
        variable = domain.variable_of(at_fault[0]) if at_fault else None
        if variable and believed.facts[at_fault[0]] != State.PRESENT:
            return f"I do not see {domain.facts[variable.permits].says} for sure."
        sure = all(believed.facts[name] == State.PRESENT for name in at_fault or world)
        what = facts_in_words(domain, at_fault or world)
        return f"There {'is' if sure else 'may be'} {what}. {rule.says}"
