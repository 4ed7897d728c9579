"""The likeliest readings that a local model can write from a menu of clauses."""

import heapq
import itertools
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from wary.planning.conversation import LocalConversation
from wary.planning.menu import MAX_CLAUSES, NOTHING, THEN

_MAX_PASSES = 80
_Way = tuple[tuple[int, ...], str, bool]
"""The tokens that are left of a clause, the clause, and whether another comes after it."""


@dataclass(frozen=True)
class _Partial:
    ways: Sequence[_Way] = field(repr=False)
    tokens: tuple[int, ...] = ()
    clauses: tuple[str, ...] = ()


def likeliest(
    conversation: LocalConversation, menu: Sequence[str], least_chance: float
) -> Iterator[tuple[str, float]]:
    """Best first, each with its chance among all that the menu allows. One may be NOTHING."""
    *nothing, end = conversation.ended(NOTHING)
    then = conversation.encode(f"{NOTHING} {THEN}")[len(nothing) :]
    spelt = {clause: conversation.encode(clause) for clause in menu}
    last: list[_Way] = [((*own, end), clause, False) for clause, own in spelt.items()]
    every = last + [((*own, *then), clause, True) for clause, own in spelt.items()]
    order, passes = itertools.count(), 0
    heap = [(-1.0, next(order), _Partial([((*nothing, end), NOTHING, False), *every]))]
    while heap and passes < _MAX_PASSES:
        against, _, own = heapq.heappop(heap)
        if len(own.ways) == 1:
            rest, clause, goes_on = own.ways[0]
            clauses = (*own.clauses, clause)
            if not goes_on:
                yield f" {THEN} ".join(clauses), -against
                continue
            own = _Partial(
                every if len(clauses) + 1 < MAX_CLAUSES else last, own.tokens + rest, clauses
            )
        # The model runs only where the ways part.
        shared = tuple(os.path.commonprefix([way[0] for way in own.ways]))  # noqa: RUF071
        branches = defaultdict(list)
        for rest, clause, goes_on in (way for way in own.ways if way[0] != shared):
            branches[rest[len(shared)]].append((rest[len(shared) + 1 :], clause, goes_on))
        logits, passes = conversation.logits_after(own.tokens + shared)[list(branches)], passes + 1
        chances = -against * np.exp(logits - np.logaddexp.reduce(logits))
        for (token, ways), chance in zip(branches.items(), chances.tolist(), strict=True):
            if chance >= least_chance:
                further = _Partial(ways, (*own.tokens, *shared, token), own.clauses)
                heapq.heappush(heap, (-chance, next(order), further))
