"""The way ahead on routes that were driven once by joystick."""

import math

import numpy as np

from wary.geometry import Points, Pose, lengths_m
from wary.motion.route_file import RouteFile
from wary.motion.ways import Branch, Stretch, end_of

_ON_PATH_M, _ON_PATH_RAD = 0.8, math.radians(50)


def _headings_rad(points: Points) -> Points:
    return np.arctan2(np.gradient(points[:, 1]), np.gradient(points[:, 0]))


class TaughtRoute:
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
