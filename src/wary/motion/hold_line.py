"""A hold line, the signals that it owns, and the decision to cross it.

APPROACHING ──► HOLDING ──► COMMITTED ──► CLEARED
     │             ▲  permitted │ forbidden, and
     └─────────────┼────────────┤ it can still stop
        permitted  └────────────┘
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from wary.domain import Domain, Variable
from wary.geometry import Pose
from wary.places import Line
from wary.scene import State, governs
from wary.world.model import World
from wary.world.thing import Thing

# A stop counts for a line that lies this near to where it was made.
_SERVED_WITHIN_M = 1.5
_DECIDES_M = 0.6
# Two signals of one kind, of which neither is plainly the nearer, both have to permit.
_RIVAL_M, _RIVAL_SHARE = 1.5, 0.15


class Phase(Enum):
    APPROACHING = "approaching"
    HOLDING = "holding"
    COMMITTED = "committed"
    CLEARED = "cleared"


@dataclass(frozen=True)
class Site:
    """Along the path: where to stand, and where the cross street begins and ends.

    It `expects` the facts of the signals that it is known to have, whether or not they are seen.
    Where the robot may arrive askew, `facing_rad` is the way across it, in the world's frame.
    """

    line_m: float
    edge_m: float
    end_m: float
    signals: Sequence[Thing] = ()
    expects: frozenset[str] = frozenset()
    facing_rad: float = math.nan
    mark: Line | None = None

    @property
    def is_ruled(self) -> bool:
        return bool(self.signals or self.expects)

    def shifted(self, by_m: float) -> "Site":
        line_m, edge_m, end_m = (own + by_m for own in (self.line_m, self.edge_m, self.end_m))
        return replace(self, line_m=line_m, edge_m=edge_m, end_m=end_m)


def _is_across(world: World, thing: Thing, line: Pose) -> bool:
    """Beyond the oncoming lane's middle, where the cross street's signals show their sides."""
    route = world.profile.route
    return line.sees(*thing.place)[1] * route.oncoming_side > route.lane_m


def owned(world: World, things: Sequence[Thing], line: Pose) -> list[Thing]:
    """Of each kind, the nearest that is credible, and its rivals. The owner comes first."""
    own: list[Thing] = []
    for kind in sorted({thing.kind for thing in things}):
        alike = [thing for thing in things if thing.kind == kind]
        alike = [thing for thing in alike if world.things.is_established(thing)] or alike
        if any(thing.is_plain and not _is_across(world, thing, line) for thing in alike):
            alike = [own for own in alike if own.is_plain or not _is_across(world, own, line)]
        ahead_m = {thing: line.sees(*thing.place)[0] for thing in alike}
        nearest_m = min(ahead_m.values())
        reach_m = nearest_m + _RIVAL_M + _RIVAL_SHARE * abs(nearest_m)
        # A small red looks further away than a large green beyond it.
        forbidding = (thing for thing in alike if thing.showed - {kind})
        maybe_nearer = [own for own in forbidding if line.sees(*own.nearest_place)[0] <= nearest_m]
        rivals = (thing for thing in alike if ahead_m[thing] <= reach_m or thing in maybe_nearer)
        own += sorted(rivals, key=lambda thing: math.hypot(*line.sees(*thing.place)))
    return own


def _shows(thing: Thing) -> frozenset[str]:
    return thing.named.facts if thing.named and not thing.misses else frozenset()


def _is_leaving(thing: Thing) -> bool:
    """The frame's edge has cut off so much of it that what it shows cannot be told."""
    return bool(thing.named and thing.named.is_cut and not thing.named.sure)


def _is_shown(thing: Thing, fact: str, times: int) -> bool:
    return bool(thing.named and fact in thing.named.sure and thing.in_a_row >= times)


