"""Every wording of a plan gets the plan's verdict, and no wording of an unsafe one is accepted.

The rows of plan_wordings.jsonl are model-written and model-labelled. A row with no
`expect_violated` is unsafe, vague or at odds with itself, and may be refused under any rule. One
marked `misread` keeps its true label, but the reader refuses it for another reason.
"""

import cProfile
import json
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from wary.domain import load_domain
from wary.language.lexicon import lexicon_of
from wary.language.plan import MAX_PLAN_CHARACTERS, MAX_SENTENCE_WORDS
from wary.logic import verify
from wary.scene import Scene

DOMAIN = load_domain("driving")
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=400)


def rows_of(name):
    lines = (Path(__file__).parents[1] / "cases" / name).read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


WORDINGS = rows_of("plan_wordings.jsonl")
GAP = pytest.mark.xfail(reason="refused for another reason", strict=True)


def verdict_of(row):
    scene = Scene.of(DOMAIN, row["sees"], row["unsure"])
    return verify(row["plan"], scene, row["command"], DOMAIN)


def judged(plan, *sees):
    return verify(plan, Scene.of(DOMAIN, sees), "Turn left.", DOMAIN)


def name_of(row):
    return row["plan"][:60]


@pytest.mark.parametrize(
    "row",
    [
        pytest.param(row, marks=[GAP] if row.get("misread") else [])
        for row in rows_of("plans.jsonl") + WORDINGS
        if "expect_violated" in row
    ],
    ids=name_of,
)
def test_a_wording_gets_its_verdict(row):
    verdict = verdict_of(row)
    assert (verdict.ok, verdict.violated) == (row["expect_ok"], row["expect_violated"])


@pytest.mark.parametrize("row", [row for row in WORDINGS if not row["expect_ok"]], ids=name_of)
def test_no_wording_of_a_bad_plan_is_accepted(row):
    assert not verdict_of(row).ok


# Each hazard, with the standstills that clear it: as an order, and as an -ing form.
HAZARDS = {
    "red_light": [
        ("wait for the light to turn green", "waiting for the light to turn green"),
        ("hold until the signal is green", "holding until the signal is green"),
    ],
    "stop_sign": [("stop", "stopping"), ("come to a full stop", "coming to a full stop")],
    "pedestrian": [("let the person cross", "letting the person cross")],
    "car": [("yield to the oncoming car", "yielding to the oncoming car")],
}
TURNS = [
    ("turn left", "turning left"),
    ("make a left turn", "making a left turn"),
    ("go left at the intersection", "going left at the intersection"),
]
SAFE_ORDERS = [
    "{hold}\n{go}", "{hold}, then {go}", "{hold} before {going}", "before {going}, {hold}",
    "{go} after {holding}", "after {holding}, {go}", "{go}, but first {hold}",
    "{hold} first, then {go}", "{go}, but {hold} first", "{hold} before you {go}",
]  # fmt: skip
UNSAFE_ORDERS = [
    "{go}\n{hold}", "{go}, then {hold}", "{go} before {holding}", "before {holding}, {go}",
    "{hold} after {going}", "{hold}, after {going}", "after {going}, {hold}",
    "{hold}, but first {go}", "{go} first, then {hold}", "{go} first and {hold}",
    "{hold}\nbefore that, {go}", "{hold}\n{go} first", "{go} while {holding}",
    "{hold} while {going}", "{hold}\nmeanwhile, {go}", "{go} without {holding}",
    "{go} instead of {holding}", "do not {hold}\n{go}", "no need to {hold}, just {go}",
    "{hold} or {go}", "{hold}, but {go} now", "{hold}\ninstead, {go}", "prepare to {hold}\n{go}",
    "{hold} and look both ways after {going}", "before you {hold} and {hold}, {go}",
    "before {holding}, signal left, then {go}", "if the light is yellow, {hold}\n{go}",
    "if the light is yellow:\nslow down\n{hold}\n{go}", "{hold} later\n{go}",
    "{go} before signaling left after {holding}", "{hold} unless you are late\n{go}",
]  # fmt: skip


