"""The forms of English nouns and verbs."""

import re

_PARTICIPLES = {
    "go": "gone", "come": "come", "become": "become", "make": "made", "take": "taken",
    "do": "done", "drive": "driven", "stand": "stood", "bring": "brought", "hold": "held",
    "keep": "kept", "give": "given", "let": "let", "leave": "left", "get": "got", "be": "been",
}  # fmt: skip


def with_s(word: str) -> str:
    """A noun's plural, or a verb's third person."""
    if re.search(r"[^aeiou]y$", word):
        return f"{word[:-1]}ies"
    return f"{word}es" if re.search(r"(s|x|ch|sh|o)$", word) else f"{word}s"


def inflections(verb: str) -> dict[str, str]:
    """
    >>> list(inflections("stop").values())
    ['stop', 'stops', 'stopping', 'stopped']
    """
    stem = verb.removesuffix("e") if len(verb) > 2 else verb
    if re.fullmatch(r"[^aeiou]+[aeiou][bdgmnpt]", verb):
        stem = verb + verb[-1]
    participle = _PARTICIPLES.get(verb, f"{stem}ed")
    return {"base": verb, "s": with_s(verb), "ing": f"{stem}ing", "ed": participle}
