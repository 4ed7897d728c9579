"""Where each sensor sits on the robot: from tf, or from a mount in the profile."""

import math
from collections import deque
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from wary.geometry import Pose
from wary.profile import Mount

Transform = NDArray[np.float64]
"""Four by four, from a sensor's frame to its parent's."""

_KEPT = 200
# A joint's place is not used further than this from when it was told.
_MOVING_S = 0.5
# From a camera's z forward and y down to x forward and z up.
_OPTICAL = Rotation.from_euler("ZYX", [-90, 0, -90], degrees=True)


def transform_of(place_m: Sequence[float], rotation: Rotation) -> Transform:
    transform = np.eye(4)
    transform[:3, :3], transform[:3, 3] = rotation.as_matrix(), place_m
    return transform


def ground_pose_of(transform: Transform) -> Pose:
    x_m, y_m = transform[:2, 3].tolist()
    return Pose(x_m, y_m, math.atan2(transform[1, 0], transform[0, 0]))


def from_centre(mount: Transform, axle_behind_m: float) -> Transform:
    """tf counts from the frame that the odometry moves."""
    return transform_of((axle_behind_m, 0, 0), Rotation.identity()) @ mount


def mounted(mount: Mount, is_optical: bool = False) -> Transform:
    angles_deg = [mount.yaw_deg, mount.pitch_deg, mount.roll_deg]
    rotation = Rotation.from_euler("ZYX", angles_deg, degrees=True)
    place_m = (mount.ahead_m, mount.left_m, mount.height_m)
    return transform_of(place_m, rotation * _OPTICAL if is_optical else rotation)


class FrameTree:
    """As tf tells it. A link with no stamp is static."""

    def __init__(self) -> None:
        self._links: dict[str, tuple[str, deque[tuple[float | None, Sequence[float]]]]] = {}

    def hear(self, parent: str, child: str, link: Sequence[float], stamp_s: float | None) -> None:
        """`link` holds x, y and z, and then a quaternion's x, y, z and w."""
        parent, child = parent.lstrip("/"), child.lstrip("/")
        if not (np.isfinite(link).all() and any(link[3:])):
            return
        if stamp_s is None or self._links.get(child, ("",))[0] != parent:
            self._links[child] = parent, deque(maxlen=_KEPT)
        self._links[child][1].append((stamp_s, link))

    def _chain(self, frame: str) -> list[str]:
        chain = [frame.lstrip("/")]
        while chain[-1] in self._links and (parent := self._links[chain[-1]][0]) not in chain:
            chain.append(parent)
        return chain

    def connects(self, frame: str, base: str) -> bool:
        return frame != base and self._chain(frame)[-1] == self._chain(base)[-1]

    def lookup(self, frame: str, base: str, stamp_s: float) -> Transform | None:
        """For frames that it `connects`. None if a moving link has not been told at that time."""
        chains, transforms = (self._chain(frame), self._chain(base)), [np.eye(4), np.eye(4)]
        for side, chain in enumerate(chains):
            for child in (own for own in chain if own not in chains[1 - side]):
                told = self._links[child][1]
                off_s, link = min(
                    ((abs(stamp_s - at_s) if at_s is not None else 0.0, own) for at_s, own in told),
                    key=lambda own: own[0],
                )
                if off_s > _MOVING_S:
                    return None
                step = transform_of(link[:3], Rotation.from_quat(link[3:]))
                transforms[side] = step @ transforms[side]
        return np.linalg.inv(transforms[1]) @ transforms[0]
