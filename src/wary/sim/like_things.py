"""Scenes of two to four like things, with true words for one of them."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass

from wary.sim.scenario import Scenario

_COLOURS = ("red", "orange", "yellow", "green", "blue", "white", "grey", "black")
# In degrees to the left. Two things never share one, so that each can be seen.
_BEARINGS = {"car": (-33, -14, 0, 14, 33), "person": (-30, -17, 0, 17, 30)}
_RANGES_M = {"car": (11, 18), "person": (4.5, 10)}
_APPROACH_M = 60
NOUNS = tuple(_BEARINGS)


@dataclass(frozen=True)
class Staged:
    colour: str
    bearing_deg: float
    range_m: float


@dataclass(frozen=True)
class Choice:
    """It `is_settled` if the words are true of the meant thing alone."""

    scenario: Scenario
    meant: Staged
    noun: str
    words: str
    is_settled: bool


def _descriptions(noun: str, meant: Staged, things: list[Staged]) -> Iterator[tuple[str, int]]:
    """Each with the number of things that it fits."""
    painted = f"{meant.colour} {noun}" if noun == "car" else f"{noun} in {meant.colour}"
    side = {1: "on the left", -1: "on the right", 0: "ahead"}[
        (meant.bearing_deg > 0) - (meant.bearing_deg < 0)
    ]
    sided = [own for own in things if own.bearing_deg * meant.bearing_deg > 0 or own is meant]
    yield noun, len(things)
    yield painted, sum(own.colour == meant.colour for own in things)
    yield f"{noun} {side}", len(sided)
    yield f"{painted} {side}", sum(own.colour == meant.colour for own in sided)
    if meant.range_m == min(own.range_m for own in things):
        yield f"nearest {noun}", 1


def choice_of(seed: int) -> Choice:
    rng = random.Random(f"targets {seed}")
    noun = rng.choice(NOUNS)
    bearings_deg = rng.sample(_BEARINGS[noun], rng.randint(2, 4))
    things = [
        Staged(rng.choice(_COLOURS), own, rng.uniform(*_RANGES_M[noun])) for own in bearings_deg
    ]
    specs = [
        {
            "ahead_m": own.range_m * math.cos(math.radians(own.bearing_deg)) - _APPROACH_M,
            "left_m": own.range_m * math.sin(math.radians(own.bearing_deg)),
            "colour": own.colour,
        }
        for own in things
    ]
    cars = [own | {"kind": "parked_car", "yaw_deg": rng.choice([0, 180])} for own in specs]
    staged = {"props": cars} if noun == "car" else {"people": specs}
    junction = {"control": "none", "approach_m": _APPROACH_M, "lane_m": 5, **staged}
    weather = {rng.choice(["dusk", "fog", "glare"]): rng.choice([0, 0, rng.uniform(0, 0.5)])}
    scenario = Scenario.model_validate({"seed": seed, "junctions": [junction], "weather": weather})
    words, fitting = rng.choice(list(_descriptions(noun, things[0], things)))
    return Choice(scenario, things[0], noun, words, fitting == 1)
