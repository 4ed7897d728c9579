"""Commands as people speak them: skills, numbers, hesitations, remarks and repeats."""

import pytest

from common import DOMAIN, scene
from wary.clarify import Category, answered, question_about, read_command
from wary.domain import load_domain

INDOOR = load_domain("indoor")
FOOT_M = 0.3048


def about(leg):
    return {
        k: pytest.approx(v, rel=0.02) if isinstance(v, int | float) else v for k, v in leg.items()
    }


def assert_reads(domain, text, legs):
    reading = read_command(domain, text).reading(domain)
    assert reading is not None
    assert len(reading) == len(legs), reading
    for read, wanted in zip(reading, legs, strict=True):
        assert {key: read.get(key) for key in wanted} == about(wanted)


def question(domain, text):
    return question_about(domain, read_command(domain, text), scene())


SPOKEN = [
    ("uh move move forward um three feet", [{"distance_m": 3 * FOOT_M}]),
    ("forward a meter and a half", [{"distance_m": 1.5}]),
    ("back up half a foot", [{"distance_m": -FOOT_M / 2}]),
    ("go forward eighteen inches", [{"distance_m": 1.5 * FOOT_M}]),
    ("turn one eighty", [{"turn_deg": 180}]),
    ("rotate forty five degrees to your right", [{"turn_deg": -45}]),
    ("turn left no right thirty degrees", [{"turn_deg": -30}]),
    ("move forward two feet sorry three feet", [{"distance_m": 3 * FOOT_M}]),
    ("turn left ninety degrees no right", [{"turn_deg": -90}]),
    ("go forward two no three feet", [{"distance_m": 3 * FOOT_M}]),
    ("forward two feet six inches", [{"distance_m": 2.5 * FOOT_M}]),
    ("wait a minute and a half", [{"duration_s": 90}]),
    ("don't turn left turn right ten degrees", [{"turn_deg": -10}]),
    ("turn around to the right", [{"turn_deg": -180}]),
    ("turn around and go back five feet", [{"turn_deg": 180}, {"distance_m": 5 * FOOT_M}]),
    ("go right up to the chair", [{"target": "chair"}]),
    ("go one meter toward the chair", [{"action": "turn", "target": "chair"}, {"distance_m": 1}]),
    ("follow me", [{"action": "follow", "target": "person"}]),
    ("take a photo after you back up a meter", [{"distance_m": -1}, {"action": "take_picture"}]),
    ("to your right move um, thirty degrees", [{"turn_deg": -30}]),
    ("turn to the right and ninety degrees", [{"turn_deg": -90}]),
    ("right ten degrees, i'm sorry, left ten degrees", [{"turn_deg": 10}]),
    ("move forward another foot", [{"distance_m": FOOT_M}]),
    ("mhm give me a visual", [{"action": "take_picture"}]),
    ("let me see what you're seeing", [{"action": "take_picture"}]),
    ("take a picture straight ahead", [{"action": "take_picture"}]),
    ("move straight back a foot", [{"distance_m": -FOOT_M}]),
    ("turn and face east", [{"heading": "east"}]),
    ("can you face north please", [{"heading": "north"}]),
    ("left ninety degrees and take a photo", [{"turn_deg": 90}, {"action": "take_picture"}]),
    ("go to the mail room then come back", [{"place": "mail room"}, {"place": "start"}]),
]
DRIVING = [
    ("Go 2 meters a second.", [{"speed_mps": 2, "distance_m": None}]),
    ("Speed up to 30 miles an hour.", [{"speed_mps": 13.41}]),
    ("Turn left and stay on this road.", [{"turn_deg": 90}]),
    ("Go straight and stop at the stop sign.", [{"action": "stop", "landmark": "stop_sign"}]),
    ("Stop right behind the truck.", [{"target": "truck", "relation": "behind"}]),
    ("Cross the street when it's clear.", [{"action": "move_forward"}]),
    ("Stop for ten seconds and then carry on.", [{"duration_s": 10}, {"action": "move_forward"}]),
    ("Actually, never mind, just stop.", [{"action": "stop"}]),
    ("Back up two meters, then turn around.", [{"distance_m": -2}, {"turn_deg": 180}]),
    ("Go back to where you started.", [{"place": "start"}]),
    (
        "Follow the man in the red jacket.",
        [{"action": "follow", "target": "man in the red jacket"}],
    ),
    ("Take the second left.", [{"turn_deg": 90, "count": 2}]),
    ("Get into the right lane.", [{"action": "change_lane", "side": "right", "turn_deg": None}]),
    ("Pull over on the right.", [{"action": "pull_over", "side": "right", "turn_deg": None}]),
    ("That is my friend. Stop next to him.", [{"action": "go_to", "relation": "beside"}]),
    ("turn left no right at the light", [{"turn_deg": -90, "landmark": "traffic_light"}]),
    ("pull over on the right sorry left", [{"action": "pull_over", "side": "left"}]),
    ("pull over after the light", [{"action": "move_forward"}, {"action": "pull_over"}]),
    ("pull over I feel sick", [{"action": "pull_over"}]),
    ("move over one lane to the right", [{"action": "change_lane", "side": "right"}]),
    ("you're going too fast", [{"speed_share": 0.5}]),
    ("pull over to the right", [{"action": "pull_over", "side": "right"}]),
    ("pull to the left", [{"action": "pull_over", "side": "left"}]),
    ("make a u-turn and drive in the opposite direction", [{"turn_deg": 180}]),
    ("pull over before the van on the left", [{"relation": "before"}]),
    ("make a right to follow the bus", [{"turn_deg": -90}, {"action": "follow"}]),
    ("park to the right of that car", [{"relation": "beside", "side": "right"}]),
    ("Left lane, please.", [{"action": "change_lane", "side": "left"}]),
    ("Return to the right lane.", [{"action": "change_lane", "side": "right"}]),
    ("Remain in this lane.", [{"action": "keep_lane"}]),
    ("Turn left into the right lane.", [{"turn_deg": 90}]),
    ("Move left to get around the bus.", [{"action": "go_round"}]),
    ("Slow down for the speed bump.", [{"speed_share": 0.5}]),
    ("Move from the left lane to the right lane.", [{"action": "change_lane", "side": "right"}]),
    ("Go round the bus when it's clear.", [{"action": "go_round"}]),
    (
        "Straight at the first light and left at the second one.",
        [{}, {"turn_deg": 90, "count": None}],
    ),
    ("The left lane is closed, so move right.", [{"action": "change_lane", "side": "right"}]),
    ("Overtake the bus.", [{"action": "go_round", "target": "bus"}]),
]


