"""The world from above, as the robot has it, with what limits its speed."""

import math
from dataclasses import dataclass, field

import numpy as np
import shapely
from numpy.typing import NDArray

from wary.geometry import Points, Pose
from wary.motion.executor import Executor
from wary.motion.run import PlanRun
from wary.motion.supervisor import Limit
from wary.scene import State
from wary.world.model import World
from wary.world.thing import Thing

_ROWS_AHEAD, _ROWS_BEHIND, _COLUMNS, _COARSER = 100, 28, 128, 1.25
_ROUTE_ROWS = 5
_LINE_M = 2.0


@dataclass(frozen=True)
class NearThing:
    """One that is not seen is remembered."""

    label: str
    place_m: tuple[float, float]
    velocity_mps: tuple[float, float]
    width_m: float
    top_m: float
    number: int
    is_seen: bool


@dataclass(frozen=True)
class Overview:
    """All is as seen from the robot. `line` and `room_end` lie across its route.

    `limit` is None while no plan runs.
    """

    outline: Points
    things: list[NearThing]
    route: Points = field(default_factory=lambda: np.zeros((0, 2)))
    line: Pose | None = None
    signals: dict[str, State] = field(default_factory=dict)
    room_end: Pose | None = None
    limit: Limit | None = None


@dataclass(frozen=True)
class GroundView:
    """`cells` are as an OccupancyGrid's, with the first row `ahead_m` away, from left to right."""

    cells: NDArray[np.int8]
    cell_m: float
    ahead_m: float


def ends_of(across: Pose | None, width_m: float = _LINE_M) -> Points:
    ends = np.array([[0.0, width_m / 2], [0.0, -width_m / 2]])
    return across.place(ends) if across else np.zeros((0, 2))


def ground_view(world: World, now_s: float) -> GroundView:
    cell_m = world.ground.cell_m * _COARSER
    aheads_m = (np.arange(_ROWS_AHEAD, -_ROWS_BEHIND, -1) - 0.5) * cell_m
    lefts_m = (_COLUMNS / 2 - 0.5 - np.arange(_COLUMNS)) * cell_m
    points = np.stack(np.meshgrid(aheads_m, lefts_m, indexing="ij"), axis=-1)
    where, is_inside = world.ground.cells_of(world.pose.place(points))
    cells = np.where(is_inside, world.ground.occupancy(now_s - world.lately_s)[where], -1)
    return GroundView(cells.astype(np.int8), cell_m, _ROWS_AHEAD * cell_m)


def _name_of(world: World, thing: Thing) -> str:
    """A light's label is the colour that it has shown the most, and not the one that it shows."""
    variable = world.domain.variable_of(thing.kind) if thing.kind in world.domain.facts else None
    return variable.says if variable else thing.label


def overview_of(executor: Executor, now_s: float) -> Overview:
    world, run, heading = executor.world, executor.run, Pose(yaw_rad=executor.world.pose.yaw_rad)
    things = [
        NearThing(
            _name_of(world, own),
            world.pose.sees(*own.place),
            heading.sees(*own.velocity_mps * own.is_moving),
            own.last.width_m,
            own.top_m,
            own.number,
            own.is_ranged(now_s) or not own.misses,
        )
        for own in world.things
        if own.last.is_placed
    ]
    outline = shapely.get_coordinates(world.body.outline)
    if not isinstance(run, PlanRun):
        return Overview(outline, things)
    line = run.lines.line if run.lines.line and run.lines.line.site.end_m > 0 else None
    room_m = run.limit.room_m
    return Overview(
        outline,
        things,
        run.route[::_ROUTE_ROWS],
        run.pose_after(line.site.line_m - run.along_m) if line else None,
        {name: own for name, own in (line.facts() if line else {}).items() if own != State.ABSENT},
        run.pose_after(max(room_m, 0.0)) if math.isfinite(room_m) else None,
        run.limit,
    )
