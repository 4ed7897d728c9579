"""Opens whatever `camera.source` names."""

import logging
import os
import re
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from wary.errors import BadInputError
from wary.perception.camera.bags import bag_frames, is_bag
from wary.profile import CameraSettings, without_password
from wary.support.files import each_readable
from wary.support.images import IMAGE_SUFFIXES, Frame, images_in, read_image

_log = logging.getLogger(__name__)


def is_live(source: str) -> bool:
    return bool(re.match(r"\d+$|/dev/|\w+://", source))


def frames_of(settings: CameraSettings) -> Iterator[Frame]:
    """One pass over the source. It yields a frame or raises."""
    source, path = settings.source, Path(settings.source)
    if not source:
        raise BadInputError("camera.source is not set; give --source a folder, video or bag")
    if is_live(source):
        frames = _captured(int(source) if source.isdigit() else source)
    elif not os.path.exists(path):
        raise BadInputError(f"{source}: no such file or folder")
    elif is_bag(path):
        frames = bag_frames(path, settings.bag_topic)
    elif path.is_dir():
        frames = each_readable(images_in(path), read_image)
    elif path.suffix.lower() in IMAGE_SUFFIXES or not path.stat().st_size:
        frames = iter([read_image(path)])
    else:
        frames = _captured(source)
    first = next(frames, None)
    if first is None:
        raise BadInputError(f"{without_password(source)}: no frame can be read from it")
    yield first
    yield from frames


def _captured(source: int | str) -> Iterator[Frame]:
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    capture = cv2.VideoCapture(source)
    try:
        if capture.get(cv2.CAP_PROP_FOURCC) == cv2.VideoWriter.fourcc(*"ansi"):
            raise BadInputError(f"{source}: a text, not a video")  # FFmpeg would draw it.
        count, stated = 0, capture.get(cv2.CAP_PROP_FRAME_COUNT)
        while (read := capture.read())[0]:
            count += 1
            yield np.asarray(cv2.cvtColor(read[1], cv2.COLOR_BGR2RGB), np.uint8)
        # The stated count can be an estimate.
        if 0 < count < 0.9 * stated and not is_live(str(source)):
            _log.warning("%s: the video breaks off after %d of %d frames", source, count, stated)
    finally:
        capture.release()
