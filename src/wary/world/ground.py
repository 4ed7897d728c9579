"""The ground round the robot, in cells: free, taken or unseen."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from wary.geometry import Points, Pose
from wary.world.sweeps import DIRECTIONS, Flags, PlacedSweep

CELLS = 256
# Half of the thinnest person. Nobody hides in an unseen strip that is no wider than twice this.
SLACK_M = 0.15
# A cell stays taken for this long, so that what shows only on and off still stands in the way.
_LINGER_S = 1.5
# Unseen ground this near to something solid is inside it, or behind a wall.
_FENCED_M = 0.5
_SUBPIXEL_BITS = 4
_NEIGHBOURS = np.ones((7, 7), np.uint8)


class Ground:
    """A square of cells that follows the robot. `corner` is the first cell's, in cells."""

    def __init__(self, cell_m: float) -> None:
        self.cell_m, self.corner = cell_m, np.zeros(2, int) - CELLS // 2
        self._free_s, self._taken_s = np.full((2, CELLS, CELLS), -np.inf)
        self._tops_m = np.zeros((CELLS, CELLS), np.float32)

    def follow(self, pose: Pose) -> None:
        corner = np.floor(np.array([pose.x_m, pose.y_m]) / self.cell_m).astype(int) - CELLS // 2
        if np.abs(shift := corner - self.corner).max() < CELLS // 16:
            return
        old, new = (
            tuple(slice(*np.clip([by, CELLS + by], 0, CELLS)) for by in sign * shift[::-1])
            for sign in (1, -1)
        )
        for layer, blank in ((self._free_s, -np.inf), (self._taken_s, -np.inf), (self._tops_m, 0)):
            kept = layer[old].copy()
            layer.fill(blank)
            layer[new] = kept
        self.corner = corner

    def _within(self, polygon: Points) -> Flags:
        cells = np.clip(polygon / self.cell_m - self.corner - 0.5, -8 * CELLS, 8 * CELLS)
        corners = np.round(cells * 2**_SUBPIXEL_BITS).astype(np.int32)
        mask = np.zeros((CELLS, CELLS), np.uint8)
        cv2.fillPoly(mask, [corners], 1, shift=_SUBPIXEL_BITS)
        return mask.view(bool)

    def cells_of(self, points: Points) -> tuple[tuple[NDArray[np.int_], ...], Flags]:
        """The rows and columns of the points, and whether each lies in the square at all."""
        cells = np.floor(points / self.cell_m).astype(int) - self.corner
        nearest = cells.clip(0, CELLS - 1)
        is_same = nearest == cells
        return (nearest[..., 1], nearest[..., 0]), is_same[..., 0] & is_same[..., 1]

    def vouch(self, polygon: Points, stamp_s: float) -> None:
        """It was seen free. What is taken there stays so."""
        np.maximum(self._free_s, stamp_s, out=self._free_s, where=self._within(polygon))

    def forget_taken(self, before_s: float) -> None:
        is_old = self._taken_s < before_s
        self._taken_s[is_old], self._tops_m[is_old] = -np.inf, 0

    def add(self, placed: PlacedSweep, lately_s: float) -> None:
        sweep, stamp_s = placed.sweep, placed.stamp_s

        def round_sensor(ranges_m: Points | float, every: int = 1) -> Flags:
            rim = DIRECTIONS[::every] * np.reshape(ranges_m, (-1, 1))
            return self._within(placed.pose.place(sweep.origin + rim))

        is_seen = round_sensor(np.where(sweep.far_m > sweep.near_m, sweep.far_m, 0))
        if sweep.near_m > self.cell_m:
            is_seen &= ~round_sensor(sweep.near_m, 20)
        np.maximum(self._free_s, stamp_s, out=self._free_s, where=is_seen)
        self._clear(placed, *np.nonzero(is_seen & (self._taken_s > -np.inf)))
        # Nothing can have come into the blind zone without showing at its edge.
        is_guarded = sweep.far_m >= sweep.near_m + 2 * SLACK_M
        is_kept = round_sensor(np.where(is_guarded, sweep.near_m + self.cell_m, 0))
        is_kept &= self._free_s >= stamp_s - lately_s
        np.maximum(self._free_s, stamp_s, out=self._free_s, where=is_kept)
        self._take(placed)

    def _clear(
        self, placed: PlacedSweep, rows: NDArray[np.int_], columns: NDArray[np.int_]
    ) -> None:
        """Only a sensor that would have found what stood there finds a cell empty."""
        centres, tops_m = self.centres(rows, columns), self._tops_m[rows, columns].astype(float)
        is_empty = placed.sees_through(centres, tops_m, self.cell_m)
        is_empty &= self._taken_s[rows, columns] <= placed.stamp_s - _LINGER_S
        cells = rows[is_empty], columns[is_empty]
        self._taken_s[cells], self._tops_m[cells] = -np.inf, 0

    def _take(self, placed: PlacedSweep) -> None:
        (rows, columns), is_inside = self.cells_of(placed.returns)
        cells, tops_m = (rows[is_inside], columns[is_inside]), np.zeros_like(self._tops_m)
        np.maximum.at(tops_m, cells, placed.sweep.tops_m[is_inside])
        # A foot is as high as its owner, or no lidar could clear the ground where it stood.
        nearby_m = cv2.dilate(tops_m, _NEIGHBOURS)[cells]
        self._tops_m[cells] = np.maximum(self._tops_m[cells], nearby_m)
        self._taken_s[cells] = np.maximum(self._taken_s[cells], placed.stamp_s)

    def is_taken(self, points: Points, since_s: float = -math.inf) -> Flags:
        """Whether something was found on each point since then, and has not been seen to go."""
        cells, is_inside = self.cells_of(points)
        return np.asarray(is_inside & (self._taken_s[cells] > since_s))

    def _grown(self, flags: Flags, by_m: float) -> Flags:
        reach = 2 * max(round(by_m / self.cell_m - 0.1), 1) + 1
        return np.asarray(cv2.dilate(flags.view(np.uint8), np.ones((reach, reach))), bool)

    def is_unseen(self, points: Points, since_s: float) -> Flags:
        """Whether somebody could stand on each point, and not have been seen since then."""
        cells, is_inside = self.cells_of(points)
        return np.asarray(~is_inside | ~self._grown(self._free_s >= since_s, SLACK_M)[cells])

    def hiding_places(self, since_s: float) -> Points:
        """Where somebody could step from unseen ground onto free ground, with nothing between."""
        is_seen = self._grown(self._free_s >= since_s, SLACK_M)
        is_fenced = self._grown(self._taken_s > -np.inf, _FENCED_M)
        is_edge = self._grown(is_seen, self.cell_m) & ~is_seen & ~is_fenced
        return self.centres(*divmod(np.flatnonzero(is_edge), CELLS))

    def lump(self, near: Points, size_m: float) -> Points:
        """The taken ground that hangs together with those points, up to that size."""
        is_taken = self._taken_s > -np.inf
        _, numbers = cv2.connectedComponents(self._grown(is_taken, SLACK_M).view(np.uint8))
        cells, is_inside = self.cells_of(near)
        touched = numbers[cells][is_inside]
        points = self.centres(*np.nonzero(is_taken & np.isin(numbers, touched[touched > 0])))
        ends = near.min(axis=0), near.max(axis=0)
        is_within = ((points >= ends[1] - size_m) & (points <= ends[0] + size_m)).all(axis=1)
        return np.asarray(points[is_within])

    def centres(self, rows: NDArray[np.int_], columns: NDArray[np.int_]) -> Points:
        return np.asarray((np.stack([columns, rows], axis=1) + self.corner + 0.5) * self.cell_m)

    def occupancy(self, since_s: float) -> NDArray[np.int8]:
        """As an OccupancyGrid has it, with a row for each step in y."""
        free = np.where(self._free_s >= since_s, 0, -1)
        return np.where(self._taken_s > -np.inf, 100, free).astype(np.int8)
