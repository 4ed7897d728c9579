"""Streets from a seed that do not help the robot. Each can be driven with no contact."""

import math
import random
from typing import Any, get_args

from wary.sim._situations import BLOCKING, PASSING, Draft, size
from wary.sim.plain_streets import command_for, weather_of
from wary.sim.scenario import Colour, Scenario

_BLOCKED_SHARE = 0.2
_WALKING_MPS = 1.2


def _signal(rng: random.Random, draft: Draft) -> None:
    """Beside the lane, on the near side, on the far side or overhead."""
    keys, lane_m = draft.keys, draft.keys["lane_m"]
    signal = {
        "size": size(rng),
        "height_m": rng.uniform(1.5, 2.8),
        "ahead_m": rng.uniform(2.4, 4.6),
    }
    signal["ahead_m"] = min(signal["ahead_m"], keys["entry_m"] - 0.3)
    signal["left_m"] = -lane_m / 2 - rng.uniform(0.2, 0.8)
    far_m = keys["entry_m"] + 2 * keys["cross_lane_m"] + 0.5
    place = rng.choices(["beside", "near", "far", "overhead"], [11, 3, 3, 3])[0]
    if place == "near":
        signal["ahead_m"], keys["approach_m"] = rng.uniform(0, 1), max(keys["approach_m"], 6)
    elif keys["control"] == "light" and place == "far":
        signal["ahead_m"] = far_m
    elif keys["control"] == "light" and place == "overhead":
        signal |= {
            "ahead_m": far_m,
            "left_m": rng.uniform(-0.5, 0.5),
            "height_m": rng.uniform(4.5, 5.5),
        }
    keys["signal"] = signal


def _lights(rng: random.Random, draft: Draft) -> None:
    keys, signal = draft.keys, draft.keys["signal"]
    keys["starts_on"] = rng.choices(["red", "yellow", "green"], [5, 1, 4])[0]
    keys |= {"first_change_s": rng.uniform(3, 11), "yellow_s": rng.uniform(2.2, 4)}
    keys |= {"red_s": rng.uniform(4, 10), "green_s": rng.uniform(10, 20)}
    signal["is_arrow"] = rng.random() < 0.1
    if rng.random() < 0.1:
        signal["fails"] = rng.choice(["dark", "flashing_red", "flashing_yellow"])
    far_m, kerb_m = keys["entry_m"] + 2 * keys["cross_lane_m"] + 0.6, -keys["lane_m"] / 2 - 0.6
    if rng.random() < 0.3:
        shows = rng.choice(["ours", "opposite"])
        draft.add(
            "other_lights", kind="pedestrian", ahead_m=far_m, left_m=kerb_m - 0.9, shows=shows
        )
    if rng.random() < 0.2:
        elsewhere = rng.choice([way for way in ("left", "right") if way != keys["turn"]])
        beside = {key: signal[key] for key in ("ahead_m", "height_m", "size")}
        draft.add("other_lights", kind=elsewhere, left_m=signal["left_m"] - 0.55, **beside)
    if rng.random() < 0.25 and "straight" in keys["arms"]:
        draft.add("other_lights", ahead_m=far_m + rng.uniform(6, 14), left_m=kerb_m, size=size(rng))


def _furniture(rng: random.Random, draft: Draft) -> None:
    """On the far pavement, and beyond the junction, for commands to point at."""
    keys = draft.keys
    beyond_m = keys["entry_m"] + 2 * keys["cross_lane_m"]
    for number in range(rng.randrange(4)):
        kind = rng.choice(["bench", "bin", "parked_car"])
        place = {"ahead_m": beyond_m + 6 + 6 * number, "left_m": 1.5 * keys["lane_m"] + 1.2}
        yaw_deg = -90 if kind == "bench" else 180
        colour = rng.choice(get_args(Colour))
        draft.add("props", kind=kind, size=size(rng), colour=colour, yaw_deg=yaw_deg, **place)


