"""One frame of a recording."""

from dataclasses import dataclass
from pathlib import Path

from wary.support.images import Frame


@dataclass(frozen=True)
class Picture:
    """`time_s` is on the recording's own clock. One from a folder has its `path`."""

    time_s: float
    frame: Frame
    path: Path | None = None
