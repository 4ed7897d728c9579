"""Splits text into words with spaCy, and finds every phrase that the domain or English knows."""

import re
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from num2words import num2words

from wary.domain import Domain
from wary.language.inflection import inflections, with_s
from wary.language.wordlists import Use, WordList, english, wordlists_of


@dataclass(frozen=True)
class Match:
    """A phrase that ends before word `end`. `value` is an action, a set of facts or a number."""

    kind: str
    value: Any
    form: str
    end: int


@dataclass(frozen=True)
class Lattice:
    """For each word, every phrase that starts there, longest first."""

    words: tuple[str, ...]
    starting: tuple[tuple[Match, ...], ...]

    def at(self, start: int, *kinds: str) -> list[Match]:
        matches = self.starting[start] if start < len(self.words) else ()
        return [match for match in matches if match.kind in kinds]

    def past(self, start: int, *kinds: str) -> list[int]:
        """Where a phrase of one of these kinds can end."""
        return list(dict.fromkeys(match.end for match in self.at(start, *kinds)))

    def maybe_past(self, start: int, *kinds: str) -> list[int]:
        return [*self.past(start, *kinds), start]


@cache
def _blank_english() -> Any:
    # spaCy imports torch if it can, which costs seconds and half a gigabyte for nothing here.
    hide_torch = "torch" not in sys.modules
    if hide_torch:
        sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        from spacy.lang.en import English
    finally:
        if hide_torch:
            del sys.modules["torch"]
    return English()


def plain(text: str) -> str:
    """Undo typography: compatibility forms, curly quotes, and characters of no width."""
    # JSON can carry half a surrogate pair, which the tokenizer cannot encode.
    text = unicodedata.normalize("NFKC", re.sub("[\ud800-\udfff]", "\ufffd", text))
    text = re.sub("[\u200b\u00ad\ufeff]", "", text)
    return re.sub("[\u2018\u2019\u02bc]", "'", re.sub("[\u201c\u201d]", '"', text))


SPACING = (
    (r"(?<=[a-z])[-\u2010\u2011](?=[a-z])|_", " "),
    (r"((?<!\d),|,(?!\d)|[:()?])", r" \1 "),
    # The tokenizer takes quadratic time on a long word, which is unknown however it ends.
    (r"(\S{60})\S+", "\\1\ufffd"),
)


def tokens_of(spaced: str) -> Iterator[tuple[str, int, int]]:
    """Each word of a text that has its SPACING, with where it starts and ends."""
    for token in _blank_english().tokenizer(spaced):
        if not token.is_space and token.norm_ not in ('"', "'"):
            word = {"'s": "is", "'d": "would"}.get(token.norm_, token.norm_)
            yield word, token.idx, token.idx + len(token)


@cache
def fillers() -> frozenset[str]:
    return frozenset(english("shared").fillers)


def words_of(text: str) -> list[str]:
    text = text.lower()
    for pattern, spaced in SPACING:
        text = re.sub(pattern, spaced, text)
    return [word for word, _, _ in tokens_of(text) if word not in fillers()]


_Entry = tuple[str, str, Any, str]


def _verbs(phrases: Iterable[str], kind: str, value: Any = None) -> Iterator[_Entry]:
    for phrase in phrases:
        verb, _, rest = phrase.lower().partition(" ")
        for form, inflected in inflections(verb).items():
            yield f"{inflected} {rest}", kind, value, form


def _nouns(phrases: Iterable[str], kind: str, value: Any = None) -> Iterator[_Entry]:
    for phrase in phrases:
        yield phrase, kind, value, "base"
        yield with_s(phrase.lower()), kind, value, "s"


def _fixed(phrases: Iterable[str], kind: str, value: Any = None) -> Iterator[_Entry]:
    return ((phrase, kind, value, "base") for phrase in phrases)


def _listed(words: WordList) -> Iterator[_Entry]:
    for kind, phrases in words.phrases.items():
        yield from _fixed(phrases, kind)
    for kind, phrases in words.verbs.items():
        yield from _verbs(phrases, kind)
    for kind, table in words.values.items():
        for value, phrases in table.items():
            yield from _fixed(phrases, kind, float(value) if value[0].isdigit() else value)


def _commanded(domain: Domain) -> Iterator[_Entry]:
    """What only a command can name."""
    for name, skill in domain.skills.items():
        yield from _verbs([*skill.phrases, skill.says], "skill", name)
        yield from _fixed(skill.short, "skill_short", name)
        yield from _nouns(skill.nouns, "skill_noun", name)
    for name, thing in domain.targets().items():
        yield from _nouns([thing.says, *thing.nouns], "object", name)
        for fact in (domain.facts[own] for own in thing.of if own in domain.facts):
            yield from _nouns(fact.nouns, "object", name)


