"""Routes that were driven once by joystick: their file, and the way ahead on them."""

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import numpy as np
import yaml
from pydantic import Field, model_validator

from wary._files import read_yaml, replacing
from wary._schema import Section, check_format, validate
from wary.motion._geometry import Points, Pose, lengths_m
from wary.motion._ways import Branch, Stretch, end_of

FORMAT = 1
_SPACING_M = 0.1
_ON_PATH_M, _ON_PATH_RAD = 0.8, math.radians(50)
_MAX_GAP_M = 2.0
_Metres = Annotated[float, Field(allow_inf_nan=False)]


class Junction(Section):
    """Each counts the path's points, from 0."""

    line: int = Field(ge=0)
    end: int


class TaughtPath(Section):
    points: tuple[tuple[_Metres, _Metres], ...] = Field(min_length=3)
    junctions: tuple[Junction, ...] = ()

    @model_validator(mode="after")
    def _is_whole(self) -> "TaughtPath":
        gaps_m = np.diff(lengths_m(np.array(self.points)))
        if gaps_m.max() > _MAX_GAP_M:
            raise ValueError(f"the path jumps {gaps_m.max():.1f} m after point {gaps_m.argmax()}")
        free = 0
        for junction in self.junctions:
            if not free <= junction.line < junction.end < len(self.points):
                raise ValueError(f"the junction at point {junction.line} is out of order")
            free = junction.end
        return self


class RouteFile(Section):
    format: int
    paths: tuple[TaughtPath, ...] = Field(min_length=1)


def read_route(path: Path) -> RouteFile:
    content = read_yaml(path)
    check_format(content, FORMAT, path)
    return validate(RouteFile, content, path)


def write_route(path: Path, paths: list[TaughtPath]) -> None:
    content = RouteFile(format=FORMAT, paths=tuple(paths)).model_dump(mode="json")
    with replacing(path) as scratch:
        scratch.write_text(yaml.safe_dump(content, default_flow_style=None, sort_keys=False))


@dataclass
class Lesson:
    """One path while it is driven. Marks are a hold line and its branch's end, in turn."""

    points: list[tuple[float, float]] = field(default_factory=list)
    marks: list[int] = field(default_factory=list)

    def hear(self, pose: Pose) -> None:
        place = (round(pose.x_m, 3), round(pose.y_m, 3))
        if not all(map(math.isfinite, place)):
            return
        # What is driven backward is taken back, since the robot only ever drives forward.
        while len(self.points) > max([1, *(mark + 1 for mark in self.marks)]):
            if pose.sees(*self.points[-1])[0] < _SPACING_M / 2:
                break
            self.points.pop()
        if not self.points or -pose.sees(*self.points[-1])[0] >= _SPACING_M:
            self.points.append(place)

    def mark(self) -> str:
        here = len(self.points) - 1
        if here < 0 or (len(self.marks) % 2 and here < self.marks[-1] + 3):
            return "Drive on before the next mark."
        self.marks.append(here)
        if len(self.marks) % 2:
            return "A hold line. Mark again where the branch ends, beyond the junction."
        return "The end of the branch."

    def path(self) -> TaughtPath | None:
        """A branch that was not ended ends with the path."""
        if len(self.points) < 3:
            return None
        marks = [*self.marks, len(self.points) - 1]
        pairs = zip(marks[::2], marks[1::2], strict=False)
        junctions = tuple(Junction(line=line, end=end) for line, end in pairs if end > line)
        points = (*self.points,)
        if self.marks and self.marks[-1] == marks[-1] and len(self.marks) % 2:
            points = points[:-1]  # It must not pass for open road up to and over the line.
        return validate(TaughtPath, {"points": points, "junctions": junctions}, "the odometry")


def _headings_rad(points: Points) -> Points:
    return np.arctan2(np.gradient(points[:, 1]), np.gradient(points[:, 0]))


class TaughtWays:
    """The paths lie in the odometry's frame, until `anchor` says where they begin."""

    def __init__(self, route: RouteFile, commit_m: float) -> None:
        self._route, self._commit_m = route, commit_m
        self._paths = [np.array(path.points) for path in route.paths]

    def anchor(self, pose: Pose) -> None:
        """The robot stands where the first path began, and faces along it."""
        first = np.array(self._route.paths[0].points[:3])
        origin = Pose(first[0, 0], first[0, 1], end_of(first).yaw_rad)
        self._paths = [
            pose.place(np.array([origin.sees(*point) for point in path.points]))
            for path in self._route.paths
        ]

    def _passing(self, points: Points, pose: Pose) -> list[int]:
        """The nearest point of each pass that the path makes by the pose, in its direction."""
        gaps_m = np.hypot(points[:, 0] - pose.x_m, points[:, 1] - pose.y_m)
        along = np.cos(_headings_rad(points) - pose.yaw_rad) > math.cos(_ON_PATH_RAD)
        near = np.flatnonzero(along & (gaps_m < _ON_PATH_M))
        passes = np.split(near, np.flatnonzero(np.diff(near) > 1) + 1)
        return [int(one[gaps_m[one].argmin()]) for one in passes if len(one)]

    def _lines(self) -> list[tuple[Pose, Branch]]:
        lines = []
        for points, path in zip(self._paths, self._route.paths, strict=True):
            headings_rad = np.unwrap(_headings_rad(points))
            for junction in path.junctions:
                turn_deg = math.degrees(headings_rad[junction.end] - headings_rad[junction.line])
                line = Pose(
                    points[junction.line, 0], points[junction.line, 1], headings_rad[junction.line]
                )
                lines.append((line, Branch(points[junction.line : junction.end + 1], turn_deg)))
        return lines

    def ahead(self, pose: Pose) -> Stretch | None:
        """A line that any path has marked holds on every path that crosses it."""
        lines, stretches = self._lines(), []
        for points in self._paths:
            along_m = lengths_m(points)
            crossings = sorted(
                (at, number)
                for number, (line, _) in enumerate(lines)
                for at in self._passing(points, line)
            )
            for here in self._passing(points, pose):
                coming = [c for c in crossings if along_m[c[0]] >= along_m[here] - self._commit_m]
                if not coming:
                    stretches.append(Stretch(points[here:]))
                    continue
                first = coming[0][0]
                same = [n for at, n in coming if along_m[at] - along_m[first] < _ON_PATH_M]
                branches = [lines[n][1] for n in same]
                stretches.append(
                    Stretch(
                        points[min(here, first) : first + 1],
                        [_from(b, points[first]) for b in branches],
                    )
                )
        return min(stretches, key=lambda s: (s.line_ahead_m, -len(s.points)), default=None)


def _from(branch: Branch, place: Points) -> Branch:
    """Each drive marks the same line a little differently."""
    nearest = (
        int(np.linalg.norm(branch.points - place, axis=1)[:-2].argmin())
        if len(branch.points) > 2
        else 0
    )
    return Branch(branch.points[nearest + 1 :], branch.turn_deg)
