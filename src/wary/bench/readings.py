"""How often a model offers the right reading of words that the grammar cannot read."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median
from typing import Any

from tqdm import tqdm

from wary.bench._deciding import rate
from wary.domain import load_domain
from wary.planning.menu import NOTHING
from wary.planning.reader import Reader
from wary.profile import Profile
from wary.scene import Scene
from wary.training.parts import Part
from wary.training.reader.wordings import meaning_of, read_labels, wordings_in


@dataclass(frozen=True)
class _Result:
    """`are_right` has one entry for each choice."""

    group: str
    is_doable: bool
    are_right: list[bool]
    took_s: float


def bench_readings(
    files: Sequence[Path], labels: Sequence[Path], profile: Profile, takes_all: bool
) -> Iterator[dict[str, Any]]:
    """On the test groups, unless it `takes_all`. The model is shown no picture and no things."""
    domain, known = load_domain(profile.domain), read_labels(labels)
    reader = Reader(domain, profile)
    for path in files:
        unread = [own for own in wordings_in(path, domain, known) if own.is_unread]
        results = []
        for own in tqdm([own for own in unread if takes_all or own.part == Part.TEST], path.name):
            began_s, meant = time.monotonic(), meaning_of(domain, own.plainly)
            texts = reader.propose(own.words, Scene.of(domain))
            are_right = [meaning_of(domain, text) == meant for text in texts]
            took_s = time.monotonic() - began_s
            results.append(_Result(own.group, own.plainly != NOTHING, are_right, took_s))
        doable = [own for own in results if own.is_doable]
        others = [own for own in results if not own.is_doable]
        yield {
            "file": str(path),
            "right_among_choices": rate(doable, lambda own: any(own.are_right)),
            "right_at_first": rate(doable, lambda own: any(own.are_right[:1])),
            "offered_for_the_undoable": rate(others, lambda own: bool(own.are_right)),
            "choices": round(fmean(len(own.are_right) for own in doable), 2) if doable else None,
            "median_s": round(median(own.took_s for own in results), 2) if results else None,
        }
