"""What one camera makes of its lens, the road's shape and the ground close ahead."""

from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

from common import PROFILE
from wary.lens import Lens
from wary.perception.road import read_road
from wary.profile import load_profile
from wary.records.from_ros import lens_of
from wary.scene import State
from wary.sim.scenario import Scenario
from wary.sim.sensors import Sensors
from wary.sim.street import Street


def info(roi=(0, 0, 0, 0), d=()):
    window = dict(zip(("x_offset", "y_offset", "width", "height"), roi, strict=True))
    return SimpleNamespace(
        width=1280,
        height=960,
        k=[800, 0, 700, 0, 800, 480, 0, 0, 1],
        p=[600, 0, 640, 0, 0, 600, 480, 0, 0, 0, 1, 0],
        d=d,
        distortion_model="plumb_bob",
        roi=SimpleNamespace(**window),
    )


@pytest.mark.parametrize(
    ("camera", "topic", "share"),
    [
        (info(), "image_raw", (700 + 400) / 1280),
        (info(roi=(600, 240, 640, 480)), "image_raw", (100 + 400) / 640),
        (info(d=[-0.2, 0, 0, 0, 0]), "image_raw", (700 + 400 * (1 - 0.2 * 0.25)) / 1280),
        (info(d=[-0.2, 0, 0, 0, 0]), "image_rect", (640 + 300) / 1280),
    ],
)
def test_all_of_camera_info_counts_for_a_line_of_sight(camera, topic, share):
    lens, sight = lens_of(camera, topic), np.array([[0.5, 0.0]])
    assert lens.shares(sight)[0] == pytest.approx([share, 0.5])
    assert lens.sights(np.array([[share, 0.5]])) == pytest.approx(sight, abs=1e-3)


def frame_of(**junction):
    scenario = Scenario(seed=5, junctions=[{"control": "none", **junction}])
    with closing(Sensors(Street(scenario))) as sensors:
        return sensors.frame()


@pytest.mark.parametrize(("lane_m", "entry_m"), [(2.5, 3.0), (4.0, 5.0)])
def test_the_road_gives_the_junctions_measures(lane_m, entry_m):
    frame = frame_of(control="stop_sign", approach_m=5, lane_m=lane_m, entry_m=entry_m)
    road = read_road(frame, Lens.of_angle(90).fitted(4 / 3), load_profile("sim").camera)
    near_m = 5 + entry_m
    true_m = [1.5 * lane_m, -lane_m / 2, 5, near_m, near_m + 2 * lane_m]
    assert [*vars(road).values()] == pytest.approx(true_m, rel=0.1)


def test_a_road_with_no_junction_in_sight_shows_none():
    road = read_road(frame_of(approach_m=60), Lens.of_angle(90).fitted(4 / 3), PROFILE.camera)
    assert (road.right_m < 0, road.line_m, road.near_m) == (True, 0, 0)


@pytest.mark.parametrize(
    ("things", "state"),
    [
        ({}, State.ABSENT),
        ({"people": [{"ahead_m": -9.2, "left_m": 0}]}, State.PRESENT),
        ({"props": [{"kind": "parked_car", "ahead_m": -7, "left_m": 0}]}, State.PRESENT),
    ],
)
def test_with_no_range_sensor_a_watcher_finds_what_fills_the_frame(perceiver, things, state):
    assert perceiver.perceive(frame_of(approach_m=10, **things)).close_ahead == state
