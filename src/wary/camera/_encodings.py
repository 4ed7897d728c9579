"""ROS image messages as 8-bit RGB frames. Any object with the message's fields will do."""

from typing import Any

import cv2
import numpy as np

from wary._images import Frame, check_size, decode_image
from wary.errors import BadInputError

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
}


def frame_of(message: Any, where: object) -> Frame:
    """From a sensor_msgs Image or CompressedImage."""
    if hasattr(message, "format"):
        if "compressedDepth" in message.format:
            raise BadInputError(f"{where}: a depth image, not a colour one")
        return decode_image(bytes(message.data), where)
    if message.encoding in ("16UC1", "32FC1"):
        raise BadInputError(f"{where}: {message.encoding} is a depth image, not a colour one")
    if message.encoding not in _ENCODINGS:
        raise BadInputError(f"{where}: wary does not read the encoding '{message.encoding}'")
    size, channels, conversion = _ENCODINGS[message.encoding]
    height, width, step = message.height, message.width, message.step
    check_size(width, height, where, min_side_px=1)  # Perception says what is too small to use.
    data = np.frombuffer(message.data, np.uint8)
    if step < width * channels * size or len(data) < step * height or (channels == 2 and width % 2):
        raise BadInputError(
            f"{where}: the data do not make a {width}x{height} {message.encoding} image"
        )
    rows = data[: step * height].reshape(height, step)[:, : width * channels * size]
    high_byte = 0 if message.is_bigendian else size - 1
    pixels = np.ascontiguousarray(rows[:, high_byte::size]).reshape(height, width, channels)
    return np.asarray(pixels if conversion is None else cv2.cvtColor(pixels, conversion), np.uint8)
