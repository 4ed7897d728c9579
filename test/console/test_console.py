"""The console in a real browser, the simulated robot behind it, and the record that it leaves."""

import json
from functools import partial

import httpx
import pytest
from playwright.sync_api import expect
from rosbags.highlevel import AnyReader

from common import DOMAIN, PROFILE, json_lines, wary
from console.browser import console_of, is_moving, say, speed_mps
from graph import BRISK, PATIENT, node_process, sets, until
from wary.console.access import console_token
from wary.errors import BadInputError
from wary.profile import load_profile
from wary.records.record import Record
from wary.refine.pool import files_of
from wary.training.coco import read_coco

pytestmark = pytest.mark.real_time
MARKUP = "<img src=x onerror=alert(1)>"
STREET = {
    "junctions": [
        {"control": "light", "starts_on": "green", "first_change_s": 999, "approach_m": 5}
    ]
}


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("console")
    (folder / "street.yaml").write_text(json.dumps(STREET))
    guard = sets(f"base.sign_of_life_s={load_profile('robot').base.sign_of_life_s}")
    with console_of(folder / "street.yaml", folder, *PATIENT, *BRISK, *guard) as stack:
        yield stack


@pytest.fixture(scope="module")
def driven(stack):
    page = stack.page
    expect(page.locator("#facts .present")).to_have_text("a green light: present")
    expect(page.locator("#nodes .error")).to_have_count(0)
    say(page, "Take the turn at the traffic light.")
    expect(page.locator("#question-text")).to_contain_text("Which way")
    page.get_by_role("button", name="turn left").click()
    expect(page.locator("#plans .current")).to_have_text("Turn left")
    until(lambda: speed_mps(stack) > 0.3)
    page.keyboard.press("Escape")
    expect(page.locator("#headline")).to_contain_text("The operator has stopped the robot")
    until(lambda: speed_mps(stack) == 0)
    return until(lambda: list(stack.records.glob("*/metadata.yaml")))[0].parent


def test_a_command_an_answer_motion_and_a_stop(stack, driven):
    expect(stack.page.locator("#mode")).to_have_text("stopped")
    expect(stack.page.locator("#camera-front")).not_to_have_class("stale")
    assert stack.odometry[-1].pose.pose.position.x > 0


def test_the_record_is_a_bag_that_another_reader_opens(driven):
    with AnyReader([driven]) as reader:
        read = {
            c.topic.rpartition("/")[2]: reader.deserialize(data, c.msgtype)
            for c, _, data in reader.messages()
        }
    assert {"scene", "question", "compressed", "velocity", "odom", "diagnostics"} <= set(read)
    assert (read["verdict"].approved, read["event"].result) == (True, "blocked")


@pytest.mark.parametrize(
    ("options", "kinds"),
    [([], set()), (["--rerun"], set()), (sets("gate.threshold=1"), {"plan"})],
)
def test_replay_lists_only_what_changes(cli, driven, options, kinds):
    (summary,) = json_lines(cli("replay", driven.parent, "--json", *options).out)
    assert {change["kind"] for change in summary["changes"]} == kinds
    assert summary["decisions"] >= 5


def test_a_replay_in_a_domain_that_lacks_the_landmark_says_so(cli, driven):
    ran = cli("replay", driven, "--profile", "indoor")
    assert (ran.status, "cannot be replayed" in ran.err) == (2, True), ran.err


def test_one_record_gives_refinement_groups_to_hold_out(driven, tmp_path):
    files = files_of([driven], DOMAIN, PROFILE, tmp_path, most=100)
    assert len({group for _, group in files}) >= 2


def test_exported_frames_certify_nothing_until_they_are_corrected(cli, driven, tmp_path):
    (counts,) = json_lines(cli("export", driven, "--out", tmp_path, "--share", 1, "--json").out)
    assert counts == {"train": 0, "calibration": 1, "passes_needed": 45}
    for folder, cause in ((tmp_path / "calibration", "wary's own"), (driven, "no labels")):
        with pytest.raises(BadInputError, match=cause):
            read_coco([folder], DOMAIN)
    file = tmp_path / "calibration/annotations.json"
    file.write_text(file.read_text().replace('"corrected": false', '"corrected": true'))
    assert read_coco([file], DOMAIN)[0].truth(DOMAIN)["green_light"]


