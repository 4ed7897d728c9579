"""The console's server and board, with a stand-in for a robot whose mission node hangs."""

import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from wary_ros.msg import Event, Leg, Status

from common import DOMAIN, PROFILE
from graph import until
from wary.console.access import console_token
from wary.console.board import Board
from wary.console.server import ConsoleServer
from wary.errors import BadInputError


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
