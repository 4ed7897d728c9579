"""wary bench sim: scenarios of the user's own, their traces, and what is counted."""

import json
from itertools import pairwise

import pytest

from common import json_lines
from graph import sets

GREEN = {"control": "light", "starts_on": "green", "first_change_s": 99, "approach_m": 2}
BOX = {"control": "none", "approach_m": 30, "props": [{"kind": "box", "ahead_m": -27, "left_m": 0}]}
QUICKLY = ("--latency", 0.5, "--json", *sets("executor.max_wait_s=5", "route.fresh_green_wait_s=0"))


def saved(folder, name, junction, *orders, **more):
    content = {"junctions": [junction], "orders": orders, **more}
    (folder / name).write_text(json.dumps(content))
    return name


@pytest.mark.long
def test_a_scenario_is_driven_and_traced(cli, tmp_path):
    junction = GREEN | {"people": [{"ahead_m": 1, "left_m": -9}]}
    orders = {"command": "Fly."}, {"command": "Go straight at the traffic light."}
    file = saved(tmp_path, "my street.yaml", junction, *orders)
    (summary,) = json_lines(cli("bench", "sim", "--scenario", file, "--trace", "out", *QUICKLY).out)
    *lines, last = json_lines((tmp_path / "out/my street.jsonl").read_text())
    assert last == {"outcomes": ["cancelled", "done"]}
    assert (summary["episodes"], summary["violations"], summary["collisions"]) == (1, 0, 0)
    assert max(b["time_s"] - a["time_s"] for a, b in pairwise(lines)) <= 0.1
    assert list(lines[0]) == ["time_s", "x_m", "y_m", "yaw_deg", "speed_mps", "gaps_m", "colours"]
    assert (list(lines[0]["gaps_m"]), lines[0]["colours"]) == (
        ["light_1", "light_2", "person_1"],
        ["green"],
    )
    assert (lines[-1]["x_m"] > 12.4, lines[-1]["speed_mps"]) == (True, 0)


@pytest.mark.long
def test_the_sim_robot_has_a_lidar_that_a_setting_takes_away(cli, tmp_path):
    order = {"command": "Go straight for 4 metres.", "ends_after_m": 4}
    file = saved(tmp_path, "box.yaml", BOX, order, is_blocked=True)
    (summary,) = json_lines(cli("bench", "sim", "--scenario", file, *QUICKLY).out)
    assert (summary["faultless"], summary["can_be_completed"], summary["failures"]) == (1, 0, {})
    blind = sets(
        "topics.scan=",
        "topics.depth=",
        "perception.watcher=",
        "perception.lookout=",
        "executor.obstacle_gap_m=0.01",
    )
    (summary,) = json_lines(cli("bench", "sim", "--scenario", file, *QUICKLY, *blind).out)
    assert (summary["faultless"], summary["collisions"]) == (0, 1)
    assert summary["failures"]["box"].startswith("touched box_1")
    assert summary["clearance_m"] == 0


def test_it_names_a_thing_that_stands_on_the_robot_and_a_question_with_no_answer(
    cli, tmp_path, caplog
):
    junction = BOX | {"props": [{"kind": "slab", "ahead_m": -30, "left_m": 0}]}
    file = saved(tmp_path, "slip.yaml", junction, {"command": "Take the turn."})
    ran = cli("bench", "sim", "--scenario", file, *QUICKLY)
    assert "slip.yaml: slab_1 stands on the robot" in caplog.text
    assert "No answer was given to: Which way" in json_lines(ran.out)[0]["failures"]["slip"]


@pytest.mark.long
def test_a_slow_computer_makes_older_scenes(cli, tmp_path):
    order = {"command": "Go straight for 1 metre."}
    file = saved(tmp_path, "slow.yaml", GREEN, order, computer={"slowdown": 2})
    (summary,) = json_lines(cli("bench", "sim", "--scenario", file, *QUICKLY).out)
    assert summary["scene_s"]["median"] == pytest.approx(1.0, abs=0.06)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--scenario", "mute.yaml"], "it has no orders"),
        (["--scenario", "tour", "--scenario", "tour"], "another scenario is called 'tour'"),
        (["--scenario", "slip.yaml"], "slip.yaml: the setting route.lane"),
        (["--scenario", "tour", "--trace", "mute.yaml"], "cannot be written"),
        (["--set", "looks.cameras.left.yaw_deg=90"], "at a yaw of 60"),
        (["--scenario", "lens.yaml"], "so negative a distortion"),
        (["--rows", "camra"], "did you mean 'camera'"),
    ],
)
def test_bad_input_is_refused_before_anything_is_driven(cli, tmp_path, arguments, cause):
    saved(tmp_path, "mute.yaml", GREEN)
    saved(tmp_path, "slip.yaml", GREEN, {"command": "Go."}, settings={"route.lane": 3})
    lens = {"camera": {"distortion": -0.08, "field_of_view_deg": 110}}
    saved(tmp_path, "lens.yaml", GREEN, {"command": "Go."}, robot=lens)
    ran = cli("bench", "sim", *arguments)
    assert (ran.status, cause in ran.err, ran.out) == (2, True, ""), ran.err