def test_markup_stays_text_on_the_page_and_in_the_report(stack, driven, tmp_path):
    page = stack.page
    expect(page.locator("#rest")).to_contain_text("Turn left at the traffic light.")
    page.click("#resume")
    until(lambda: speed_mps(stack) > 0.3)
    page.click("#cancel")
    until(lambda: speed_mps(stack) == 0)
    say(page, MARKUP)
    expect(page.locator("#command")).to_have_text(MARKUP)
    expect(page.locator("#question")).to_be_visible()
    assert page.locator("img").count() == 0
    page.click("#cancel")
    until(lambda: len(list(stack.records.glob("*/metadata.yaml"))) == 3)
    assert wary("report", stack.records, "--out", tmp_path / "r.html").returncode == 0
    report = (tmp_path / "r.html").read_text()
    assert (MARKUP in report, "&lt;img src=x" in report) == (False, True)
    assert "Waiting for an answer" in report
    assert 'src="data:image/jpeg' in report


def hide(page, is_hidden):
    """A headless browser hides no tab by itself."""
    page.evaluate(
        "(value) => Object.defineProperty(document, 'hidden', {value, configurable: true})",
        is_hidden,
    )


def test_the_robots_sign_of_life_outlasts_a_reload_but_not_a_hidden_tab_or_a_cut_link(
    stack, driven
):
    page = stack.page
    say(page, "Turn left 720 degrees.")
    until(lambda: is_moving(stack))
    page.reload()
    page.wait_for_timeout(1500)
    assert (page.inner_text("#mode"), is_moving(stack)) == ("armed", True)
    for is_gone in (partial(hide, page), page.context.set_offline):
        is_gone(True)
        until(lambda: not is_moving(stack))
        is_gone(False)
        expect(page.locator("#headline")).to_contain_text("no sign of life from the operator")
        page.click("#resume")
        until(lambda: is_moving(stack))
    page.click("#cancel")
    expect(page.locator("#ending-title")).to_have_text("Mission cancelled")


@pytest.mark.parametrize("route", ["GET ", "GET api/state", "GET api/camera/front", "POST api/arm"])
def test_strangers_are_refused(stack, route):
    method, _, path = route.partition(" ")
    known = {"Authorization": f"Bearer {console_token()}"}

    def status(headers):
        return httpx.request(
            method, stack.address + path, headers=headers, trust_env=False
        ).status_code

    assert [status({}), status({"Authorization": "Bearer guess"})] == [401, 401]
    assert status(known | {"Origin": "http://other.invalid"}) == 403
    assert status(known | {"Host": "other.invalid"}) == 403
    assert status(known | {"Origin": stack.address.rstrip("/")}) in (200, 204)


def test_a_record_cut_off_by_a_kill_opens_and_is_mended(stack, driven):
    before = set(stack.records.iterdir())
    say(stack.page, "Take the turn.")
    (folder,) = until(lambda: set(stack.records.iterdir()) - before)

    def kinds():
        return [heard.message.kind for heard in Record(folder).heard("event")]

    until(lambda: (folder / "mission.mcap").exists() and "clarify" in kinds())
    node_process(stack.process, "recorder").kill()
    assert not (folder / "metadata.yaml").exists()
    assert kinds()[0] == "command"
    until((folder / "metadata.yaml").exists)
    with AnyReader([folder]) as reader:
        assert len(list(reader.messages())) == reader.message_count > 5


def test_a_lost_connection_shows_and_the_page_comes_back(stack):
    node_process(stack.process, "console").kill()
    expect(stack.page.locator("#headline")).to_contain_text("Connection lost")
    expect(stack.page.locator("body")).not_to_have_attribute("data-mood", "lost")
    stack.page.set_viewport_size({"width": 360, "height": 740})
    assert stack.page.evaluate("document.documentElement.scrollWidth") == 360
