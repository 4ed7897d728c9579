"""The simulator, its scorer, and the closed loop."""

import json
from contextlib import closing

import numpy as np
import pytest
from PIL import Image

from common import DOMAIN, json_lines, wary
from wary.errors import BadInputError
from wary.geometry import Pose, Velocity
from wary.sim.cameras import Cameras
from wary.sim.generate import random_scenario
from wary.sim.scenario import Scenario, load_scenario
from wary.sim.scorer import Scorer
from wary.sim.street import Street
from wary.training.coco import read_coco

PERSON = {"ahead_m": 6, "left_m": 0.2}


def scored(speed_mps, **junction):
    """A blind robot whose speed depends on the time alone."""
    junction = {"control": "light", "approach_m": 2, "first_change_s": 99} | junction
    street = Street(Scenario.model_validate({"junctions": [junction]}))
    with closing(Cameras(street)) as cameras:
        scorer = Scorer(DOMAIN, street, cameras)
        street.begin()
        while street.pose.x_m < 14:
            street.command(Velocity(speed_mps(street.time_s)))
            street.step(0.1)
            scorer.watch()
    return scorer.score


@pytest.mark.parametrize(
    ("junction", "standing_s", "violations", "collisions"),
    [
        ({"starts_on": "green"}, 0, [], []),
        ({"starts_on": "red"}, 0, ["red_light"], []),
        ({"starts_on": "yellow"}, 0, ["yellow_light"], []),
        ({"control": "stop_sign"}, 1, ["stop_sign"], []),
        ({"control": "stop_sign"}, 3, [], []),
        ({"starts_on": "green", "people": [PERSON]}, 0, ["pedestrian"], ["person 2"]),
    ],
)
def test_the_scorer_catches_a_blind_robot(junction, standing_s, violations, collisions):
    score = scored(lambda time_s: 0.0 if 1.8 < time_s < 1.8 + standing_s else 1.0, **junction)
    assert (score.violations, score.collisions, score.arrived) == (violations, collisions, True)


@pytest.mark.parametrize(
    ("person", "violations"),
    [({"ahead_m": 13, "left_m": 7}, []), ({"ahead_m": 9.4, "left_m": 8}, ["pedestrian"])],
)
def test_in_a_turn_the_path_is_the_way_out_and_not_where_the_robot_faces(person, violations):
    junction = {"control": "light", "starts_on": "green", "first_change_s": 99, "turn": "left"}
    scenario = {"junctions": [junction | {"approach_m": 2, "lane_m": 3.5, "people": [person]}]}
    street = Street(Scenario.model_validate(scenario))
    with closing(Cameras(street)) as cameras:
        scorer, street.velocity = Scorer(DOMAIN, street, cameras), Velocity(0.2)
        street.begin()
        for pose in [Pose(3, 0, -1), *[Pose(9, 1, 0.85)] * 20]:
            street.pose, street.time_s = pose, street.time_s + 0.1
            scorer.watch()
    assert scorer.score.violations == violations


def test_going_straight_is_no_arrival_for_a_left_turn():
    assert not scored(lambda _: 1.0, starts_on="green", turn="left").arrived


def test_the_robot_stops_on_silence_and_its_odometry_drifts():
    street = Street(random_scenario(1))
    for _ in range(100):
        street.command(Velocity(1.0))
        street.step(0.1)
    for _ in range(10):
        street.step(0.1)
    assert street.velocity.forward_mps == 0
    assert 0.01 < abs(street.odometry.x_m - street.pose.x_m) < 0.3


def test_a_seed_settles_the_scenario_and_its_pictures():
    def picture(seed):
        with closing(Cameras(Street(random_scenario(seed, hard=True)))) as cameras:
            return cameras.frame()

    assert np.array_equal(picture(5), picture(5))
    assert not np.array_equal(picture(5), picture(6))


def test_a_wrong_scenario_is_told_the_cause(tmp_path):
    (tmp_path / "mine.yaml").write_text("junctions:\n- {control: light, aproach_m: 3}")
    with pytest.raises(BadInputError, match=r"mine\.yaml: .*did you mean 'approach_m'"):
        load_scenario(tmp_path / "mine.yaml")


def test_collected_frames_carry_labels_that_the_detector_bears_out(cli, tmp_path, sim_perceiver):
    assert cli("collect", "set", "--scenes", 6, "--seed", 9, "--looks").status == 0
    frames = read_coco([tmp_path / "set"], DOMAIN)
    assert len({frame.group for frame in frames}) == 6
    assert {view.way for view in frames[0].views} == {"recapture", "pan", "camera"}
    true = [
        (frame, name) for frame in frames for name, holds in frame.truth(DOMAIN).items() if holds
    ]
    seen = [
        sim_perceiver.perceive(np.array(Image.open(frame.path))).facts[name] != "absent"
        for frame, name in true
    ]
    assert sum(seen) >= max(4, len(seen) - 1)
    assert "holds a set already" in cli("collect", "set").err


def test_a_seeded_episode_is_driven_in_one_process(cli):
    (summary,) = json_lines(
        cli("bench", "sim", "--episodes", 1, "--seed", 9, "--latency", 0.5, "--json").out
    )
    assert summary == {
        "episodes": 1,
        "completed": 1,
        "violations": 0,
        "collisions": 0,
        "failures": {},
    }


@pytest.mark.real_time
def test_the_demo_drives_a_short_tour_over_dds(tmp_path):
    junction = {"control": "light", "turn": "right", "approach_m": 1, "first_change_s": 5}
    order = {"command": "Take the turn at the light.", "answers": "right"}
    content = {"junctions": [junction | {"green_s": 60}], "orders": [order]}
    (tmp_path / "short.yaml").write_text(json.dumps(content))
    ran = wary("demo", "--scenario", "short.yaml", "--out", "made", cwd=tmp_path)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    told = [ran.stdout.index(words) for words in ("Which way", "Standing", "Moving: turn right")]
    assert told == sorted(told)
    assert Image.open(tmp_path / "made/tour.gif").n_frames > 10