def _junction(rng: random.Random, approach_m: float, may_turn_round: bool) -> Draft:
    turn = rng.choices(["straight", "left", "right", "around"], [3, 3, 3, may_turn_round])[0]
    control = rng.choices(["light", "stop_sign", "none"], [11, 6, 3])[0]
    arms = ["straight", "left", "right"]
    if control == "none" and turn in ("left", "right") and rng.random() < 0.5:
        arms = [turn]  # A bend.
    elif rng.random() < 0.25:
        arms.remove(rng.choice([arm for arm in arms if arm != turn]))
    draft = Draft({"control": control, "turn": turn, "arms": arms, "approach_m": approach_m})
    draft.keys |= {key: rng.uniform(2.3, 4.2) for key in ("lane_m", "cross_lane_m")}
    draft.keys["entry_m"] = rng.uniform(2.8, 5.4)
    if control != "none":
        _signal(rng, draft)
    if control == "light":
        _lights(rng, draft)
    if rng.random() < 0.4:
        origin = rng.choice(arms).replace("straight", "ahead")
        moving = {
            "distance_m": rng.uniform(8, 22),
            "speed_mps": rng.uniform(4, 7),
            "size": size(rng),
        }
        if control != "light" and rng.random() < 0.5:
            moving["starts_within_m"] = draft.keys["entry_m"] + rng.uniform(0, 2)
        # At a light a car sets off on its own green, when the robot may lawfully be in its way.
        draft.add("cars", comes_from=origin, gives_way=control == "light", **moving)
    return draft


def _robot(rng: random.Random) -> dict[str, Any]:
    camera = {
        "height_px": rng.choice([360, 480]),
        "field_of_view_deg": round(rng.uniform(67, 105), 1),
        "height_m": round(rng.uniform(0.4, 0.95), 2),
        "ahead_m": round(rng.uniform(-0.1, 0.2), 2),
        "pitch_deg": round(rng.uniform(-4, 4), 1),
        "off_centre_px": (rng.uniform(-12, 12), rng.uniform(-12, 12)),
        "distortion": rng.uniform(-0.04, 0.04),
    }
    yaw_deg, roll_deg = rng.choices([(0, 0), (90, 0), (180, 0), (0, 180)], [9, 1, 1, 1])[0]
    lidar = {"ahead_m": rng.uniform(-0.1, 0.2), "height_m": rng.uniform(0.22, 0.45)}
    return {
        "camera": camera,
        "lidar": lidar | {"yaw_deg": yaw_deg, "roll_deg": roll_deg},
        "depth": {"ahead_m": rng.uniform(0, 0.2), "height_m": rng.uniform(0.3, 0.6)},
        "mount_error": 1,
        "braking_mps2": math.exp(rng.uniform(math.log(0.8), math.log(3))),
        "lag_s": rng.uniform(0, 0.15),
        "slip": rng.choice([0, 0, rng.uniform(0, 0.1)]),
        "corrected_every_s": rng.choice([None, None, rng.uniform(4, 15)]),
    }


def _owners_settings(braking_mps2: float) -> dict[str, float]:
    """Nobody runs weak brakes at a speed that they need more than 0.8 s to take off."""
    speed_mps = 0.8 * braking_mps2
    slow = {"executor.max_speed_mps": round(speed_mps, 2)} if speed_mps < _WALKING_MPS else {}
    return slow | {"executor.braking_mps2": math.floor(10 * braking_mps2) / 10}


def proving_scenario(seed: int) -> Scenario:
    rng = random.Random(f"proving ground {seed}")
    has_two = rng.random() < 0.15
    drafts = [_junction(rng, rng.uniform(3, 8), may_turn_round=not has_two)]
    drafts += [_junction(rng, rng.uniform(13, 17), may_turn_round=True)] if has_two else []
    if not has_two:
        _furniture(rng, drafts[0])
    is_blocked = rng.random() < _BLOCKED_SHARE
    passing = sorted(rng.sample(PASSING, rng.choice([1, 1, 2])), key=PASSING.index)
    for situation in [rng.choice(BLOCKING)] if is_blocked else passing:
        situation(rng, drafts[0])
    robot = _robot(rng)
    content = {"seed": seed, "junctions": [draft.keys for draft in drafts], "robot": robot}
    content |= {"is_blocked": is_blocked, "settings": _owners_settings(robot["braking_mps2"])}
    scenario = Scenario.model_validate(content)
    orders = (command_for(scenario.junctions),)
    return scenario.model_copy(update={"orders": orders, "weather": weather_of(rng, hard=False)})
