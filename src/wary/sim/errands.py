"""Random scenarios that between them ask for every skill, each with where its words end."""

import math
import random
from collections.abc import Callable, Sequence
from typing import Any

from num2words import num2words

from wary.sim.scenario import Scenario

_Parts = tuple[dict[str, Any], list[dict[str, Any]]]
_APPROACH_M = 40
_UNITS = {"feet": 0.3048, "meters": 1.0, "yards": 0.9144}
_SIDES = {"left": 1, "right": -1}


def _at(x_m: float, y_m: float, within_m: float = 0.4) -> dict[str, Any]:
    return {"ends_at": {"x_m": x_m, "y_m": y_m, "within_m": within_m}}


def _by(thing: str, relation: str) -> dict[str, Any]:
    return {"ends_by": {"thing": thing, "relation": relation}}


def _placed(x_m: float, y_m: float, **spec: Any) -> dict[str, Any]:
    return {"ahead_m": x_m - _APPROACH_M, "left_m": y_m, **spec}


def _length(rng: random.Random) -> tuple[str, float]:
    count, unit = rng.randint(2, 4), rng.choice(list(_UNITS))
    return f"{num2words(count)} {unit}", count * _UNITS[unit]


def _forward(rng: random.Random) -> _Parts:
    words, x_m = _length(rng)
    return {}, [{"command": f"uh move forward {words} please", **_at(x_m, 0, 0.2)}]


def _backward(rng: random.Random) -> _Parts:
    words, x_m = _length(rng)
    return {}, [{"command": f"Back up {words}.", **_at(-x_m, 0, 0.2), "ends_facing_deg": 0}]


def _angle(rng: random.Random) -> _Parts:
    side, degrees = rng.choice(list(_SIDES)), rng.choice([15, 30, 45, 90, 135, 180])
    turn_rad = math.radians(degrees) * _SIDES[side]
    command = f"turn {num2words(degrees)} degrees to your {side}, and go one meter"
    end = _at(math.cos(turn_rad), math.sin(turn_rad), 0.2)
    return {}, [{"command": command, **end, "ends_facing_deg": math.degrees(turn_rad)}]


def _heading(rng: random.Random) -> _Parts:
    headings = rng.sample([("north", 0), ("west", 90), ("south", 180), ("east", -90)], 2)
    return {}, [
        {"command": f"face {n}", **_at(0, 0, 0.2), "ends_facing_deg": at} for n, at in headings
    ]


def _second_turn(rng: random.Random) -> _Parts:
    side = rng.choice(list(_SIDES))
    junctions = [
        {"control": "none", "approach_m": 5},
        {"control": "none", "turn": side, "approach_m": 5},
    ]
    return {"junctions": junctions}, [{"command": f"Take the second {side}.", "ends_beyond": 2}]


def _to_the_line(rng: random.Random) -> _Parts:
    (control, noun), line_m = (
        rng.choice([("stop_sign", "stop sign"), ("light", "light")]),
        rng.uniform(4, 8),
    )
    junction = {
        "control": control,
        "approach_m": line_m,
        "starts_on": "green",
        "first_change_s": 60,
    }
    return {"junctions": [junction]}, [
        {"command": f"Go straight and stop at the {noun}.", **_at(line_m - 1, 0, 1.2)}
    ]


def _two_cars(rng: random.Random) -> tuple[list[dict[str, Any]], list[str]]:
    colours = rng.sample(["red", "blue", "white", "yellow", "green"], 2)
    lefts_m = rng.sample([-1.0, 3.4], 2)
    cars = [
        _placed(rng.uniform(9, 12), left_m, kind="parked_car", colour=colour, yaw_deg=0)
        for colour, left_m in zip(colours, lefts_m, strict=True)
    ]
    return cars, colours


def _behind(rng: random.Random) -> _Parts:
    cars, colours = _two_cars(rng)
    return {"props": cars}, [
        {"command": f"Stop behind the {colours[0]} car.", **_by("car_1", "behind")}
    ]


def _which(rng: random.Random) -> _Parts:
    cars, colours = _two_cars(rng)
    return {"props": cars}, [
        {"command": "Go to the car.", "answers": [f"the {colours[0]} one"], **_by("car_1", "at")}
    ]


def _beside(rng: random.Random) -> _Parts:
    car = _placed(rng.uniform(7, 10), rng.choice([-1.2, 0, 3.4]), kind="parked_car", yaw_deg=0)
    return {"props": [car]}, [{"command": "Pull up next to that car.", **_by("car_1", "beside")}]


