"""Perception with the real detector, encoder and shipped head."""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest

from common import DOMAIN, PROFILE, ROOT, data, tiles
from wary.domain import load_domain
from wary.errors import BadInputError
from wary.perception import read_image
from wary.perception.boxes import is_near, nearness
from wary.perception.scene_builder import load_trained_parts
from wary.profile import load_profile
from wary.scene import State

SPOILT = {
    "black": (lambda f: f * 0, "dark"),
    "tiny": (lambda f: f[:2, :2], "too small"),
    "night": (lambda f: f // 10, "dark"),
    "white": (lambda f: f * 0 + 255, "bright"),
    "grey": (lambda f: f * 0 + 128, "contrast"),
    "out of focus": (lambda f: cv2.GaussianBlur(f, (0, 0), 8), "blurred"),
    "shaken": (lambda f: cv2.blur(f, (31, 1)), "blurred"),
    "static": (lambda f: np.random.default_rng(0).integers(0, 256, f.shape, np.uint8), "noise"),
}


@pytest.mark.parametrize("name", SPOILT)
def test_a_spoilt_frame_is_never_an_empty_road(perceiver, name):
    spoil, cause = SPOILT[name]
    scene = perceiver.perceive(spoil(tiles()))
    assert set(scene.facts.values()) == {State.UNSURE}
    assert scene.score == 0
    assert cause in scene.fault


def test_a_sound_frame_of_nothing_holds_no_fact(perceiver):
    scene = perceiver.perceive(tiles(), stamp_s=7.0)
    assert (scene.fault, scene.stamp_s, scene.named(State.PRESENT)) == ("", 7.0, ())


@pytest.mark.parametrize(("colour", "other"), [("red", "green"), ("green", "red")])
def test_near_lights_are_read(perceiver, carla_frames, colour, other):
    for path in carla_frames(f"{colour}_light")[:3]:
        scene = perceiver.perceive(read_image(path))
        assert scene.facts[f"{colour}_light"] != State.ABSENT
        assert scene.facts[f"{other}_light"] == State.ABSENT
        assert any(seen.label == f"{colour}_light" and seen.matters for seen in scene.objects)


def test_a_photographed_stop_sign_is_seen(perceiver):
    coco = json.loads(data("signs", "annotations.json").read_text())
    (sign,) = [c["id"] for c in coco["categories"] if c["name"] == "stop_sign"]
    image_id = next(a["image_id"] for a in coco["annotations"] if a["category_id"] == sign)
    name = next(image["file_name"] for image in coco["images"] if image["id"] == image_id)
    frame = read_image(data("signs", "images", Path(name).name))
    assert perceiver.perceive(frame).facts["stop_sign"] == State.PRESENT


def test_a_frame_of_another_type_is_refused(perceiver):
    with pytest.raises(BadInputError, match="8-bit RGB"):
        perceiver.perceive(tiles().astype(float))


def test_a_detection_fades_across_the_size_limit_and_ground_truth_does_not():
    light = DOMAIN.facts["red_light"]
    boxes = [(0.5, 0.2, 0.51, 0.2 + height) for height in (0.015, 0.029, 0.031, 0.06)]
    assert [is_near(light, box, 1.5) for box in boxes] == [False, False, True, True]
    far, under, over, near = (nearness(light, box, 1.5) for box in boxes)
    assert far < 0.01 < 0.5 < under < over < 0.99 < near


def test_a_person_far_from_the_path_does_not_matter():
    person = DOMAIN.facts["pedestrian"]
    assert is_near(person, (0.55, 0.4, 0.58, 0.52), 1.5)
    assert not is_near(person, (0.9, 0.4, 0.93, 0.52), 1.5)


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("perception.encoder", "google/siglip-base-patch16-224", "made for another encoder"),
        ("perception.int8_ranges", "", "made for another detector"),
        ("perception.head", __file__, "not a head"),
        ("perception.calibration", str(ROOT / "calibration/decision.json"), "decision.json"),
        ("perception.calibration", "nowhere.json", "nowhere.json: cannot be read"),
    ],
)
def test_parts_that_were_made_for_something_else_refuse_to_load(key, value, cause):
    with pytest.raises(BadInputError, match=cause):
        load_trained_parts(DOMAIN, load_profile("default", {key: value}).perception)


def test_a_new_rule_keeps_the_calibration_and_a_new_size_limit_does_not(tmp_path):
    text, path = (ROOT / "config/domains/driving.yaml").read_text(), tmp_path / "own.yaml"
    path.write_text(text.replace("G(car -> !(turn_left | u_turn))", "G(car -> !turning)"))
    assert load_trained_parts(load_domain(path), PROFILE.perception)[1].alpha == 0.05
    path.write_text(text.replace("min_frame_height: 0.08", "min_frame_height: 0.02"))
    with pytest.raises(BadInputError, match=r"made for another facts\.pedestrian"):
        load_trained_parts(load_domain(path), PROFILE.perception)
