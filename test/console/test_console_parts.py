"""The console's server and board, with a stand-in for a robot whose mission node hangs."""

import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from typing import get_args

import httpx
import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright
from wary_ros.msg import (
    BaseState,
    Event,
    Leg,
    Progress,
    Question,
    SeenObject,
    Status,
    Step,
    Verdict,
)

from common import DOMAIN, PROFILE, tiles
from graph import until
from standins.robot import Robot, Thing
from wary.console._endings import ENDINGS
from wary.console.access import console_token, with_token
from wary.console.board import Board
from wary.console.server import ConsoleServer
from wary.errors import BadInputError
from wary.mission.messages import Outcome
from wary.motion.overview import ground_view, overview_of
from wary.nodes._world_topics import overview_message
from wary.support.images import encode_image


class StandInRobot:
    def __init__(self):
        self.orders, self.mended = [], threading.Event()

    def obey(self, order, *_):
        self.orders.append(order)
        return order == "stop" or self.mended.wait(), ""


def test_a_stop_passes_orders_that_hang():
    robot = StandInRobot()
    server = ConsoleServer(robot, PROFILE.console.model_copy(update={"port": 0}))
    server._loop.set_default_executor(ThreadPoolExecutor(1))
    address = f"{server.address}api/{{}}?token={console_token()}"
    with ThreadPoolExecutor() as pages:
        pages.submit(httpx.post, address.format("cancel"), timeout=60, trust_env=False)
        try:
            until(lambda: robot.orders)
            assert httpx.post(address.format("stop"), timeout=30, trust_env=False).json()["ok"]
        finally:
            robot.mended.set()
    server.close()


def test_a_token_that_a_browser_could_not_send_is_refused(monkeypatch):
    monkeypatch.setenv("WARY_CONSOLE_TOKEN", "geheimnis-f\u00fcr-wary")
    with pytest.raises(BadInputError, match="ASCII"):
        console_token()


def test_an_order_that_the_link_held_up_is_refused():
    robot = StandInRobot()
    robot.mended.set()
    server = ConsoleServer(robot, PROFILE.console.model_copy(update={"port": 0}))

    def is_obeyed(order, **body):
        address = f"{server.address}api/{order}?token={console_token()}"
        return httpx.post(address, json=body, timeout=30, trust_env=False).json()["ok"]

    assert not is_obeyed("arm", seen_s=time.monotonic() - 6)
    before_s = time.monotonic()
    assert is_obeyed("stop", seen_s=0)
    assert not is_obeyed("resume", seen_s=before_s)
    assert (is_obeyed("arm"), robot.orders) == (True, ["stop", "arm"])
    server.close()


def driving():
    """At the first of two steps. No text is English, so none can be matched."""
    board = Board(DOMAIN, PROFILE.model_copy(update={"nodes": ()}))
    board.hear_base(BaseState(mode="armed"), 0.0)
    steps = [Step(text="eins"), Step(text="zwei")]
    board.hear_verdict(Verdict(plan_id="p", approved=True, steps=steps, leg=Leg(action="stop")))
    board.hear_status(Status(phase="executing", text="zwei", request=4, legs=["a", "b"]), 1.0)
    board.progress = Progress(plan_id="p", step=0, cause="node")
    return board


def ended(board, outcome, now_s=9.0):
    board.progress = Progress(plan_id="p", step=-1, footing="on_route")
    board.hear_status(
        Status(phase="idle", text="Grund.", request=5, outcome=outcome, legs=["a"]), now_s
    )
    return board.state(now_s)


def test_a_pause_keeps_the_step_and_is_no_ending():
    state = driving().state(2.0)
    assert (state["mood"], state["ending"], state["plans"][0]["current"]) == ("standing", None, 0)


