"""Mends slips of the keyboard in a command, and never turns one real word into another."""

from collections.abc import Callable
from functools import cache, lru_cache

from rapidfuzz.distance import OSA
from spellchecker import SpellChecker

from wary.language.lexicon import Lexicon
from wary.language.wordlists import english

_KEY_AT = {
    key: (row, column + row / 2)
    for row, keys in enumerate(["qwertyuiop", "asdfghjkl", "zxcvbnm"])
    for column, key in enumerate(keys)
}
# Mending into any known word would turn unknown nouns into words that are skipped.
_KINDS = (
    "action", "short", "go", "make", "thing", "landmark", "state", "unit", "stretch", "reach",
    "skill", "skill_short", "skill_noun", "degrees", "colour",
)  # fmt: skip


@cache
def _dictionary() -> SpellChecker:
    return SpellChecker()


def is_word(word: str) -> bool:
    return word in _dictionary()


def _everyday() -> set[str]:
    return set(english("commands").phrases["everyday"])


@lru_cache(maxsize=8)
def _targets(lexicon: Lexicon) -> frozenset[str]:
    return frozenset(filter(str.isalpha, lexicon.words_in(*_KINDS))) | _everyday()


def spelt_right(word: str, lexicon: Lexicon) -> list[str]:
    """The word, the one known word that it is a slip for, or the phrase that it runs together."""
    if word in lexicon.vocabulary or not word.isalpha() or len(word) < 3 or is_word(word):
        return [word]
    for cut in range(2, len(word) - 1):
        parts = [word[:cut], word[cut:]]
        if any(match.end == 2 for match in lexicon.lattice(parts).at(0, "action", "thing")):
            return parts
    near = [known for known in _targets(lexicon) if OSA.distance(word, known, score_cutoff=2) <= 2]
    for is_slip in _SLIPS:
        fits = sorted((known for known in near if is_slip(word, known)), key=len)
        # Of "turn" and "then", the one that means more: a wrong guess then leads to a question.
        if fits := [fit for fit in fits if fit not in _everyday()] or fits:
            # Forms of one word are no rivals.
            return [fits[0] if all(fit.startswith(fits[0]) for fit in fits) else word]
    return [word]


def _neighbours(one: str, other: str) -> bool:
    if one not in _KEY_AT or other not in _KEY_AT:
        return False
    return all(abs(a - b) <= 1 for a, b in zip(_KEY_AT[one], _KEY_AT[other], strict=True))


def _swapped(word: str, known: str) -> bool:
    return sorted(word) == sorted(known) and OSA.distance(word, known) == 1


def _left_out(word: str, known: str) -> bool:
    return any(known[:at] + known[at + 1 :] == word for at in range(1, len(known)))


def _mistyped(word: str, known: str) -> bool:
    """In a short word only a key next door counts, as others make real words: "lift", "shop"."""
    if word[0] != known[0] or len(known) < 4 or OSA.distance(word, known) != 1:
        return False
    if len(known) >= 6:
        return True
    if len(word) == len(known):
        return all(_neighbours(a, b) for a, b in zip(word, known, strict=True))
    return any(
        word[:at] + word[at + 1 :] == known
        and any(_neighbours(word[at], key) for key in word[at - 1] + word[at + 1 : at + 2])
        for at in range(1, len(word))
    )


def _by_ear(word: str, known: str) -> bool:
    return len(known) >= 7 and len(word) >= 6 and (word[:3], word[-1]) == (known[:3], known[-1])


_SLIPS: tuple[Callable[[str, str], bool], ...] = (_swapped, _left_out, _mistyped, _by_ear)
