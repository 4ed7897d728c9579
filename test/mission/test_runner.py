"""The runner: how it waits for nodes, and that every way to run a mission decides alike."""

import json
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest
from PIL import Image

from common import DOMAIN, PROFILE, json_lines, scene, tiles, wary
from wary.bench._rig import Rig, Stack, drive
from wary.clarify import Category, Clarifier, Question
from wary.gate import Gate
from wary.geometry import STILL
from wary.mission import messages as m
from wary.mission.ports import Ports
from wary.mission.runner import Runner
from wary.mission.state import Mission, Phase
from wary.motion.route_file import TaughtPath, write_route
from wary.motion.watchdog import Heartbeat, Peers
from wary.planning import Planner
from wary.profile import load_profile, with_overrides
from wary.records.record import open_records
from wary.sim.scenario import Order, Scenario
from wary.sim.sensors import Sensors
from wary.sim.street import Street
from wary.training.coco import read_coco
from wary.training.decision import Certifier, cases_of

SIM = load_profile("sim")
GREEN = {"control": "light", "starts_on": "green", "first_change_s": 99, "approach_m": 2}


class Silent(Ports):
    """Keeps what it is asked, and answers nothing."""

    def __init__(self):
        self.replies, self.abandoned = [], 0

    def observe(self, request, reply):
        self.replies.append(reply)

    clarify = plan = judge = observe

    def abandon(self):
        self.abandoned += 1


@pytest.fixture
def run():
    own = SimpleNamespace(now_s=0.0, ports=Silent(), turns=[], told=[])
    own.peers, state = Peers(lambda: own.now_s), Mission(DOMAIN, PROFILE)
    own.runner = Runner(
        state, own.ports, own.turns.append, own.told.append, lambda: own.now_s, own.peers
    )
    own.runner.send(m.Commanded("Go straight."))
    return own


def test_a_request_waits_for_its_node_and_is_sent_once(run):
    run.runner.tick()
    assert (run.ports.replies, run.told[-1]) == ([], "Waiting for the perception node.")
    run.peers.hear("perception", Heartbeat("first"))
    run.runner.tick()
    run.runner.tick()
    assert len(run.ports.replies) == 1


@pytest.mark.parametrize(
    ("later_s", "node", "beat", "outcome", "reason"),
    [
        (5, "gate", Heartbeat("any"), "failed", "The perception node has stopped answering."),
        (
            0,
            "perception",
            Heartbeat("next"),
            "failed",
            "The perception node has stopped answering.",
        ),
        (0, "base", Heartbeat("any", "Stopped."), "blocked", "Stopped."),
    ],
)
def test_a_mission_ends_when_it_loses_what_it_needs(run, later_s, node, beat, outcome, reason):
    run.peers.hear("perception", Heartbeat("first"))
    run.runner.tick()
    run.now_s += later_s
    run.peers.hear(node, beat)
    run.runner.tick()
    run.ports.replies[0].give(scene())
    assert (run.turns[-1], run.ports.abandoned) == (m.Turn("end", outcome, reason), 1)
    assert run.runner.state.phase == Phase.IDLE


@pytest.mark.parametrize("words", ["Actually, never mind, just stop.", "Stop it now, buddy."])
def test_a_stop_that_the_stack_obeys_is_not_asked_about(cli, run, words):
    run.runner.send(m.Commanded(words))
    assert run.turns[-1].result == "done"
    assert json_lines(cli("clarify", words, "--json").out)[0]["ask"] is False


def test_a_goal_from_outside_replaces_the_command_and_goes_straight_to_the_executor(run):
    run.ports.follow = lambda request, reply: reply.give(("done", request.plan_id))
    run.peers.hear("executor", Heartbeat("any"))
    run.runner.send(m.Guarded("7f"))
    ends = [(turn.kind, turn.result, turn.text) for turn in run.turns[-3:]]
    assert [own[:2] for own in ends] == [("end", "cancelled"), ("command", ""), ("end", "done")]
    assert (ends[-1][2], run.ports.replies) == ("7f", [])


def test_certification_asks_the_learned_clarifier(cli, monkeypatch, tmp_path):
    cli("collect", "set", "--scenes", 3, "--seed", 9, "--looks")
    doubt = Question(Category.DIRECTION, "Have I got it right?")
    monkeypatch.setattr(Clarifier, "question_about", lambda *_: doubt)
    certifier, gate = Certifier(DOMAIN, SIM), Gate(DOMAIN, SIM)
    cases = cases_of(read_coco([tmp_path / "set"], DOMAIN), DOMAIN)
    assert doubt in [certifier.decide(case, gate).question for case in cases]


