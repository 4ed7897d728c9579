"""Makes a path of the poses that a robot is driven through."""

import math
from dataclasses import dataclass, field

from wary.geometry import Pose
from wary.motion.route_file import MAX_GAP_M, Junction, TaughtPath
from wary.support.schema import validate

_SPACING_M = 0.1


@dataclass
class RouteRecorder:
    """One path while it is driven. Marks are a hold line and its branch's end, in turn.

    It ends where the poses jump, by `jump_m`.
    """

    points: list[tuple[float, float]] = field(default_factory=list)
    marks: list[int] = field(default_factory=list)
    jump_m: float = 0.0
    _place: tuple[float, float] | None = None

    def hear(self, pose: Pose) -> None:
        place = (round(pose.x_m, 3), round(pose.y_m, 3))
        if self.jump_m or not all(map(math.isfinite, place)):
            return
        before, self._place = self._place or place, place
        is_beyond = not self.points or -pose.sees(*self.points[-1])[0] >= _SPACING_M
        gap_m = max(math.dist(place, own) for own in [before, *self.points[-1:] * is_beyond])
        if gap_m > MAX_GAP_M:
            self.jump_m = gap_m
        elif is_beyond:
            self.points.append(place)
        elif (backed_m := pose.sees(*before)[0]) > 0:
            self._take_back(pose, backed_m)

    def _take_back(self, pose: Pose, backed_m: float) -> None:
        """What was backed over, and no more: after a sharp turn, the whole path lies ahead."""
        while len(self.points) > max([1, *(mark + 1 for mark in self.marks)]):
            if not _SPACING_M / 2 <= pose.sees(*self.points[-1])[0] <= backed_m + _SPACING_M:
                break
            self.points.pop()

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
