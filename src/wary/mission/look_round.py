"""Turns the robot once round to find a target, and joins what it saw on the way."""

import math
from dataclasses import dataclass, replace

from wary.command import Leg
from wary.domain import Domain
from wary.geometry import Pose
from wary.profile import Profile
from wary.scene import Scene, SeenObject

# Of the camera's angle, so that a thing at one picture's edge is whole in the next.
_STEP_SHARE = 0.85
_SAME_M = 1.5


@dataclass(frozen=True)
class LookRound:
    """`things` lie as the robot had them before its first turn. It has made `made` of `turns`."""

    turns: int = 0
    made: int = 0
    things: tuple[SeenObject, ...] = ()

    @classmethod
    def begun(cls, profile: Profile) -> "LookRound":
        return cls(math.ceil(360 / (_STEP_SHARE * profile.camera.field_of_view_deg)))

    @property
    def turns_left(self) -> int:
        return self.turns - self.made

    @property
    def is_under_way(self) -> bool:
        return self.turns_left > 0

    def legs(self, domain: Domain) -> tuple[Leg, ...]:
        return (Leg(domain.skill_of("turn"), turn_deg=360 / self.turns),) * self.turns

    def with_view(self, scene: Scene) -> "LookRound":
        """Takes the scene before the next turn. Its boxes go beyond the frame, one turn each."""
        facing, things = Pose(yaw_rad=math.tau * self.made / self.turns), list(self.things)
        for seen in (own for own in scene.objects if own.colours and self.made):
            at, (left, top, right, bottom) = facing.then(seen.ahead_m, seen.left_m), seen.box
            box = (left - self.made, top, right - self.made, bottom)
            own = replace(seen, box=box, ahead_m=at.x_m, left_m=at.y_m, facts=(), sure=())
            things += [] if _is_among(own, things) else [replace(own, matters=False)]
        return replace(self, made=self.made + 1, things=tuple(things))

    def joined(self, scene: Scene) -> Scene:
        if self.is_under_way:
            return scene
        unseen = (own for own in self.things if not _is_among(own, list(scene.objects)))
        return replace(scene, objects=(*scene.objects, *unseen))


def _is_among(seen: SeenObject, others: list[SeenObject]) -> bool:
    alike = (own for own in others if own.label == seen.label)
    return any(
        math.hypot(own.ahead_m - seen.ahead_m, own.left_m - seen.left_m) < _SAME_M for own in alike
    )


def may_look_round(domain: Domain, profile: Profile) -> bool:
    """Only with a sensor that shows what it would swing into."""
    can_turn = profile.base.turns_on_the_spot and domain.skill_of("turn")
    return bool(can_turn and (profile.topics.scan or profile.topics.cloud))
