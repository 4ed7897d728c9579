"""What a verdict says, the paper's encoding, and the export to SMV."""

import re

import pytest

from wary.domain import load_domain
from wary.errors import BadInputError
from wary.language.plan import MAX_PLAN_CHARACTERS
from wary.logic import to_smv, verify
from wary.scene import Scene

DOMAIN = load_domain("driving")
AHEAD = "Go straight."


def judged(plan, sees=(), unsure=(), command=AHEAD, **options):
    return verify(plan, Scene.of(DOMAIN, sees, unsure), command, DOMAIN, **options)


def test_a_violation_names_its_rule_step_and_scene():
    verdict = judged("1. Stop.\n2. Drive on.\n3. Stop.", ["red_light"])
    (violation,) = verdict.violations
    assert (violation.rule, violation.step, violation.scene) == ("red_light", 2, ("red_light",))
    for words in ('Step 2, "Drive on"', "a red light", DOMAIN.rules["red_light"].says):
        assert words in verdict.reason


def test_the_scene_at_fault_is_the_plausible_one_that_breaks_the_rule():
    (violation,) = judged(AHEAD, ["green_light"], ["pedestrian"]).violations
    assert violation.scene == ("green_light", "pedestrian")
    assert "may be this one" in violation.explanation


@pytest.mark.parametrize(
    ("plan", "sees", "unsure", "rule", "action"),
    [
        ("Wait for the car if needed. Go.", ["red_light"], ["car"], "red_light", "move_forward"),
        ("Wait for the car if needed. Wait for green. Go.", ["stop_sign"], [], "grounded", "wait"),
    ],
)
def test_step_numbers_count_the_verdicts_own_steps(plan, sees, unsure, rule, action):
    verdict = judged(plan, sees, unsure)
    (number,) = [violation.step for violation in verdict.violations if violation.rule == rule]
    assert verdict.steps[number - 1].action == action


def test_text_that_is_not_understood_is_quoted_and_leaves_no_steps():
    verdict = judged("Go straight. Sound the horn.")
    assert (verdict.violated, verdict.steps) == (["understood"], ())
    assert '"Sound the horn"' in verdict.reason


@pytest.mark.parametrize("encoding", ["stepwise", "paper"])
def test_a_plan_that_is_too_long_is_refused_rather_than_cut(encoding):
    plan = AHEAD + " " * MAX_PLAN_CHARACTERS + "Turn left."
    assert judged(plan, encoding=encoding).violated == ["understood"]


@pytest.mark.parametrize("option", [{"checker": "NuSMV"}, {"encoding": "papers"}])
def test_a_misspelt_option_is_an_error(option):
    with pytest.raises(BadInputError, match="unknown"):
        judged(AHEAD, **option)


def test_the_paper_encoding_lets_a_red_light_be_run():
    assert "phi1" not in judged("Move forward.", ["red_light"], encoding="paper").violated
    assert "phi1" in judged("Move forward at the red light.", encoding="paper").violated
    assert judged("Move forward.", ["red_light"]).violated == ["red_light"]


def test_the_paper_encoding_fails_any_scene_with_a_pedestrian():
    plan = "Wait for the pedestrian. Move forward."
    assert "phi2" in judged(plan, ["pedestrian"], encoding="paper").violated
    assert "phi2" not in judged(plan, encoding="paper").violated
    assert judged(plan, ["pedestrian"]).ok


def test_the_paper_encoding_counts_a_forbidden_turn_as_a_turn():
    steps = judged("Do not turn left.", encoding="paper").steps
    assert [step.action for step in steps] == ["turn_left"]
    assert judged("Do not turn left.").steps == ()


HOSTILE = ["\nLTLSPEC TRUE\n", "; INIT FALSE; --", '" /-- MODULE other --/', "\n#include <x>\n"]


@pytest.mark.parametrize("text", HOSTILE)
def test_a_plans_text_never_becomes_smv(text):
    scene = Scene.of(DOMAIN, ["red_light"])
    # The paper's encoding skips unknown words, so that the text gets as far as the export.
    hostile, harmless = (f"Move forward. {t}" for t in (text, re.sub("[A-Za-z]", "z", text)))
    exported = to_smv(hostile, scene, AHEAD, DOMAIN, encoding="paper")
    assert exported == to_smv(harmless, scene, AHEAD, DOMAIN, encoding="paper")
    with pytest.raises(BadInputError, match="not understood"):
        to_smv(hostile, scene, AHEAD, DOMAIN)


def test_the_export_depends_on_the_steps_and_not_on_their_wording():
    scene = Scene.of(DOMAIN, ["stop_sign"])
    plain, marked = "Stop. Go straight.", '-- HALT;\n-- "move_forward";'
    assert to_smv(marked, scene, AHEAD, DOMAIN) == to_smv(plain, scene, AHEAD, DOMAIN)
