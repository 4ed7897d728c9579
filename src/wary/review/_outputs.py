"""The table and the video of a review, each written a frame at a time."""

import contextlib
import csv
import math
import textwrap
from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np
from PIL import Image, ImageOps

from wary.domain import Domain
from wary.perception.drawing import annotated
from wary.review._judge import Verdict
from wary.scene import State
from wary.support.files import replacing
from wary.support.images import Frame

_COLUMNS = (
    "frame", "time_s", "file", "stands", "cause", "reason", "limit_mps", "score", "unfamiliar",
    "x_m", "y_m", "yaw_deg", "speed_mps",
)  # fmt: skip
_CAPTION_LINES, _CAPTION_CHARACTERS, _BAND_PX = 3, 98, 8
_STANDS, _GOES = (220, 28, 28), (18, 161, 80)
_TICK_S = Fraction(1, 1000)
# A player shows no frame for less than the first, and a gap is cut to the second.
_SHORTEST_S, _LONGEST_S = 1 / 60, 2.0


def _as_text(cell: str) -> str:
    """A spreadsheet would take it for a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell


def _rounded(value: float, digits: int = 2) -> float | str:
    return round(value, digits) if math.isfinite(value) else ""


@contextlib.contextmanager
def table(path: Path, domain: Domain) -> Iterator[Callable[[int, str, Verdict, list[str]], None]]:
    """Takes a frame's number, its file's name, its verdict and its wrong facts."""

    def add(number: int, name: str, verdict: Verdict, wrong: list[str]) -> None:
        scene, pose = verdict.scene, verdict.pose
        place = (pose.x_m, pose.y_m, math.degrees(pose.yaw_rad)) if pose else (math.nan,) * 3
        rows.writerow(
            [
                *(number, _rounded(verdict.time_s, 3), _as_text(name), int(verdict.stands)),
                *(verdict.cause, _as_text(verdict.reason), _rounded(verdict.limit_mps)),
                *(_rounded(scene.score, 3), int(scene.unfamiliar)),
                *map(_rounded, (*place, verdict.speed_mps)),
                *(scene.facts[fact].value for fact in domain.facts),
                " ".join(wrong),
            ]
        )

    with (
        replacing(path) as scratch,
        scratch.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        (rows := csv.writer(file)).writerow([*_COLUMNS, *domain.facts, "wrong"])
        yield add


def captioned(frame: Frame, verdict: Verdict) -> Frame:
    """Its size depends on the frame's shape alone."""
    scene, minutes = verdict.scene, divmod(verdict.time_s, 60)
    doing = "Stands." if verdict.stands else f"Goes, at up to {verdict.limit_mps:.1f} m/s."
    seen = [*scene.named(State.PRESENT), *(f"{name}?" for name in scene.named(State.UNSURE))]
    words = textwrap.wrap(
        f"{minutes[0]:.0f}:{minutes[1]:04.1f}  {doing} {verdict.reason}", _CAPTION_CHARACTERS
    )
    facts = f"{'Unfamiliar. ' * scene.unfamiliar}Sees: {', '.join(seen) or 'nothing that matters'}"
    lines = [*[*words, "", ""][: _CAPTION_LINES - 1], facts[:_CAPTION_CHARACTERS]]
    picture = annotated(frame, scene, lines)
    picture[:_BAND_PX] = _STANDS if verdict.stands else _GOES
    return picture


class Video:
    """H.264, with the recording's own times. The first picture sets its size."""

    def __init__(self, container: Any) -> None:
        self._container, self._last_s, self._shown_s = container, 0.0, -_SHORTEST_S
        self._stream: Any = None

    def add(self, picture: Frame, time_s: float) -> None:
        if self._stream is None:
            options = {"preset": "veryfast", "crf": "26", "tune": "zerolatency", "threads": "1"}
            stream = self._stream = self._container.add_stream("libx264", options=options)
            stream.height, stream.width = (side + side % 2 for side in picture.shape[:2])
            stream.pix_fmt, stream.codec_context.time_base = "yuv420p", _TICK_S
        fitted = ImageOps.pad(Image.fromarray(picture), (self._stream.width, self._stream.height))
        frame = av.VideoFrame.from_ndarray(np.asarray(fitted), format="rgb24")
        self._shown_s += min(max(time_s - self._last_s, _SHORTEST_S), _LONGEST_S)
        frame.pts, frame.time_base, self._last_s = round(self._shown_s / _TICK_S), _TICK_S, time_s
        self._container.mux(self._stream.encode(frame))

    def finish(self) -> None:
        self._container.mux(self._stream.encode())


@contextlib.contextmanager
def video(path: Path) -> Iterator[Video]:
    with (
        replacing(path) as scratch,
        av.open(str(scratch.absolute()), "w", "mp4", {"movflags": "faststart"}) as container,
    ):
        yield (own := Video(container))
        own.finish()
