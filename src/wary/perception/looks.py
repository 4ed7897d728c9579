"""Chooses how to look again, by what is wrong with the evidence so far.

The choice reads no calibrated threshold and no command. So calibration can play the whole run of
looks on labelled scenes, and its levels hold wherever the mission breaks that run off.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from wary.perception._views import WHOLE, View
from wary.profile import LookMethod, LookSettings
from wary.scene import Box

FRONT = "front"
_SMALL = 0.12
_NEAR_THE_EDGE = 0.3
_ZOOM_WINDOW = 0.4


@dataclass(frozen=True)
class Look:
    """A zoom cuts `window` out of the frame of an earlier look, the one with the number `of`."""

    way: LookMethod = "recapture"
    camera: str = FRONT
    yaw_deg: float = 0.0
    window: Box = WHOLE
    of: int = 0

    @property
    def in_words(self) -> str:
        return {
            "recapture": "took another picture",
            "zoom": "zoomed in",
            "pan": f"panned {'left' if self.yaw_deg > 0 else 'right'}",
            "camera": f"switched to the {self.camera} camera",
        }[self.way]


@dataclass(frozen=True)
class Suspect:
    """The most doubtful object: its box in the front view, and in the look that saw it best."""

    box: Box
    look: int
    box_there: Box


def _zoom(box: Box, of: int) -> Look:
    size = min(max(_ZOOM_WINDOW, 2 * (box[2] - box[0]), 2 * (box[3] - box[1])), 1.0)
    # On a coarse grid, so that a box that has hardly moved is the same look.
    left, top = (
        min(max(round((box[at] + box[at + 2] - size) / 2, 1), 0.0), 1 - size) for at in (0, 1)
    )
    return Look("zoom", window=(left, top, left + size, top + size), of=of)


def _toward(bearing_deg: float, settings: LookSettings) -> Iterator[Look]:
    yield Look("pan", yaw_deg=math.copysign(settings.pan_deg, bearing_deg))
    for name, camera in settings.cameras.items():
        if abs(camera.yaw_deg - bearing_deg) < camera.field_of_view_deg / 2:
            yield Look("camera", name, camera.yaw_deg)


def _at_suspect(suspect: Suspect, front: View, settings: LookSettings) -> list[Look]:
    left, top, right, bottom = suspect.box
    turns = list(_toward(front.bearing_deg((left + right) / 2), settings))
    zoom = _zoom(suspect.box_there, suspect.look)
    if abs((left + right) / 2 - 0.5) > _NEAR_THE_EDGE:
        return [*turns, zoom]
    if bottom - top < _SMALL:
        return [zoom, *turns]
    return [Look(), *turns]  # Large and in plain view, so it may just have been blurred or hidden.


def _search(front: View, settings: LookSettings) -> list[Look]:
    """A turned lens gets out from behind its own dirt and glare."""
    right, left = (list(_toward(front.bearing_deg(x), settings)) for x in (0.9, 0.1))
    zooms = [_zoom((x, 0.35, x, 0.35), of=0) for x in (0.7, 0.3)]
    return [*right, *left, *zooms]


def next_look(
    taken: Sequence[Look],
    suspect: Suspect | None,
    has_landmark: bool,
    front: View,
    settings: LookSettings,
) -> Look:
    """The first look that suits, that the robot has the means for, and that is new."""
    wishes = [
        _at_suspect(suspect, front, settings) if suspect else [],
        [] if has_landmark else _search(front, settings),
    ]
    possible = [[look for look in own if look.way in settings.ways] for own in wishes]
    by_turns = (look for pair in zip_longest(*possible) for look in pair if look)
    return next((look for look in by_turns if look not in taken[1:]), Look())
