"""Model checking with Spot."""

import importlib
import threading
from functools import lru_cache
from typing import Any

import spot

from wary.domain.formula import atoms_of, parse_ltl
from wary.logic.kripke import Chain

buddy = importlib.import_module("buddy")  # Comes with Spot, and may be importable only after it.
# Spot's BDD library has one global state.
LOCK = threading.Lock()
BDDS = spot.make_bdd_dict()


@lru_cache(maxsize=1024)
def _violations(ltl: str) -> tuple[Any, frozenset[str]]:
    """The automaton of the runs that break the rule, and the names that it reads."""
    formula = parse_ltl(ltl)
    return spot.translate(spot.formula.Not(formula), dict=BDDS), atoms_of(formula)


def satisfies(chain: Chain, ltl: str) -> bool:
    with LOCK:
        atoms = _violations(ltl)[1]
        # Scenes that differ only in facts which the rule does not read are checked once.
        return _check(tuple(state.atoms & atoms for state in chain), ltl)


@lru_cache(maxsize=65536)
def _check(labels: tuple[frozenset[str], ...], ltl: str) -> bool:
    violations, atoms = _violations(ltl)
    structure = spot.make_kripke_graph(BDDS)
    variables = {atom: structure.register_ap(atom) for atom in atoms}
    for label in (*labels, frozenset()):
        condition = buddy.bddtrue
        for atom, variable in variables.items():
            condition &= (buddy.bdd_ithvar if atom in label else buddy.bdd_nithvar)(variable)
        structure.new_state(condition)
    for state in range(len(labels) + 1):
        structure.new_edge(state, min(state + 1, len(labels)))
    structure.set_init_state(0)
    return not structure.intersects(violations)
