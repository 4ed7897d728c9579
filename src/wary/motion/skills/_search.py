"""A way through free ground: Dijkstra's search on the world's grid, then smoothed."""

import math
from collections.abc import Iterable
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from wary.geometry import Points, resampled
from wary.motion.path import smoothed
from wary.motion.surroundings import Surroundings
from wary.world.ground import CELLS
from wary.world.model import World
from wary.world.thing import Thing

# The search takes every second cell.
_EVERY, _SIDE = 2, CELLS // 2
# Beside the strip that has to be free: what the follower may stray, and what is worth a detour.
_SPARE_M, _COMFORT_M, _CROWDING_COST, _UNSEEN_COST = 0.15, 0.6, 6.0, 1.0
_SNAP_M, SMOOTH_M, _BERTH_SPARE_M = 0.5, 1.2, 0.3


@cache
def _edges() -> tuple[NDArray[np.int_], NDArray[np.int_], Points]:
    numbers = np.arange(_SIDE**2).reshape(_SIDE, _SIDE)
    pairs = [
        (numbers[:, :-1], numbers[:, 1:], 1.0),
        (numbers[:-1], numbers[1:], 1.0),
        (numbers[:-1, :-1], numbers[1:, 1:], math.sqrt(2)),
        (numbers[:-1, 1:], numbers[1:, :-1], math.sqrt(2)),
    ]
    starts = np.concatenate([own.ravel() for own, _, _ in pairs])
    ends = np.concatenate([own.ravel() for _, own, _ in pairs])
    return starts, ends, np.concatenate([np.full(own.size, length) for own, _, length in pairs])


class Clearance:
    """How much room there is to spare at each place. `fences` are lines not to be crossed."""

    def __init__(
        self, world: World, fences: Iterable[Points] = (), leader: Thing | None = None
    ) -> None:
        self._world, ground = world, world.ground
        around = Surroundings(world, np.zeros((1, 4)), world.odometer.stamp_s)
        occupancy = ground.occupancy(world.odometer.stamp_s - world.lately_s)
        self._is_unseen, half_m = occupancy < 0, world.profile.executor.half_width_m + _SPARE_M
        solid = [resampled(own, ground.cell_m) for own in fences]
        berths: dict[float, list[Points]] = {}
        for user in (own for own in around.users if own.thing is not leader):
            solid.append(outline := user.thing.outline)
            for fact in user.facts.values() if user.may_be_a_person and not user.goes_on else ():
                if fact.binds == "in_path" and fact.harmless:
                    berths.setdefault(fact.harmless.off_path_m + _BERTH_SPARE_M, []).append(outline)
        self._room_m = self._gaps_m(occupancy > 0, solid) - half_m
        for berth_m, outlines in berths.items():
            gaps_m = self._gaps_m(np.zeros_like(self._is_unseen), outlines)
            self._room_m = np.minimum(self._room_m, gaps_m - berth_m)

    def _gaps_m(self, is_taken: NDArray[np.bool_], outlines: list[Points]) -> Points:
        ground, is_taken = self._world.ground, is_taken.copy()
        (rows, columns), is_inside = ground.cells_of(np.concatenate([np.zeros((0, 2)), *outlines]))
        is_taken[rows[is_inside], columns[is_inside]] = True
        gaps = cv2.distanceTransform((~is_taken).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
        return np.asarray(gaps.clip(0, CELLS) * ground.cell_m, float)

    def room_m(self, points: Points) -> Points:
        cells, is_inside = self._world.ground.cells_of(points)
        return np.where(is_inside, self._room_m[cells], math.inf)

    def allows(self, points: Points, spare_m: float = 0.0) -> bool:
        """A robot that stands in a tight place may leave it."""
        rooms_m = self.room_m(resampled(points, self._world.ground.cell_m))
        return bool(rooms_m.min() >= min(spare_m, rooms_m[0], max(rooms_m[-1], 0.0)) - 1e-6)

    def way(self, start: Points, goal: Points) -> Points | None:
        """It ends at the goal, or at the nearest place within half a metre that has room."""
        if self.allows(straight := np.array([start, goal]), _COMFORT_M / 2):
            return straight
        ground, room_m = self._world.ground, self._room_m[::_EVERY, ::_EVERY].ravel()
        places = ground.centres(*(_EVERY * own for own in divmod(np.arange(_SIDE**2), _SIDE)))
        from_m, to_m = (np.linalg.norm(places - own, axis=1) for own in (start, goal))
        least_m = np.where(from_m < SMOOTH_M, min(room_m[from_m.argmin()], 0.0), 0.0)
        costs = 1 + _CROWDING_COST * (1 - room_m / _COMFORT_M).clip(0)
        costs += _UNSEEN_COST * self._is_unseen[::_EVERY, ::_EVERY].ravel()
        starts, ends, lengths = _edges()
        is_open = room_m >= least_m
        kept = is_open[starts] & is_open[ends]
        weights = (lengths * (costs[starts] + costs[ends]))[kept]
        graph = sparse.csr_matrix((weights, (starts[kept], ends[kept])), shape=(_SIDE**2,) * 2)
        totals, before = dijkstra(graph, False, from_m.argmin(), return_predecessors=True)
        last = int(np.where(np.isfinite(totals), to_m, np.inf).argmin())
        if to_m[last] > to_m.min() + _SNAP_M:
            return None
        cells = [last]
        while before[cells[-1]] >= 0:
            cells.append(before[cells[-1]])
        end = goal if to_m[last] == to_m.min() else places[last]
        return smoothed(self._taut(np.array([start, *places[cells[-2:0:-1]], end])), SMOOTH_M)

    def _taut(self, points: Points) -> Points:
        """A grid knows eight directions, so each corner goes that a straight line does not need."""
        rooms_m, kept = self.room_m(points), [0]
        for at in range(2, len(points)):
            spare_m = (
                min(rooms_m[kept[-1] : at + 1].min(), _COMFORT_M) - self._world.ground.cell_m / 2
            )
            if (
                self.room_m(resampled(points[[kept[-1], at]], self._world.ground.cell_m)).min()
                < spare_m
            ):
                kept.append(at - 1)
        return np.asarray(points[[*kept, -1]])
