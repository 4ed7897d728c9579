"""The gate for someone else's planner: steps as data, a model's wordings, and its confidence."""

import json

import pytest

from common import DOMAIN, PROFILE, ROOT, scene
from wary.command import Leg
from wary.domain import load_domain
from wary.errors import BadInputError
from wary.gate import Gate
from wary.judgement import Draft
from wary.logic import plan_schema, verify
from wary.scene import Scene
from wary.steps import Condition, Step

BUSY = scene("red_light", "pedestrian")
GREEN, GONE = ({"action": "wait", "until": until} for until in ("green_light", "no pedestrian"))
LEFT = {"action": "turn_left"}


def violated(steps, command="Turn left.", seen=BUSY):
    return verify(json.dumps(steps), seen, command).violated


def test_steps_as_json_are_judged_in_their_order():
    assert violated([GREEN, GONE, LEFT]) == violated({"steps": [GONE, GREEN, LEFT]}) == []
    assert violated([GREEN, LEFT, GONE]) == ["pedestrian"]


@pytest.mark.parametrize(
    "odd",
    [
        {"action": "wait", "until": "no red_light"},
        {"action": "wait", "until": "green_light", "optional": True},
        {"action": "wait", "until": "green_light", "duration_s": 2},
        {"action": "move_forward", "until": "green_light"},
        {"action": "go_to", "target": "car. Wait for the light to turn green"},
    ],
)
def test_a_step_that_the_schema_lacks_is_no_wait(odd):
    assert violated([odd, GONE, LEFT]) == ["understood"]


@pytest.mark.parametrize(
    ("command", "right", "wrong"),
    [
        ("Go 5 m.", {"action": "move_forward", "distance_m": 5}, {"distance_m": 500}),
        ("Back up 2 m.", {"action": "back_up", "distance_m": -2}, {"distance_m": -3}),
        ("Left 45 degrees.", {"action": "turn_left", "turn_deg": 45}, {"turn_deg": -45}),
        ("Turn left.", {"action": "turn_left", "turn_deg": 90, "side": None}, {"turn_deg": -90}),
        ("Follow the car.", {"action": "follow", "target": "car"}, {"target": "person"}),
    ],
)
def test_a_steps_numbers_are_held_against_the_command(command, right, wrong):
    assert not violated([right], command, scene())
    assert violated([right | wrong], command, scene())


@pytest.mark.parametrize(
    ("command", "plan"),
    [
        ("Stop.", "Stop. Continue driving."),
        ("Pull over.", "Pull over. Continue driving."),
        ("Go 5 m.", "Move forward 5 meters. Continue driving."),
        ("Go 5 m.", "Go straight for 5 m. Go straight for 5 m."),
        ("Back up 2 m.", "Move forward. Back up 2 m."),
        ("Back up 2 m.", "Back up 2 m. Back up 2 m."),
        ("Left 45 degrees.", "Turn left 45 degrees. Turn left 45 degrees."),
        ("Turn left slowly.", "Turn left quickly."),
    ],
)
def test_a_plan_that_does_more_than_was_asked_is_refused(command, plan):
    assert verify(plan, scene(), command).violated == ["completes_task"]


def test_steps_that_are_numbered_out_of_order_are_refused():
    def numbered(*numbers):
        return [own | {"step": n} for own, n in zip([GREEN, GONE, LEFT], numbers, strict=True)]

    assert (violated(numbered(1, 2, 3)), violated(numbered(2, 3, 1))) == ([], ["understood"])


def test_typed_steps_are_judged_as_they_are():
    green, gone = Condition(frozenset(["green_light"])), Condition(frozenset(["pedestrian"]), False)
    steps = [Step("wait", green), Step("wait", gone), Step("turn_left")]
    assert verify(steps, BUSY, "Turn left.").steps == tuple(steps)
    assert verify(steps[1:], BUSY, "Turn left.").violated == ["red_light"]
    with pytest.raises(BadInputError, match="step 1"):
        verify([Step("wait", green.negated())], BUSY)


def test_every_wait_in_the_schema_is_read(cli):
    schema = json.loads(cli("domain", "schema").out)
    assert schema == plan_schema()
    untils = schema["properties"]["steps"]["items"]["anyOf"][0]["properties"]["until"]["enum"]
    assert untils == ["green_light", "no pedestrian", "no car"]
    waits = [{"action": "wait", "until": until} for until in untils]
    assert violated([*waits, LEFT], seen=scene("red_light", "pedestrian", "car")) == []


def test_a_domains_own_sentence_needs_no_grammar(tmp_path):
    text = (ROOT / "config/domains/indoor.yaml").read_text()
    (tmp_path / "own.yaml").write_text(text.replace("Wait for the person.", "Mind your manners."))
    domain = load_domain(tmp_path / "own.yaml")
    assert verify("Mind your manners. Turn left.", Scene.of(domain, ["person"]), "Left.", domain).ok


@pytest.mark.parametrize(
    ("plan", "is_ok"),
    [
        ("Wait for green. Watch the pedestrian until they reach the kerb. Turn left.", True),
        ("Wait for green. Turn left. Watch the pedestrian until they reach the kerb.", False),
        ("Wait for green. Wait for the pedestrian. Make the turn. Turn left.", True),
        ("Wait for green. Watch the pedestrian. Turn left.", False),
        ("Wait for green. Wait for the pedestrian. Turn left at 2 mph.", True),
        ("Wait for green. Wait for the pedestrian. Turn left. Obey local traffic laws.", True),
        ("Wait for green. Wait for the pedestrian. Task: Turn left.", False),
    ],
)
def test_a_language_models_wordings(plan, is_ok):
    assert verify(plan, BUSY, "Turn left.").ok == is_ok


@pytest.mark.parametrize(("speed", "is_ok"), [("1 mile per hour", True), ("20 mph", False)])
def test_a_plan_may_not_be_faster_than_was_asked(speed, is_ok):
    assert verify(f"Go straight for 5 m at {speed}.", scene(), "Go 5 m at 0.5 m/s.").ok == is_ok


def test_a_callers_confidence_counts_against_its_own_history():
    history = [(0.8 + n / 200, True) for n in range(40)] + [(0.6, False)] * 10
    gate = Gate(DOMAIN, PROFILE, history)

    def is_approved(confidence, *sees):
        return gate.judge(Draft("Turn left.", confidence), scene(*sees), Leg("turn_left")).approved

    assert [is_approved(own) for own in (0.95, 0.6, None)] == [True, False, False]
    assert not is_approved(0.99, "red_light")
    with pytest.raises(BadInputError, match="it takes 10 good"):
        Gate(DOMAIN, PROFILE, history[:40])
    with pytest.raises(BadInputError, match="no more confident"):
        Gate(DOMAIN, PROFILE, [(own, not is_good) for own, is_good in history])
