"""Frames from right in front of things, and of a free way, labelled from the street's geometry."""

import math
import random
from collections.abc import Iterator
from contextlib import closing
from typing import Any, get_args

import numpy as np
import shapely

from wary.geometry import Pose
from wary.scene import Box, State
from wary.sim._situations import size
from wary.sim.layout import rectangle
from wary.sim.proving_ground import proving_scenario
from wary.sim.robot_spec import Camera
from wary.sim.scenario import Junction, Obstacle, Scenario
from wary.sim.sensors import Sensors
from wary.sim.street import Street
from wary.support.images import Frame

VIEWS = 24
# From the camera: in the way, soon in the way, and near anywhere in the picture.
_BLOCKS_M, _SOON_M, _NEAR_M = 1.5, 3.0, 2.3
_HALF_STRIP_M, _SHOWS_M = 0.35, 0.15
_KINDS = [
    *["adult"] * 7,
    *["child"] * 2,
    "dog",
    "cyclist",
    *["parked_car"] * 4,
    *["kiosk", "bush"] * 2,
]
_KINDS += [kind for kind in get_args(Obstacle) if kind != "slab"]
_PEOPLE = ("adult", "child", "dog", "cyclist")
_NAMELESS = ("cone", "barrier", "box", "post", "suitcase", "bin", "kiosk", "bush")
# Far from the seeds that the benchmarks drive.
_FIRST_SEED = 10**12


def _scenario(seed: int, rng: random.Random) -> Scenario:
    scenario = proving_scenario(_FIRST_SEED + seed)
    keys: dict[str, Any] = scenario.junctions[0].model_dump() | {"people": [], "props": []}
    for number, kind in enumerate(rng.sample(_KINDS, 6)):
        own: dict[str, Any] = {
            "kind": kind,
            "size": size(rng),
            "ahead_m": 2 - 8 * number,
            "left_m": rng.uniform(-2, 3),
        }
        if kind in _PEOPLE:
            goal = {
                "ahead_m": own["ahead_m"] + rng.gauss(0, 1),
                "left_m": own["left_m"] + rng.gauss(0, 1),
            }
            keys["people"].append(own | {"path": [goal]})
        else:
            keys["props"].append(own | {"yaw_deg": rng.choice([0, 180, rng.uniform(0, 360)])})
    indoors = {"control": "clock", "signal": {}} if rng.random() < 0.1 else {}
    junction = Junction.model_validate(
        keys | indoors | {"approach_m": 45, "lead_cars": (), "cars": ()}
    )
    return scenario.model_copy(update={"junctions": (junction,)})


def _label(street: Street, camera: Camera) -> State | None:
    """None where the picture cannot tell, or it does not matter."""
    eye, half_rad = (
        street.robot.pose.then(camera.ahead_m, 0),
        math.radians(camera.field_of_view_deg) / 2,
    )
    dip = math.tan(half_rad) * camera.height_px / camera.width_px + math.radians(camera.pitch_deg)
    reach_m = _NEAR_M * math.tan(half_rad)
    wedge = shapely.Polygon(eye.place(np.array([(0, 0), (_NEAR_M, reach_m), (_NEAR_M, -reach_m)])))
    blocks, soon = (
        rectangle(eye, (0, own_m), (-_HALF_STRIP_M, _HALF_STRIP_M))
        for own_m in (_BLOCKS_M, _SOON_M)
    )
    state, here = State.ABSENT, shapely.Point(eye.x_m, eye.y_m)
    for thing, footprint in zip(street.solids, street.footprints(), strict=True):
        gap_m = footprint.distance(here)
        is_near = footprint.intersects(soon) or (gap_m < _NEAR_M and footprint.intersects(wedge))
        shows = thing.heights_m[1] > camera.height_m - dip * gap_m + _SHOWS_M
        if gap_m < 0.25 or (footprint.intersects(soon) and (thing.centre_m or not shows)):
            return None
        if footprint.intersects(blocks):
            state = State.PRESENT
        elif is_near and shows and not thing.centre_m and state == State.ABSENT:
            state = State.UNSURE
    return state


def _somewhere(street: Street, rng: random.Random) -> Pose:
    if rng.random() < 0.35:
        turn_rad = rng.choice([rng.gauss(0, 0.05), rng.uniform(-math.pi, math.pi)])
        return street.sites[0].line.then(rng.uniform(-12, 11), rng.uniform(-1, 3), turn_rad)
    thing = rng.choice([own for own in street.solids if own.spec and not own.centre_m])
    turn_rad = rng.choice([rng.gauss(0, 0.15), rng.uniform(-math.pi, math.pi)])
    back_m = max(thing.extent_m[:2]) + rng.choice([rng.uniform(0.2, 1.7), rng.uniform(0.2, 6)])
    return Pose(thing.pose.x_m, thing.pose.y_m, turn_rad).then(-back_m, rng.gauss(0, 0.4))


def close_views(seed: int) -> Iterator[tuple[Frame, State]]:
    """Some views of one street, with one robot's camera."""
    rng = random.Random(f"close views {seed}")
    street = Street(_scenario(seed, rng))
    with closing(Sensors(street)) as sensors:
        for _ in range(VIEWS):
            street.robot.pose = _somewhere(street, rng)
            if state := _label(street, street.scenario.robot.camera):
                yield sensors.frame(), state


def ground_views(seed: int) -> Iterator[tuple[Frame, list[Box]]]:
    """Views from on and beside a street, with the boxes of what no detector knows."""
    rng = random.Random(f"ground views {seed}")
    street = Street(_scenario(seed, rng))
    with closing(Sensors(street)) as sensors:
        for _ in range(VIEWS // 2):
            street.robot.pose = _somewhere(street, rng)
            if _label(street, street.scenario.robot.camera):
                near = (
                    tuple(np.clip(box, 0, 1).tolist())
                    for thing, box, share in sensors.in_view()
                    if thing.kind in _NAMELESS and share > 0.1
                )
                yield sensors.frame(), list(near)
