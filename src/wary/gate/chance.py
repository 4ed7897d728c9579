"""The chance that a plan is safe in the true scene, from perception's calibrated chances."""

from collections.abc import Sequence

from wary.domain import Domain
from wary.logic.symbolic import chance_of_keeping
from wary.scene import Scene, State
from wary.steps import Step

_WITHOUT_CALIBRATION = {State.PRESENT: 1.0, State.ABSENT: 0.0, State.UNSURE: 0.5}


def chance_of_safety(domain: Domain, steps: Sequence[Step], scene: Scene, commanded: str) -> float:
    chances = {
        name: scene.chances.get(name, _WITHOUT_CALIBRATION[scene.facts.get(name, State.UNSURE)])
        for name in domain.facts
    }
    rules = [rule for rule in domain.rules.values() if rule.kind == "safety"]
    return chance_of_keeping(domain, tuple(steps), commanded, rules, chances)