@pytest.fixture(scope="module")
def stack(sim_perceiver):
    planner = Planner(DOMAIN, SIM)
    return Stack(DOMAIN, SIM, sim_perceiver, planner, Gate(DOMAIN, SIM), scene_latency_s=0.5)


def ending_of(stack, spoil):
    """`spoil` gets the rig and its sensors at each step, once the robot moves."""
    street = Street(Scenario.model_validate({"junctions": [GREEN]}))
    with closing(Sensors(street)) as sensors:
        rig, step = Rig(stack, street, sensors), street.step
        street.step = lambda s: (street.robot.velocity != STILL and spoil(rig, sensors), step(s))
        return rig.carry_out(Order(command="Go straight."))


def test_the_rig_has_the_watchdog(stack):
    ending = ending_of(stack, lambda rig, _: rig.silent.add("base"))
    assert (ending.result, ending.text) == ("failed", "The base node has stopped answering.")


def test_the_rig_notices_a_frozen_frame(stack):
    frozen = tiles(480, 640)
    ending = ending_of(stack, lambda _, sensors: setattr(sensors, "frame", lambda *_: frozen))
    assert (ending.result, ending.text) == ("failed", "The camera repeats one frame.")


def test_the_rig_asks_about_a_turn_that_the_taught_junction_lacks(stack, tmp_path):
    path = {"points": [(x / 2, 0) for x in range(20)], "junctions": [{"line": 4, "end": 18}]}
    write_route(tmp_path / "route.yaml", [TaughtPath.model_validate(path)])
    taught = {"route.source": "taught", "route.file": str(tmp_path / "route.yaml")}
    scenario = Scenario.model_validate(
        {"junctions": [GREEN], "orders": [{"command": "Turn left."}]}
    )
    turns = drive(replace(stack, profile=with_overrides(SIM, taught)), scenario).turns
    assert [t.text for t in turns if t.kind == "clarify"] == [
        "I cannot turn left here. Go straight?"
    ]


@pytest.mark.real_time
@pytest.mark.long
def test_the_demo_drives_over_dds_with_the_same_decisions_as_in_the_rig(stack, tmp_path):
    junction = {"control": "stop_sign", "turn": "right", "approach_m": 2}
    order = {"command": "Take the turn at the stop sign.", "answers": "right"}
    content = {"seed": 2, "junctions": [junction], "orders": [order]}
    (tmp_path / "short.yaml").write_text(json.dumps(content))
    ran = wary("demo", "--scenario", "short.yaml", "--out", "made", cwd=tmp_path)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    told = [ran.stdout.index(words) for words in ("Which way", "Standing", "Moving: turn right")]
    assert (told == sorted(told), Image.open(tmp_path / "made/tour.gif").n_frames > 10) == (
        True,
        True,
    )
    (record,), over_dds = open_records([tmp_path / "made/records"]), []
    for heard in record.events:
        if heard.name == "event":
            over_dds.append((heard.message.kind, heard.message.result, heard.message.text))
        elif heard.name == "verdict":
            over_dds.append(("plan", "approved" * heard.message.approved, heard.message.plan))
    turns = drive(stack, Scenario.model_validate(content)).turns
    # The gate's verdict travels apart from the mission's events, and may overtake one.
    assert sorted(over_dds, key=lambda own: own[0] == "plan") == sorted(
        ((turn.kind, turn.result, turn.text) for turn in turns), key=lambda own: own[0] == "plan"
    )
    assert [turn.kind for turn in turns] == [
        *("command", "look", "clarify", "answer", "reading", "look", "clarify", "plan", "end")
    ]


def test_a_node_may_be_silent_for_as_long_as_the_profile_allows(run):
    state = Mission(DOMAIN, load_profile("default", {"executor.peer_timeout_s": 15}))
    runner = Runner(state, run.ports, run.turns.append, clock=lambda: run.now_s, peers=run.peers)
    run.peers.hear("perception", Heartbeat("first"))
    runner.send(m.Commanded("Go straight."))
    phases = []
    for run.now_s in (10, 16):
        runner.tick()
        phases.append(runner.state.phase)
    assert phases == [Phase.OBSERVING, Phase.IDLE]
