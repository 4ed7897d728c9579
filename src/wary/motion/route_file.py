"""The file of the routes that were driven once by joystick."""

from pathlib import Path

import numpy as np
import yaml
from pydantic import Field, model_validator

from wary.geometry import lengths_m
from wary.support.files import read_yaml, replacing
from wary.support.schema import Section, versioned

FORMAT = 1
MAX_GAP_M = 2.0


class Junction(Section):
    """Each counts the path's points, from 0."""

    line: int = Field(ge=0)
    end: int


class TaughtPath(Section):
    points: tuple[tuple[float, float], ...] = Field(min_length=3)
    junctions: tuple[Junction, ...] = ()

    @model_validator(mode="after")
    def _is_whole(self) -> "TaughtPath":
        gaps_m = np.diff(lengths_m(np.array(self.points)))
        if gaps_m.max() > MAX_GAP_M:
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
    return versioned(RouteFile, read_yaml(path), FORMAT, path)


def write_route(path: Path, paths: list[TaughtPath]) -> None:
    content = RouteFile(format=FORMAT, paths=tuple(paths)).model_dump(mode="json")
    with replacing(path) as scratch:
        scratch.write_text(yaml.safe_dump(content, default_flow_style=None, sort_keys=False))
