"""Pinhole geometry: a box as another view would see it, and where its object stands."""

import math
from dataclasses import dataclass, replace

from wary.domain import Domain
from wary.profile import CameraSettings
from wary.scene import Box, SeenObject

WHOLE: Box = (0.0, 0.0, 1.0, 1.0)
# Further off, a pixel's error at the feet is worth more than knowing the object's size.
_GROUND_RANGE_M = 5.0


@dataclass(frozen=True)
class View:
    """A camera on the robot's mast. `aspect` is its frame's width over its height."""

    field_of_view_deg: float
    aspect: float
    yaw_deg: float = 0.0

    @property
    def focal_widths(self) -> float:
        return 0.5 / math.tan(math.radians(self.field_of_view_deg) / 2)

    @property
    def focal_heights(self) -> float:
        return self.focal_widths * self.aspect

    def bearing_deg(self, x: float) -> float:
        """Of a column of the frame, to the left of straight ahead."""
        return self.yaw_deg + math.degrees(math.atan2(0.5 - x, self.focal_widths))

    def sees(self, box: Box, through: "View") -> Box | None:
        """A box of another view as this one has it, not cut to the frame; None if behind it."""
        columns = (box[0], (box[0] + box[2]) / 2, box[2])
        left, middle, right = (math.radians(through.bearing_deg(x) - self.yaw_deg) for x in columns)
        if min(math.cos(left), math.cos(right)) < 0.1:
            return None
        nearer = math.cos(math.atan2(0.5 - columns[1], through.focal_widths)) / math.cos(middle)
        scale = nearer * self.focal_heights / through.focal_heights
        return (
            0.5 - math.tan(left) * self.focal_widths,
            0.5 + (box[1] - 0.5) * scale,
            0.5 - math.tan(right) * self.focal_widths,
            0.5 + (box[3] - 0.5) * scale,
        )


def out_of(window: Box, box: Box) -> Box:
    """A box in a crop, as the whole frame has it.

    >>> out_of((0.5, 0.0, 1.0, 0.5), (0.0, 0.5, 0.5, 1.0))
    (0.5, 0.25, 0.75, 0.5)
    """
    x, y, width, height = window[0], window[1], window[2] - window[0], window[3] - window[1]
    return x + box[0] * width, y + box[1] * height, x + box[2] * width, y + box[3] * height


def lies_within(box: Box, window: Box, margin: float = 0.0) -> bool:
    low = min(box[0] - window[0], box[1] - window[1])
    return min(low, window[2] - box[2], window[3] - box[3]) >= margin


def placed(seen: SeenObject, domain: Domain, view: View, mount: CameraSettings) -> SeenObject:
    """By its real size where the domain gives one, and by where it meets the ground if nearer."""
    left, top, right, bottom = seen.box
    heights_m = [fact.height_m for fact in domain.facts.values() if seen.label in fact.classes]
    depth_m = math.inf
    if heights_m:
        depth_m = heights_m[0] * view.focal_heights / max(bottom - top, 1e-6)
    dip_rad = math.radians(mount.pitch_deg) + math.atan2(bottom - 0.5, view.focal_heights)
    if dip_rad > 0:
        by_ground_m = mount.height_m / math.tan(dip_rad)
        if by_ground_m < _GROUND_RANGE_M or not heights_m:
            depth_m = min(depth_m, by_ground_m)
    if math.isinf(depth_m):
        return seen
    metres_per_width = depth_m / view.focal_widths
    return replace(
        seen,
        ahead_m=depth_m + mount.ahead_m,
        left_m=(0.5 - (left + right) / 2) * metres_per_width,
        width_m=(right - left) * metres_per_width,
    )