@pytest.mark.parametrize(("text", "legs"), SPOKEN)
def test_speech_to_a_robot(text, legs):
    assert_reads(INDOOR, text, legs)


@pytest.mark.parametrize(("text", "legs"), DRIVING)
def test_a_passengers_words(text, legs):
    assert_reads(DOMAIN, text, legs)


@pytest.mark.parametrize(
    ("domain", "text"), [(INDOOR, t) for t, _ in SPOKEN] + [(DOMAIN, t) for t, _ in DRIVING]
)
def test_what_it_says_back_reads_the_same(domain, text):
    command = read_command(domain, text)
    words = " ".join(leg.in_words(domain) for leg in command.legs).replace(". ", ", then ")
    assert_reads(domain, words, command.reading(domain))


def test_a_repeat_that_may_be_two_moves_is_a_question():
    text = "move forward two feet move forward two feet"
    command, asked = read_command(INDOOR, text), question(INDOOR, text)
    for answer, count in (("once", 1), ("twice", 2)):
        reading = answered(INDOOR, command, asked, answer).reading(INDOOR)
        assert sum(leg["distance_m"] for leg in reading) == pytest.approx(count * 2 * FOOT_M)


def test_a_slip_is_mended_but_no_real_word():
    assert_reads(DOMAIN, "trun left", [{"turn_deg": 90}])
    for text in ("turn lift", "go strange", "burn left"):
        assert not read_command(DOMAIN, text).is_understood


def test_a_remark_is_left_aside_and_named():
    command = read_command(DOMAIN, "Pull over. I want to buy some flowers.")
    assert command.in_words(DOMAIN) == 'Pull over. I leave aside "I want to buy some flowers".'


@pytest.mark.parametrize(
    "text",
    [
        "Go straight. We need to turn left at some point.",
        "Go straight unless the shop is open.",
        "Do not follow that car.",
        "Don't back up.",
        "no need to pull over",
        "no faster",
        "go forward two feet no photo",
        "go forward two feet no more",
        "take a picture to your left",
        "turn left ninety degrees no three feet",
        "go forward and to the right three feet",
        "call this the kitchen I mean the lab",
    ],
)
def test_words_that_change_the_order_are_never_dropped(text):
    assert not read_command(DOMAIN, text).is_understood


def test_it_does_not_offer_what_was_refused():
    assert "pull over" not in question(DOMAIN, "don't pull over").choices
    assert question(DOMAIN, "Skip this left.").choices != ("turn left",)


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("front desk", "front desk"),
        ("left wing", "left wing"),
        ("mailroom", "mail room"),
        ("room two oh four", "room 204"),
    ],
)
def test_a_known_place_is_meant_whatever_it_sounds_like(said, name):
    (leg,) = read_command(INDOOR, f"go to the {said}", [name]).legs
    assert (leg.place, leg.target) == (name, "")


def test_it_names_the_reading_that_it_took():
    said = read_command(DOMAIN, "Turn right after the light.").in_words(DOMAIN)
    assert said == "Go straight at the traffic light. Then turn right at the intersection."


def test_a_refusal_quotes_the_words_as_typed_and_offers_what_is_near():
    asked = question(DOMAIN, "Turn left at Joe's Bakery")
    assert "Joe's Bakery" in asked.text
    lanes, ground = (question(DOMAIN, t) for t in ("Straddle the lane", "Back up a smidgen or so"))
    assert lanes.category != Category.TARGET
    assert lanes.choices != ground.choices
