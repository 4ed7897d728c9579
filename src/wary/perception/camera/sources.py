"""Opens whatever `camera.source` names."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from wary.errors import BadInputError
from wary.perception.camera.bags import bag_contents, camera_topic
from wary.perception.camera.picture import Picture
from wary.profile import CameraSettings, without_password
from wary.support.bags import Bag, is_bag
from wary.support.files import each_readable
from wary.support.gaps import Gaps
from wary.support.images import IMAGE_SUFFIXES, Frame, images_in, read_image


def is_live(source: str) -> bool:
    return bool(re.match(r"\d+$|/dev/|\w+://", source))


class Footage:
    """One pass over what `camera.source` names. `count` is about how many frames, or None.

    `gaps` says what it lacks, and is complete once the pictures have run out.
    """

    def __init__(self, settings: CameraSettings) -> None:
        self._period_s, self.gaps = 1 / settings.rate_hz, Gaps()
        self.count: int | None = None
        self.pictures: Iterator[Picture]
        source, path = settings.source, Path(settings.source)
        if not source:
            raise BadInputError("camera.source is not set; give --source a folder, video or bag")
        if is_live(source):
            self.pictures = self._captured(int(source) if source.isdigit() else source)
        elif not os.path.exists(path):
            raise BadInputError(f"{source}: no such file or folder")
        elif is_bag(path):
            topic = camera_topic(bag := Bag(path), settings.bag_topic)
            self.gaps, self.count = bag.gaps, bag.counts[topic]
            self.pictures = (own for own in bag_contents(bag, [topic]) if isinstance(own, Picture))
        elif path.is_dir():
            self.count = len(paths := images_in(path))
            self.pictures = stills(paths, self._period_s, self.gaps)
        elif path.suffix.lower() in IMAGE_SUFFIXES or not path.stat().st_size:
            self.count, self.pictures = 1, iter([Picture(0.0, read_image(path), path)])
        else:
            self.pictures = self._captured(source)

    def _captured(self, source: int | str) -> Iterator[Picture]:
        os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        capture = cv2.VideoCapture(source)
        try:
            if capture.get(cv2.CAP_PROP_FOURCC) == cv2.VideoWriter.fourcc(*"ansi"):
                raise BadInputError(f"{source}: a text, not a video")  # FFmpeg would draw it.
            count, stated = 0, int(capture.get(cv2.CAP_PROP_FRAME_COUNT))
            self.count, time_s = stated if stated > 0 else None, -self._period_s
            while (read := capture.read())[0]:
                told_s, count = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, count + 1
                time_s = told_s if told_s > time_s else time_s + self._period_s
                yield Picture(
                    time_s, np.asarray(cv2.cvtColor(read[1], cv2.COLOR_BGR2RGB), np.uint8)
                )
            # The stated count can be an estimate.
            if 0 < count < 0.9 * stated and not is_live(str(source)):
                self.gaps.note(f"{source}: the video breaks off after {count} of {stated} frames")
        finally:
            capture.release()


def stills(paths: Sequence[Path], period_s: float, gaps: Gaps) -> Iterator[Picture]:
    given, frames = 0, each_readable(paths, lambda path: (read_image(path), path))
    for given, (frame, path) in enumerate(frames, start=1):
        yield Picture((given - 1) * period_s, frame, path)
    if given < len(paths):
        gaps.note(f"{paths[0].parent}: {len(paths) - given} of {len(paths)} images cannot be read")


def frames_of(settings: CameraSettings) -> Iterator[Frame]:
    """One pass over the source. It yields a frame or raises."""
    frames = (picture.frame for picture in Footage(settings).pictures)
    first = next(frames, None)
    if first is None:
        raise BadInputError(f"{without_password(settings.source)}: no frame can be read from it")
    yield first
    yield from frames
