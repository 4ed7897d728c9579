"""ROS image messages as 8-bit RGB frames. Any object with the message's fields will do."""

from typing import Any

import cv2
import numpy as np

from wary.errors import BadInputError
from wary.support.images import Frame, check_size, decode_image

# Without the bit depth: the channels, and how OpenCV turns them into RGB. OpenCV names a Bayer
# pattern by its second row, and ROS by its first.
_LAYOUTS: dict[str, tuple[int, int | None]] = {
    "rgb": (3, None),
    "bgr": (3, cv2.COLOR_BGR2RGB),
    "rgba": (4, cv2.COLOR_RGBA2RGB),
    "bgra": (4, cv2.COLOR_BGRA2RGB),
    "mono": (1, cv2.COLOR_GRAY2RGB),
    "bayer_rggb": (1, cv2.COLOR_BayerBG2RGB),
    "bayer_bggr": (1, cv2.COLOR_BayerRG2RGB),
    "bayer_gbrg": (1, cv2.COLOR_BayerGR2RGB),
    "bayer_grbg": (1, cv2.COLOR_BayerGB2RGB),
}
_ENCODINGS = {
    **{
        f"{name}{8 * size}": (size, *layout) for name, layout in _LAYOUTS.items() for size in (1, 2)
    },
    **dict.fromkeys(["yuv422", "uyvy"], (1, 2, cv2.COLOR_YUV2RGB_UYVY)),
    **dict.fromkeys(["yuv422_yuy2", "yuyv"], (1, 2, cv2.COLOR_YUV2RGB_YUY2)),
    "8UC1": (1, *_LAYOUTS["mono"]),
    "nv12": (1, 1, cv2.COLOR_YUV2RGB_NV12),
    "nv21": (1, 1, cv2.COLOR_YUV2RGB_NV21),
}
_DEPTHS = ("16UC1", "32FC1")


def frame_of(message: Any, where: object) -> Frame:
    """From a sensor_msgs Image or CompressedImage."""
    return _decoded(message, where) if hasattr(message, "format") else _unpacked(message, where)


def _decoded(message: Any, where: object) -> Frame:
    encoding = message.format.partition(";")[0].strip()
    if "compressedDepth" in message.format or encoding in _DEPTHS:
        raise BadInputError(f"{where}: a depth image, not a colour one")
    frame = decode_image(bytes(message.data), where)
    conversion = _ENCODINGS.get(encoding, (0, 0, None))[2]
    if conversion and encoding.startswith("bayer") and (frame[..., 0] == frame[..., 2]).all():
        return np.asarray(cv2.cvtColor(frame[..., 0].copy(), conversion), np.uint8)
    return frame


def _unpacked(message: Any, where: object) -> Frame:
    encoding = message.encoding
    if encoding in _DEPTHS:
        raise BadInputError(f"{where}: {encoding} is a depth image, not a colour one")
    if encoding not in _ENCODINGS:
        raise BadInputError(
            f"{where}: wary does not read the encoding '{encoding}'; publish rgb8 or bgr8"
        )
    size, channels, conversion = _ENCODINGS[encoding]
    height, width, step = message.height, message.width, message.step
    check_size(width, height, where, min_side_px=1)  # Perception says what is too small to use.
    data, is_planar = np.frombuffer(message.data, np.uint8), encoding.startswith("nv")
    count = height * 3 // 2 if is_planar else height  # The colours follow, in half as many rows.
    is_odd = (width % 2 and (is_planar or channels == 2)) or (height % 2 and is_planar)
    if step < width * channels * size or len(data) < step * count or is_odd:
        raise BadInputError(f"{where}: the data do not make a {width}x{height} {encoding} image")
    rows = data[: step * count].reshape(count, step)[:, : width * channels * size]
    high_byte = 0 if message.is_bigendian else size - 1
    pixels = np.ascontiguousarray(rows[:, high_byte::size]).reshape(count, width, channels)
    return np.asarray(pixels if conversion is None else cv2.cvtColor(pixels, conversion), np.uint8)
