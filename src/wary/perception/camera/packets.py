"""Frames from a topic that carries compressed video, such as H.264, one packet a message."""

import contextlib
from collections.abc import Iterator
from typing import Any

import av
import numpy as np

from wary.perception.camera.picture import Picture
from wary.support.images import check_size

# By a part of the name that publishers give, which is often an encoder's: libx264, hevc_nvenc.
_CODECS = {"264": "h264", "265": "hevc", "hevc": "hevc", "vp9": "vp9", "av1": "libdav1d"}
_MOST_HELD = 64


def codec_of(message: Any) -> str | None:
    """None for a still image."""
    name = getattr(message, "format", None) or message.encoding * hasattr(message, "pts")
    return next((codec for part, codec in _CODECS.items() if part in name.lower()), None)


class PacketDecoder:
    """It gives nothing until the first key frame, and may hold a few frames back."""

    def __init__(self, codec: str, where: object) -> None:
        self._context: Any = av.CodecContext.create(codec, "r")
        self._where, self._sent, self._times_s = where, 0, dict[int, float]()

    def decode(self, data: bytes, time_s: float) -> Iterator[Picture]:
        packet = av.Packet(data)
        packet.pts = self._sent = self._sent + 1
        self._times_s[self._sent] = time_s
        self._times_s.pop(self._sent - _MOST_HELD, None)
        return self._pictures(packet) if data else iter(())

    def flush(self) -> Iterator[Picture]:
        return self._pictures(None)

    def _pictures(self, packet: Any) -> Iterator[Picture]:
        with contextlib.suppress(av.FFmpegError):
            for decoded in self._context.decode(packet):
                check_size(decoded.width, decoded.height, self._where, min_side_px=1)
                if decoded.pts in self._times_s:
                    frame = np.ascontiguousarray(decoded.to_ndarray(format="rgb24"))
                    yield Picture(self._times_s[decoded.pts], frame)
