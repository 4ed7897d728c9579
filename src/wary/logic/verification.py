"""Checks a plan against every rule, in every plausible scene, and says why it fails."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Literal, get_args

from wary.command import Leg
from wary.domain import Domain, Rule, load_domain
from wary.domain.formula import atoms_of, parse_ltl
from wary.domain.loader import GROUNDED, UNDERSTOOD
from wary.domain.wording import facts_in_words
from wary.errors import BadInputError
from wary.judgement import Verdict, Violation
from wary.language.command import read_command
from wary.language.plan import MAX_PLAN_CHARACTERS, UnreadableError, check_size, read_plan
from wary.language.plan.as_data import as_sentences, plan_text
from wary.logic import _nusmv, _smv
from wary.logic._paper import paper_chain, phrase_states
from wary.logic.kripke import Chain, World, chain_of, moments
from wary.logic.leg_steps import LegSteps
from wary.logic.spot import satisfies
from wary.logic.symbolic import telling_worlds
from wary.scene import Scene
from wary.steps import Claim, Plan, Step, cleared_by_seeing

Checker = Literal["spot", "nusmv"]
Encoding = Literal["stepwise", "paper"]


def verify(
    plan: str | Sequence[Step],
    scene: Scene,
    command: str | None = None,
    domain: Domain | None = None,
    *,
    checker: Checker = "spot",
    encoding: Encoding = "stepwise",
) -> Verdict:
    """Check a plan: English, JSON or steps. With no command, rules about that are left out.

    >>> driving = load_domain("driving")
    >>> verify("Go straight.", Scene.of(driving), "Turn left.", driving).violated
    ['completes_task']
    """
    domain = domain or load_domain()
    leg, plan = _leg_of(domain, command), plan if isinstance(plan, str) else plan_text(plan, domain)
    return (
        verify_leg(domain, plan, scene, leg, checker, encoding)
        if leg
        else verify_for(domain, plan, scene, None, checker, encoding)
    )


def to_smv(
    plan: str,
    scene: Scene,
    command: str | None = None,
    domain: Domain | None = None,
    *,
    encoding: Encoding = "stepwise",
) -> str:
    """The plan, its plausible scenes and the rules as a model for NuSMV."""
    domain = domain or load_domain()
    leg, plan = _leg_of(domain, command), as_sentences(domain, plan)
    try:
        text = LegSteps(domain, plan, leg).text if leg and encoding == "stepwise" else plan
        return _Check(domain, text, scene, leg.counts_as(domain) if leg else None, encoding).smv()
    except UnreadableError as error:
        raise BadInputError(f"the plan is not understood: {error}") from error


def _leg_of(domain: Domain, command: str | None) -> Leg | None:
    if command is None:
        return None
    leg = read_command(domain, command).legs[0]
    if leg.action is None:
        raise BadInputError(f'the command "{command}" names no single action to check the plan for')
    return leg


def verify_leg(
    domain: Domain,
    text: str,
    scene: Scene,
    leg: Leg,
    checker: Checker = "spot",
    encoding: Encoding = "stepwise",
) -> Verdict:
    """As `verify_for` the action that the leg counts as; and the plan has to keep its numbers."""
    action = leg.counts_as(domain)
    if encoding != "stepwise" or len(text) > MAX_PLAN_CHARACTERS:
        return verify_for(domain, text, scene, action, checker, encoding)
    own = LegSteps(domain, as_sentences(domain, text), leg)
    verdict = verify_for(domain, own.text, scene, action, checker, encoding)
    violations = verdict.violations
    general = rules_in_force(domain.rules, None)
    rule = next((name for name in domain.rules if name not in general), GROUNDED)
    if verdict.steps and rule not in verdict.violated and (why := own.departure(verdict.steps)):
        violations += (Violation(rule, 0, (), f"{why} That breaks rule {rule}."),)
    return Verdict(own.worded(verdict.steps), violations)


def verify_for(
    domain: Domain,
    text: str,
    scene: Scene,
    commanded: str | None,
    checker: Checker = "spot",
    encoding: Encoding = "stepwise",
) -> Verdict:
    _require("checker", checker, get_args(Checker))
    try:
        check = _Check(domain, text, scene, commanded, encoding)
    except UnreadableError as error:
        return Verdict((), (Violation(UNDERSTOOD, 0, (), f"The plan is not understood: {error}."),))
    violations = [*check.broken_rules(), *check.ungrounded()]
    if checker == "nusmv":
        by_spot = {violation.rule for violation in violations}
        for name in sorted(_nusmv.broken_rules(check.smv(), check.rules) - by_spot):
            violations.append(
                Violation(name, 0, (), f"NuSMV finds rule {name} broken, though Spot does not.")
            )
    return Verdict(check.steps(), tuple(violations))


def _require(what: str, name: str, choices: tuple[str, ...]) -> None:
    if name not in choices:
        raise BadInputError(f"unknown {what} '{name}'; use {' or '.join(choices)}")


def rules_in_force(rules: Mapping[str, Rule], commanded: str | None) -> dict[str, Rule]:
    return {
        name: rule
        for name, rule in rules.items()
        if commanded or "commanded" not in atoms_of(parse_ltl(rule.ltl))
    }


def keeps(rule: Rule, chains: Sequence[Chain]) -> bool:
    """A safety rule has to hold in every scene, a progress rule in one."""
    return (all if rule.kind == "safety" else any)(satisfies(chain, rule.ltl) for chain in chains)


class _Check:
    def __init__(
        self, domain: Domain, text: str, scene: Scene, commanded: str | None, encoding: Encoding
    ) -> None:
        _require("encoding", encoding, get_args(Encoding))
        self._domain, self._commanded = domain, commanded
        check_size(text)
        text = as_sentences(domain, text)
        self._scene = scene
        self.rules = rules_in_force(
            domain.paper_rules if encoding == "paper" else domain.rules, commanded
        )
        self._plan: Plan = ()
        self._phrases: Chain | None = None
        if encoding == "paper":
            if not domain.paper_rules:
                raise BadInputError(f"domain {domain.name}: the paper encoding needs paper_rules")
            self._worlds = scene.plausible(domain)
            self._phrases = phrase_states(domain, text, commanded)
            self._chains = [paper_chain(domain, self._phrases, world) for world in self._worlds]
        else:
            self._plan = read_plan(domain, text, commanded)
            self._worlds = telling_worlds(domain, scene, self._plan, commanded, self.rules)
            self._chains = [chain_of(domain, self._plan, w, commanded) for w in self._worlds]

    def smv(self) -> str:
        if self._phrases is not None:
            return _smv.paper_model(self._domain, self._phrases, self._worlds, self.rules)
        steps = [item for item in self._plan if isinstance(item, Step)]
        worlds = self._scene.plausible(self._domain)  # All of them, to be a check on the few.
        return _smv.stepwise_model(self._domain, steps, worlds, self._commanded, self.rules)

    def _made(self) -> list[Step]:
        if self._phrases is not None:
            return [state.step for state in self._phrases if state.step]
        made = {id(state.step) for chain in self._chains for state in chain}
        return [item for item in self._plan if isinstance(item, Step) and id(item) in made]

    def steps(self) -> tuple[Step, ...]:
        return tuple(replace(step, only_if=()) for step in self._made())

    def _number(self, item: Step | Claim | None) -> int:
        """The place among `steps`, whichever of them the scene at fault leaves out."""
        return next((at for at, step in enumerate(self._made(), 1) if step is item), 0)

    def _scene_in_words(self, world: World) -> str:
        facts = facts_in_words(self._domain, world) if world else "nothing in view"
        return f"in a scene with {facts}" + (
            ", which may be this one" if self._scene.settled(self._domain)[1] else ""
        )

    def broken_rules(self) -> Iterator[Violation]:
        for name, rule in self.rules.items():
            if keeps(rule, self._chains):
                continue
            world, chain = next(
                pair
                for pair in zip(self._worlds, self._chains, strict=True)
                if not satisfies(pair[1], rule.ltl)
            )
            # The step at fault is the one after which no longer prefix keeps the rule.
            length = len(chain)
            while length and not satisfies(chain[: length - 1], rule.ltl):
                length -= 1
            step = chain[length - 1].step if length else None
            number = self._number(step)
            culprit = f'Step {number}, "{step.text or step.action}",' if step else "The plan"
            explanation = f"{culprit} breaks rule {name} {self._scene_in_words(world)}: {rule.says}"
            yield Violation(name, number, tuple(sorted(world)), explanation)

    def ungrounded(self) -> Iterator[Violation]:
        """The first claim that no plausible scene bears out along with the earlier ones."""
        runs = [list(moments(self._domain, self._plan, world)) for world in self._worlds]
        for at, item in enumerate(self._plan):
            number = self._number(item)
            if isinstance(item, Claim):
                fitting = [run for run in runs if item.condition.true_of(run[at].visible)]
                fault = f'"{item.text}" is not true'
            else:
                if item.only_if or not item.until or not item.until.holds:
                    continue
                there = item.until.facts | cleared_by_seeing(self._domain, item.until.facts)
                fitting = [run for run in runs if there & run[at].visible]
                fault = f'Step {number}, "{item.text}", waits for something that is not there'
            if not fitting:
                world = runs[0][at].visible
                explanation = (
                    f"{fault} {self._scene_in_words(world)}, which breaks rule {GROUNDED}."
                )
                yield Violation(GROUNDED, number, tuple(sorted(world)), explanation)
                return