@pytest.mark.parametrize("outcome", ["failed", "blocked", "refused", "unsure", "unclear"])
def test_a_mission_that_fails_says_so_with_what_to_do(outcome):
    state = ended(driving(), outcome)
    assert (state["mood"], state["plans"][0]["stage"]) == ("failed", "ended")
    assert state["headline"].startswith("Mission ")
    assert (state["ending"]["reason"], bool(state["ending"]["advice"])) == ("Grund.", True)
    assert state["legs"] == [{"text": "a", "state": "broken_off"}]


def test_a_blocked_mission_that_can_go_on_says_that_waiting_may_do():
    board = driving()
    assert "Resume" not in ended(board, "blocked")["ending"]["advice"]
    board.status.resume = "a"
    assert board.state(9.0)["ending"]["advice"].endswith("Resume waits once more.")


@pytest.mark.parametrize("how", ["resumed", "retried"])
def test_a_resumed_command_is_shown_and_not_the_stop_that_broke_it_off(how):
    board = driving()
    for own in (Event(text="fahr"), Event(text="halt"), Event(result=how, text="Rest.")):
        own.kind = "command"
        board.hear_event(own)
    assert board.state(2.0)["command"] == "Resumed: Rest."


def test_every_outcome_has_its_words():
    assert set(get_args(Outcome)) <= ENDINGS.keys()


@pytest.mark.parametrize(
    ("stopped_s", "outcome"), [(8.9, "stopped"), (9.1, "stopped"), (20, "blocked")]
)
def test_arming_after_a_stop_says_armed(stopped_s, outcome):
    board, stop = driving(), BaseState(mode="stopped", reason="`wary arm`", cause="deadman")
    if stopped_s < 9:
        board.hear_base(stop, stopped_s)
    ended(board, "blocked")
    board.hear_base(stop, stopped_s)
    assert board.state(21)["headline"] == "The deadman button was released. Press Arm to go on."
    board.hear_base(BaseState(mode="armed"), 30.0)
    state = board.state(30.0)
    assert (state["headline"], state["ending"]["outcome"]) == (
        "Armed. Ready for a command.",
        outcome,
    )


def test_arming_after_shadow_mode_says_armed():
    board = driving()
    board.hear_base(BaseState(mode="shadow"), 0.5)
    assert "Press Arm" in ended(board, "shadow")["ending"]["advice"]
    board.hear_base(BaseState(mode="armed"), 30.0)
    assert board.state(30.0)["headline"].startswith("Armed.")


def test_the_view_from_above_has_the_ground_a_walker_the_line_and_the_limit():
    def things(robot):
        walker = Thing("pedestrian", 7.0, -5.0 + 0.8 * robot.time_s)
        return [Thing("red_light", 8.0, -1.5), Thing("", 3.0, 3.0, 1.0), walker]

    robot = Robot(things, topics__scan="scan", route__source="landmark")
    robot.start(
        "1. Wait for the light to turn green.\n2. Wait for the pedestrian.\n3. Go straight."
    ).run(3)
    board, executor = driving(), robot.executor
    made = overview_of(executor, robot.time_s), ground_view(executor.world, robot.time_s)
    board.overview = (2.0, overview_message(*made))
    above, gone_m = board.state(2.0)["above"], robot.pose.x_m
    cells = np.repeat(*np.transpose(above["ground"]["runs"])).reshape(128, 128)

    def ground_at(x_m, y_m):
        cell_m, ahead_m = above["ground"]["cell_m"], above["ground"]["ahead_m"]
        row, column = int((ahead_m - x_m + gone_m) / cell_m), int(64 - y_m / cell_m)
        return set(cells[row - 1 : row + 2, column - 1 : column + 2].ravel())

    assert (ground_at(3, -3), ground_at(4.5, 4.5), 100 in ground_at(2.65, 2.65)) == (
        {0},
        {-1},
        True,
    )
    (walker,) = (own for own in above["things"] if own["label"] == "pedestrian")
    assert walker["velocity"] == pytest.approx([0, 0.8], abs=0.25)
    assert not any("red" in own["label"] for own in above["things"])
    assert above["signal"] == {"state": "stop", "text": "a red light"}
    assert 0 < above["line"][0][0] < 8 - gone_m < above["route"][-1][0]
    assert above["limit"]["text"]
    assert board.state(5.0)["above"] is None


