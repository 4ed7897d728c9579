"""The chance that a plan is safe in the true scene, from perception's calibrated chances.

Facts are taken as independent, except that a variable's states exclude each other.
"""

from collections.abc import Sequence

from wary.domain import Domain
from wary.logic._kripke import World
from wary.logic._safe_plans import keeps_rules
from wary.scene import Scene, State
from wary.steps import Step

_MAX_WORLDS = 256
_WITHOUT_CALIBRATION = {State.PRESENT: 1.0, State.ABSENT: 0.0, State.UNSURE: 0.5}


def _likeliest_worlds(domain: Domain, scene: Scene) -> list[tuple[World, float]]:
    def chance(fact: str) -> float:
        return scene.chances.get(fact, _WITHOUT_CALIBRATION[scene.facts.get(fact, State.UNSURE)])

    groups = [variable.cycle for variable in domain.variables.values()]
    groups += [(name,) for name in domain.facts if not domain.variable_of(name)]
    worlds = [(World(), 1.0)]
    for group in groups:
        total = sum(map(chance, group))
        options = [(World([fact]), chance(fact) / max(total, 1.0)) for fact in group]
        options.append((World(), max(1 - total, 0.0)))
        grown = [(world | more, p * q) for world, p in worlds for more, q in options if q > 0]
        worlds = sorted(grown, key=lambda pair: -pair[1])[:_MAX_WORLDS]
    return worlds


def chance_of_safety(domain: Domain, steps: Sequence[Step], scene: Scene, commanded: str) -> float:
    """The worlds that are too unlikely to be checked count as unsafe."""
    safe = (
        chance
        for world, chance in _likeliest_worlds(domain, scene)
        if keeps_rules(domain, tuple(steps), [world], commanded, safety_only=True)
    )
    return min(sum(safe, 0.0), 1.0)
