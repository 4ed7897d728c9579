"""Searches the domain's own steps for plans that keep the rules.

Nothing here writes a plan. The shield asks which steps can still lead to a good one, and the
mission asks whether a doubt makes any difference to them.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations

from wary.domain import Domain
from wary.domain.wording import sentence
from wary.errors import BadInputError
from wary.language.plan import UnreadableError, read_plan
from wary.logic.kripke import World, after_step, chain_of
from wary.logic.verification import keeps, rules_in_force
from wary.steps import Step, cleared_by_standstill

Steps = tuple[Step, ...]


@lru_cache(maxsize=8)
def phrasebook(domain: Domain) -> dict[Step, str]:
    """Each step that the domain has a sentence for."""
    sentences = [fact.step for fact in domain.facts.values() if fact.step]
    sentences += [sentence(action.says) for action in domain.actions.values() if action.moves]
    book: dict[Step, str] = {}
    for text in sentences:
        try:
            steps = [item for item in read_plan(domain, text) if isinstance(item, Step)]
        except UnreadableError as error:
            raise BadInputError(f"domain {domain.name}: {error}") from error
        if len(steps) != 1:
            raise BadInputError(f'domain {domain.name}: "{text}" has to be exactly one step')
        book.setdefault(steps[0], text)
    return book


def keeps_rules(
    domain: Domain, steps: Steps, worlds: Sequence[World], commanded: str, safety_only: bool = False
) -> bool:
    chains = [chain_of(domain, steps, world, commanded) for world in worlds]
    rules = rules_in_force(domain.rules, commanded).values()
    return all(keeps(rule, chains) for rule in rules if rule.kind == "safety" or not safety_only)


def may_go(domain: Domain, action: str, *worlds: World) -> bool:
    """Whether the action is safe at once, in each of these worlds."""
    return keeps_rules(domain, (Step(action),), worlds, action, safety_only=True)


def needed_standstills(domain: Domain, worlds: Sequence[World], commanded: str) -> Iterator[Steps]:
    """The smallest sets of standstills after which the commanded action is safe in every world."""
    standstills = [s for s in phrasebook(domain) if not domain.actions[s.action].moves]
    served = cleared_by_standstill(domain)
    useful = [
        step
        for step in standstills
        if any(after_step(domain, step, w) != w if step.until else w & served for w in worlds)
    ]
    for size in range(len(useful) + 1):
        enough = [
            chosen
            for chosen in combinations(useful, size)
            if keeps_rules(domain, (*chosen, Step(commanded)), worlds, commanded, safety_only=True)
        ]
        if enough:
            yield from enough
            return


def good_next_steps(
    domain: Domain, made: Steps, worlds: Sequence[World], commanded: str
) -> list[Step]:
    """The steps after which the plan can still keep every rule, with no needless standstill."""

    def completes(prefix: Steps, left: frozenset[Step]) -> bool:
        if not left:
            return keeps_rules(domain, (*prefix, Step(commanded)), worlds, commanded)
        return any(completes((*prefix, step), left - {step}) for step in left)

    good: list[Step] = []
    for needed in needed_standstills(domain, worlds, commanded):
        if set(made) <= set(needed):
            left = frozenset(needed) - set(made)
            good += [
                step for step in needed if step in left and completes((*made, step), left - {step})
            ]
            good += [Step(commanded)] if not left and completes(made, left) else []
    return list(dict.fromkeys(good))


def good_plans(
    domain: Domain, worlds: Sequence[World], commanded: str, made: Steps = ()
) -> Iterator[Steps]:
    for step in good_next_steps(domain, made, worlds, commanded):
        if domain.actions[step.action].moves:
            yield (*made, step)
        else:
            yield from good_plans(domain, worlds, commanded, (*made, step))