def _entries(domain: Domain) -> Iterator[_Entry]:
    yield "hundred", "number", 100.0, "base"
    for number in range(150, 1000, 50):
        yield num2words(number), "number", float(number), "base"
    for number in range(1, 101):
        yield num2words(number), "number", float(number), "base"
        yield from _fixed(
            [num2words(number, to=to) for to in ("ordinal", "ordinal_num")], "nth", number
        )
    for name, action in domain.actions.items():
        yield from _verbs([*action.phrases, action.says], "action", name)
        yield from _fixed([name], "action", name)
        yield from _fixed(action.short, "short", name)
    standstills = [action for action in domain.actions.values() if not action.moves]
    halted = {p.lower().partition(" the ")[2] for action in standstills for p in action.phrases}
    for name, fact in domain.facts.items():
        yield from _nouns(fact.nouns, "thing", frozenset([name]))
        # A noun that a standstill takes as its object ("halt the cart") can mean the robot.
        own = [noun for noun in fact.nouns if noun.lower() in halted]
        yield from _fixed(own, "own_name", frozenset([name]))
        yield from _fixed(fact.adjectives, "state", frozenset([name]))
    for variable in domain.variables.values():
        yield from _nouns(variable.nouns, "thing", frozenset(variable.cycle))
    for name, landmark in domain.landmarks.items():
        yield from _nouns(landmark.nouns, "landmark", name)
    words = domain.words
    yield from _nouns(words.line_places, "line_place")
    yield from _nouns(words.path_places, "path_place")
    yield from _nouns(words.all_clear, "all_clear")
    yield from _nouns(words.stretches, "stretch")
    yield from _fixed(words.modifiers, "modifier")
    yield from _verbs(words.idle, "idle")
    yield from _verbs(words.vague_turns, "vague_turn")
    yield from _verbs(words.defiance, "defy")


class Lexicon:
    def __init__(self, domain: Domain, use: Use) -> None:
        vocab, self._lists = _blank_english().vocab, wordlists_of(domain, use)
        from spacy.matcher import PhraseMatcher

        entries = [*(entry for words in self._lists for entry in _listed(words)), *_entries(domain)]
        self._meanings: dict[str, list[tuple[str, Any, str]]] = defaultdict(list)
        for phrase, kind, value, form in (
            [*entries, *_commanded(domain)] if use == "commands" else entries
        ):
            # A filler counts where a skill claims it: "more slowly".
            is_claimed = kind == "skill_short" and phrase.lower().split()[-1] in fillers()
            if key := phrase.lower() if is_claimed else " ".join(words_of(phrase)):
                self._meanings[key].append((kind, value, form))
        self._matcher = PhraseMatcher(vocab)
        self._matcher.add("known", [self._doc(key.split()) for key in self._meanings])
        self.vocabulary = frozenset(word for key in self._meanings for word in key.split())
        self.paraphrases = [own for words in self._lists for own in words.paraphrases]

    def mentions(self, kind: str, text: str) -> bool:
        """Whether the text, with its fillers, holds a listed phrase of that kind."""
        phrases = (phrase for words in self._lists for phrase in words.phrases.get(kind, ()))
        return any(re.search(rf"\b{re.escape(phrase)}\b", text, re.I) for phrase in phrases)

    @lru_cache(maxsize=64)  # noqa: B019 - lexicons are kept anyway
    def words_in(self, *kinds: str) -> frozenset[str]:
        return frozenset(
            word
            for key, meanings in self._meanings.items()
            if any(kind in kinds for kind, _, _ in meanings)
            for word in key.split()
        )

    @staticmethod
    def _doc(words: list[str]) -> Any:
        from spacy.tokens import Doc

        return Doc(_blank_english().vocab, words=words)

    def lattice(self, words: list[str]) -> Lattice:
        starting: list[list[Match]] = [[] for _ in words]
        for _, start, end in self._matcher(self._doc(words)):
            meanings = dict.fromkeys(self._meanings[" ".join(words[start:end])])
            starting[start] += [Match(*meaning, end) for meaning in meanings]
        for start, word in enumerate(words):
            if re.fullmatch(r"[0-9]{1,6}(\.[0-9]+)?", word) and float(word) > 0:
                starting[start].append(Match("number", float(word), "base", start + 1))
        ordered = (sorted(matches, key=lambda match: -match.end) for matches in starting)
        return Lattice(tuple(words), tuple(map(tuple, ordered)))


@lru_cache(maxsize=16)
def _lexicon(domain: Domain, use: Use) -> Lexicon:
    return Lexicon(domain, use)


def lexicon_of(domain: Domain, use: Use = "commands") -> Lexicon:
    return _lexicon(domain, use)
