"""A scenario: the junctions on the way, who else is there, the weather, and the commands."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from wary.support.files import read_yaml
from wary.support.resources import find_config
from wary.support.schema import Section, versioned

FORMAT = 1

Turn = Literal["straight", "left", "right", "around"]


class Person(Section):
    """Places count from the junction's stop line: metres ahead, and metres to the left."""

    ahead_m: float
    left_m: float
    walks_to_left_m: float | None = None
    starts_within_m: float = Field(default=9.0, gt=0)
    speed_mps: float = Field(default=1.4, gt=0, le=4)


class Car(Section):
    comes_from: Literal["left", "right", "ahead"]
    distance_m: float = Field(default=16.0, gt=0)
    speed_mps: float = Field(default=5.0, gt=0, le=15)


class Prop(Section):
    kind: Literal["parked_car", "kiosk", "bush"]
    ahead_m: float
    left_m: float


class Junction(Section):
    """Its clock starts when the robot turns into its approach, or first stirs.

    A `clock` marks a crossing of corridors, and puts the whole scenario indoors.
    """

    control: Literal["light", "stop_sign", "clock"]
    turn: Turn = "straight"
    approach_m: float = Field(default=6.0, ge=1, le=100)
    lane_m: float = Field(default=3.2, ge=2, le=5)
    starts_on: Literal["red", "yellow", "green"] = "red"
    first_change_s: float = Field(default=8.0, gt=0)
    red_s: float = Field(default=6.0, gt=0)
    green_s: float = Field(default=14.0, gt=0)
    people: tuple[Person, ...] = ()
    cars: tuple[Car, ...] = ()
    props: tuple[Prop, ...] = ()


class Weather(Section):
    """Each from 0 to 1. `smudge` puts dirt on the front lens, over the first light or sign."""

    dusk: float = Field(default=0.0, ge=0, le=1)
    fog: float = Field(default=0.0, ge=0, le=1)
    glare: float = Field(default=0.0, ge=0, le=1)
    blur: float = Field(default=0.0, ge=0, le=1)
    smudge: float = Field(default=0.0, ge=0, le=1)

    @property
    def tint(self) -> tuple[float, float, float]:
        day = 1 - 0.68 * self.dusk
        return day, day * (1 - 0.18 * self.dusk), day * (1 - 0.22 * self.dusk)

    @property
    def mist(self) -> list[float]:
        return [0.8 * level for level in self.tint]


class Order(Section):
    command: str = Field(min_length=1)
    answers: tuple[str, ...] = ()


class Scenario(Section):
    """`seed` settles all that is left open: buildings, colours, noise and the odometry's drift."""

    format: int = FORMAT
    seed: int = Field(default=0, ge=0)
    junctions: tuple[Junction, ...] = Field(min_length=1, max_length=8)
    weather: Weather = Weather()
    drift: float = Field(default=1.0, ge=0, le=10)
    orders: tuple[Order, ...] = ()

    @property
    def is_indoors(self) -> bool:
        return any(junction.control == "clock" for junction in self.junctions)


def load_scenario(name_or_path: str | Path) -> Scenario:
    path = find_config("scenario", name_or_path)
    return versioned(Scenario, read_yaml(path), FORMAT, path)
