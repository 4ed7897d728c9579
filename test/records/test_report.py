"""The report, on records that are written here as the recorder writes them."""

import base64
import re
import shutil
from datetime import datetime, timedelta, timezone

import numpy as np
from geometry_msgs.msg import Twist, Vector3
from playwright.sync_api import sync_playwright
from rclpy.serialization import serialize_message
from std_msgs.msg import Header
from wary_ros import msg

from common import PROFILE, scene
from wary.mission.messages import Turn
from wary.nodes.definitions import definition_of, type_name
from wary.nodes.to_ros import compressed_message, event_message, image_message, stamp_of
from wary.records.manifest import manifest_of
from wary.records.record import open_records
from wary.records.standstills import motion_of, standstills
from wary.records.store import RecordStore
from wary.support.images import decode_image
from wary.support.mcap import Entry, Topic

FRONT, ASIDE, LATER = 40, 120, 200


def event(kind, result="", text="", **seen):
    return "event", event_message(Turn(kind, result, text, scene=scene(**seen) if seen else None))


def picture(name, stamp_s, grey):
    image = image_message(np.full((48, 64, 3), grey, np.uint8), Header(stamp=stamp_of(stamp_s)))
    return f"{name}/compressed", compressed_message(image, name, "png")


def says(phase, text):
    return "status", msg.Status(phase=phase, text=text)


def drives(since_s, until_s):
    """The base ends with zeros, and then falls silent."""
    twist = Twist(linear=Vector3(x=0.5))
    moving = [(at_s, "velocity", twist) for at_s in np.arange(since_s, until_s - 0.05, 0.1)]
    return [*moving, (until_s, "velocity", Twist())]


# It doubts for a second and looks aside, waits 18 s at red, and later 3 s for a person.
MISSION = [
    (0, *event("command", text="Go straight.")),
    (0, *says("observing", "Looking.")),
    (0.5, *picture("decision_image", 0.4, FRONT)),
    (0.5, *event("look", "facts", "I cannot tell.", stamp_s=0.4)),
    (1.4, *picture("look_image", 1.3, ASIDE)),
    (1.5, *event("look", stamp_s=0.4, looks=("panned to the left",))),
    (2, *says("executing", "Standing: Wait for the light.")),
    (2, "progress", msg.Progress(cause="step")),
    *drives(20, 24),
    (24, *says("executing", "Standing. A person is near me.")),
    (24, "progress", msg.Progress(cause="person")),
    (24.4, *picture("film", 24.4, LATER)),
    *drives(27, 30),
    (30, *event("end", "done", "Done.")),
]


def recorded(folder, *missions):
    store, manifest = RecordStore(folder, 1e9), manifest_of(PROFILE)
    for number, mission in enumerate(missions):
        bag = store.begin(manifest, datetime(2026, 1, 1, tzinfo=timezone.utc) + timedelta(number))
        for time_s, name, own in mission:
            topic = Topic(f"/wary/{name}", type_name(type(own)), definition_of(type(own)))
            bag.add(Entry(topic, round(time_s * 1e9), serialize_message(own)))
        bag.finish()
    return folder


def test_each_standstill_has_its_length_its_cause_and_the_look_that_decided_it(cli, tmp_path):
    (record,) = open_records([recorded(tmp_path / "run", MISSION)])
    found = standstills(record, motion_of(record))
    told = [
        (round(own.lasted_s), own.causes[0].key, round(own.causes[0].lasted_s)) for own in found
    ]
    assert told == [(20, "step", 18), (3, "person", 3)]
    assert cli("report", "run", "--out", "r.html").status == 0
    page = (tmp_path / "r.html").read_text()
    shown = re.findall(r'alt="Standstill \d. (.*?)" src="data:image/jpeg;base64,(.*?)"', page)
    greys = [round(decode_image(base64.b64decode(data), "").mean()) for _, data in shown]
    assert (greys, shown[0][0][:20]) == ([ASIDE, LATER], "I panned to the left")
    assert "A planned stop or wait, 18.0 s: Standing: Wait for the light." in page


def test_the_words_are_put_in_the_right_mouths(cli, tmp_path):
    resumed, reply = event("command", "resumed", "On."), event("reading", text="Slower, then.")
    recorded(tmp_path / "records", [(0, *resumed), (1, *reply), MISSION[-1]])
    assert cli("report", "records", "--out", "report.html").status == 0
    rows = re.findall(r"<tr>.*?</tr>", (tmp_path / "report.html").read_text(), re.S)
    told = [re.findall(r">([^<>]+)</td>", row)[1:] for row in rows]
    assert (["Resume", "On."] in told, ["wary", "Slower, then."] in told) == (True, True)


def test_many_missions_open_with_their_outcomes_and_fit_a_phone(cli, tmp_path):
    failed = [MISSION[0], (1, *event("end", "failed", "The gate node has stopped answering."))]
    recorded(tmp_path / "run", MISSION, *[failed] * 21, MISSION[:2])
    assert cli("report", "run", "--out", "r.html").status == 0
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 360, "height": 740})
        page.goto((tmp_path / "r.html").as_uri())
        outcomes = page.locator("table").first.locator("td:nth-child(3)").all_inner_texts()
        assert outcomes == ["done", *["failed"] * 21, "no ending"]
        assert page.evaluate("document.documentElement.scrollHeight") < 6000
        page.evaluate("document.querySelectorAll('details').forEach((own) => own.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert page.inner_text("body").count("perception.detector") == 1
        assert "cut off" not in page.inner_text("body")


def test_a_stop_is_not_listed_as_an_obstacle_and_a_flickering_cause_is_not_lost(cli, tmp_path):
    flickers = [
        told
        for at in range(4)
        for told in (
            (3 + at, *says("executing", f"The scene is {at} s old.")),
            (3 + at, "progress", msg.Progress(cause="sensor")),
            (3.4 + at, *says("observing", "Looking.")),
        )
    ]
    end = event("end", "blocked", "The operator has stopped the robot; run `wary arm` to go on.")
    stop = (8.1, "base_state", msg.BaseState(mode="stopped", cause="operator"))
    recorded(
        tmp_path / "run", [*MISSION[:2], *flickers, (8, *end), stop], [*MISSION[:2], (8, *end)]
    )
    assert cli("report", "run", "--out", "r.html").status == 0
    page = (tmp_path / "r.html").read_text()
    for words in (
        "1 stopped, 1 blocked",
        "stopped the robot. (",
        "A sensor, 1.6 s",
        "did not move",
    ):
        assert words in page
