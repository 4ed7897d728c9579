"""The sentences whose step the domain itself gives, so that no grammar has to read them."""

from collections import defaultdict
from functools import lru_cache

from wary.domain import Domain
from wary.domain.wording import sentence
from wary.steps import Condition, Step, cleared_by_going


def _key(text: str) -> str:
    return " ".join(text.lower().rstrip(". ").split())


def awaitable(domain: Domain) -> dict[str, Condition]:
    """What a wait can last until, by its name in a plan that is given as data."""
    seen = {own.cleared_by.seeing for own in domain.facts.values() if own.cleared_by}
    comings = {name: Condition(frozenset([name])) for name in domain.facts if name in seen}
    goings = (name for name in domain.facts if name in cleared_by_going(domain))
    return comings | {f"no {name}": Condition(frozenset([name]), False) for name in goings}


def wait_in_words(domain: Domain, until: str) -> str:
    return sentence(
        f"{domain.actions[domain.action_of('wait')].says} until {until.replace('_', ' ')}"
    )


@lru_cache(maxsize=8)
def _own_steps(domain: Domain) -> dict[str, Step]:
    wait, untils = domain.action_of("wait"), awaitable(domain)
    meanings: dict[str, set[Step]] = defaultdict(set)
    for name, action in domain.actions.items():
        meanings[_key(action.says)].add(Step(name))
    for name, until in untils.items():
        meanings[_key(wait_in_words(domain, name))].add(Step(wait, until))
    for name, fact in domain.facts.items():
        ending = fact.cleared_by and untils.get(fact.cleared_by.seeing or f"no {name}")
        if fact.step and ending:
            meanings[_key(fact.step)].add(Step(wait, ending))
    return {text: steps.pop() for text, steps in meanings.items() if len(steps) == 1}


def own_step(domain: Domain, text: str) -> Step | None:
    return _own_steps(domain).get(_key(text))
