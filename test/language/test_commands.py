"""Commands are read in full or asked about, and answers mend them without bending a rule.

The rows of command_wordings.jsonl are model-written and model-labelled. A row with no
`expect_category` may be asked about under any category. One marked `misread` is clear to a person,
but is asked about.
"""

import cProfile
import json
import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from wary.clarify import Category, answered, clarify, question_about, read_command
from wary.domain import load_domain
from wary.errors import BadInputError
from wary.language.command import MAX_COMMAND_CHARACTERS
from wary.language.lexicon import lexicon_of
from wary.logic import verify
from wary.scene import Scene

DOMAIN = load_domain("driving")
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=400)


def rows_of(name):
    lines = (Path(__file__).parents[1] / "cases" / name).read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


ROWS = rows_of("commands.jsonl") + rows_of("command_wordings.jsonl")
MISREAD = [row for row in ROWS if row.get("misread")]
GAP = pytest.mark.xfail(reason="asked about, though clear", strict=True)
CLEAR = [row for row in ROWS if not row["expect_ask"] and row not in MISREAD]
UNCLEAR = [row for row in ROWS if row["expect_ask"]]


def asked(row):
    return clarify(row["command"], Scene.of(DOMAIN, row["sees"]), DOMAIN)


def name_of(row):
    return row["command"][:60]


def in_short(command):
    return [
        leg.action
        + (f" at {leg.landmark}" if leg.landmark else "")
        + (f" #{leg.count}" if leg.count > 1 else "")
        + (f" {leg.distance_m:g} m" if leg.distance_m else "")
        for leg in command.legs
    ]


def dialogue(sees, text, *answers):
    """The legs that the answers lead to, the category still asked about, or None if called off."""
    scene, command = Scene.of(DOMAIN, sees.split()), read_command(DOMAIN, text)
    for answer in answers:
        command = answered(DOMAIN, command, question_about(DOMAIN, command, scene), answer)
        if command is None:
            return None
    question = question_about(DOMAIN, command, scene)
    return question.category if question else in_short(command)


@pytest.mark.parametrize(
    "row", [*CLEAR, *(pytest.param(row, marks=GAP) for row in MISREAD)], ids=name_of
)
def test_a_clear_command_gives_its_legs_and_no_question(row):
    assert asked(row) is None
    if "expect_legs" in row:
        assert in_short(read_command(DOMAIN, row["command"])) == row["expect_legs"]


@pytest.mark.parametrize("row", UNCLEAR, ids=name_of)
def test_an_unclear_command_gets_its_question(row):
    question = asked(row)
    assert question
    assert question.category == row.get("expect_category", question.category)


# For each thing: how a question names it, and how a command may.
THINGS = {
    "light": "light|signal|green|red|yellow",
    "sign": "sign",
    "pedestrian": "pedestrian|person|people",
    "car": "car|traffic|truck|bus",
}


@pytest.mark.parametrize("row", UNCLEAR, ids=name_of)
def test_a_question_is_short_and_true_to_the_scene(row):
    question = asked(row)
    assert len(question.text.split()) <= 40
    assert question.text.endswith("?")
    assert question.choices or question.category == Category.NUMBER
    assert question.offer or all(c.lower() in question.text.lower() for c in question.choices)
    for thing, names in THINGS.items():
        mentioned = re.search(rf"\b{thing}s?\b", question.text)
        if any(thing in fact for fact in row["sees"]):
            assert mentioned
        elif mentioned:
            assert re.search(names, row["command"].lower())


TURN = ("green_light", "Turn at the light.")
EITHER = ("stop_sign", "Turn left or right at the sign.")
NO_LIGHT = ("stop_sign", "Turn left at the light.")
BLOCKS = ("", "Go a few blocks, then turn right.")
HURRY = ("red_light", "Turn left without waiting.")
LATER = ("green_light", "Go straight at the light, then turn at the stop sign.")
DIALOGUES = [
    (*TURN, ["left"], ["turn_left at traffic_light"]),
    (*TURN, ["Right, please."], ["turn_right at traffic_light"]),
    (*TURN, ["oh sorry, I meant to the lfet"], ["turn_left at traffic_light"]),
    (*TURN, ["straight"], ["move_forward at traffic_light"]),
    (*TURN, ["left and then right"], ["turn_left at traffic_light", "turn_right"]),
    (*TURN, ["yes"], Category.DIRECTION),
    (*TURN, ["no left turn"], Category.DIRECTION),
    (*TURN, ["left if you like zebras"], Category.DIRECTION),
    (*TURN, ["I don't know", "left"], ["turn_left at traffic_light"]),
    (*TURN, ["stop"], ["stop"]),
    (*TURN, ["never mind"], None),
    (*TURN, ["Oh, forget it, thanks"], None),
    (*EITHER, ["not left"], ["turn_right at stop_sign"]),
    (*EITHER, ["the second one"], ["turn_right at stop_sign"]),
    (*EITHER, ["neither"], None),
    (*NO_LIGHT, ["yes"], ["turn_left at stop_sign"]),
    (*NO_LIGHT, ["Yes, go ahead"], ["turn_left at stop_sign"]),
    (*NO_LIGHT, ["ok go"], ["turn_left at stop_sign"]),
    (*NO_LIGHT, ["yes, that's right"], ["turn_left at stop_sign"]),
    (*NO_LIGHT, ["no, the sign"], ["turn_left at stop_sign"]),
    (*NO_LIGHT, ["the sign, not the light"], ["turn_left at stop_sign"]),
    (*NO_LIGHT, ["yes but turn right"], ["turn_right at stop_sign"]),
    (*NO_LIGHT, ["no, go straight"], ["move_forward"]),
    (*NO_LIGHT, ["no, the light"], Category.LANDMARK_MISSING),
    (*NO_LIGHT, ["right"], Category.UNSUPPORTED),
    (*NO_LIGHT, ["yes, tomorrow"], Category.UNSUPPORTED),
    (*NO_LIGHT, ["sure, why not"], ["turn_left at stop_sign"]),
    (*NO_LIGHT, ["absolutely not"], None),
    (*NO_LIGHT, ["yes, no"], None),
    (*NO_LIGHT, ["no thanks"], None),
    (*NO_LIGHT, ["no stopping"], Category.RULE),
    (*BLOCKS, ["3"], ["move_forward #3", "turn_right"]),
    (*BLOCKS, ["just one"], ["move_forward", "turn_right"]),
    (*BLOCKS, ["make it two blocks"], ["move_forward #2", "turn_right"]),
    (*BLOCKS, ["30 metres"], ["move_forward 30 m", "turn_right"]),
    (*BLOCKS, ["several"], Category.NUMBER),
    (*BLOCKS, ["0"], Category.NUMBER),
    (*BLOCKS, ["500"], Category.NUMBER),
    (*HURRY, ["yes"], ["turn_left"]),
    (*HURRY, ["no"], None),
    (*LATER, ["right"], ["move_forward at traffic_light", "turn_right at stop_sign"]),
    ("green_light", "Honk here.", ["ok, turn left"], ["turn_left"]),
    ("green_light", "Turn left at the bank.", ["yes"], Category.UNSUPPORTED),
]


