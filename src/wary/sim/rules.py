"""Holds what the robot did against the text of the domain's safety rules, with Spot alone."""

from collections.abc import Iterable, Sequence
from functools import cache

import spot

from wary.domain import Domain
from wary.domain.formula import atoms_of, parse_ltl


def facts_of(domain: Domain, name: str) -> set[str]:
    """Those that a thing makes true, by the name that a data set would give it."""
    classes = {n for n, own in domain.classes.items() if name in (n, *own.dataset_names)}
    return {n for n, fact in domain.facts.items() if classes.intersection(fact.classes)}


@cache
def _holds(ltl: str, trace: tuple[frozenset[str], ...]) -> bool:
    """After the trace, nothing is true for ever."""
    formula = parse_ltl(ltl)
    letters = [
        " & ".join(f'{"!" * (atom not in true)}"{atom}"' for atom in atoms_of(formula)) or "1"
        for true in (*trace, frozenset())
    ]
    word = spot.parse_word(f"{'; '.join(letters[:-1])}; cycle{{{letters[-1]}}}")
    return bool(formula.translate().intersects(word.as_automaton()))


def broken_by(domain: Domain, names: Iterable[str], actions: Sequence[str]) -> list[str]:
    """The robot takes the actions in turn, among things of these names. The last one moves."""
    facts = {fact for name in names for fact in facts_of(domain, name)}
    clearings = {name: domain.facts[name].cleared_by for name in facts}
    unserved = {name for name, own in clearings.items() if not (own and own.standstill_s)}
    atoms = (domain.fact_atoms() | domain.action_atoms(actions[-1])).items()
    states = [{action, *(unserved if at else facts)} for at, action in enumerate(actions)]
    trace = tuple(frozenset(atom for atom, own in atoms if own & state) for state in states)
    rules = domain.rules.items()
    return [name for name, rule in rules if rule.kind == "safety" and not _holds(rule.ltl, trace)]
