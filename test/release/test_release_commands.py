"""A script written against 0.1 can still give its flags, and read the lines and statuses."""

import json

import pytest

from common import PROFILE, json_lines
from release.surface import STORED, check_line, commands, offered

THEN = offered("commands")
# How many values are taken, and the counts that take at least as much.
WIDER = {1: (1, "?", "+", "*"), "?": ("?", "*"), "+": ("+", "*")}
BLOCKS = ["--domain", "blocks"]
WORLD = "There are two blue blocks."


def command_of(key):
    return key.partition(" -")[0].partition(" #")[0]


@pytest.mark.parametrize("command", sorted({command_of(key) for key in THEN}))
def test_a_command_takes_what_it_took(command):
    now = {key: own for key, own in commands().items() if command_of(key) == command}
    for key, then in THEN.items():
        if command_of(key) != command:
            continue
        assert key in now
        if then:
            assert now[key]["takes"] in WIDER.get(then["takes"], [then["takes"]]), key
            assert now[key]["required"] <= then["required"], key
            assert now[key].get("repeats", False) >= then.get("repeats", False), key
        if "choices" in now[key]:
            assert "choices" in then, key
            assert set(then["choices"]) <= set(now[key]["choices"]), key
        if "default" in then and not command.startswith(("wary bench", "wary rebuild")):
            assert now[key].get("default") == then["default"], key
    assert [key for key, own in now.items() if key not in THEN and own.get("required")] == []


def test_calibrate_with_no_part_is_for_the_gate(cli, capsys):
    with pytest.raises(SystemExit, match="0"):
        cli("calibrate", "passes", "--help")
    assert "--delta" in capsys.readouterr().out


def test_an_unknown_flag_is_bad_input(cli):
    with pytest.raises(SystemExit, match="2"):
        cli("verify", "Go straight.", "--no-such-flag")


CASES = {
    "verify, ok": (0, "verify", "Go straight.", "--command", "Go straight."),
    "verify, rejected": (1, "verify", "Go straight.", "--sees", "red_light"),
    "clarify, clear": (0, "clarify", "Go straight."),
    "clarify, asks": (0, "clarify", "Take the turn."),
    "clarify blocks": (0, "clarify", "Remove a block.", *BLOCKS, "--description", WORLD),
    "plan, no image": (2, "plan", "lost.jpg", "--command", "Go straight."),
}


@pytest.mark.parametrize("case", CASES)
def test_a_line_keeps_its_keys_and_status(cli, case):
    status, *words = CASES[case]
    ran = cli(*words, "--json")
    assert ran.status == status, ran.err
    check_line(case, *json_lines(ran.out))


BATCHES = {
    "verify --batch": (
        ["verify"],
        {"sees": ["car"], "unsure": ["red_light"], "plan": "Turn left."},
    ),
    "clarify --batch": (["clarify"], {"sees": ["stop_sign"], "unsure": []}),
    "clarify blocks --batch": (["clarify", *BLOCKS], {"description": WORLD}),
}


@pytest.mark.parametrize("case", BATCHES)
def test_a_batch_gives_a_line_for_each_row(cli, tmp_path, case):
    words, row = BATCHES[case]
    text = {"verify": "Turn left.", "blocks": "Remove a block."}.get(words[-1], "Take the turn.")
    line = json.dumps(row | {"command": text, "my_own": 1})
    (tmp_path / "good.jsonl").write_text(f"{line}\n")
    (tmp_path / "mixed.jsonl").write_text(f"not JSON\n{line}\n")
    assert cli(*words, "--batch", "good.jsonl").status == 0
    ran = cli(*words, "--batch", "mixed.jsonl")
    assert ran.status == 2
    bad, good = json_lines(ran.out)
    check_line("a bad row", bad)
    check_line(case, good)


@pytest.mark.parametrize(("threshold", "outcome"), [(0.1, "execute"), (1, "refuse")])
def test_plan_keeps_its_keys_and_exits_with_0_whatever_it_decides(cli, threshold, outcome):
    # The shipped adapter, since it has been converted already.
    settings = [f"planner.adapter={PROFILE.planner.adapter}", f"gate.threshold={threshold}"]
    settings += ["planner.examples=0", "mission.max_plans=1"]
    ran = cli(
        *("plan", STORED / "frames" / "sign.jpg", "--command", "Go straight.", "--json"),
        *("--profile", STORED / "seeing.yaml", *(f"--set={own}" for own in settings)),
    )
    (row,) = json_lines(ran.out)
    assert (ran.status, row["outcome"]) == (0, outcome)
    check_line(f"plan, {outcome}", row)


def test_doctor_keeps_its_keys_and_fails_on_a_finding(cli):
    ran = cli("doctor", "sim", "--quick", "--json", "--set", "perception.head=lost.safetensors")
    rows = json_lines(ran.out)
    assert ran.status == 1
    assert {row["ok"] for row in rows} == {True, False}
    for row in rows:
        check_line("doctor", row)


def test_domain_check_keeps_its_statuses(cli, tmp_path):
    rules = (STORED / "yard.yaml").read_text().replace("G(person -> !moving)", "G !moving")
    (tmp_path / "stuck.yaml").write_text(rules)
    files = (STORED / "yard.yaml", "stuck.yaml", "lost.yaml")
    assert [cli("domain", "check", file).status for file in files] == [0, 1, 2]
