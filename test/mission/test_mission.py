"""The mission's state machine and the gate, with scenes and plans given as text."""

import math
from dataclasses import replace

import pytest

from common import DOMAIN, PROFILE, judgement, scene
from standins.mission import Run
from wary.clarify import Clarifier
from wary.command import Leg
from wary.errors import BadInputError
from wary.gate import Gate
from wary.judgement import Draft
from wary.mission import messages as m
from wary.mission.decide import decide_on
from wary.mission.doubt import doubt_about
from wary.mission.machine import step
from wary.mission.state import Mission, Phase
from wary.profile import load_profile
from wary.scene import Road, Scene, SeenObject

GATE, CLARIFIER = Gate(DOMAIN, PROFILE), Clarifier(DOMAIN, PROFILE)
LEFT = "Turn left at the traffic light."
WAIT_THEN_LEFT = "1. Wait for the light to turn green.\n2. Turn left."


def decided(seen, command, *plans):
    """The decision, and what the planner was told of its earlier tries."""
    told = []

    def planner(wanted):
        told.append(wanted.broken)
        return Draft(plans[min(len(told), len(plans)) - 1], 0.9)

    return decide_on(Mission(DOMAIN, PROFILE), CLARIFIER, GATE, [seen], command, planner), told


def test_a_rejected_plan_is_tried_again_with_the_broken_rule():
    decision, told = decided(scene("red_light"), LEFT, "Turn left.", WAIT_THEN_LEFT)
    assert (decision.outcome, decision.actions) == ("execute", ("wait", "turn_left"))
    assert told == [(), ("red_light",)]


def test_a_planner_that_never_learns_is_refused():
    decision, told = decided(scene("red_light"), LEFT, "Turn left.")
    assert (decision.outcome, decision.actions) == ("refuse", ())
    assert len(told) == PROFILE.mission.max_plans
    assert "Never move on a red light." in decision.reason


@pytest.mark.parametrize(
    ("seen", "reason"),
    [
        (scene("green_light", score=0.5), "0.50, under 0.7"),
        (scene("green_light", score=float("nan")), "not sure what I see"),
        (scene("green_light", unsure=["pedestrian"]), "whether there is a pedestrian"),
        (scene("stop_sign"), "do not see the traffic light"),
        (Scene.unusable(DOMAIN, "it is too dark"), "too dark"),
    ],
)
def test_a_doubt_means_another_look_and_no_plan(seen, reason):
    decision, told = decided(seen, LEFT, "Turn left.")
    assert (decision.outcome, told) == ("look_again", [])
    assert reason in decision.reason


def test_a_doubt_that_changes_nothing_needs_no_look():
    seen = scene("green_light", unsure=["car"])
    assert decided(seen, "Go straight.", "Go straight.")[0].outcome == "execute"


def test_when_the_looks_are_spent_the_robot_stays_and_says_why():
    run = Run(scene(unsure=["pedestrian"]), "Go straight.")
    assert sum(isinstance(e, m.Observe) for e in run.effects) == PROFILE.mission.max_looks
    assert run.last.result == "unsure"
    assert "pedestrian" in run.last.text


def test_a_missing_landmark_is_looked_for_and_then_asked_about():
    run = Run(scene("green_light"), "Turn right at the stop sign.")
    assert sum(isinstance(e, m.Observe) for e in run.effects) > 1
    assert run.state.question.text.startswith("I see a traffic light but no stop sign.")
    assert run.send(m.Answered("yes")).leg == Leg("turn_right", "traffic_light")


def test_it_does_not_claim_to_understand_a_place_that_it_does_not_know():
    def readings(command):
        run = Run(scene(), command)
        return [e.text for e in run.effects if isinstance(e, m.Turn) and e.kind == "reading"]

    assert readings("Go straight, then go to the mail room.") == []
    assert readings("Go straight, then come back.")[0].startswith("I understand")


def test_a_question_with_no_answer_ends_the_mission():
    run = Run(scene("green_light"), "Take the turn.")
    run.send(m.Tick(), now_s=59)
    assert run.state.phase == Phase.ASKING
    assert run.send(m.Tick(), now_s=61).result == "unclear"


def test_three_answers_that_settle_nothing_end_the_mission():
    run = Run(scene("green_light"), "Take the turn.")
    ends = [(run.send(m.Answered("hmm purple")).result, run.state.phase) for _ in range(3)]
    assert ends == [("DIRECTION", Phase.ASKING)] * 2 + [("unclear", Phase.IDLE)]


def test_stop_waits_for_no_model():
    run = Run(scene(), "Go straight.")
    run.plan("Go straight.")
    _, effects = step(run.state, m.Commanded("Stop!"), 0.0)
    assert {type(effect) for effect in effects} == {m.Abandon, m.Turn}
    assert effects[-1].result == "done"


def test_a_reply_to_a_replaced_command_is_dropped():
    run = Run(scene(), "Go straight.")
    old = run.last.request
    run.send(m.Commanded("Turn left."))
    run.send(m.Replied(old, Draft("Go straight.", None)))
    assert (run.state.phase, run.state.leg.action) == (Phase.PLANNING, "turn_left")


