"""The symbolic check gives what trying every scene gives."""

import math
import random
from itertools import product

import pytest
import spot

from common import DOMAIN, scene
from wary.bench.big_domain import big_domain
from wary.domain import Rule
from wary.gate.chance import chance_of_safety
from wary.logic import symbolic, verification, verify
from wary.logic.kripke import chain_of
from wary.logic.safe_plans import keeps_rules, phrasebook
from wary.logic.verification import keeps
from wary.scene import Scene
from wary.steps import Step

SENTENCES = [
    *phrasebook(DOMAIN).values(),
    "If there is a pedestrian, wait until they have crossed.",
    "If the light is green, turn left.",
    "If there is a stop sign, stop.",
    "The light is red.",
    "There is no car.",
]


def drawn(seed):
    rng = random.Random(seed)
    unsure = rng.sample(list(DOMAIN.facts), rng.randint(4, 6))
    sees = [name for name in DOMAIN.facts if name not in unsure and rng.random() < 0.5]
    seen = scene(*sees, unsure=unsure, in_view=frozenset(["traffic_light"] * rng.randint(0, 1)))
    return rng, seen, " ".join(rng.choices(SENTENCES, k=rng.randint(1, 5)))


def test_verdicts_agree_with_trying_every_scene(monkeypatch):
    cases = [drawn(seed)[1:] for seed in range(300)]

    def verdicts():
        found = [verify(plan, seen, "Turn left.", DOMAIN) for seen, plan in cases]
        return [(verdict.violated, verdict.steps) for verdict in found]

    by_diagrams = verdicts()
    monkeypatch.setattr(symbolic, "_FEW", 99)
    assert by_diagrams == verdicts()
    assert len({tuple(violated) for violated, _ in by_diagrams}) > 20


def test_random_formulas_agree_with_spot():
    names = ["red_light", "car", "stop_sign", "moving", "wait"]
    for seed, formula in zip(
        range(300), spot.randltl(names, seed=1, tree_size=9, simplify=0), strict=False
    ):
        rng, seen, text = drawn(seed)
        plan = verification.read_plan(DOMAIN, text, "turn_left")
        rule = Rule(ltl=str(formula), says="So.", kind=rng.choice(["safety", "progress"]))
        few = symbolic.telling_worlds(DOMAIN, seen, plan, "turn_left", {"rule": rule})
        by_few, by_all = (
            keeps(rule, [chain_of(DOMAIN, plan, world, "turn_left") for world in worlds])
            for worlds in (few, seen.plausible(DOMAIN))
        )
        assert by_few == by_all, (rule, text)


@pytest.mark.parametrize("seed", range(10))
def test_the_chance_is_the_sum_over_the_safe_scenes(seed):
    rng = random.Random(seed)
    chances = {name: rng.random() / 3 for name in DOMAIN.facts}
    steps = (*rng.sample(list(phrasebook(DOMAIN))[:4], 2), Step("turn_right"))
    groups = [DOMAIN.variables["traffic_light"].cycle, ["stop_sign"], ["pedestrian"], ["car"]]
    options = [[(n, chances[n]) for n in g] + [("", 1 - sum(map(chances.get, g)))] for g in groups]
    summed = sum(
        math.prod(chance for _, chance in world)
        for world in product(*options)
        if keeps_rules(DOMAIN, steps, [frozenset(n for n, _ in world if n)], "turn_right", True)
    )
    assert chance_of_safety(DOMAIN, steps, scene(chances=chances), "turn_right") == pytest.approx(
        summed
    )


def test_twenty_unsure_facts_get_a_verdict():
    domain = big_domain(facts=20, rules=50)
    verdict = verify("Go straight.", Scene.unusable(domain, "dark"), "Go straight.", domain)
    assert {"red_light", "pedestrian", "extra_0"} <= set(verdict.violated)
