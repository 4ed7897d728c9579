"""Records of 0.1, on another computer than the one that wrote them."""

import json
import os
import shutil
from pathlib import Path

import pytest
from PIL import Image

from common import json_lines
from release.surface import STORED, check_line

# A look and a clarification for each reading of the command, and a plan.
DECISIONS = {"shipped": 5, "own": 3}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    """A copy of the records, and a cache that has the converted models but knows no domain."""
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "wary")
    (cache := tmp_path / "cache").mkdir()
    for folder in Path(os.environ.get("WARY_CACHE") or usual).glob("*"):
        if folder.name != "domains":
            (cache / folder.name).symlink_to(folder)
    monkeypatch.setenv("WARY_CACHE", str(cache))
    shutil.copytree(STORED / "records", tmp_path, dirs_exist_ok=True)


def line_of(ran):
    assert ran.status == 0, ran.err
    (row,) = json_lines(ran.out)
    return row


@pytest.mark.parametrize(
    ("record", "command"),
    [("shipped", "Take the turn at the traffic light."), ("own", "Go straight.")],
)
def test_a_record_is_reported(cli, tmp_path, record, command):
    row = line_of(cli("report", record, "--out", "page.html", "--json"))
    check_line("report", row)
    assert row["records"] == 1
    assert command in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize(("record", "label"), [("shipped", "green_light"), ("own", "stop_sign")])
def test_a_record_is_exported_with_its_frame_and_boxes(cli, tmp_path, record, label):
    row = line_of(cli("export", record, "--out", "frames", "--share", 1, "--json"))
    check_line("export", row)
    assert (row["train"], row["calibration"]) == (0, 1)
    folder = tmp_path / "frames" / "calibration"
    coco = json.loads((folder / "annotations.json").read_text())
    names = {own["id"]: own["name"] for own in coco["categories"]}
    assert label in {names[own["category_id"]] for own in coco["annotations"]}
    with Image.open(folder / coco["images"][0]["file_name"]) as image:
        assert image.size == (320, 240)


def check_unchanged(record, ran):
    row = line_of(ran)
    assert (row["decisions"], row["changed"], row["changes"]) == (DECISIONS[record], 0, [])


def test_a_record_of_shipped_files_replays_unchanged(cli):
    check_unchanged("shipped", cli("replay", "shipped", "--json"))


def test_a_record_replays_unchanged_with_the_users_own_files(cli):
    check_unchanged("own", cli("replay", "own", "--profile", STORED / "profile.yaml", "--json"))


def test_a_record_replays_unchanged_without_the_users_own_files(cli):
    """What was made of the missing files stands."""
    check_unchanged("own", cli("replay", "own", "--json"))


def test_a_file_that_is_named_for_the_replay_has_to_exist(cli):
    ran = cli("replay", "own", "--set", "gate.certificate=other.json")
    assert (ran.status, "cannot be read" in ran.err) == (2, True)


@pytest.mark.parametrize(("record", "plan"), [("shipped", "Turn left."), ("own", "Go straight.")])
def test_a_replay_lists_what_another_threshold_changes(cli, record, plan):
    row = line_of(cli("replay", record, "--set", "gate.threshold=1", "--json"))
    check_line("replay", row)
    (change,) = row["changes"]
    assert (row["changed"], change["kind"]) == (1, "plan")
    assert all(plan in change[key] for key in ("was", "now"))


def test_wary_cache_names_the_cache(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("WARY_CACHE", str(tmp_path / "empty"))
    line_of(cli("export", "own", "--out", "frames", "--json"))
    assert list((tmp_path / "empty").rglob("*.yaml"))
