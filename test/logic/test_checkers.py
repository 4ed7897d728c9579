"""Spot and NuSMV find the same rules broken."""

import os
import random
from collections import Counter

import pytest

from wary.domain import load_domain
from wary.logic import _nusmv, to_smv, verification, verify
from wary.scene import Scene

pytestmark = pytest.mark.skipif(
    not os.environ.get("WARY_NUSMV_PYTHON"), reason="needs pynusmv, which ./run sets up"
)

DOMAIN = load_domain("driving")
LIGHTS = ["red_light", "yellow_light", "green_light"]
MOTIONS = ["Go straight.", "Turn left.", "Turn right.", "Make a U-turn."]
STRAYS = [
    *MOTIONS, "Stop.", "Wait.", "Wait for green.", "Wait for the car.", "Yield.",
    "Wait for the pedestrian if necessary.", "If there is a car, stop.", "Approach the line.",
    "Wait while the light is red.", "Wait until the road is clear.",
]  # fmt: skip


def generated(rng):
    """A scene and a plan that is right for it, with up to two slips."""
    sees = rng.sample(LIGHTS, rng.choice([0, 1, 1]))
    sees += [fact for fact in ("stop_sign", "pedestrian", "car") if rng.random() < 0.3]
    unsure = [fact for fact in DOMAIN.facts if rng.random() < 0.1]
    command = rng.choice(MOTIONS)
    needed = (DOMAIN.facts[fact].step for fact in sees + unsure)
    steps = [*dict.fromkeys(filter(None, needed)), command]
    for _ in range(rng.choice([0, 1, 1, 2])):
        at = rng.randrange(len(steps) + 1)
        steps[at : at + rng.randint(0, 1)] = rng.sample(STRAYS, rng.randint(0, 1))
    return "\n".join(steps), Scene.of(DOMAIN, sees, unsure), command


def compared(count, encoding, rules):
    """The rules that each case breaks. Neither checker's answer passes through the other."""
    rng = random.Random(0)
    for _ in range(count):
        case = generated(rng)
        by_spot = set(verify(*case, DOMAIN, encoding=encoding).violated) - {"grounded"}
        assert _nusmv.broken_rules(to_smv(*case, DOMAIN, encoding=encoding), rules) == by_spot, case
        yield by_spot


@pytest.mark.long
def test_the_checkers_agree_on_a_thousand_plans():
    broken = list(compared(1000, "stepwise", DOMAIN.rules))
    assert 300 < sum(map(bool, broken)) < 700
    assert Counter(rule for rules in broken for rule in rules).keys() == DOMAIN.rules.keys()


def test_the_checkers_agree_under_the_paper_encoding():
    broken = list(compared(60, "paper", DOMAIN.paper_rules))
    assert len(set(map(frozenset, broken))) > 3


def test_nusmv_refuses_a_plan_that_spot_lets_through(monkeypatch):
    monkeypatch.setattr(verification, "satisfies", lambda chain, ltl: True)
    case = "Go straight.", Scene.of(DOMAIN, ["red_light"]), "Go straight.", DOMAIN
    assert verify(*case).ok
    assert verify(*case, checker="nusmv").violated == ["red_light"]