def test_a_question_counts_its_time_down():
    board, limit_s = driving(), PROFILE.mission.answer_timeout_s
    board.question = Question(text="Wohin?")
    for now_s in (5.0, 8.0):
        board.hear_status(Status(phase="asking", request=7), now_s)
    left_s = [board.state(now_s)["question"]["left_s"] for now_s in (15.0, 6.0 + limit_s)]
    assert left_s == [limit_s - 10, 0]


def test_a_tap_on_a_candidate_answers_which_one():
    board, orders = driving(), []
    boxes = [
        SeenObject(box=[left, 0.4, left + 0.2, 0.6], ahead_m=4.5, left_m=left_m)
        for left, left_m in ((0.1, 4.0), (0.7, -4.0))
    ]
    board.hear_event(Event(kind="reading", text="I understand: Go to the car."))
    board.hear_status(Status(phase="asking", text="Which?", request=7), 0.0)
    board.question = Question(
        text="Which?", choices=["the red one", "the white one"], candidates=boxes
    )
    executor = Robot(lambda _: []).executor
    board.overview = 0.0, overview_message(overview_of(executor, 0), ground_view(executor.world, 0))
    state = board.state(0.0) | {"cameras": {"front": True}, "pictures": []}
    robot = SimpleNamespace(
        state=lambda **_: state,
        picture=lambda _: encode_image(tiles(), "jpeg"),
        obey=lambda *own: orders.append((*own[:2], own[2].question)) or (True, ""),
    )
    server = ConsoleServer(robot, PROFILE.console.model_copy(update={"port": 0}))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(with_token(server.address))
        expect(page.locator("#understood")).to_contain_text("Go to the car.", timeout=60_000)
        expect(page.locator("#question-time")).to_contain_text(
            f"{PROFILE.mission.answer_timeout_s:g} s"
        )
        for view, across, choice in (
            ("#camera-front canvas", 0.8, "white"),
            ("#above", 0.25, "red"),
        ):
            size = (canvas := page.locator(view)).bounding_box()
            canvas.click(position={"x": 0.5 * size["width"], "y": 0.5 * size["height"]})
            canvas.dblclick(position={"x": across * size["width"], "y": 0.5 * size["height"]})
            page.wait_for_timeout(800)
            assert until(lambda: orders) == [("answer", f"the {choice} one", 7)]
            orders.clear()
    server.close()


def test_words_that_replace_a_late_answer_whole_are_a_command():
    board, orders = driving(), []
    board.hear_status(Status(phase="asking", request=7), 0.0)
    board.question = Question(text="Which?")
    robot = SimpleNamespace(
        state=lambda **_: board.state(0.0) | {"cameras": {}, "pictures": []},
        obey=lambda *own: orders.append(own[:2]) or (False, "No."),
    )
    server = ConsoleServer(robot, PROFILE.console.model_copy(update={"port": 0}))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(with_token(server.address))
        expect(page.locator("#question")).to_be_visible(timeout=60_000)
        page.fill("#text", "the white")
        ended(board, "cancelled")
        expect(page.locator("#question")).to_be_hidden(timeout=60_000)
        page.locator("#text").press_sequentially(" one")
        page.press("#text", "Enter")
        expect(page.locator("#as_command")).to_be_visible(timeout=60_000)
        page.fill("#text", "go straight")
        page.wait_for_timeout(800)
        page.press("#text", "Enter")
        until(lambda: page.wait_for_timeout(20) or len(orders) > 1)
    server.close()
    assert orders == [("answer", "the white one"), ("command", "go straight")]