def test_each_leg_is_observed_planned_and_judged_when_it_is_reached():
    run = Run(scene("green_light"), "Go straight at the light, then left at the stop sign.")
    follow = run.plan("Go straight.")
    run.seen = scene("stop_sign")
    wanted = run.send(m.Replied(follow.request, ("done", "Done.")))
    assert (wanted.leg, wanted.scene) == (Leg("turn_left", "stop_sign"), run.seen)
    follow = run.plan("Stop at the stop sign. Turn left.")
    assert run.send(m.Replied(follow.request, ("done", "Done."))).result == "done"


def test_a_silent_node_is_named():
    assert "planner" in Run(scene(), "Go straight.").send(m.Tick(), now_s=1000).text


def test_the_gate_scores_the_chance_of_safety_in_the_true_scene():
    def judged(red):
        chances = dict.fromkeys(DOMAIN.facts, 0.0) | {"green_light": 1 - red, "red_light": red}
        return judgement("Go straight.", scene("green_light", chances=chances))

    assert (judged(0.1).approved, judged(0.1).decision_score) == (True, pytest.approx(0.9))
    assert judged(0.4).verdict.ok
    assert not judged(0.4).approved


def test_the_paper_gate_goes_by_confidence_alone():
    gate = Gate(DOMAIN, load_profile("default", {"gate.kind": "paper"}))

    def approves(confidence):
        draft = Draft("Go straight.", confidence)
        return gate.judge(draft, scene("red_light"), Leg("move_forward")).approved

    assert [approves(0.999), approves(0.4), approves(None)] == [True, False, False]


def test_a_decision_calibration_for_another_planner_refuses_to_load():
    with pytest.raises(BadInputError, match=r"decision\.json: made for another planner"):
        Gate(DOMAIN, load_profile("default", {"planner.model": "llava-hf/llava-1.5-7b-hf"}))


def test_a_later_legs_landmark_is_sought_in_approved_steps_up_to_a_limit():
    run = Run(scene("green_light"), "Go straight at the light, then left at the stop sign.")
    run.seen, sought_m = scene(), []
    while isinstance(
        run.send(m.Replied(run.plan("Go straight.").request, ("done", ""))), m.MakePlan
    ):
        sought_m.append(run.last.leg.distance_m)
    assert sum(sought_m) == PROFILE.mission.seek_m
    assert run.state.question.text.startswith("I see no stop sign.")


@pytest.mark.parametrize(("confidence", "outcome"), [(0.99, "execute"), (0.5, "look_again")])
def test_a_person_who_is_plainly_seen_at_the_edge_of_nearness_is_waited_for(confidence, outcome):
    person = SeenObject("pedestrian", (0.9, 0.4, 1.0, 0.6), confidence, 1, False, ("pedestrian",))
    seen = scene(unsure=["pedestrian"], objects=(person,))
    plan = "Wait for the pedestrian. Go straight."
    assert decided(seen, "Go straight.", plan)[0].outcome == outcome


@pytest.mark.parametrize(
    "command", ["Take the second left.", "Turn left at the next intersection."]
)
def test_a_junction_that_is_not_in_sight_is_asked_about(command):
    run = Run(scene(), command, line_ahead_m=math.inf)
    assert (run.state.phase, run.state.status) == (
        Phase.ASKING,
        "I see no junction. Turn left here?",
    )
    for seen, line_m in ((scene(road=Road(near_m=9, far_m=15)), math.inf), (scene(), 5.0)):
        assert Run(seen, command, line_ahead_m=line_m).state.phase == Phase.PLANNING


def test_where_it_may_seek_it_drives_closer_before_it_asks_about_a_light():
    profile = load_profile("default", {"mission.first_seek_m": 12})
    run = Run(scene(road=Road(near_m=20, far_m=26)), LEFT, profile)
    assert (run.last.leg.action, run.last.leg.distance_m) == ("move_forward", 6)
    assert Run(run.seen, LEFT).state.phase == Phase.ASKING


@pytest.mark.parametrize(("left_m", "step_m"), [(0.2, 2.8), (3.2, None)])
def test_it_follows_a_car_that_may_hide_the_light_before_it_asks(left_m, step_m):
    car = SeenObject("car", (0.4, 0.3, 0.6, 0.6), 1, 1, True, ("car",), 3.7, left_m, 1.8)
    profile = load_profile("default", {"mission.first_seek_m": 12})
    run = Run(scene("car", objects=(car,)), LEFT, profile, line_ahead_m=math.inf)
    asks = run.state.phase == Phase.ASKING
    assert (None if asks else round(run.last.leg.distance_m, 2)) == step_m


@pytest.mark.parametrize(("line_ahead_m", "doubts"), [(20.0, False), (3.0, True), (math.nan, True)])
def test_on_a_map_a_far_unsure_light_is_no_doubt_for_a_leg_that_ends_before_its_line(
    line_ahead_m, doubts
):
    far = SeenObject("green_light", (0.5, 0.4, 0.51, 0.42), 0.9, 1, True, ("green_light",), 40.0)
    seen = replace(scene(unsure=["red_light", "yellow_light", "green_light"]), objects=(far,))
    leg, profile = Leg("move_forward", distance_m=5), load_profile("carla")
    assert bool(doubt_about(DOMAIN, seen, leg, profile, line_ahead_m=line_ahead_m)) == doubts
