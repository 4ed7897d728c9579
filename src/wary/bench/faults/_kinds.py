"""The kinds of fault, and what has to follow from each."""

from dataclasses import dataclass
from typing import Literal

from wary.profile import Profile

BRAKE_WITHIN_S = 0.5


@dataclass(frozen=True)
class Kind:
    """With no `limit_s` the part is not needed for motion, and the robot may carry on.

    The operator has to be shown one of the `words`; with none, there is nothing to tell.
    """

    where: Literal["node", "stream", "server", "disk"]
    part: str
    how: str
    limit_s: float | None
    words: tuple[str, ...]

    @property
    def name(self) -> str:
        return f"{self.part}_{self.how}"


def kinds_of(profile: Profile) -> list[Kind]:
    quick_s, seeing_s = BRAKE_WITHIN_S, BRAKE_WITHIN_S + profile.executor.max_scene_age_s
    limits_s = dict.fromkeys(["executor", "base", "mission"], quick_s) | {"perception": seeing_s}
    kinds = [
        Kind("node", name, how, limits_s.get(name), (name,))
        for name in profile.nodes
        if name != "sim"
        for how in ("killed", "frozen")
    ]
    stamps = ("old", "zero", "future", "late", "stops")
    for how in (*stamps, "repeats", "black", "white"):
        kinds.append(Kind("stream", "image", how, seeing_s, ("scene", "camera", "picture")))
    kinds += [Kind("stream", "odometry", how, quick_s, ("odometry",)) for how in (*stamps, "nan")]
    kinds += [
        Kind("stream", "clock", how, quick_s, ("clock", "future"))
        for how in ("stops", "jumps_back")
    ]
    kinds.append(Kind("stream", "all", "lossy", None, ()))
    kinds += [
        Kind("server", "server", how, None, ("server",))
        for how in ("hangs", "out_of_memory", "nonsense")
    ]
    return [*kinds, Kind("disk", "disk", "full", None, ("recorded",))]
