"""Algorithm 1 of Bhatt, Yang et al., read literally, for comparison.

The facts label the first state only, and each phrase's state holds the names that it mentions,
whether or not it negates them.
"""

import re

from wary.domain import Domain
from wary.language.conditions import ConditionGrammar
from wary.language.lexicon import lexicon_of, words_of
from wary.language.plan.markup import sentences_of
from wary.logic.kripke import Chain, KripkeState, World, true_atoms
from wary.steps import Step


def phrase_states(domain: Domain, text: str, commanded: str | None) -> Chain:
    phrases = [p for s in sentences_of(text) for p in re.split(r",|\b(?:and|then)\b", s.text)]
    return tuple(_state(domain, p.strip(), commanded) for p in phrases if words_of(p))


def _state(domain: Domain, phrase: str, commanded: str | None) -> KripkeState:
    grammar = ConditionGrammar(domain, lexicon_of(domain, "plans").lattice(words_of(phrase)), None)
    things: set[str] = set()
    actions: list[str] = []
    at = 0
    while at < len(grammar.text.words):
        found = [(m.value, m.end) for m in grammar.text.at(at, "action", "short")]
        named, at = max([*grammar.noun(at), *found, (None, at + 1)], key=lambda pair: pair[1])
        if isinstance(named, str):
            actions.append(named)
        elif named:
            things |= {atom for atom, facts in domain.fact_atoms().items() if facts == named}
    atoms = true_atoms(domain.action_atoms(commanded), frozenset(actions)) | things
    return KripkeState(atoms, Step(actions[0], text=phrase) if actions else None)


def paper_chain(domain: Domain, phrases: Chain, world: World) -> Chain:
    return (KripkeState(true_atoms(domain.fact_atoms(), world)), *phrases)
