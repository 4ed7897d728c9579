"""A stand-in for Nav2's default tree: planner, controller, progress check and recoveries.

Its numbers are those of nav2_bringup. It has no ROS; nav2_node.py puts it on the graph.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra

EXECUTING, SUCCEEDED, CANCELED, ABORTED = 2, 4, 5, 6
CELL_M, MARGIN_M, RADIUS_M, INFLATION_M = 0.1, 3.0, 0.35, 0.9
REPLAN_S, RETRIES, MOVEMENT_M, TOLERANCE = 1.0, 6, 0.5, 0.25
RECOVERIES = ("clear", "spin", "wait", "back up")


@dataclass
class Goal:
    key: str
    pose: tuple
    began_s: float
    state: int = EXECUTING


def planned(start, end, obstacles):
    """From cell to cell, as jagged as NavFn's, or None."""
    corner = np.minimum(start, end) - MARGIN_M
    shape = tuple(((np.maximum(start, end) + MARGIN_M - corner) / CELL_M).astype(int))
    cells, is_free = ((obstacles - corner) / CELL_M).astype(int), np.ones(shape, bool)
    is_free[tuple(cells[((cells >= 0) & (cells < shape)).all(axis=1)].T)] = False
    is_free[0, 0] = False
    gaps_m = ndimage.distance_transform_edt(is_free).ravel() * CELL_M
    costs, n = 1 + 10 * (1 - gaps_m / INFLATION_M).clip(0), np.arange(gaps_m.size).reshape(shape)
    steps = [(n[1:], n[:-1], 1), (n[:, 1:], n[:, :-1], 1)]
    steps += [(n[1:, 1:], n[:-1, :-1], 1.42), (n[1:, :-1], n[:-1, 1:], 1.42)]
    a, b, lengths = (
        np.concatenate([np.broadcast_to(own[at], own[0].shape).ravel() for own in steps])
        for at in range(3)
    )
    is_open = np.minimum(gaps_m[a], gaps_m[b]) > RADIUS_M
    weights = (lengths * (costs[a] + costs[b]))[is_open]
    graph = sparse.csr_matrix((weights, (a[is_open], b[is_open])), (n.size, n.size))
    first, last = (n[tuple(((own - corner) / CELL_M).astype(int))] for own in (start, end))
    totals, before = dijkstra(graph, False, last, return_predecessors=True)
    if np.isinf(totals[first]):
        return None
    way = [first]
    while way[-1] != last:
        way.append(before[way[-1]])
    return np.vstack([corner + (np.column_stack(np.unravel_index(way, shape)) + 0.5) * CELL_M, end])


def toward(yaw_rad, pose):
    return math.remainder(yaw_rad - pose[2], math.tau)


class Nav2:
    """`recoveries` has each that it began, and `failures` each time that a part failed."""

    def __init__(self, speed_mps=0.5):
        self.speed_mps, self.allowance_s, self.is_active = speed_mps, 10.0, True
        self.goals, self.recoveries, self.failures = [], [], []
        self.path = self.new_path = self._recovery = self._baseline = None
        self._planned_s, self._tries, self._last = -math.inf, 0, (0.0, 0.0)

    @property
    def goal(self):
        return next((own for own in self.goals if own.state == EXECUTING), None)

    def accept(self, key, pose, now_s):
        """A goal that is replaced ends as aborted."""
        if self.is_active:
            self.end(ABORTED)
            self.goals.append(Goal(key, pose, now_s))
            self._planned_s, self._tries = -math.inf, 0
        return self.is_active

    def cancel(self, key):
        if self.goal and self.goal.key == key:
            self.end(CANCELED)

    def end(self, state):
        if self.goal:
            self.goal.state = state
        self.path = self._recovery = self._baseline = None

    def recover(self, name, pose, now_s):
        self.recoveries.append(name)
        self._recovery, self._baseline, self._planned_s = (name, pose, now_s), None, -math.inf

    def _fail(self, part, pose, now_s):
        self.failures.append(part)
        if self._tries == RETRIES:
            return self.end(ABORTED)
        self._tries += 1
        return self.recover(RECOVERIES[(self._tries - 1) % 4], pose, now_s)

    def _recovering(self, pose, now_s):
        name, start, since_s = self._recovery
        is_over, velocity = {
            "clear": (True, None),
            "spin": (abs(toward(start[2], pose)) > 1.57, (0.0, 1.0)),
            "wait": (now_s - since_s > 5, None),
            "back up": (math.dist(start[:2], pose[:2]) > 0.3, (-0.15, 0.0)),
            "drive on": (math.dist(start[:2], pose[:2]) > 3, (0.4, 0.0)),
        }[name]
        if is_over or now_s - since_s > 10:
            self._recovery = None
        return velocity

    def _control(self, pose, now_s):
        here, goal = np.array(pose[:2]), self.goal.pose
        if not self._baseline or math.dist(self._baseline[0], here) > MOVEMENT_M:
            self._baseline = here, now_s
        if now_s - self._baseline[1] > self.allowance_s:
            return self._fail("progress", pose, now_s)
        if math.dist(here, self.path[-1]) < TOLERANCE:
            if abs(off_rad := toward(goal[2], pose)) < TOLERANCE:
                return self.end(SUCCEEDED)
            return 0.0, math.copysign(1.0, off_rad)
        gaps_m = np.linalg.norm(self.path - here, axis=1)
        aim = self.path[min(gaps_m.argmin() + 6, len(gaps_m) - 1)] - here
        if abs(off_rad := toward(math.atan2(aim[1], aim[0]), pose)) > 0.785:
            return 0.0, math.copysign(1.0, off_rad)
        speed_mps = min(self.speed_mps, gaps_m[-1])
        return speed_mps, speed_mps * 2 * math.sin(off_rad) / math.hypot(*aim)

    def _wanted(self, pose, obstacles, now_s):
        if self._recovery:
            return self._recovering(pose, now_s)
        if now_s - self._planned_s >= REPLAN_S:
            self._planned_s = now_s
            way = planned(np.array(pose[:2]), np.array(self.goal.pose[:2]), obstacles())
            self.path = self.new_path = way
        return (
            self._fail("planner", pose, now_s) if self.path is None else self._control(pose, now_s)
        )

    def step(self, pose, obstacles, now_s):
        """The velocity to publish, or None. Its smoother slows down after a goal has ended."""
        self.new_path = None
        wanted = self._wanted(pose, obstacles, now_s) if self.goal else None
        if wanted is None and self._last == (0.0, 0.0):
            return None
        changes = np.subtract(wanted or (0.0, 0.0), self._last).clip((-0.125, -0.16), (0.125, 0.16))
        self._last = tuple((self._last + changes).round(6).tolist())
        return self._last
