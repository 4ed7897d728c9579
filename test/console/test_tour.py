"""An operator drives the demo's tour from the console, with the mishaps of a real day."""

import json
import re

import pytest
from playwright.sync_api import expect

from common import ROOT, wary
from console.browser import console_of, is_moving, keep_picture, say, speed_mps
from graph import sets, until
from wary.sim.scenario import load_scenario

pytestmark = pytest.mark.real_time
TOUR = ROOT / "config/scenarios/tour.yaml"


def ends_as(page, title):
    expect(page.locator("#ending")).to_be_visible(timeout=180_000)
    assert page.inner_text("#ending-title") == title, page.inner_text("#ending")


def begins(page, command):
    say(page, command)
    expect(page.locator("#ending")).to_be_hidden()


def light_with_a_stop_and_a_resume(stack, command):
    page = stack.page
    page.fill("#text", command)
    page.dblclick("#send")
    expect(page.locator("#legs .current")).to_be_visible()
    expect(page.locator("#above")).to_have_attribute("data-signal", "go")
    keep_picture(page, "moving")
    until(lambda: stack.odometry[-1].pose.pose.position.x > 6 and speed_mps(stack) > 0.3)
    page.click("#stop")
    ends_as(page, "Mission broken off by a stop")
    expect(page.locator("#rest")).to_contain_text(command)
    assert "wary arm" not in page.inner_text("body")
    say(page, "Turn left.")
    expect(page.locator("#notice")).to_contain_text("Arm first")
    assert page.input_value("#text") == "Turn left."
    keep_picture(page, "stopped")
    page.fill("#text", "")
    page.click("#arm")
    expect(page.locator("#headline")).to_have_text("Armed. Resume, or give a command.")
    page.click("#resume")
    expect(page.locator("#ending")).to_be_hidden()


def sign_with_a_late_answer(stack, command):
    page = stack.page
    begins(page, command)
    expect(page.locator("#question-text")).to_contain_text("Which way")
    say(page, "hmm purple")
    expect(page.locator("#understood")).to_contain_text("I did not understand the answer")
    expect(page.locator("#question")).to_be_visible()
    page.fill("#text", "turn left")
    ends_as(page, "Mission dropped")
    expect(page.locator("body")).to_have_attribute("data-mood", "failed")
    page.press("#text", "Enter")
    expect(page.locator("#notice")).to_contain_text("has expired")
    assert (page.inner_text("#command"), is_moving(stack)) == (command, False)
    keep_picture(page, "late")
    page.fill("#text", command)
    page.click("#as_command")
    page.get_by_role("button", name="turn left").click()


def car_with_a_stop_over_a_cut_link(stack, command):
    page = stack.page
    begins(page, command)
    white = page.get_by_role("button", name=re.compile("white"))
    expect(white).to_be_visible()
    keep_picture(page, "which")
    white.click()
    until(lambda: speed_mps(stack) > 0.2)
    page.context.set_offline(True)
    expect(page.locator("#headline")).to_contain_text("Connection lost")
    page.click("#stop")
    expect(page.locator("#alarm")).to_be_in_viewport()
    assert is_moving(stack)
    page.context.set_offline(False)
    expect(page.locator("#headline")).to_contain_text("The operator has stopped the robot")
    expect(page.locator("#alarm")).to_be_hidden()
    until(lambda: not is_moving(stack))
    page.click("#resume")
    expect(page.locator("#ending")).to_be_hidden()


@pytest.mark.long
def test_the_tour(tmp_path):
    light, sign, car, photo = (order.command for order in load_scenario(TOUR).orders)
    settings = ("executor.peer_timeout_s=5", "mission.answer_timeout_s=8")
    settings += ("perception.quick_hz=0", f"sim.report={tmp_path / 'score.json'}")
    with console_of(TOUR, tmp_path, *sets(*settings)) as stack:
        page = stack.page
        expect(page.locator("#headline")).to_have_text("Armed. Ready for a command.")
        for drive, command in (
            (light_with_a_stop_and_a_resume, light),
            (sign_with_a_late_answer, sign),
            (car_with_a_stop_over_a_cut_link, car),
            (lambda _, words: begins(page, words), photo),
        ):
            drive(stack, command)
            ends_as(page, "Mission done")
        expect(page.locator("#legs .done")).to_have_count(2)
        expect(page.locator("#pictures canvas")).to_have_attribute("width", "640")
        keep_picture(page, "done")
    score = json.loads((tmp_path / "score.json").read_text())
    assert (score["collisions"], score["violations"]) == ([], [])
    assert wary("report", stack.records, "--out", tmp_path / "report.html").returncode == 0
    listed = re.findall(r"</a></td><td>(\w+)", (tmp_path / "report.html").read_text())
    assert listed == ["blocked", "done", "unclear", "done", "blocked", "done", "done"]
