"""Knowing when the detector's silence means nothing."""

from contextlib import closing

import cv2
import numpy as np
import pytest

from common import DOMAIN, PROFILE, data
from wary.command import Leg
from wary.mission.doubt import doubt_about
from wary.perception import read_image
from wary.perception.encoder import Encoder
from wary.perception.scene_builder import lookout_of
from wary.profile import load_profile
from wary.scene import State
from wary.sim.scenario import Scenario
from wary.sim.sensors import Sensors
from wary.sim.street import Street
from wary.support.images import images_in

AHEAD_M = 3


@pytest.fixture(scope="module")
def lookout():
    return lookout_of(PROFILE.perception, Encoder(PROFILE.perception))


def street_with(*props):
    placed = [{"ahead_m": AHEAD_M - 10, "left_m": 0} | own for own in props]
    junction = {"control": "none", "approach_m": 10, "props": placed}
    with closing(Sensors(Street(Scenario(seed=5, junctions=[junction])))) as sensors:
        return sensors.frame()


def taped(frame, columns, level):
    frame = frame.copy()
    frame[:, columns] = level
    return frame


MISHAPS = {
    "covers the left": lambda f: taped(f, slice(f.shape[1] // 2), 10),
    "covers the right": lambda f: taped(f, slice(-f.shape[1] // 3, None), (200, 150, 120)),
    "on its side": lambda f: cv2.rotate(f, cv2.ROTATE_90_CLOCKWISE),
    "upside down": lambda f: cv2.rotate(f, cv2.ROTATE_180),
}


@pytest.mark.parametrize("cause", MISHAPS)
def test_a_spoilt_view_makes_every_fact_unsure_and_names_its_cause(perceiver, cause):
    scene = perceiver.perceive(MISHAPS[cause](street_with()))
    assert cause in scene.fault
    assert set(scene.facts.values()) == {State.UNSURE}


def test_it_tells_spoilt_from_sound_on_cameras_that_it_never_saw_and_at_night(lookout):
    frames = [read_image(path) for path in images_in(data("bdd"))[::15]]
    assert [lookout.fault_of(frame) for frame in frames] == [""] * len(frames)
    spoilt = [spoil(frame) for frame, spoil in zip(frames, [*MISHAPS.values()] * 3, strict=False)]
    assert all(map(lookout.fault_of, spoilt))


def test_a_small_cover_counts_where_a_light_could_be(lookout):
    frame = read_image(data("..", "cases", "files", "round_green.jpg"))
    middle, size = (frame.shape[1] // 2, len(frame) // 4), (frame.shape[1] // 6, len(frame) // 4)
    cv2.ellipse(frame, middle, size, 0, 0, 360, (120, 80, 60), -1)
    assert "covers" in lookout.fault_of(frame)


CONES = [{"kind": "cone", "left_m": left_m} for left_m in (-1, 0, 1)]


@pytest.mark.parametrize("props", [CONES, [{"kind": "barrier"}], [{"kind": "bush"}]])
def test_something_unknown_across_the_way_is_a_doubt_for_going_straight(perceiver, props):
    scene = perceiver.perceive(street_with(*props))
    doubt = doubt_about(DOMAIN, scene, Leg("move_forward"), PROFILE)
    assert (doubt.cause, "on the ground" in doubt.reason) == ("ground", True)
    for leg in (Leg("u_turn"), Leg("move_forward", distance_m=0.2)):
        assert doubt_about(DOMAIN, scene, leg, PROFILE) is None


@pytest.mark.parametrize("props", [[], [{"kind": "cone", "left_m": -1.7}]])
def test_a_free_way_is_no_doubt(perceiver, props):
    scene = perceiver.perceive(street_with(*props))
    assert doubt_about(DOMAIN, scene, Leg("move_forward"), PROFILE) is None


def test_a_lookout_is_trained_with_no_photographs(cli, tmp_path):
    out = tmp_path / "lookout.safetensors"
    assert "too few frames" in cli("train", "lookout", "--streets", 1, "--out", out).err
    assert cli("train", "lookout", "--streets", 3, "--out", out).status == 0
    settings = load_profile("default", {"perception.lookout": str(out)}).perception
    own = lookout_of(settings, Encoder(settings))
    frame = street_with()
    assert own.fault_of(np.ascontiguousarray(frame[::-1])) != own.fault_of(frame)
