"""The console's server and board, with a stand-in for a robot whose mission node hangs."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright
from wary_ros.msg import Event, Leg, Question, SeenObject, Status

from common import DOMAIN, PROFILE, tiles
from graph import until
from wary.console.access import console_token, with_token
from wary.console.board import Board
from wary.console.server import ConsoleServer
from wary.errors import BadInputError
from wary.support.images import encode_image


class StandInRobot:
    def __init__(self):
        self.orders, self.mended = [], threading.Event()

    def obey(self, order, _):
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


@pytest.mark.parametrize(
    ("doing", "rest"),
    [("up to the line", "Turn left at the traffic light."), ("turn left", "")],
)
def test_nothing_is_resumed_beyond_the_line(doing, rest):
    board = Board(DOMAIN, PROFILE)
    board.hear_event(
        Event(kind="clarify", legs=[Leg(action="turn_left", landmark="traffic_light")])
    )
    board.status = Status(text=f"Moving: {doing}.")
    board.hear_motion(0.5, 0.0, 0.1)
    board.hear_event(Event(kind="end", result="blocked"))
    assert board.rest_of_command() == rest


@pytest.mark.parametrize(
    ("leg", "motion", "rest"),
    [
        (Leg(action="back_up", distance_m=-2.0), (-0.5, 0.0), "Back up 1.5 m."),
        (Leg(action="turn_left", turn_deg=90.0), (0.0, 0.5236), "Turn left 60 degrees."),
    ],
)
def test_what_is_resumed_is_the_rest_of_the_way(leg, motion, rest):
    board = Board(DOMAIN, PROFILE)
    board.hear_event(Event(kind="clarify", legs=[leg]))
    board.hear_motion(*motion, 1.0)
    board.hear_event(Event(kind="end", result="blocked"))
    assert board.rest_of_command() == rest


def test_a_tap_on_a_candidate_answers_which_one():
    board, orders = Board(DOMAIN, PROFILE), []
    boxes = [SeenObject(box=[left, 0.4, left + 0.2, 0.6]) for left in (0.1, 0.7)]
    board.hear_event(Event(kind="reading", text="I understand: Go to the car."))
    board.status = Status(phase="asking", text="Which?")
    board.question = Question(
        text="Which?", choices=["the red one", "the white one"], candidates=boxes
    )
    state = board.state(0.0) | {"cameras": {"front": True}}
    robot = SimpleNamespace(
        state=lambda **_: state,
        picture=lambda _: encode_image(tiles(), "jpeg"),
        obey=lambda *order: orders.append(order) or (True, ""),
    )
    server = ConsoleServer(robot, PROFILE.console.model_copy(update={"port": 0}))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(with_token(server.address))
        expect(page.locator("#understood")).to_contain_text("Go to the car.", timeout=60_000)
        size = (canvas := page.locator("#camera-front canvas")).bounding_box()
        for across in (0.5, 0.8):
            canvas.click(position={"x": across * size["width"], "y": 0.5 * size["height"]})
        assert until(lambda: orders) == [("answer", "the white one")]
    server.close()