def _person(rng: random.Random, x_m: float, y_m: float, **spec: Any) -> tuple[dict[str, Any], str]:
    colour = rng.choice(["red", "blue", "green", "yellow"])
    return _placed(x_m, y_m, colour=colour, starts_within_m=100, **spec), colour


def _to_a_person(rng: random.Random) -> _Parts:
    person, colour = _person(rng, rng.uniform(5, 8), rng.uniform(-1.5, 1.5))
    return {"people": [person]}, [
        {"command": f"Go to the person in {colour}.", **_by("person_1", "at")}
    ]


def _follow(rng: random.Random) -> _Parts:
    path = [_placed(rng.uniform(11, 14), rng.uniform(-1, 1))]
    person, colour = _person(rng, 4, 0, path=path, speed_mps=rng.uniform(0.5, 0.9), wait_s=2)
    return {"people": [person]}, [
        {"command": f"Follow the person in {colour}.", **_by("person_1", "following")}
    ]


def _round(rng: random.Random) -> _Parts:
    car = _placed(rng.uniform(7, 10), rng.uniform(-0.6, 0.2), kind="parked_car", yaw_deg=0)
    command = "There is a car in our way, go around it."
    return {"props": [car]}, [{"command": command, **_by("car_1", "past"), "ends_facing_deg": 0}]


def _place(rng: random.Random) -> _Parts:
    words, x_m = _length(rng)
    return {}, [
        {"command": f"Go forward {words} and call this the mail room.", **_at(x_m, 0)},
        {"command": "Go forward 2 m.", **_at(x_m + 2, 0)},
        {"command": "Go to the mail room.", **_at(x_m, 0)},
    ]


def _come_back(rng: random.Random) -> _Parts:
    return {}, [{"command": f"Go forward {_length(rng)[0]}, then come back.", **_at(0, 0)}]


def _lane(rng: random.Random) -> _Parts:
    return {}, [{"command": "Move into the left lane.", "ends_facing_deg": 0, "ends_left_m": 3.2}]


def _pull_over(rng: random.Random) -> _Parts:
    return {}, [
        {"command": "Pull over so I can get out.", "ends_facing_deg": 0, "ends_left_m": -1.0}
    ]


def _wait(rng: random.Random) -> _Parts:
    wait_s = rng.randint(4, 9)
    command = f"Wait {wait_s} seconds, then go forward a meter and a half."
    return {}, [{"command": command, **_at(1.5, 0, 0.2), "stands_s": wait_s}]


def _pace(rng: random.Random) -> _Parts:
    speed_mps = rng.choice([0.3, 0.5])
    return {}, [
        {
            "command": f"Go 3 meters at {speed_mps} m/s.",
            **_at(3, 0, 0.2),
            "max_speed_mps": speed_mps,
        }
    ]


def _picture(rng: random.Random) -> _Parts:
    degrees = rng.choice([20, 45, 60])
    command = f"rotate right {num2words(degrees)} degrees, and take a photo"
    return {}, [{"command": command, "ends_facing_deg": -degrees, "pictures": 1}]


def _service(rng: random.Random) -> _Parts:
    words, x_m = _length(rng)
    return {}, [
        {"command": f"Go forward {words} and ring the bell.", **_at(x_m, 0), "calls": ["chime"]}
    ]


_ANYWHERE = [
    _forward,
    _backward,
    _angle,
    _heading,
    _to_a_person,
    _follow,
    _place,
    _come_back,
    _wait,
    _pace,
    _picture,
]
_STREET = [
    _second_turn,
    _to_the_line,
    _behind,
    _which,
    _beside,
    _round,
    _lane,
    _pull_over,
    *_ANYWHERE,
]
_INDOORS = [_service, *_ANYWHERE]


def errand(seed: int, is_indoors: bool = False) -> tuple[str, Scenario]:
    """Seeds in a row take the kinds in turn."""
    kinds: Sequence[Callable[[random.Random], _Parts]] = _INDOORS if is_indoors else _STREET
    make = kinds[seed % len(kinds)]
    street, orders = make(random.Random(f"errand {seed}"))
    plain = {"control": "clock", "lane_m": 2.0} if is_indoors else {"control": "none"}
    junctions = street.get("junctions", [{**plain, "approach_m": _APPROACH_M, **street}])
    scenario = Scenario.model_validate({"seed": seed, "junctions": junctions, "orders": orders})
    return make.__name__.strip("_"), scenario