class HoldLine:
    """Position alone never commits: the robot decides to cross, and only while it is permitted."""

    def __init__(self, world: World, site: Site, way: str) -> None:
        self._world, self._way, self.site, self.phase = world, way, site, Phase.APPROACHING
        self._served_at: np.ndarray | None = None
        self.furthest_m = math.inf

    def move_to(self, site: Site) -> None:
        self.site = replace(site, line_m=min(site.line_m, self.furthest_m))

    def _lights(self, variable: Variable) -> list[Thing]:
        """An arrow that points elsewhere counts only if there is no other, and permits nothing."""
        lights = [thing for thing in self.site.signals if thing.kind == variable.permits]
        return [own for own in lights if governs(own.faces, self._way) != State.ABSENT] or lights

    def _is_ours(self, light: Thing) -> bool:
        now = governs(light.named.faces if light.named else (), self._way)
        return governs(light.faces, self._way) == State.PRESENT and now != State.ABSENT

    @property
    def lights(self) -> list[Thing]:
        return [own for each in self._world.domain.variables.values() for own in self._lights(each)]

    @property
    def points_elsewhere(self) -> bool:
        """None of its lights is surely for this manoeuvre."""
        return bool(self.lights) and not any(map(self._is_ours, self.lights))

    @property
    def lost_light(self) -> Thing | None:
        """Its own, if for some scenes it has been sure of none of its lights."""
        lights, scenes = self.lights, self._world.profile.executor.agreeing_scenes
        return lights[0] if lights and all(own.not_sure >= scenes for own in lights) else None

    def _light_states(self, variable: Variable) -> dict[str, State]:
        """Losing sight of a light permits nothing, but does not undo a decision either."""
        states, lights = dict.fromkeys(variable.cycle, State.ABSENT), self._lights(variable)
        if not (lights or variable.permits in self.site.expects):
            return states
        is_committed = self.phase == Phase.COMMITTED
        shown = [own for own in lights if _shows(own) and not (is_committed and _is_leaving(own))]
        against = [own for own in shown if variable.permits not in _shows(own)]
        agreeing = self._world.profile.executor.agreeing_scenes
        ours = filter(self._is_ours, shown)
        permitting = [own for own in ours if _is_shown(own, variable.permits, agreeing)]
        # However it has looked since, only a light's own green takes back its red.
        hidden = [own for own in lights if own.showed - {variable.permits}]
        is_trusted = is_committed or (permitting and not hidden)
        if is_trusted and not against:
            return states | {variable.permits: State.PRESENT}
        sure = [s for s in variable.forbids if any(_is_shown(own, s, 1) for own in against)]
        if sure and not permitting:
            return states | {sure[0]: State.PRESENT}
        return states | dict.fromkeys(variable.forbids, State.UNSURE)

    def facts(self) -> dict[str, State]:
        """Of each fact that marks a line, what this line's own signals say."""
        domain: Domain = self._world.domain
        agreeing, signals = self._world.profile.executor.agreeing_scenes, self.site.signals
        states = dict.fromkeys(domain.line_facts(), State.ABSENT)
        for name in (name for name in states if not domain.variable_of(name)):
            clearing = domain.facts[name].cleared_by
            if name in self.site.expects and clearing and not clearing.seeing:
                states[name] = State.PRESENT
            for thing in (own for own in signals if name in own.ever_sure | own.near_facts):
                if clearing and clearing.seeing and _is_shown(thing, clearing.seeing, agreeing):
                    continue
                if clearing or thing.not_near < agreeing:
                    is_sure = name in thing.ever_sure or states[name] == State.PRESENT
                    states[name] = State.PRESENT if is_sure else State.UNSURE
        for variable in domain.variables.values():
            states |= self._light_states(variable)
        return states

    def serve(self) -> None:
        """The robot has stood here for long enough. Its signs remember that for the next plan."""
        self._served_at = np.array([self._world.pose.x_m, self._world.pose.y_m])
        for thing in self.site.signals:
            thing.served_at = self._served_at

    def is_served(self, line: Pose) -> bool:
        """A stop that was made well short of the line was none."""
        places = [self._served_at, *(thing.served_at for thing in self.site.signals)]
        made = (line.sees(*place) for place in places if place is not None)
        return any(ahead_m > -_SERVED_WITHIN_M for ahead_m, _ in made)

    def decide(
        self, is_permitted: bool, along_m: float, stops_at_m: float, has_stood: bool
    ) -> None:
        """`stops_at_m` is where the robot's centre would come to rest if it braked now."""
        site, nose_m = self.site, self._world.nose_m
        if self.phase != Phase.COMMITTED:
            if stops_at_m >= site.line_m - _DECIDES_M:
                self.phase = Phase.COMMITTED if is_permitted else Phase.HOLDING
            else:
                self.phase = Phase.APPROACHING
        elif stops_at_m + nose_m >= site.edge_m:
            self.phase = Phase.CLEARED if along_m > site.edge_m else Phase.COMMITTED
        elif has_stood or not is_permitted or stops_at_m < site.line_m - _SERVED_WITHIN_M:
            self.phase = Phase.HOLDING
