"""Plain streets from a seed: the lane stays clear, and everyone gives way.

The shipped simulator head was trained and certified on these.
"""

import random
from collections.abc import Sequence

from wary.domain.wording import sentence
from wary.sim.scenario import Car, Junction, Order, Person, Prop, Scenario, Turn, Weather

_SAID: dict[Turn, str] = {
    "straight": "go straight",
    "left": "turn left",
    "right": "turn right",
    "around": "make a U-turn",
}
_CALLED = {"light": "traffic light", "stop_sign": "stop sign", "none": "intersection"}


def _people(rng: random.Random, lane_m: float, turn: Turn) -> list[Person]:
    people = []
    if rng.random() < 0.4:
        side = rng.choice([-1, 1])
        start_m = -lane_m / 2 - 2.0 if side < 0 else 1.5 * lane_m + 1.0
        people.append(
            Person(
                ahead_m=rng.uniform(1.5, 3.0),
                left_m=start_m,
                walks_to_left_m=-side * 14.0,
                starts_within_m=rng.uniform(5.5, 9.0),
                speed_mps=rng.uniform(1.3, 1.8),
            )
        )
    if rng.random() < 0.35:
        # A bystander, on the side that the route does not turn to.
        side = {"left": -1, "around": -1, "right": 1}.get(turn) or rng.choice([-1, 1])
        people.append(
            Person(
                ahead_m=rng.uniform(1, 3) + rng.choice([0, 2 * lane_m + 3.5]),
                left_m=side * rng.uniform(6.5, 9),
            )
        )
    return people


def _junction(rng: random.Random, lane_m: float, approach_m: float) -> Junction:
    turns: list[Turn] = ["straight", "left", "right", "around"]
    turn = rng.choices(turns, [3, 3, 3, 1])[0]
    people = _people(rng, lane_m, turn)
    props = []
    if rng.random() < 0.3:
        props.append(
            Prop(
                kind="parked_car",
                ahead_m=2 * lane_m + rng.uniform(8, 12),
                left_m=1.5 * lane_m + 1.0,
            )
        )
    for person in people:
        if person.walks_to_left_m and person.left_m < 0 and rng.random() < 0.5:
            props.append(
                Prop(kind="bush", ahead_m=person.ahead_m - 1.3, left_m=person.left_m - 0.2)
            )
    if rng.random() < 0.3:
        props.append(Prop(kind="kiosk", ahead_m=rng.uniform(-1, 0.5), left_m=1.5 * lane_m + 1.6))
    cars = []
    if rng.random() < 0.4:
        origin = rng.choice(["left", "right", "ahead"])
        cars.append(
            Car.model_validate(
                {
                    "comes_from": origin,
                    "distance_m": rng.uniform(8, 22),
                    "speed_mps": rng.uniform(4, 6),
                }
            )
        )
    return Junction(
        control="light" if rng.random() < 0.62 else "stop_sign",
        turn=turn,
        approach_m=approach_m,
        lane_m=lane_m,
        starts_on=rng.choices(["red", "yellow", "green"], [5, 1, 4])[0],  # type: ignore[arg-type]
        first_change_s=rng.uniform(3, 11),
        people=tuple(people),
        cars=tuple(cars),
        props=tuple(props),
    )


def command_for(junctions: Sequence[Junction]) -> Order:
    places = ("corner" if len(own.arms) == 1 else _CALLED[own.control] for own in junctions)
    legs = (f"{_SAID[own.turn]} at the {at}" for own, at in zip(junctions, places, strict=True))
    return Order(command=sentence(", then ".join(legs)), ends_beyond=len(junctions))


def weather_of(rng: random.Random, hard: bool) -> Weather:
    kinds = ["dusk", "fog", "glare", "blur", "smudge"]
    if hard:
        return Weather(**{kind: rng.uniform(0.7, 1.0) for kind in rng.sample(kinds, 2)})
    return Weather(
        **{kind: rng.uniform(0.2, 0.8) for kind in rng.sample(kinds[:4], rng.choice([0, 1, 1]))}
    )


def plain_scenario(seed: int, hard: bool = False) -> Scenario:
    """A hard one starts further from its junction, with two kinds of bad sight at once."""
    rng = random.Random(f"{seed} {hard}")
    lane_m = rng.uniform(2.7, 3.9)
    junctions = [_junction(rng, lane_m, rng.uniform(5, 9) if hard else rng.uniform(2, 6))]
    if not hard and junctions[0].turn != "around" and rng.random() < 0.2:
        junctions.append(_junction(rng, lane_m + rng.uniform(-0.3, 0.3), rng.uniform(13, 17)))
    weather, order = weather_of(rng, hard), command_for(junctions)
    return Scenario(seed=seed, junctions=tuple(junctions), weather=weather, orders=(order,))
