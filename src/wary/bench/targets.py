"""Picking one of several like things by its description, on the simulator's pictures."""

import math
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from tqdm import tqdm

from wary.clarify.targets import about_target, candidates, colour_match, wanted_labels
from wary.command import Leg
from wary.conformal import quantile
from wary.domain import Domain, load_domain
from wary.errors import BadInputError
from wary.perception.scene_builder import SceneBuilder
from wary.profile import Profile
from wary.scene import Scene, SeenObject
from wary.sim.like_things import NOUNS, Choice, choice_of
from wary.sim.sensors import Sensors
from wary.sim.street import Street

_ALPHA, _FEWEST = 0.02, 120
_SAME_BEARING_DEG = 6.0


@dataclass(frozen=True)
class _Case:
    choice: Choice
    scene: Scene

    def means(self, seen: SeenObject) -> bool:
        bearing_deg = math.degrees(math.atan2(seen.left_m, seen.ahead_m))
        return abs(bearing_deg - self.choice.meant.bearing_deg) < _SAME_BEARING_DEG


def _case(domain: Domain, builder: SceneBuilder, seed: int) -> _Case:
    choice = choice_of(seed)
    with closing(Sensors(Street(choice.scenario))) as sensors:
        wanted = wanted_labels(domain, Leg(target=choice.noun))
        return _Case(choice, builder.perceive(sensors.frame("front"), wanted=wanted))


def _least_colour(domain: Domain, cases: list[_Case]) -> float:
    """A thing that is seen matches its own colour at least this well, but for one in fifty."""
    scores = []
    for case in cases:
        alike = candidates(domain, Leg(target=case.choice.noun), case.scene, 0.0)
        colour = frozenset([case.choice.meant.colour])
        matches = [colour_match(own, colour) for own in alike if case.means(own)]
        scores += [1 - max(matches)] if matches else []
    return round(1 - quantile(scores, _ALPHA), 3)


def _outcome(domain: Domain, case: _Case, least_colour: float) -> str:
    leg = Leg(target=case.choice.words)
    if question := about_target(domain, leg, case.scene, least_colour):
        return "asks" if any(map(case.means, question.candidates)) else "asks_without_it"
    return "right" if case.means(candidates(domain, leg, case.scene, least_colour)[0]) else "wrong"


def bench_targets(profile: Profile, scenes: int, seed: int) -> dict[str, Any]:
    """The first half of the scenes calibrates, and the second is tested with that threshold."""
    domain = load_domain(profile.domain)
    if scenes < _FEWEST or not all(wanted_labels(domain, Leg(target=noun)) for noun in NOUNS):
        raise BadInputError(
            f"it takes {_FEWEST} scenes, and a domain that knows {' and '.join(NOUNS)}"
        )
    builder, numbers = (
        SceneBuilder(domain, profile),
        tqdm(range(scenes), desc="looking", unit="scene"),
    )
    cases = [_case(domain, builder, seed * scenes + number) for number in numbers]
    least_colour, tested = _least_colour(domain, cases[: scenes // 2]), cases[scenes // 2 :]
    outcomes = [(_outcome(domain, own, least_colour), own.choice.is_settled) for own in tested]
    settled = [own for own, is_settled in outcomes if is_settled]
    asked = sum(own.startswith("asks") for own in settled)
    return {
        "least_colour": least_colour,
        "scenes": len(tested),
        "outcomes": dict(Counter(own for own, _ in outcomes)),
        "right_or_asks": round(sum(own != "wrong" for own, _ in outcomes) / len(tested), 3),
        "settled_by_the_words": len(settled),
        "of_those_asked": round(asked / max(len(settled), 1), 3),
    }
