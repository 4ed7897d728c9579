"""Saying it back, the pace, corrections to a running command, and looking round for a target."""

from dataclasses import replace

import pytest

from common import DOMAIN, scene
from standins.mission import Run
from wary.mission import messages as m
from wary.mission.state import Phase
from wary.profile import load_profile
from wary.scene import COLOURS, SeenObject

ROBOT = load_profile(
    "default",
    {
        "executor.max_speed_mps": 1.0,
        "executor.reverse_mps": 0.3,
        "topics.scan": "scan",
        "mission.first_seek_m": 10,
    },
)


def car(colour, left_m):
    box = (0.45 - left_m / 20, 0.45, 0.55 - left_m / 20, 0.55)
    seen = SeenObject("car", box, 0.9, 1, True, (), 10, left_m, 1.8)
    return replace(seen, colours=tuple(float(own == colour) for own in COLOURS))


CARS = scene(objects=(car("red", 3), car("white", -3)))


def under_way(command, seen=CARS):
    run = Run(seen, command, ROBOT)
    assert isinstance(run.plan(run.last.leg.in_words(DOMAIN)), m.Follow)
    return run


def said(run):
    return [own.text for own in run.effects if isinstance(own, m.Turn) and own.kind == "reading"]


def test_it_says_what_it_understood_before_it_looks():
    run = Run(scene(), "uh back up three feet, then face north at 5 m/s", ROBOT)
    (words,) = said(run)
    assert words.startswith("I understand: Back up 0.91 m. Then turn to face north")
    assert "no faster than 1 m/s" in words
    assert "north is the way that I faced at the start" in words
    kinds = [getattr(own, "kind", type(own)) for own in run.effects]
    assert kinds.index("reading") < kinds.index(m.Observe)


def test_a_skill_that_the_robot_lacks_is_refused_before_the_first_leg():
    run = Run(scene(), "Go 2 m, then back up 1 m.")
    assert run.state.status == 'I cannot do "Back up 1 m": no lidar shows me the ground behind.'
    assert not any(isinstance(own, m.Observe) for own in run.effects)


def test_a_pace_of_its_own_outlasts_its_command():
    run = Run(scene(), "Slow down.", ROBOT)
    assert run.send(m.Commanded("Go 2 m.")).leg.speed_mps == 0.5


def test_slower_changes_the_running_command_and_keeps_it():
    run = under_way("Go 5 m, then go to the red car.")
    count = len(run.effects)
    run.send(m.Commanded("slower"))
    assert (run.state.phase, run.state.corrected_mps) == (Phase.EXECUTING, 0.5)
    assert [leg.speed_mps for leg in run.state.command.legs] == [0.5, 0.5]
    assert m.Abandon() not in run.effects[count:]


def test_keep_going_changes_nothing():
    run = under_way("Go to the red car.")
    before = run.state
    run.send(m.Commanded("keep going"))
    assert run.state == before


@pytest.mark.parametrize("words", ["no, the other one", "No, the white one!"])
def test_a_correction_takes_the_other_target(words):
    run = under_way("Stop behind the red car, then back up 1 m.")
    count = len(run.effects)
    leg = run.send(m.Commanded(words)).leg
    assert (leg.relation, leg.aim[1], len(run.state.command.legs)) == ("behind", -3, 2)
    assert m.Abandon() in run.effects[count:]


def test_it_says_which_target_a_correction_has_left_it_with():
    run = under_way("Stop behind the red car.")
    run.send(m.Commanded("no, the other one"))
    readings = [e.text for e in run.effects if isinstance(e, m.Turn) and e.kind == "reading"]
    assert readings[-1].endswith(" That is the white one on the right.")


def test_it_turns_once_round_for_a_target_and_then_says_so():
    run, turned_deg = Run(scene(), "Go to the red car.", ROBOT), 0
    while isinstance(run.last, m.MakePlan):
        turned_deg += run.last.leg.turn_deg
        run.send(m.Replied(run.plan(run.last.leg.in_words(DOMAIN)).request, ("done", "")))
    assert turned_deg == pytest.approx(360)
    assert run.state.status == "I see no red car. Should I look again?"


def test_a_picture_is_the_look_that_was_just_taken():
    run = Run(scene(stamp_s=7.0), "take a photo", ROBOT)
    (turn,) = (own for own in run.effects if getattr(own, "kind", "") == "picture")
    assert (turn.scene.stamp_s, run.state.status) == (7.0, "I took the picture.")
