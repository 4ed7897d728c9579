"""Range sensors' readings from ROS messages. Any object with the fields will do, ROS or not."""

from typing import Any

import numpy as np

from wary.errors import BadInputError
from wary.lens import Lens
from wary.profile import LidarSettings, Mount, Profile
from wary.world.frames import FrameTree, Transform, from_centre, mounted
from wary.world.sweeps import Cloud, DepthImage, Reading, Scan

# By encoding: the type of a pixel, and its unit in metres.
_DEPTHS = {"16UC1": ("u2", 0.001), "mono16": ("u2", 0.001), "32FC1": ("f4", 1.0)}
_FIELD_TYPES = {7: "f4", 8: "f8"}


def scan_of(message: Any, settings: LidarSettings) -> Scan:
    angles_rad, reach_m = (
        (message.angle_min, message.angle_increment),
        (message.range_min, message.range_max),
    )
    return Scan(np.asarray(message.ranges, float), *angles_rad, *reach_m, settings.blank_is_free)


def _table(message: Any, kind: "np.dtype[Any]", row_step: int) -> "np.ndarray[Any, Any]":
    shape, kind = (
        (message.height, message.width),
        kind.newbyteorder(">" if message.is_bigendian else "<"),
    )
    try:
        return np.ndarray(shape, kind, message.data, strides=(row_step, kind.itemsize))
    except (TypeError, ValueError) as error:
        raise BadInputError("has less data than its size says") from error


def depth_of(message: Any, lens: Lens | None, mount: Mount) -> DepthImage:
    if message.encoding not in _DEPTHS:
        raise BadInputError(f"is {message.encoding}, and not one of {', '.join(_DEPTHS)}")
    if lens is None:
        raise BadInputError("has no CameraInfo on topics.depth_info")
    kind, unit_m = _DEPTHS[message.encoding]
    return DepthImage(
        _table(message, np.dtype(kind), message.step), unit_m, lens, mount.min_range_m
    )


def cloud_of(message: Any, mount: Mount) -> Cloud:
    fields = {own.name: own for own in message.fields if own.datatype in _FIELD_TYPES}
    if not {*"xyz"} <= {*fields}:
        raise BadInputError("has no x, y and z as floats")
    formats, offsets = zip(
        *((_FIELD_TYPES[fields[n].datatype], fields[n].offset) for n in "xyz"), strict=True
    )
    try:
        kind = np.dtype(
            {
                "names": [*"xyz"],
                "formats": formats,
                "offsets": offsets,
                "itemsize": message.point_step,
            }
        )
    except ValueError as error:
        raise BadInputError("has fields that lie outside its points") from error
    table = _table(message, kind, message.row_step or message.width * message.point_step)
    return Cloud(
        np.stack([table[name].ravel() for name in "xyz"], axis=1).astype(float), mount.min_range_m
    )


def reading_of(sensor: str, message: Any, lens: Lens | None, profile: Profile) -> Reading:
    """`sensor` is its key in `topics`, and `lens` the depth camera's."""
    if sensor == "depth":
        return depth_of(message, lens, profile.depth)
    return (scan_of if sensor == "scan" else cloud_of)(message, profile.lidar)


def mount_of(
    sensor: str, tree: FrameTree | None, frames: tuple[str, str], stamp_s: float, profile: Profile
) -> Transform:
    """By the `tree` that connects the sensor's frame with the base's, or else by the profile."""
    if tree is None:
        return mounted(profile.depth if sensor == "depth" else profile.lidar, sensor == "depth")
    if (mount := tree.lookup(*frames, stamp_s)) is None:
        raise BadInputError("moves, and tf does not say where it is now")
    return from_centre(mount, profile.executor.axle_behind_m)
