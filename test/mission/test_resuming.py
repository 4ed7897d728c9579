"""What is left of a command that was broken off."""

import pytest

from common import PROFILE, scene
from standins.mission import Run
from wary.mission import messages as m
from wary.mission.resuming import offer_of
from wary.mission.state import Phase
from wary.profile import with_overrides

TWO_LEGS = "Go straight for 8 meters, then turn left 90 degrees."


def broken_off(footing, command=TWO_LEGS, plan="Go straight."):
    run = Run(scene(), command)
    run.followed = run.plan(plan)
    run.send(m.Cancelled("Stopped.", "blocked"))
    run.send(m.Placed(run.followed.plan_id, footing))
    return run


def test_on_its_route_it_goes_on_with_the_same_plan_and_then_the_later_legs():
    run = broken_off("on_route")
    assert offer_of(run.state).words == "Go straight for 8 m. Then turn left 90 degrees."
    follow = run.send(m.Resumed())
    assert (follow.plan_id, follow.resumes) == (run.followed.plan_id, True)
    assert follow.request > run.followed.request
    assert run.send(m.Replied(follow.request, ("done", "Done."))).leg.turn_deg == 90
    assert run.state.legs_done == ("Go straight for 8 m.",)


@pytest.mark.parametrize(("footing", "distance_m"), [("unmoved", 8), ("done", None)])
def test_otherwise_the_leg_that_is_due_is_looked_at_and_planned_anew(footing, distance_m):
    wanted = broken_off(footing).send(m.Resumed())
    assert (type(wanted), wanted.leg.distance_m) == (m.MakePlan, distance_m)


@pytest.mark.parametrize(
    ("placed", "why"),
    [("lost", "no longer know where"), ("off_route", "from where I stand"), (None, "to a stop")],
)
def test_elsewhere_it_says_why_not_and_does_not_move(placed, why):
    run = broken_off(placed)
    assert why in offer_of(run.state).refusal
    run.send(m.Resumed())
    assert run.state.phase == Phase.IDLE


def test_an_executor_that_has_started_afresh_knows_of_no_plan():
    run = broken_off("on_route")
    run.send(m.Placed("", "unmoved"))
    assert "turn left 90 degrees" in offer_of(run.state).refusal


def test_a_heading_means_the_same_from_anywhere():
    assert (
        offer_of(broken_off("off_route", "Face north.", "Turn to face north.").state).way
        == "same_leg"
    )


def test_words_that_do_not_drive_leave_it_to_be_resumed_and_a_drive_does_not():
    run = broken_off("on_route")
    for words in ("Stop.", "x" * 999):
        run.send(m.Commanded(words))
        assert offer_of(run.state).way == "same_plan"
    run.send(m.Commanded("Go straight."))
    run.send(m.Replied(run.plan("Go straight.").request, ("done", "Done.")))
    assert offer_of(run.state).words == offer_of(run.state).refusal == ""


def test_an_answer_that_is_not_understood_is_called_so():
    run = Run(scene("green_light"), "Take the turn.")
    run.send(m.Answered("hmm purple"))
    assert run.state.status.startswith('I did not understand the answer "hmm purple". I see')


def test_a_command_that_stayed_unclear_has_replaced_the_earlier_one_all_the_same():
    run = broken_off("on_route")
    run.send(m.Commanded("Stop behind the car."))
    run.send(m.Cancelled("No answer came.", "unclear"))
    assert offer_of(run.state).way is None


@pytest.mark.parametrize(
    ("reverse_mps", "seen", "warns"),
    [(0.3, ["green_light"], True), (0, ["green_light"], False), (0.3, [], False)],
)
def test_the_offer_warns_if_the_robot_may_first_go_backward(reverse_mps, seen, warns):
    profile = with_overrides(PROFILE, {"executor.reverse_mps": reverse_mps})
    run = Run(scene(*seen), "Go straight.", profile)
    followed = run.plan("Go straight.")
    run.send(m.Cancelled("Stopped.", "blocked"))
    run.send(m.Placed(followed.plan_id, "on_route"))
    assert ("I may first back up" in offer_of(run.state).words) == warns
