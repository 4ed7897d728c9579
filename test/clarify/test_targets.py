"""Words are matched to things, and where they fit several the robot asks which."""

from dataclasses import replace

import numpy as np
import pytest

from common import DOMAIN, scene
from wary.clarify import Category, answered, question_about, read_command
from wary.clarify.targets import LEAST_COLOUR, candidates
from wary.command import Leg
from wary.perception.colours import coloured
from wary.profile import load_profile
from wary.scene import COLOURS, SeenObject


def car(colour, ahead_m, left_m):
    middle = 0.5 - left_m / ahead_m / 2
    box, shares = (middle - 0.04, 0.45, middle + 0.04, 0.55), [own == colour for own in COLOURS]
    seen = SeenObject("car", box, 0.9, 1, True, ("car",), ahead_m, left_m, 1.8)
    return replace(seen, colours=tuple(map(float, shares)))


RED, WHITE, FAR = car("red", 10, 3), car("white", 12, 0), car("white", 20, -4)
TWO, THREE = scene(objects=(RED, WHITE)), scene(objects=(RED, WHITE, FAR))


def asked(text, seen):
    return question_about(DOMAIN, read_command(DOMAIN, text), seen)


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("red car", [RED]),
        ("white van", [WHITE, FAR]),
        ("white car on the right", [FAR]),
        ("car on the left", [RED]),
        ("nearest white car", [WHITE]),
        ("furthest car", [FAR]),
        ("blue car", []),
        ("person", []),
    ],
)
def test_the_set_holds_each_thing_that_the_words_may_mean(words, meant):
    assert candidates(DOMAIN, Leg(target=words), THREE, LEAST_COLOUR) == meant


def test_one_thing_needs_no_question_and_two_are_told_apart():
    assert asked("Stop behind the white van.", TWO) is None
    question = asked("Stop behind the car.", TWO)
    assert question.text == "I see two cars: a red one on the left and a white one ahead. Which?"
    assert (question.category, question.candidates) == (Category.TARGET, (RED, WHITE))


@pytest.mark.parametrize(
    ("answer", "meant"),
    [("the white one", WHITE), ("2", WHITE), ("left", RED), ("the red one on the left", RED)],
)
def test_an_answer_picks_one(answer, meant):
    command = read_command(DOMAIN, "Stop behind the car.")
    (leg,) = answered(DOMAIN, command, question_about(DOMAIN, command, TWO), answer).legs
    assert (leg.relation, leg.aim[:2]) == ("behind", (meant.ahead_m, meant.left_m))


@pytest.mark.parametrize(
    ("text", "opening"),
    [
        ("Go to the blue car.", "I see no blue car."),
        ("Go to the red car with the roof rack.", "I cannot check"),
        ("Stop next to the cone.", "I cannot recognise"),
    ],
)
def test_it_never_takes_a_thing_that_the_words_do_not_show(text, opening):
    assert asked(text, TWO).text.startswith(opening)


def test_two_boxes_on_one_car_are_one_car():
    twin = replace(RED, confidence=0.6, box=tuple(at + 0.005 for at in RED.box))
    assert asked("Go to the car.", scene(objects=(RED, twin))) is None


@pytest.mark.parametrize("light", [1.0, 0.4])
@pytest.mark.parametrize(
    ("colour", "rgb"),
    [("red", (190, 30, 30)), ("blue", (30, 60, 170)), ("white", (235,) * 3), ("black", (25,) * 3)],
)
def test_a_colour_is_named_by_day_and_at_dusk(colour, rgb, light):
    frame = np.full((200, 200, 3), 225)
    frame[90:110, 92:108] = rgb
    shares = coloured(DOMAIN, WHITE, (frame * light).astype(np.uint8)).colours
    assert COLOURS[np.argmax(shares)] == colour


def test_a_caller_with_no_profile_gets_the_shipped_threshold():
    assert load_profile().clarifier.least_colour == LEAST_COLOUR


def test_a_trace_of_the_colour_is_asked_about():
    tail_lights = replace(
        WHITE, colours=tuple(0.1 * (n == "red") + 0.9 * (n == "white") for n in COLOURS)
    )
    assert asked("Go to the red car.", scene(objects=(tail_lights,))).choices == ("yes", "no")
