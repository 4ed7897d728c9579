"""The geometry of boxes: how they overlap, and whether one is near enough to matter."""

import math
from collections.abc import Sequence
from itertools import combinations

from wary.domain import Fact
from wary.scene import Box, SeenObject, height_of

# A box's size is known to about this share, so its weight fades over that much.
_FADE = 0.08
_WITHIN, _APART, _SURE = 0.7, 0.2, 0.5


def overlaps(one: Box, other: Box) -> tuple[float, float]:
    """The intersection as a share of the union, and as a share of the smaller box."""
    width = min(one[2], other[2]) - max(one[0], other[0])
    height = min(one[3], other[3]) - max(one[1], other[1])
    if width <= 0 or height <= 0:
        return 0.0, 0.0
    areas = [(box[2] - box[0]) * (box[3] - box[1]) for box in (one, other)]
    shared = width * height
    return shared / (sum(areas) - shared), shared / min(areas)


def is_a_group(seen: SeenObject, objects: Sequence[SeenObject]) -> bool:
    """A box round two things side by side, which between them tell all that it tells."""
    width = seen.box[2] - seen.box[0]
    parts = [
        own
        for own in objects
        if own.label == seen.label and own.confidence >= _SURE and own.box[2] - own.box[0] < width
        if overlaps(own.box, seen.box)[1] > _WITHIN and height_of(own.box) > height_of(seen.box) / 2
    ]
    has_two = any(overlaps(one.box, other.box)[1] < _APART for one, other in combinations(parts, 2))
    tells_more = set(seen.facts).difference(*(own.facts for own in parts))
    return (
        has_two and not tells_more and not set(seen.sure).difference(*(own.sure for own in parts))
    )


def _margin(fact: Fact, box: Box, aspect: float) -> float:
    """How far inside the fact's limits the box is, as a log ratio; negative is outside."""
    height = max(box[3] - box[1], 1e-6)
    margin = math.log(height / fact.near.min_frame_height)
    if fact.near.max_offset_m is None:
        return margin
    # The object's real height gives the scale, so the focal length drops out.
    offset_m = max(box[0] - 0.5, 0.5 - box[2], 1e-6) * aspect / height * fact.height_m
    return min(margin, math.log(fact.near.max_offset_m / offset_m))


def is_near(fact: Fact, box: Box, aspect: float) -> bool:
    """The hard filter, for ground truth. `aspect` is the frame's width over its height."""
    return _margin(fact, box, aspect) >= -1e-9


def nearness(fact: Fact, box: Box, aspect: float) -> float:
    """The same filter for a detection, fading from 1 to 0 and leaning toward 'near'."""
    return 0.5 + 0.5 * math.tanh((_margin(fact, box, aspect) / _FADE + 1) / 2)
