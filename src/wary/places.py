"""The file of named places and hold lines. They lie in `route.frame`, or else in the odometry's."""

import io
import logging
import math
import os
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from pydantic import Field

from wary.command import START
from wary.errors import BadInputError
from wary.geometry import Pose
from wary.support.files import read_text, read_yaml, replacing
from wary.support.schema import Section, identifier, versioned

FORMAT = 1
_log = logging.getLogger(__name__)


class Place(Section):
    x_m: float
    y_m: float
    yaw_deg: float | None = None

    @property
    def pose(self) -> Pose:
        """The yaw is NaN where any will do."""
        yaw_rad = math.nan if self.yaw_deg is None else math.radians(self.yaw_deg)
        return Pose(self.x_m, self.y_m, yaw_rad)


class Line(Place):
    """Where the robot's centre stands to wait, facing the way that it crosses.

    Its crossing ends `length_m` further on. `signal` names the landmark that it surely has.
    """

    yaw_deg: float
    width_m: float = Field(default=4.0, gt=0, le=100)
    length_m: float = Field(default=10.0, gt=0, le=100)
    signal: str = ""


class _Written(Section):
    format: int = FORMAT
    places: dict[str, Place] = {}
    lines: dict[str, Line] = {}


@dataclass(frozen=True)
class Marks:
    """Places are by their names as a command has them."""

    places: dict[str, Pose] = field(default_factory=dict)
    lines: dict[str, Line] = field(default_factory=dict)


def name_of(key: object) -> str:
    return " ".join(str(key).lower().replace("_", " ").split()).removeprefix("the ")


def read_marks(file: str, signals: Collection[str] | None = None, where: str = "") -> Marks:
    """`signals` are those that a line may name."""
    where = where or file
    written = versioned(_Written, read_yaml(Path(file)), FORMAT, where)
    marks = Marks()
    for key, place in written.places.items():
        if name_of(key) in (*marks.places, START):
            raise BadInputError(f"{where}: places.{key}: the name '{name_of(key)}' is taken")
        marks.places[name_of(key)] = place.pose
    for key, line in written.lines.items():
        signal = identifier(line.signal)
        if signals is not None and signal not in ("", *signals):
            raise BadInputError(
                f"{where}: lines.{key}.signal: '{line.signal}' is none of {', '.join(signals)}"
            )
        marks.lines[key] = line.model_copy(update={"signal": signal})
    return marks


class PlaceFile:
    """It is read again when it has changed. One that has gone bad leaves the marks as they were."""

    def __init__(self, file: str, signals: Collection[str] | None = None) -> None:
        self._file, self._signals = file, signals
        self._version = self._stat()
        if file and not os.path.exists(file):
            raise BadInputError(f"{file}: there is no such file; `wary mark` makes it")
        self._marks = read_marks(file, signals) if file else Marks()

    def _stat(self) -> tuple[int, int]:
        try:
            about = Path(self._file).stat()
        except (OSError, ValueError):
            return 0, 0
        return about.st_mtime_ns, about.st_size

    @property
    def marks(self) -> Marks:
        if self._file and (version := self._stat()) != self._version:
            self._version = version
            try:
                self._marks = read_marks(self._file, self._signals)
            except BadInputError as error:
                _log.warning("%s; the places and lines stay as they were", error)
        return self._marks


_opened = cache(PlaceFile)


def names_in(file: str) -> tuple[str, ...]:
    return tuple(_opened(file).marks.places)


def write_mark(file: Path, name: str, mark: Place, signals: Collection[str]) -> bool:
    """Whether it has moved one of that name. The file's comments and other keys stay."""
    from ruamel.yaml import YAML
    from ruamel.yaml.comments import CommentedMap

    yaml, section = YAML(), "lines" if isinstance(mark, Line) else "places"
    text = f"format: {FORMAT}\n"
    if os.path.exists(file) and file.stat().st_size:
        known = read_marks(str(file), signals)
        is_a_line = name_of(name) in {*map(name_of, known.lines)} - {*known.places}
        if is_a_line and section == "places":
            raise BadInputError(f'{file}: "{name}" is a line; add --line, or give another name')
        text = read_text(file).replace("\u00a0", " ")
    content = yaml.load(text)
    section = next((key for key in content if identifier(key) == section), section)
    entries = content[section] = content.get(section) or {}
    old = next((key for key in entries if name_of(key) == name_of(name)), None)
    given = mark.model_dump(exclude_unset=True)
    kept = {k: own for k, own in entries.get(old, {}).items() if identifier(k) not in given}
    entry = entries[name_of(name) if old is None else old] = CommentedMap(given | kept)
    entry.fa.set_flow_style()
    yaml.width, written = 200, io.StringIO()
    yaml.dump(content, written)
    with replacing(file) as scratch:
        scratch.write_text(written.getvalue(), "utf-8")
        read_marks(str(scratch), signals, where=str(file))
    return old is not None
