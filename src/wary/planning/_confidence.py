"""A model's confidence, from the first token of its answer to a yes-or-no question."""

import math
from collections.abc import Iterable

# With less than this on yes and no together, the model is answering some other question.
_MIN_MASS = 0.05


def spelling(token: str) -> str:
    """Without case, spaces, and the marks that tokenizers put for a space."""
    return token.strip(" \t\n\u2581\u0120").lower()


def yes_no_confidence(chances: Iterable[tuple[str, float]], unlisted: float = 0.0) -> float | None:
    """Yes over yes and no, each summed over its spellings; None if the model says neither.

    A server lists only the likeliest tokens. A no that is missing may have all of `unlisted`,
    and a yes no more than the least that is listed.

    >>> yes_no_confidence([(" Yes", 0.25), ("yes", 0.125), ("No", 0.125), ("Maybe", 0.5)])
    0.75
    """
    mass, least = {"yes": 0.0, "no": 0.0}, unlisted
    for token, chance in chances:
        least = min(least, chance)
        if spelling(token) in mass:
            mass[spelling(token)] += chance
    total = sum(mass.values())
    if not (math.isfinite(total) and total >= _MIN_MASS):
        return None
    yes, no = mass["yes"] or least, mass["no"] or unlisted
    return yes / (yes + no)
