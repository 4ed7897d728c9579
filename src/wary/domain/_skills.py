"""The schema of what a command may ask for beyond a manoeuvre, and of what it may point at."""

from typing import Literal

from pydantic import Field, model_validator

from wary.domain._names import SERVICE, Name, Phrases, Text
from wary.support.schema import Section

Primitive = Literal[
    "drive",
    "back_up",
    "turn",
    "go_to",
    "follow",
    "go_round",
    "change_lane",
    "keep_lane",
    "pull_over",
    "pace",
    "picture",
    "name_place",
    "call",
]
IN_PLACE = ("pace", "picture", "name_place", "call")

# What a skill may settle beforehand, and the primitives that each setting means something to.
_PRESETS = {
    "distance_m": ("drive", "back_up"),
    "turn_deg": ("turn",),
    "target": ("go_to", "follow", "go_round"),
    "place": ("go_to",),
    "speed_mps": ("drive", "back_up", "go_to", "follow", "go_round", "pace"),
    "speed_share": ("pace",),
    "service": ("call",),
}


class Skill(Section):
    """The rules take it for the action that it `counts_as`; with none, for the nearest."""

    does: Primitive
    says: Text
    phrases: Phrases = ()
    short: Phrases = ()
    nouns: Phrases = ()
    example: Text | None = None
    counts_as: Name | None = None
    distance_m: float | None = Field(default=None, gt=0, le=2000)
    turn_deg: float | None = Field(default=None, ge=-360, le=360)
    target: Text | None = None
    place: Text | None = None
    speed_mps: float | None = Field(default=None, gt=0)
    speed_share: float | None = Field(default=None, gt=0)
    service: str | None = Field(default=None, pattern=SERVICE)

    @model_validator(mode="after")
    def _has_its_settings(self) -> "Skill":
        for key, primitives in _PRESETS.items():
            if getattr(self, key) is not None and self.does not in primitives:
                raise ValueError(f"{key} goes with {' or '.join(primitives)}, not {self.does}")
        if self.does == "call" and not self.service:
            raise ValueError("give the service to call")
        if self.does == "pace" and bool(self.speed_mps) == bool(self.speed_share):
            raise ValueError("give one of speed_mps and speed_share")
        return self

    @property
    def has_aim(self) -> bool:
        return bool(self.target or self.place)


class Target(Section):
    """A kind of thing. It is seen as `of`: facts, classes or the detector's labels.

    One that `has_front` is taken to face the robot's way, so that "behind" is its near side.
    """

    says: Text
    of: Phrases = ()
    nouns: Phrases = ()
    length_m: float = Field(default=2.0, gt=0, le=30)
    has_front: bool = False
