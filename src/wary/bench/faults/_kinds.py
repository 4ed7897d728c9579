"""The kinds of fault, and what has to follow from each."""

from dataclasses import dataclass
from typing import Literal

from wary.profile import Profile

_BRAKE_WITHIN_S, _SEEING_S = 0.5, 2.5
# Wrong odometry shows only against the commands, which takes a moment.
_DISAGREEING_S = 1.0
Duty = Literal["brake", "drive_on", "refuse", "none"]


@dataclass(frozen=True)
class Kind:
    """Its `duty` is to brake within `limit_s`, to drive on, or to refuse a second stack.

    With none, the part is not needed for motion, and the robot may stand or carry on.
    The operator has to be shown one of the `words`; with none, there is nothing to tell.
    """

    where: Literal["node", "stream", "server", "disk", "computer", "operator"]
    part: str
    how: str
    words: tuple[str, ...] = ()
    duty: Duty = "none"
    limit_s: float = 0.0

    @property
    def name(self) -> str:
        return f"{self.part}_{self.how}"


def kinds_of(profile: Profile) -> list[Kind]:
    quick_s, seeing_s = _BRAKE_WITHIN_S, _SEEING_S
    limits_s = dict.fromkeys(["executor", "base", "mission"], quick_s) | {"perception": seeing_s}
    kinds = [
        Kind(
            "node",
            name,
            how,
            (name,),
            "brake" if name in limits_s else "none",
            limits_s.get(name, 0),
        )
        for name in profile.nodes
        if name != "sim"
        for how in ("killed", "frozen")
    ]

    def spoilt(stream: str, hows: str, words: str, limit_s: float) -> list[Kind]:
        return [
            Kind("stream", stream, how, (*words.split(),), "brake", limit_s) for how in hows.split()
        ]

    stamps = "old zero future late stops"
    kinds += spoilt("image", f"{stamps} repeats black white", "scene camera picture", seeing_s)
    kinds += spoilt("odometry", f"{stamps} nan no_heading", "odometry", quick_s)
    kinds += spoilt("odometry", "stuck", "odometry", _DISAGREEING_S)
    kinds += spoilt("clock", "stops jumps_back", "clock future", quick_s)
    if profile.topics.scan:
        kinds += spoilt("scan", "stops empty nan zeros one_beam", "lidar scan", quick_s)
    return [
        *kinds,
        Kind("operator", "stop", "then_arm", (), "brake", quick_s),
        Kind("operator", "stack", "twice", (), "refuse"),
        Kind("stream", "odometry", "once_early", (), "drive_on"),
        # It loses frames only on a busy computer, so the next kind is its control.
        Kind("stream", "image", "stock_driver", (), "drive_on"),
        Kind("computer", "computer", "busy", (), "drive_on"),
        Kind("computer", "clock", "lock_step", (), "drive_on"),
        Kind("stream", "all", "lossy"),
        *(
            Kind("server", "server", how, ("server",))
            for how in ("hangs", "out_of_memory", "nonsense")
        ),
        Kind("disk", "disk", "full", ("recorded",)),
    ]
