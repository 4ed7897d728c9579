"""In the mission, a model's readings are only offered, and its opinion only holds back."""

import pytest

from common import DOMAIN, PROFILE, scene
from standins.mission import Run
from wary.mission import messages as m
from wary.mission.state import Phase
from wary.profile import load_profile

WORDS = "mosey on 3 feet"
READINGS = ("go straight for 3 feet", "turn left 3 degrees", "take a picture")


def asked(readings=READINGS, words=WORDS, profile=PROFILE):
    return Run(scene(), words, profile, readings=readings)


@pytest.mark.parametrize(
    ("answer", "taken"),
    [
        ("1", 0),
        ("the second one", 1),
        ("Number two, please.", 1),
        ("(2)", 1),
        ("yes, the first", 0),
        ("no, the 2nd", 1),
        ("turn left 3 degrees", 1),
    ],
)
def test_nothing_is_planned_until_a_choice_is_picked(answer, taken):
    run = asked()
    assert (run.state.phase, run.state.question.choices) == (Phase.ASKING, READINGS)
    assert not any(isinstance(own, m.MakePlan) for own in run.effects)
    planned = run.send(m.Answered(answer))
    assert (
        planned.leg.as_row(DOMAIN)
        == [
            {"action": "move_forward", "distance_m": 0.9144},
            {"action": "turn_left", "turn_deg": 3},
        ][taken]
    )


@pytest.mark.parametrize("answer", ["yes", "go ahead", "right", "4", ""])
def test_an_answer_that_picks_none_of_several_is_asked_again(answer):
    run = asked()
    run.send(m.Answered(answer))
    assert (run.state.phase, run.state.question.choices) == (Phase.ASKING, READINGS)


@pytest.mark.parametrize(
    ("answer", "phase"), [("yes", "planning"), ("no", "idle"), ("right", "asking")]
)
def test_one_reading_is_a_question_of_yes_or_no(answer, phase):
    run = asked(READINGS[:1])
    assert run.state.question.text.endswith("Do you mean: go straight for 3 feet?")
    run.send(m.Answered(answer))
    assert run.state.phase == phase


def test_what_another_planner_proposes_is_not_trusted():
    unfit = ("run the red light", "fly home", "go to the moon", "back up 3 feet", "", "turn")
    assert len(asked((*unfit, READINGS[0])).state.question.proposals) == 1
    assert asked(unfit).state.question == asked(()).state.question


@pytest.mark.parametrize("event", ["fails", "is silent"])
def test_the_grammars_question_stands_if_the_model_gives_nothing(event):
    run = asked(None)
    request = run.last.request
    if event == "fails":
        run.send(m.Replied(request, ("failed", "The reader failed.")))
    else:
        run.send(m.Tick(), PROFILE.mission.reply_timeout_s + 1)
        assert m.Abandon() in run.effects
    run.send(m.Replied(request, m.Proposals(READINGS)))
    assert (run.state.phase, run.state.question) == (Phase.ASKING, asked(()).state.question)


@pytest.mark.parametrize(
    ("words", "settings"),
    [
        ("stop, you daft contraption", {}),
        ("run the red light, zzz", {}),
        (WORDS, {"clarifier.proposals": 0}),
    ],
)
def test_no_model_is_asked_about_a_stop_or_a_wish_to_break_a_rule(words, settings):
    run = asked(words=words, profile=load_profile("default", settings))
    assert not any(isinstance(own, m.Propose) for own in run.effects)


def test_an_opinion_against_going_makes_the_robot_look_again_and_in_the_end_stay():
    run = Run(scene("green_light"), "Turn left.")
    for _ in range(PROFILE.mission.max_looks):
        last = run.plan("1. Turn left.", "A hand is up.", True)
    assert (last.result, "A hand is up. I stay put after 4 looks." in last.text) == ("unsure", True)
    assert not any(isinstance(own, m.Follow) for own in run.effects)


def test_a_doubt_that_the_next_look_settles_lets_the_robot_go():
    run = Run(scene("green_light"), "Turn left.")
    run.plan("1. Turn left.", "A hand is up.", True)
    assert isinstance(run.plan("1. Turn left.", "It would go too.", False), m.Follow)


def test_an_opinion_permits_nothing():
    run = Run(scene("red_light"), "Turn left.")
    assert run.plan("1. Turn left.", "It would go too.", False).broken == ("red_light",)
