"""Pinhole geometry: a box as another view would see it, and where its object stands."""

import math
from dataclasses import dataclass, replace

import numpy as np

from wary.domain import Domain
from wary.lens import Lens
from wary.profile import CameraSettings
from wary.scene import Box, SeenObject

WHOLE: Box = (0.0, 0.0, 1.0, 1.0)
# Further off, a pixel's error at the feet is worth more than knowing the object's size.
_GROUND_RANGE_M = 5.0


@dataclass(frozen=True)
class View:
    """A camera on the robot's mast, whose lens has been fitted to its frame."""

    lens: Lens
    yaw_deg: float = 0.0

    def bearing_deg(self, x: float) -> float:
        """Of a column of the frame, to the left of straight ahead."""
        right = self.lens.sights(np.array([[x, self.lens.centre[1]]]))[0, 0]
        return self.yaw_deg - math.degrees(math.atan(right))

    def sees(self, box: Box, through: "View") -> Box | None:
        """A box of another view as this one has it, not cut to the frame; None if behind it."""
        if through == self:
            return box
        columns, own, other = (box[0], (box[0] + box[2]) / 2, box[2]), self.lens, through.lens
        left, middle, right = (math.radians(through.bearing_deg(x) - self.yaw_deg) for x in columns)
        if min(math.cos(left), math.cos(right)) < 0.1:
            return None
        nearer = math.cos(middle + math.radians(self.yaw_deg - through.yaw_deg)) / math.cos(middle)
        scale = nearer * own.focal_heights / other.focal_heights
        return (
            own.centre[0] - math.tan(left) * own.focal_widths,
            own.centre[1] + (box[1] - other.centre[1]) * scale,
            own.centre[0] - math.tan(right) * own.focal_widths,
            own.centre[1] + (box[3] - other.centre[1]) * scale,
        )

    def horizon(self, mount: CameraSettings) -> float:
        """As a share of the frame's height."""
        rise = math.tan(math.radians(mount.pitch_deg))
        return self.lens.centre[1] - rise * self.lens.focal_heights

    def edges_deg(self, mount: CameraSettings) -> tuple[float, float, float]:
        """As `Scene.view_deg` has them."""
        rise = -self.lens.sights(np.array([[self.lens.centre[0], 0.0]]))[0, 1]
        return (
            self.bearing_deg(0),
            self.bearing_deg(1),
            math.degrees(math.atan(rise)) - mount.pitch_deg,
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
    x, y = (left + right) / 2, (top + bottom) / 2
    rights, downs = view.lens.sights(np.array([[left, y], [right, y], [x, top], [x, bottom]])).T
    cos, sin = math.cos(pitch_rad := math.radians(mount.pitch_deg)), math.sin(pitch_rad)
    forwards = np.maximum(cos - downs * sin, 1e-3)
    (left, right), (top, bottom) = (rights / forwards)[:2], ((downs * cos + sin) / forwards)[2:]
    heights_m = [fact.height_m for fact in domain.facts.values() if seen.label in fact.classes]
    depth_m = heights_m[0] / max(bottom - top, 1e-6) if heights_m else math.inf
    if bottom > 0 and (mount.height_m / bottom < _GROUND_RANGE_M or not heights_m):
        depth_m = min(depth_m, mount.height_m / bottom)
    if math.isinf(depth_m):
        return seen
    return replace(
        seen,
        ahead_m=float(depth_m + mount.ahead_m),
        left_m=float(-(left + right) / 2 * depth_m),
        width_m=float((right - left) * depth_m),
        top_m=float(mount.height_m - top * depth_m),
    )
