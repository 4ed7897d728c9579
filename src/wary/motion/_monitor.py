"""Checks the safety rules against every new scene, and remembers what has not been cleared."""

from collections import Counter
from collections.abc import Set

from wary.command import Leg
from wary.domain import Domain, Rule
from wary.domain.wording import facts_in_words
from wary.logic.kripke import World, chain_of
from wary.logic.spot import satisfies
from wary.logic.symbolic import telling_worlds
from wary.logic.verification import rules_in_force
from wary.scene import Scene, State
from wary.steps import Condition, Step, cleared_by_seeing


class Monitor:
    """A hazard counts from the first scene that may hold it. To clear it, several have to agree."""

    def __init__(self, domain: Domain, leg: Leg, approved: Scene, agreeing_scenes: int) -> None:
        self._domain, self._agreeing = domain, agreeing_scenes
        self._in_a_row: dict[State, Counter[str]] = {state: Counter() for state in State}
        self._last_possible_s: dict[str, float] = {}
        self._was_present: set[str] = set()
        landmark = set(domain.landmarks[leg.landmark].facts) if leg.landmark else set()
        self._variables = {n for n, v in domain.variables.items() if set(v.cycle) <= landmark}
        self._served: tuple[Step, ...] = ()
        self._remember(approved)
        self.scenes_seen = 0

    def see(self, scene: Scene) -> None:
        for state, counts in self._in_a_row.items():
            for name in self._domain.facts:
                counts[name] = counts[name] + 1 if scene.facts.get(name) == state else 0
        self._remember(scene)
        self.scenes_seen += 1

    def _remember(self, scene: Scene) -> None:
        self.scene = scene
        self._variables |= {
            n for n in self._domain.variables if scene.has_variable(self._domain, n)
        }
        self._was_present |= set(scene.named(State.PRESENT))
        for name, fact in self._domain.facts.items():
            if scene.facts.get(name) != State.ABSENT:
                self._last_possible_s[name] = scene.stamp_s
            if fact.cleared_by and fact.cleared_by.seeing and self._is_seen(fact.cleared_by.seeing):
                self._was_present.discard(name)

    def _is_seen(self, name: str) -> bool:
        return self._in_a_row[State.PRESENT][name] >= self._agreeing

    def serve(self, action: str) -> None:
        """The robot has stood at the line for long enough, or has done this there."""
        if Step(action) not in self._served:
            self._served += (Step(action),)

    def expect(self, facts: Set[str]) -> None:
        """These were seen at the line ahead, so they hold whether or not they are still in view."""
        variables = self._domain.variables
        self._variables |= {
            name for name, own in variables.items() if not facts.isdisjoint(own.cycle)
        }
        for name in (name for name in facts if not self._domain.variable_of(name)):
            self._was_present.add(name)
            self._last_possible_s.setdefault(name, self.scene.stamp_s)

    def forget_serving(self) -> None:
        self._served = ()

    def forget_line(self) -> None:
        """A junction lies behind the robot, and the next one holds it afresh."""
        self._variables, self._was_present, self._served = set(), set(), ()
        for name in self._domain.line_facts():
            self._last_possible_s.pop(name, None)
        self._remember(self.scene)

    def _belief(self, name: str) -> State:
        now = self.scene.facts.get(name, State.UNSURE)
        clearing = self._domain.facts[name].cleared_by
        for own, variable in self._domain.variables.items():
            if name in variable.cycle and own in self._variables:
                # Once it has been in view, losing sight of it permits nothing.
                if self._is_seen(variable.permits):
                    return State.PRESENT if name == variable.permits else State.ABSENT
                if name == variable.permits:
                    return State.ABSENT
                known = any(self.scene.facts.get(s) == State.PRESENT for s in variable.forbids)
                return now if known else State.UNSURE
        if now == State.PRESENT or not clearing or name not in self._last_possible_s:
            return now
        agreed = self._in_a_row[State.ABSENT][name] >= self._agreeing
        if clearing.gone_for_s:
            long_enough = self.scene.stamp_s - self._last_possible_s[name] >= clearing.gone_for_s
            return State.ABSENT if long_enough and agreed else State.UNSURE
        if name in self._was_present:
            return State.PRESENT
        return State.ABSENT if agreed else State.UNSURE

    def is_met(self, condition: Condition) -> bool:
        if condition.holds:
            # A wait that was planned for a mere doubt ends when the doubt does.
            cleared = cleared_by_seeing(self._domain, condition.facts)
            was_nothing = cleared and all(
                self._belief(name) == State.ABSENT
                and self._in_a_row[State.ABSENT][name] >= self._agreeing
                for name in cleared
            )
            return bool(was_nothing) or any(map(self._is_seen, condition.facts))
        return all(self._belief(name) == State.ABSENT for name in condition.facts)

    def objection(self, action: str, crossing_line: bool) -> str:
        """Why the action may not go on, or nothing. Away from the line, only `in_path` binds."""
        if self.scene.fault:
            return f"I cannot use the camera's picture: {self.scene.fault}."
        domain = self._domain
        believed = Scene(
            {
                name: self._belief(name)
                if crossing_line or fact.binds == "in_path"
                else State.ABSENT
                for name, fact in domain.facts.items()
            }
        )
        steps = (*self._served, Step(action))
        rules = rules_in_force(domain.rules, action)
        for world in telling_worlds(domain, believed, steps, action, rules):
            chain = chain_of(domain, steps, world, action)
            for rule in rules.values():
                if rule.kind == "safety" and not satisfies(chain, rule.ltl):
                    return self._grounds(world, believed, steps, rule)
        return ""

    def _grounds(self, world: World, believed: Scene, steps: tuple[Step, ...], rule: Rule) -> str:
        action = steps[-1].action
        at_fault = [
            f
            for f in world
            if satisfies(chain_of(self._domain, steps, world - {f}, action), rule.ltl)
        ]
        variable = self._domain.variable_of(at_fault[0]) if at_fault else None
        if variable and believed.facts[at_fault[0]] != State.PRESENT:
            return f"I do not see {self._domain.facts[variable.permits].says} for sure."
        sure = all(believed.facts[name] == State.PRESENT for name in at_fault or world)
        what = facts_in_words(self._domain, at_fault or world)
        return f"There {'is' if sure else 'may be'} {what}. {rule.says}"
