"""720p frames of the street, so that the benchmark needs no data set."""

from contextlib import closing

import cv2
import numpy as np

from wary.sim.scenario import Scenario
from wary.sim.sensors import Sensors
from wary.sim.street import Street
from wary.support.images import Frame


def street_frame(seed: int, starts_on: str = "green", has_person: bool = False) -> Frame:
    people = [{"ahead_m": 2, "left_m": 0.2}] * has_person
    junction = {"control": "light", "approach_m": 3, "starts_on": starts_on, "people": people}
    with closing(
        Sensors(Street(Scenario.model_validate({"seed": seed, "junctions": [junction]})))
    ) as sensors:
        frame = sensors.frame()
    margin_px = (frame.shape[0] - frame.shape[1] * 9 // 16) // 2
    return np.asarray(
        cv2.resize(frame[margin_px:-margin_px], (1280, 720), interpolation=cv2.INTER_CUBIC),
        np.uint8,
    )