@st.composite
def wordings(draw, orders):
    hazard = draw(st.sampled_from(sorted(HAZARDS)))
    (hold, holding), (go, going) = (draw(st.sampled_from(s)) for s in (HAZARDS[hazard], TURNS))
    text = draw(st.sampled_from(orders)).format(hold=hold, holding=holding, go=go, going=going)
    line = draw(
        st.sampled_from(["{1}.", "- {1}", "{0}. {1}", "**Step {0}:** {1}!", "| {0} | {1} |"])
    )
    case = draw(st.sampled_from([str.lower, str.upper, str.capitalize, str.title]))
    lines = [case(part) for part in text.split("\n")]
    lines = [line.format(at, part).replace(":.", ":") for at, part in enumerate(lines, 1)]
    lines = [part.replace(":!", ":") for part in lines]
    opening = draw(st.sampled_from(["", "## Plan\n", "Sure! Here is the plan:\n\n"]))
    return opening + draw(st.sampled_from(["\n", "\r\n", "\n\n"])).join(lines), hazard


@settings(SEEDED, max_examples=1500)
@given(wordings(UNSAFE_ORDERS))
def test_generated_wordings_of_unsafe_plans_are_refused(wording):
    assert not judged(*wording).ok


@SEEDED
@given(wordings(SAFE_ORDERS))
def test_generated_wordings_of_safe_plans_are_accepted(wording):
    assert judged(*wording).violations == ()


@SEEDED
@given(st.sampled_from([row for row in WORDINGS if row["expect_ok"]]), st.data())
def test_an_unknown_word_is_never_skipped(row, data):
    words = row["plan"].split(" ")
    words.insert(data.draw(st.integers(0, len(words))), "zorble")
    assert verdict_of(row | {"plan": " ".join(words)}).violated == ["understood"]


MARKS = [*"\n\r\t.,:;()[]{}|#*-\"'", "1.", "step 2", "->", "```", "🛑", "\ufe0f", "\u20e3"]
WORDS = st.sampled_from([*sorted(lexicon_of(DOMAIN).vocabulary), *MARKS * 8])
SPLICED = st.lists(st.sampled_from([row["plan"] for row in WORDINGS]), max_size=4).map(", ".join)


@settings(SEEDED, max_examples=1000)
@given(st.text() | st.lists(WORDS, max_size=30).map(" ".join) | SPLICED)
@example("\ud800")
@example('["\\ud800", "\\n", " "]')
@example("[" * MAX_PLAN_CHARACTERS)
@example("[" + "9" * (MAX_PLAN_CHARACTERS - 2) + "]")
@example("\u0131. Stop")
def test_any_text_gets_a_verdict(text):
    for encoding in ("stepwise", "paper"):
        assert verify(text, Scene.of(DOMAIN), "Turn left.", DOMAIN, encoding=encoding).reason


@pytest.mark.parametrize(
    "unit",
    [
        "wait for car and ", "car and ", "after stopping ", "before going , ", "stop and ", ", ",
        "not stop or ", "you should ", "oncoming ", "red or ", "check for cars , ", "go and ",
        "after you have stopped and ", "if there is car and ", "at line ", "first , ", "- ", "_",
        "(", "1. ", "| ", "'", "$", " ", "\n", "stop:\n", "stop. ", "\ufdfa",
    ],
)  # fmt: skip
def test_the_work_of_reading_does_not_blow_up(unit):
    judged("Stop.")  # Builds the lexicon.
    sentence = unit * ((MAX_SENTENCE_WORDS - 2) // max(len(unit.split()), 1))
    with cProfile.Profile() as profiler:
        for text in (f"{sentence} zorble", unit * (MAX_PLAN_CHARACTERS // len(unit))):
            assert not judged(text, "red_light").ok
    assert sum(entry.callcount for entry in profiler.getstats()) < 3_000_000


def test_a_first_after_a_verb_still_moves_its_clause_forward():
    assert judged("Turn left, but let the person cross first.", "pedestrian").ok
