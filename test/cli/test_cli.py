"""wary plan, verify and clarify, as users run them."""

import json

import pytest
from PIL import Image

from common import ROOT, json_lines, tiles, wary

LEFT = "Turn left at the traffic light."


def test_plan_waits_on_red_goes_on_green_and_keeps_a_line_for_a_bad_image(cli, carla_frames):
    red, green = carla_frames("red_light")[:3], carla_frames("green_light")[:3]
    ran = cli("plan", *red, "missing.jpg", *green, "--command", LEFT, "--json")
    rows = json_lines(ran.out)
    assert [row["image"] for row in rows] == [*map(str, red), "missing.jpg", *map(str, green)]
    assert (ran.status, "no such file" in rows[3]["error"]) == (2, True)
    assert {tuple(row["actions"][:1]) for row in rows[:3]} - {()} == {("wait",)}
    assert ["turn_left"] in [row["actions"] for row in rows[4:]]
    assert Image.open(rows[0]["picture"]).height > Image.open(red[0]).height


def test_plan_looks_again_at_a_black_frame_and_asks_about_a_vague_command(cli):
    Image.fromarray(tiles() * 0).save("black.png")
    Image.fromarray(tiles()).save("sound.png")
    ran = cli("plan", "black.png", "sound.png", "--command", "Take the turn.", "--json")
    black, sound = json_lines(ran.out)
    assert (black["outcome"], black["actions"], black["perception_score"]) == ("look_again", [], 0)
    assert (sound["outcome"], sound["actions"]) == ("ask", [])
    assert "Which way" in sound["question"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["plan", "nowhere.jpg", "--command", LEFT], "nowhere.jpg: cannot be read"),
        (["plan", __file__, "--command", LEFT], "test_cli.py: not an image"),
        (["plan", "x.jpg", "--command", LEFT, "--domain", "flying"], "flying: no such file"),
        (["plan", "x.jpg"], "--command"),
        (["up", "repaly"], "did you mean 'replay'"),
        (["up", "replay", "--source", "nowhere"], "nowhere: no such file"),
        (["up", "replay", "--set", "gate.treshold=1"], "did you mean 'threshold'"),
        (["verify", "Stop.", "--sees", "red_lihgt"], "did you mean 'red_light'"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(arguments, cause, tmp_path):
    ran = wary(*arguments, cwd=tmp_path)
    assert (ran.returncode, ran.stdout) == (2, "")
    (line,) = ran.stderr.splitlines()
    assert cause in line


def test_verify_gives_every_shipped_case_its_verdict(cli):
    path = ROOT / "test/cases/plans.jsonl"
    ran = cli("verify", "--batch", path)
    assert ran.status == 0
    assert [row["ok"] for row in json_lines(ran.out)] == [
        case["expect_ok"] for case in json_lines(path.read_text())
    ]


def test_verify_exits_1_for_a_plan_that_fails(cli):
    assert cli("verify", "Go straight.", "--sees", "green_light").status == 0
    ran = cli("verify", "Go straight.", "--sees", "red_light")
    assert (ran.status, "Never move on a red light." in ran.out) == (1, True)


def test_a_batch_goes_on_past_bad_rows(cli, tmp_path):
    good = json.dumps({"sees": ["Red light"], "command": "Take the turn."})
    rows = [good, "", "{broken", '{"sees": [], "unsur": ["car"], "command": "Go."}', good]
    (tmp_path / "rows.jsonl").write_bytes("\r\n".join(rows).encode("utf-8-sig"))
    ran = cli("clarify", "--batch", "rows.jsonl")
    first, broken, misspelt, last = json_lines(ran.out)
    assert (ran.status, first["category"], last) == (2, "DIRECTION", first)
    assert "line 3" in broken["error"]
    assert "did you mean 'unsure'" in misspelt["error"]


def test_a_json_list_is_told_from_one_bad_row(cli, tmp_path):
    good = {"sees": [], "command": "Take the turn."}
    (tmp_path / "list.json").write_text(json.dumps([good, good], indent=1))
    (tmp_path / "rows.jsonl").write_text(f"[1]\n{json.dumps(good)}\n")
    assert "one JSON list" in cli("clarify", "--batch", "list.json").err
    bad, kept = json_lines(cli("clarify", "--batch", "rows.jsonl").out)
    assert ("line 1" in bad["error"], kept["category"]) == (True, "DIRECTION")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("train clarifier --epochs 3", "--epochs is for --kind text"),
        ("refine . --profile server", "a model on a server cannot be refined"),
        ("verify Stop. --smv .", "it is a folder"),
        ("verify --batch rows --sees car", "--sees is for one case"),
        ("up --profile replay --source ~frames", "~frames: no such file"),
        ("plan drive.bag --command Stop.", "plays recordings"),
    ],
)
def test_options_that_would_come_to_nothing_are_refused(cli, arguments, cause):
    ran = cli(*arguments.split())
    assert (ran.status, cause in ran.err) == (2, True), ran.err
