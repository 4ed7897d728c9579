"""The file of named places. They lie in the odometry's own frame."""

import math
from functools import cache
from pathlib import Path

from wary.command import START
from wary.errors import BadInputError
from wary.geometry import Pose
from wary.support.files import read_yaml
from wary.support.schema import Section, versioned

FORMAT = 1


class Place(Section):
    x_m: float
    y_m: float
    yaw_deg: float | None = None


class _PlaceFile(Section):
    format: int = FORMAT
    places: dict[str, Place] = {}


def load_places(file: str) -> dict[str, Pose]:
    """By their names as a command has them. The yaw is NaN where any will do."""
    written = versioned(_PlaceFile, read_yaml(Path(file)), FORMAT, file).places if file else {}
    places: dict[str, Pose] = {}
    for key, place in written.items():
        name = " ".join(key.lower().replace("_", " ").split()).removeprefix("the ")
        if name in (*places, START):
            raise BadInputError(f"{file}: places.{key}: the name '{name}' is taken")
        yaw_rad = math.nan if place.yaw_deg is None else math.radians(place.yaw_deg)
        places[name] = Pose(place.x_m, place.y_m, yaw_rad)
    return places


@cache
def names_in(file: str) -> tuple[str, ...]:
    return tuple(load_places(file))
