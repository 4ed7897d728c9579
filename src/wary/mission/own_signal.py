"""Narrows a scene's lights to those that govern one manoeuvre."""

from collections.abc import Sequence
from dataclasses import replace

from wary.command import Leg
from wary.domain import Domain, Variable
from wary.profile import Profile
from wary.scene import SAME_RANGE_RATIO, Scene, SeenObject, State, governs, height_of, way_of


def _nearest(scene: Scene, variable: Variable) -> list[SeenObject]:
    """Of the lights whose faces were read. One that looks much smaller is a later line's."""
    lights = [own for own in scene.objects if own.faces and {*own.facts} & {*variable.cycle}]
    tallest = max((height_of(own.box) for own in lights if own.sure), default=0.0)
    return [own for own in lights if SAME_RANGE_RATIO * height_of(own.box) >= tallest]


def _possible(scene: Scene, variable: Variable, lights: Sequence[SeenObject], way: str) -> set[str]:
    """The states that the manoeuvre's light may be in. A forbidding one that is sure prevails."""
    own = [light for light in lights if governs(light.faces, way) != State.ABSENT]
    for state in reversed(variable.forbids):
        if any(state in light.sure for light in own):
            return {state}
    shown = {fact for light in own for fact in light.facts}
    is_unopposed = shown == {variable.permits} or scene.facts[variable.permits] == State.PRESENT
    ours = (light for light in own if governs(light.faces, way) == State.PRESENT)
    if is_unopposed and any(variable.permits in light.sure for light in ours):
        return {variable.permits}
    return shown | set(variable.forbids)


def scene_for(domain: Domain, scene: Scene, leg: Leg, profile: Profile) -> Scene:
    """Beside an arrow that points elsewhere, a light that does not show is in doubt."""
    turn_deg = domain.actions[leg.counts_as(domain)].motion.turn_deg if leg.action else 0
    way = way_of(turn_deg, profile.route.keep)
    facts, chances = dict(scene.facts), dict(scene.chances)
    for variable in domain.variables.values():
        lights = _nearest(scene, variable)
        if not any(light.sure for light in lights):
            continue
        possible = _possible(scene, variable, lights, way)
        state = State.PRESENT if len(possible) == 1 else State.UNSURE
        facts |= dict.fromkeys(variable.cycle, State.ABSENT) | dict.fromkeys(possible, state)
        if all(facts[name] == scene.facts[name] for name in variable.cycle):
            continue
        # The frame's chances speak of all its lights, and now only these count.
        if state == State.UNSURE:
            chances |= dict.fromkeys(possible, 1 / len(possible))
        else:
            sureness = max(light.confidence for light in lights if possible <= {*light.sure})
            doubt = 1 - min(sureness, chances.get(min(possible), 1.0))
            others = set(variable.cycle) - possible
            chances |= {name: min(chances.get(name, 1.0), doubt) for name in others}
    return replace(scene, facts=facts, chances=chances)
