"""Which groups of a set train, which calibrate and which test."""

from collections.abc import Sequence
from enum import Enum

from wary.perception.calibration import PerceptionCalibration
from wary.perception.head import Head
from wary.support.files import digest, read_bytes
from wary.training.coco import LabelledFrame


class Part(Enum):
    TRAINING = "training"
    CALIBRATION = "calibration"
    TEST = "test"


def part_of(group: str) -> Part:
    """By its name alone. Of fifteen groups, nine train, two calibrate and four test."""
    third, fifth = divmod(int(digest(group), 16) % 15, 5)
    return Part.TRAINING if fifth < 3 else Part.TEST if third else Part.CALIBRATION


def unused(
    frames: Sequence[LabelledFrame], head: Head, calibration: PerceptionCalibration
) -> list[LabelledFrame]:
    """Those of the scenes that neither trained nor calibrated perception."""
    known = {*calibration.frames.split(), *(key[:8] for key in head.held_out)}
    trained = head.held_out.keys() | head.reader_groups

    def is_used(frame: LabelledFrame) -> bool:
        # A frame with no group goes by its file's name, which one of another folder may share.
        is_named = not frame.path.as_posix().endswith(frame.group)
        return (is_named and frame.group in trained) or digest(read_bytes(frame.path))[:8] in known

    used = {frame.scene for frame in frames if is_used(frame)}
    return [frame for frame in frames if frame.scene not in used]
