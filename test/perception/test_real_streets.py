"""The shipped perception on photographs, and the score that says when it may be wrong."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from common import DOMAIN, PROFILE, data, json_lines, scene
from wary.command import Leg
from wary.mission.doubt import doubt_about
from wary.mission.own_signal import scene_for
from wary.perception import read_image
from wary.perception.calibration import scene_from
from wary.perception.detector import Proposal
from wary.perception.evidence import weigh
from wary.perception.features import Observation
from wary.perception.lamps import lamp_boxes
from wary.perception.scene_builder import load_trained_parts
from wary.profile import load_profile
from wary.scene import State, lies_on
from wary.training.coco import read_coco
from wary.training.parts import Part, part_of


@pytest.mark.parametrize(("name", "goes"), [("round_green", True), ("right_arrow", False)])
def test_only_a_round_green_lets_it_turn_left(perceiver, name, goes):
    seen = perceiver.perceive(read_image(data("..", "cases", "files", f"{name}.jpg")))
    narrowed = scene_for(DOMAIN, seen, Leg("turn_left"), PROFILE)
    assert (narrowed.facts["green_light"] == State.PRESENT) == goes


def test_a_no_entry_sign_is_no_stop_sign(perceiver):
    frame = read_image(data("..", "cases", "files", "round_green.jpg"))
    x, y, radius = frame.shape[1] * 4 // 5, len(frame) // 3, len(frame) // 12
    cv2.line(frame, (x, y), (x, y + 4 * radius), (90, 90, 90), 5)
    cv2.circle(frame, (x, y), radius, (200, 25, 30), -1, cv2.LINE_AA)
    bar = (x - radius * 3 // 4, y - radius // 6), (x + radius * 3 // 4, y + radius // 6)
    cv2.rectangle(frame, *bar, (240, 240, 240), -1)
    assert perceiver.perceive(frame).facts["stop_sign"] == State.ABSENT


def test_it_names_the_lights_of_streets_that_it_never_saw(perceiver):
    frames = [f for f in read_coco([data("streets")], DOMAIN) if part_of(f.group) == Part.TEST]
    for colour in ("red_light", "green_light"):
        alone = {f.group: f for f in frames if [*f.truth(DOMAIN).values()].count(True) == 1}
        shown = [f for f in alone.values() if f.truth(DOMAIN).get(colour)][:6]
        seen = [perceiver.perceive(read_image(own.path)).named(State.PRESENT) for own in shown]
        assert sum(colour in own for own in seen) >= 5


def test_a_small_lamp_is_proposed_and_a_stripe_of_its_colour_is_not():
    frame = np.full((480, 640, 3), 60, np.uint8)
    cv2.circle(frame, (200, 120), 3, (250, 60, 40), -1)
    cv2.line(frame, (400, 0), (400, 479), (250, 60, 40), 6)
    lamp = (0.3, 0.24, 0.32, 0.26)
    assert {lies_on(box, lamp) for box in lamp_boxes(frame)} == {True}


def test_a_stray_faint_box_leaves_a_plain_red_plain():
    head, calibration = load_trained_parts(DOMAIN, PROFILE.perception)
    kind = next(at for at, own in enumerate(head.kinds) if "red_light" in own.classes)

    def red_beside(stray):
        boxes = {(0.5, 0.2, 0.53, 0.3): (0, 0.98, 0), (0.2, 0.2, 0.23, 0.3): stray}
        proposals = tuple(Proposal(kind, box, 0.5, chances) for box, chances in boxes.items())
        evidence = weigh(DOMAIN, head, Observation(proposals, np.zeros((0, 0)), 4 / 3))
        return scene_from(DOMAIN, head, calibration, evidence).facts["red_light"]

    assert red_beside((0.3, 0, 0)) == red_beside((0, 0, 0.3)) == State.PRESENT
    assert red_beside((0.9, 0, 0)) == State.UNSURE


def with_chances(*sees, **chances):
    return scene(*sees, chances=dict.fromkeys(DOMAIN.facts, 0.001) | chances)


def test_the_score_falls_with_a_fact_that_may_be_wrong_and_not_with_one_that_is_unsure():
    score_of = load_trained_parts(DOMAIN, PROFILE.perception)[1].score_of
    assert score_of(with_chances("green_light", green_light=0.99)) > 0.95
    assert score_of(with_chances("green_light", green_light=0.6)) < 0.7
    assert score_of(with_chances(pedestrian=0.4)) < 0.7
    doubted = replace(with_chances(car=0.5), facts=scene(unsure=["car"]).facts)
    assert score_of(doubted) > 0.95


def test_the_papers_score_stays_available():
    settings = load_profile("default", {"perception.score": "paper"}).perception
    doubtful = replace(with_chances(pedestrian=0.4), score=0.9)
    assert load_trained_parts(DOMAIN, settings)[1].score_of(doubtful) == 0.9


@pytest.mark.parametrize(("fact", "goes_on"), [("car", True), ("green_light", False)])
def test_after_the_last_look_a_doubtful_hazard_is_waited_for_and_a_doubtful_green_is_not(
    fact, goes_on
):
    seen, leg = replace(with_chances(fact, **{fact: 0.55}), score=0.5), Leg("turn_left")
    assert doubt_about(DOMAIN, seen, leg, PROFILE).cause == "score"
    assert (doubt_about(DOMAIN, seen, leg, PROFILE, is_last_look=True) is None) == goes_on


def test_a_doubtful_hazard_takes_a_look_only_if_it_decides_and_is_then_named():
    seen = replace(with_chances("car", car=0.55), score=0.5)
    assert doubt_about(DOMAIN, seen, Leg("move_forward"), PROFILE) is None
    assert "wrong about a car" in doubt_about(DOMAIN, seen, Leg("turn_left"), PROFILE).reason


def test_the_benchmark_counts_what_is_seen_in_fresh_frames(cli):
    cli("collect", "set", "--scenes", 2, "--seed", 8)
    (row, *_) = json_lines(cli("bench", "seeing", "set", "--json").out)
    assert (row["unusable"]["count"], row["unusable"]["frames"]) == (0, 2)
    assert row["spoilt_is_unusable"]["upside_down"] == {"count": 2, "frames": 2}
