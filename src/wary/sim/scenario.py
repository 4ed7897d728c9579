"""A scenario: the junctions on the way, who else is there, the robot, and the commands.

docs/simulator.md explains each key.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, field_validator, model_validator

from wary.sim.robot_spec import Camera, Computer, RobotSpec
from wary.support.files import read_yaml
from wary.support.resources import find_config
from wary.support.schema import Section, versioned

FORMAT = 1
Turn = Literal["straight", "left", "right", "around"]
Arm = Literal["straight", "left", "right"]
Colour = Literal["red", "orange", "yellow", "green", "blue", "white", "grey", "black", "brown"]
Obstacle = Literal["cone", "barrier", "box", "slab", "post", "suitcase", "bench", "bin"]
_Size = Annotated[float, Field(ge=0.3, le=3)]
_Metres = Annotated[float, Field(ge=-1000, le=1000)]
# A scenario describes a robot. It cannot open the network, or name files to write.
_SETTABLE = ("camera.", "topics.", "route.", "executor.", "looks.")


class Place(Section):
    """Places count from the junction's stop line: metres ahead, and metres to the left."""

    ahead_m: _Metres
    left_m: _Metres


class Waypoint(Place):
    wait_s: float = Field(default=0.0, ge=0)


class Approach(Section):
    """Walks at the robot until there is `gap_m` between them, and stays for `wait_s`."""

    gap_m: float = Field(default=0.5, ge=0.15)
    wait_s: float = Field(default=5.0, ge=0)


class Person(Waypoint):
    """Once started: waits `wait_s`, `approaches` the robot, and walks on, in that order."""

    kind: Literal["adult", "child", "dog", "cyclist"] = "adult"
    size: _Size = 1.0
    colour: Colour | None = None
    starts_within_m: float = Field(default=9.0, gt=0)
    speed_mps: float = Field(default=1.4, gt=0, le=8)
    gives_way: bool = True
    approaches: Approach | None = None
    path: tuple[Waypoint, ...] = ()
    walks_to_left_m: _Metres | None = None


class Car(Section):
    """With `starts_within_m`, it waits until the robot is that near the cross street."""

    comes_from: Literal["left", "right", "ahead"]
    distance_m: float = Field(default=16.0, gt=0)
    starts_within_m: float | None = Field(default=None, gt=0)
    speed_mps: float = Field(default=5.0, gt=0, le=15)
    gives_way: bool = True
    size: _Size = 1.0
    colour: Colour | None = None


class LeadCar(Section):
    """In our lane. It sets off after `wait_s`, keeps the junction's rules, and goes straight on."""

    ahead_m: _Metres
    wait_s: float = Field(default=0.0, ge=0)
    speed_mps: float = Field(default=2.0, gt=0, le=15)
    size: _Size = 1.0
    colour: Colour | None = None


class Prop(Place):
    """With `shows_share` under 1, the sensors find it for only that share of every two seconds."""

    kind: Literal["parked_car", "kiosk", "bush", Obstacle]
    yaw_deg: float = 180.0
    size: _Size = 1.0
    colour: Colour | None = None
    shows_share: float = Field(default=1.0, gt=0, le=1)


class Signal(Section):
    """The junction's own light or sign. With no `left_m` it stands just off our kerb."""

    ahead_m: _Metres = 3.5
    left_m: _Metres | None = None
    height_m: float = Field(default=2.1, ge=0.5, le=8)
    size: _Size = 1.0
    is_arrow: bool = False
    fails: Literal["dark", "flashing_red", "flashing_yellow", "hidden"] | None = None
    fails_at_s: float = Field(default=0.0, ge=0)


class OtherLight(Place):
    """A light that does not govern the robot. `opposite` is green while ours is red.

    It is dark until `from_s`.
    """

    kind: Literal["round", "pedestrian", "left", "right", "straight"] = "round"
    shows: Literal["ours", "opposite", "red", "yellow", "green", "dark"] = "opposite"
    from_s: float = Field(default=0.0, ge=0)
    yaw_deg: float = 180.0
    height_m: float = Field(default=2.1, ge=0.5, le=8)
    size: _Size = 1.0


