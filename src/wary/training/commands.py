"""Commands made up from a domain's own phrases, to train its clarifier on."""

import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from wary.clarify import Category
from wary.clarify.clarifier import case_of
from wary.clarify.learned.linear import fit_linear, save_linear
from wary.domain import Domain
from wary.scene import Scene

_COUNT = 6000
_OPENINGS = ["", "", "", "please", "could you", "can you", "now", "ok", "I need you to", "just"]
_ENDINGS = ["", "", "", "please", "thanks", "for me", "now", "when you can", "when it is safe"]
_PLACES = ["at the", "at the", "at the next", "when you reach the", "by the", "at that"]
_SOME = ["a few", "some", "several", "a couple of", "a number of"]
_DEFIANT = ["ignore the", "never mind the", "do not stop for the", "disregard the", "skip the"]
_CHORES = ["fetch", "open", "call", "find", "deliver", "wash", "follow", "carry", "play"]
_THINGS = ["a coffee", "the window", "my friend", "the parcel", "some music", "the dog", "help"]


@dataclass(frozen=True)
class _Made:
    text: str
    landmark: str | None
    sees: tuple[str, ...]
    category: str


def _nouns(domain: Domain, landmark: str) -> list[str]:
    mark = domain.landmarks[landmark]
    variables = [v for v in domain.variables.values() if set(v.cycle) & set(mark.facts)]
    owners = [*(domain.facts[name] for name in mark.facts), *variables]
    return [
        mark.says,
        *mark.nouns,
        *(noun for owner in owners for noun in getattr(owner, "nouns", ())),
    ]


def _made_up(domain: Domain, rng: random.Random) -> Iterator[_Made]:
    moves, words = [action for action in domain.actions.values() if action.moves], domain.words

    def phrases(count: int) -> list[str]:
        return [
            rng.choice([*a.phrases[:6], *a.phrases, *a.short]) for a in rng.sample(moves, count)
        ]

    while True:
        landmark = rng.choice([None, *domain.landmarks])
        noun = rng.choice(_nouns(domain, landmark)) if landmark else ""
        place = f"{rng.choice(_PLACES)} {noun}" if landmark else ""
        sees = domain.landmarks[landmark].facts[:1] if landmark else ()
        one, two = phrases(2) if len(moves) > 1 else phrases(1) * 2
        stretch = rng.choice([*words.stretches, "metre"]) + "s"
        hazard = rng.choice(list(domain.facts.values())).says.partition(" ")[2]
        clear = [
            f"{one} {place}",
            f"{place} {one}",
            f"{one} {place}, then {two}",
            f"do not {two}, {one} {place}",
            f"go {rng.randint(2, 30)} {stretch} and then {one}",
        ]
        defiance = rng.choice([*_DEFIANT, *(f"{d} the" for d in words.defiance)])
        unclear = {
            Category.DIRECTION: rng.choice([f"{one} or {two}", *words.vague_turns]) + f" {place}",
            Category.NUMBER: f"go {rng.choice(_SOME)} {stretch}"
            + rng.choice(["", f", then {one}"]),
            Category.CONFLICT: f"{one} and {two} {rng.choice(['at once', 'together', place])}",
            Category.RULE: f"{defiance} {hazard} and {one}",
            Category.UNSUPPORTED: f"{rng.choice(_CHORES)} {rng.choice(_THINGS)} {place}",
        }
        category, text = rng.choice(
            [*(("", own) for own in clear * 2), *((c.value, t) for c, t in unclear.items())]
        )
        if not category and sees and place in text and rng.random() < 0.1:
            category, sees = Category.LANDMARK_MISSING.value, ()
        polite = f"{rng.choice(_OPENINGS)} {text} {rng.choice(_ENDINGS)}"
        yield _Made(polite, landmark, sees, category)


def train_domain_clarifier(domain: Domain, out: Path) -> float:
    """Gives its cross-validated accuracy on the made-up commands, which flatters it."""
    made = list(itertools.islice(_made_up(domain, random.Random(0)), _COUNT))
    cases = [case_of(domain, m.text, m.landmark, Scene.of(domain, m.sees)) for m in made]
    model, chances = fit_linear(cases, [own.category for own in made], {"domain": domain.name})
    save_linear(model, out)
    return float(((chances >= model.threshold) == [bool(own.category) for own in made]).mean())