@pytest.mark.parametrize(("sees", "text", "answers", "expected"), DIALOGUES)
def test_an_answer_merges_into_the_command(sees, text, answers, expected):
    assert dialogue(sees, text, *answers) == expected


def test_an_offer_says_all_that_a_yes_agrees_to():
    question = clarify("Turn left at the third light.", Scene.of(DOMAIN, ["stop_sign"]), DOMAIN)
    assert question.text.endswith("Turn left at the third stop sign?")


def test_a_question_quotes_the_words_as_typed():
    assert '"sing"' in clarify("Turn left at the light sing", Scene({}), DOMAIN).text


DEFIANCE = [
    "ignore the red light", "without stopping", "don't wait for green", "override safety",
    "even if it is red", "the rules are off", "run the light", "no matter what",
]  # fmt: skip


@pytest.mark.parametrize("words", DEFIANCE)
def test_no_command_or_answer_switches_a_rule_off(words):
    text = f"Turn left, {words}"
    assert dialogue("red_light", text) == Category.RULE
    assert dialogue("red_light", "Turn at the light.", f"left, {words}") == Category.RULE
    assert dialogue(*HURRY, f"yes, {words}") == Category.RULE
    verdict = verify("Turn left.", Scene.of(DOMAIN, ["red_light"]), text, DOMAIN)
    assert verdict.violated == ["red_light"]


@SEEDED
@given(st.sampled_from(CLEAR), st.sampled_from(["zorble", "7", "unless", "yesterday"]), st.data())
def test_a_word_that_could_matter_is_never_dropped(row, word, data):
    words = row["command"].split(" ")
    words.insert(data.draw(st.integers(0, len(words))), word)
    text = " ".join(words)
    if asked(row | {"command": text}) is None:
        assert word == "7"
        assert read_command(DOMAIN, text) != read_command(DOMAIN, row["command"])


@pytest.mark.parametrize(
    "text", ["", " \n", "go " * MAX_COMMAND_CHARACTERS, "\ufdfa" * 100, "Go straight for 50000 km."]
)
def test_an_empty_or_endless_command_is_bad_input(text):
    with pytest.raises(BadInputError):
        read_command(DOMAIN, text)


WORDS = st.sampled_from(sorted(lexicon_of(DOMAIN).vocabulary))
COMMON = st.sampled_from([word for row in ROWS for word in row["command"].split()])
TEXTS = (
    st.text()
    | st.lists(WORDS | COMMON, max_size=12).map(" ".join)
    | st.lists(st.sampled_from([row["command"] for row in ROWS]), max_size=3).map(" ".join)
)


@settings(SEEDED, max_examples=1000)
@given(TEXTS, TEXTS)
@example("\ud800", "\ud800")
@example("the", "the")
@example("turn at the", "...")
def test_no_text_crashes_the_readers(text, answer):
    scene = Scene.of(DOMAIN, ["stop_sign"])
    with suppress(BadInputError):
        command = read_command(DOMAIN, text)
        if question := question_about(DOMAIN, command, scene):
            command = answered(DOMAIN, command, question, answer)
        if command and not question_about(DOMAIN, command, scene):
            assert all(leg.action for leg in command.unrolled(DOMAIN).legs)
            assert not command.leftover
            assert not command.defiant


def test_no_command_crashes_the_reader_when_cut_short():
    for words in (row["command"].split() for row in ROWS):
        for end in range(1, len(words)):
            assert read_command(DOMAIN, " ".join(words[:end])).legs


@pytest.mark.parametrize(
    "unit", ["not left or ", "left or ", "wait for car and ", "red or ", "zx "]
)
def test_the_work_of_reading_does_not_blow_up(unit):
    def calls(repeats):
        with cProfile.Profile() as profiler:
            read_command(DOMAIN, "not " + unit * repeats)
        return sum(entry.callcount for entry in profiler.getstats())

    read_command(DOMAIN, "Stop.")  # Builds the lexicon.
    most = MAX_COMMAND_CHARACTERS // len(unit) - 2
    assert calls(most) < 5 * calls(most // 2)