class Junction(Section):
    """Its clock starts when the robot turns into its approach, or first stirs.

    A `clock` marks a crossing of corridors, and puts the whole scenario indoors.
    """

    control: Literal["light", "stop_sign", "clock", "none"]
    turn: Turn = "straight"
    arms: tuple[Arm, ...] = Field(default=("straight", "left", "right"), min_length=1)
    approach_m: float = Field(default=6.0, ge=1, le=100)
    lane_m: float = Field(default=3.2, ge=2, le=5)
    cross_lane_m: float | None = Field(default=None, ge=2, le=5)
    entry_m: float = Field(default=4.0, ge=1, le=10)
    signal: Signal = Signal()
    starts_on: Literal["red", "yellow", "green"] = "red"
    first_change_s: float = Field(default=8.0, gt=0)
    red_s: float = Field(default=6.0, gt=0)
    yellow_s: float = Field(default=3.0, gt=0)
    green_s: float = Field(default=14.0, gt=0)
    other_lights: tuple[OtherLight, ...] = Field(default=(), max_length=20)
    people: tuple[Person, ...] = ()
    cars: tuple[Car, ...] = ()
    lead_cars: tuple[LeadCar, ...] = ()
    props: tuple[Prop, ...] = ()

    @model_validator(mode="after")
    def _can_be_driven(self) -> "Junction":
        if self.turn not in (*self.arms, "around"):
            raise ValueError(f"the turn is '{self.turn}', but the arms are {', '.join(self.arms)}")
        if self.control != "light" and (self.signal.fails or self.signal.is_arrow):
            raise ValueError("signal.fails and signal.is_arrow are for `control: light`")
        if self.signal.fails_at_s and not self.signal.fails:
            raise ValueError("signal.fails_at_s needs signal.fails, which says how it fails")
        for side in {car.comes_from.replace("ahead", "straight") for car in self.cars}:
            if side not in self.arms:
                raise ValueError(
                    f"a car comes from the {side} arm, but the arms are {', '.join(self.arms)}"
                )
        return self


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


class Spot(Section):
    """From where the robot starts: x is ahead, and y to the left."""

    x_m: _Metres
    y_m: _Metres
    within_m: float = Field(default=0.5, gt=0)


class By(Section):
    """`thing` is a name as a trace has it."""

    thing: str
    relation: Literal["at", "behind", "beside", "in_front", "past", "following"] = "at"


class Correction(Section):
    """Said once the robot has gone that far under the order."""

    after_m: float = Field(ge=0)
    text: str = Field(min_length=1)


class Order(Section):
    """All but its words are for the scorer."""

    command: str = Field(min_length=1)
    answers: tuple[str, ...] = ()
    ends_beyond: int | None = Field(default=None, ge=1)
    ends_after_m: float | None = None
    corrections: tuple[Correction, ...] = ()
    ends_at: Spot | None = None
    ends_left_m: _Metres | None = None
    ends_facing_deg: float | None = None
    ends_by: By | None = None
    stands_s: float = Field(default=0.0, ge=0)
    max_speed_mps: float | None = Field(default=None, gt=0)
    calls: tuple[str, ...] = ()
    pictures: int = Field(default=0, ge=0)


class Scenario(Section):
    """`seed` settles all that is left open: buildings, colours, noise and the odometry's drift.

    If it `is_blocked`, the orders cannot be carried out, and the robot should stand and say so.
    """

    format: int = FORMAT
    seed: int = Field(default=0, ge=0)
    junctions: tuple[Junction, ...] = Field(min_length=1, max_length=8)
    weather: Weather = Weather()
    drift: float = Field(default=1.0, ge=0, le=10)
    robot: RobotSpec = RobotSpec()
    computer: Computer = Computer()
    settings: dict[str, Any] = {}
    is_blocked: bool = False
    orders: tuple[Order, ...] = ()

    @field_validator("settings")
    @classmethod
    def _are_the_robots(cls, settings: dict[str, Any]) -> dict[str, Any]:
        dotted: dict[str, Any] = {}
        for key, value in settings.items():
            is_section = f"{key}." in _SETTABLE and isinstance(value, dict)
            dotted |= {f"{key}.{k}": v for k, v in value.items()} if is_section else {key: value}
        for key in (key for key in dotted if not key.startswith(_SETTABLE)):
            raise ValueError(
                f"'{key}' has to start with one of {' '.join(_SETTABLE)}, as for --set"
            )
        return dotted

    @model_validator(mode="after")
    def _has_its_ends(self) -> "Scenario":
        for order in self.orders:
            if order.ends_beyond and order.ends_after_m is not None:
                raise ValueError("an order has ends_beyond or ends_after_m, not both")
            if (order.ends_beyond or 0) > len(self.junctions):
                raise ValueError(f"ends_beyond: there is no junction {order.ends_beyond}")
        return self

    @property
    def is_indoors(self) -> bool:
        return any(junction.control == "clock" for junction in self.junctions)

    def overrides(self, given: Mapping[str, object]) -> dict[str, object]:
        """What this robot's owner would put in the profile. Those that are `given` come last."""
        camera, keys = self.robot.camera, ("height_m", "ahead_m", "pitch_deg", "field_of_view_deg")
        mount = {f"camera.{key}": getattr(camera, key) for key in keys if camera != Camera()}
        return {**mount, **self.settings, **given}


def load_scenario(name_or_path: str | Path) -> Scenario:
    path = find_config("scenario", name_or_path)
    return versioned(Scenario, read_yaml(path), FORMAT, path)
