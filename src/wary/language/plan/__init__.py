"""Reads a whole plan, sentence by sentence, and refuses what is in doubt."""

import re
from functools import lru_cache

from wary.domain import Domain
from wary.language.lexicon import Lattice, lexicon_of, words_of
from wary.language.plan._asides import Aside
from wary.language.plan._clauses import Clause, ClauseGrammar
from wary.language.plan._own_sentences import own_step
from wary.language.plan._timeline import Timeline, UnreadableError
from wary.language.plan.markup import sentences_of
from wary.language.standstills import Act
from wary.language.wordlists import english
from wary.steps import Plan, Step, cleared_by_going

__all__ = ["MAX_PLAN_CHARACTERS", "UnreadableError", "check_size", "read_plan"]

MAX_PLAN_CHARACTERS = 4000
MAX_SENTENCE_WORDS = 80
MAX_STEPS = 100


def check_size(text: str) -> None:
    if len(text) > MAX_PLAN_CHARACTERS:
        raise UnreadableError(f"it is longer than {MAX_PLAN_CHARACTERS} characters")


def read_plan(domain: Domain, text: str, commanded: str | None = None) -> Plan:
    check_size(text)
    timeline = Timeline(domain)
    antecedent, last_number = None, 0
    # Where the robot is "you", "the cart should stop" is said of another.
    others = cleared_by_going(domain) if re.search(r"\byou\b", text, re.I) else frozenset()
    for sentence in sentences_of(text):
        for number in sentence.numbers:
            # A list of remarks may be followed by a list of steps that starts again.
            if number < last_number and timeline.has_steps():
                raise UnreadableError(f'"{sentence.text or number}" is numbered out of order')
            last_number = number
        words = _words(sentence.text)
        if len(words) > MAX_SENTENCE_WORDS:
            raise UnreadableError(f"a sentence is longer than {MAX_SENTENCE_WORDS} words")
        step = own_step(domain, sentence.text) if not sentence.is_title else None
        for wording in [("to", *words), words] if sentence.is_title else [words]:
            grammar = ClauseGrammar(domain, _lattice(domain, wording), antecedent)
            if commanded and domain.actions[commanded].motion.turn_deg:
                grammar.vague_turn = commanded
            grammar.softened = lexicon_of(domain, "plans").mentions("softener", sentence.text)
            grammar.of_any = bool(re.search(r"\bany\b", sentence.text, re.I))
            grammar.others = timeline.said_to_be_there() | others
            if readings := [_alone(step)] if step else [own for own, _ in grammar.clauses(0)]:
                break
        else:
            raise UnreadableError(_complaint(sentence.text, grammar.text))
        timeline.add_sentence(readings[0], sentence.text, sentence.governed)
        antecedent = grammar.last_named(len(wording))
    plan = timeline.plan()
    if sum(isinstance(item, Step) for item in plan) > MAX_STEPS:
        raise UnreadableError(f"it has more than {MAX_STEPS} steps")
    return plan


def _alone(step: Step) -> tuple[Clause, ...]:
    return (Clause((Act(step),), Aside(), Aside(), frozenset(), 0),)


# A planner keeps to a few sentences, so each is taken apart once.
@lru_cache(maxsize=512)
def _lattice(domain: Domain, words: tuple[str, ...]) -> Lattice:
    return lexicon_of(domain, "plans").lattice(list(words))


@lru_cache(maxsize=512)
def _words(sentence: str) -> tuple[str, ...]:
    for pattern, paraphrase in english("plans").paraphrases:
        sentence = re.sub(pattern.pattern, paraphrase, sentence, flags=re.I)
    return tuple(words_of(sentence))


def _complaint(sentence: str, lattice: Lattice) -> str:
    if sentence == "<until>":
        return "JSON with `until` has to keep to `wary domain schema`, with no other key or text"
    known = {
        at
        for start, found in enumerate(lattice.starting)
        for m in found
        for at in range(start, m.end)
    }
    unknown = " ".join(word for at, word in enumerate(lattice.words) if at not in known)
    return f'I cannot read "{sentence}"' + (f' (unknown: "{unknown}")' if unknown else "")
