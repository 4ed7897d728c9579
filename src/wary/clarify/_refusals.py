"""What to offer in the place of words that are not understood."""

import re

from wary.command import Command
from wary.domain import Domain
from wary.language.lexicon import fillers, lexicon_of

_MOST, _STEM = 3, 4
_COMMON = {"one", "not", "you", "are", "too", "this", "that", "what", "make", "take", "can"}


def _stems(*phrases: str) -> set[str]:
    words = (word for phrase in phrases for word in re.findall(r"[a-z]{3,}", phrase.lower()))
    return {word[:_STEM] for word in words if word not in fillers() | _COMMON}


def nearest_to(domain: Domain, command: Command) -> list[str]:
    """What was understood of it, and what shares its rarer words; else the manoeuvres."""
    offers = {
        own.says: _stems(own.says, *own.phrases, *own.short)
        for own in domain.actions.values()
        if own.moves
    }
    manoeuvres, lexicon = list(offers), lexicon_of(domain)
    # Beside a "no", what was understood may be the very thing that is not wanted.
    if any(lexicon.mentions("negation", own.replace("n't", " not")) for own in command.leftover):
        return manoeuvres
    for skill in domain.skills.values():
        verbs = (phrase.split()[0] for phrase in (*skill.phrases, *skill.short))
        offers[skill.example or skill.says] = _stems(skill.says, *verbs, *skill.nouns)
    unread = _stems(*command.leftover)
    owners = {stem: sum(stem in own for own in offers.values()) for stem in unread}
    scores = {name: sum(1 / owners[stem] for stem in own & unread) for name, own in offers.items()}
    near = sorted(
        (name for name in offers if scores[name] > 1 / _MOST), key=lambda name: -scores[name]
    )
    first = command.legs[0]
    is_whole = first.action and not (first.is_open or first.place or first.target)
    # Words that lead up to it, or tell of it, may turn its sense: "skip this left".
    is_whole = is_whole and not any(
        command.said.startswith(own) or lexicon.mentions("remark_verb", own)
        for own in command.leftover
    )
    understood = [first.in_words(domain, "").lower()] if is_whole else []
    return list(dict.fromkeys([*understood, *near]))[:_MOST] or manoeuvres
