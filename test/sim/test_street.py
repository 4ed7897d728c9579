"""The simulated street, its robot and its scenario files."""

from contextlib import closing

import numpy as np
import pytest
from PIL import Image

from common import DOMAIN
from wary.errors import BadInputError
from wary.geometry import Velocity
from wary.sim.plain_streets import plain_scenario
from wary.sim.scenario import Scenario, load_scenario
from wary.sim.scorer import truth_of
from wary.sim.sensors import Sensors
from wary.sim.street import STEP_S, Street
from wary.training.coco import read_coco

ONE = "junctions: [{control: light}]\n"


def street_of(robot=None, **junction):
    junction = {"control": "light", "approach_m": 2, "first_change_s": 99} | junction
    return Street(
        Scenario.model_validate({"junctions": [junction], "robot": robot or {}, "drift": 0})
    )


def run(street, duration_s, speed_mps=0.0):
    """Gives each step's line of the trace."""
    lines = []
    for _ in range(round(duration_s / STEP_S)):
        street.command(Velocity(speed_mps))
        street.step(STEP_S)
        lines.append(truth_of(street))
    return lines


def test_the_robot_stops_on_silence_and_its_odometry_drifts():
    street = Street(plain_scenario(1))
    run(street, 10, 1.0)
    for _ in range(10):
        street.step(0.1)
    assert street.robot.velocity.forward_mps == 0
    assert 0.01 < abs(street.robot.odometry.x_m - street.robot.pose.x_m) < 0.3


def test_weak_brakes_and_lag_lengthen_the_stop():
    street = street_of({"braking_mps2": 0.5, "lag_s": 0.3})
    before_m = run(street, 3, 1.0)[-1]["x_m"]
    assert run(street, 4)[-1]["x_m"] - before_m == pytest.approx(1.0 + 0.3, abs=0.05)


@pytest.mark.parametrize(
    ("robot", "ahead_m"),
    [
        ({"slip": 0.5}, 1.93),
        ({"slip": 0.5, "corrected_every_s": 3.99}, 0.0),
        ({"creep_mps": 0.1}, 0.4),
        ({"corrections": [{"at_s": 1, "ahead_m": 0.9}]}, 0.9),
    ],
)
def test_the_odometry_gets_ahead_of_the_robot(robot, ahead_m):
    run(street := street_of(robot), 4, 1.0)
    assert street.robot.odometry.x_m - street.robot.pose.x_m == pytest.approx(ahead_m, abs=0.02)


@pytest.mark.parametrize(("gives_way", "gets_across"), [(True, False), (False, True)])
def test_a_walker_waits_for_the_robot_or_steps_round_it(gives_way, gets_across):
    walker = {"ahead_m": -2, "left_m": -3, "walks_to_left_m": 5, "gives_way": gives_way}
    lines = run(street := street_of(people=[walker]), 10)
    assert min(line["gaps_m"]["person_1"] for line in lines) > 0.03
    assert (street.things[2].pose.y_m > 4.9) == gets_across


def test_one_who_walks_at_the_robot_stays_a_while_and_goes_on():
    walker = {
        "ahead_m": 3,
        "left_m": 1,
        "approaches": {"gap_m": 0.3, "wait_s": 4},
        "gives_way": False,
    }
    lines = run(street_of(people=[walker | {"walks_to_left_m": 9}]), 16)
    gaps_m = [line["gaps_m"]["person_1"] for line in lines]
    assert sum(0.2 < gap_m < 0.4 for gap_m in gaps_m) * STEP_S == pytest.approx(4, abs=0.5)
    assert gaps_m[-1] > 9


def test_cars_queue_at_red_and_drive_off_at_green():
    street = street_of(
        approach_m=30, first_change_s=15, lead_cars=[{"ahead_m": -6}, {"ahead_m": -18}]
    )
    run(street, 14)
    assert [car.pose.x_m - 30 for car in street.things[2:]] == pytest.approx([-2.15, -7.75])
    run(street, 10)
    assert min(car.pose.x_m for car in street.things[2:]) > 35


@pytest.mark.parametrize(
    ("fails", "colour", "lamps"),
    [
        ("dark", "dark", {"dark"}),
        ("flashing_red", "flashing_red", {"red", "dark"}),
        ("hidden", "green", {"green"}),
    ],
)
def test_a_light_fails_at_its_time(fails, colour, lamps):
    street = street_of(starts_on="green", signal={"fails": fails, "fails_at_s": 2})
    assert run(street, 1.9)[-1]["colours"] == ["green"]
    assert run(street, 0.2)[-1]["colours"] == [colour]
    assert {run(street, 0.25) and street.lamp_of(street.things[0]) for _ in range(4)} == lamps


def test_a_seed_settles_the_scenario_and_its_pictures():
    def picture(seed):
        with closing(Sensors(Street(plain_scenario(seed, hard=True)))) as sensors:
            return sensors.frame()

    assert np.array_equal(picture(5), picture(5))
    assert not np.array_equal(picture(5), picture(6))


def test_a_wrong_scenario_is_told_the_cause(tmp_path):
    (tmp_path / "mine.yaml").write_text("junctions:\n- {control: light, aproach_m: 3}")
    with pytest.raises(BadInputError, match=r"mine\.yaml: .*did you mean 'approach_m'"):
        load_scenario(tmp_path / "mine.yaml")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "junctions: [{control: none, arms: [left]}]",
            "the turn is 'straight', but the arms are left",
        ),
        ("junctions: [{control: stop_sign, signal: {fails: dark}}]", "are for `control: light`"),
        ("junctions: [{control: light, signal: {fails_at_s: 3}}]", "fails_at_s needs"),
        (
            "junctions: [{control: none, arms: [straight], cars: [{comes_from: left}]}]",
            "a car comes from the left arm, but the arms are straight",
        ),
        ("junctions: [{control: none, people: {ahead_m: 1}}]", "people: input should be a list"),
        (f"{ONE}orders: [{{command: Go., ends_beyond: 2}}]", "there is no junction 2"),
        (f"{ONE}settings: {{network.discovery: subnet}}", "has to start with one of"),
        (f"{ONE}robot: {{camera: {{roi_px: [400, 0, 320, 240]}}}}", "has to lie within"),
    ],
)
def test_a_scenario_that_cannot_be_staged_is_refused(tmp_path, text, cause):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(BadInputError, match=cause):
        load_scenario(tmp_path / "mine.yaml")


def test_a_scenarios_settings_may_be_nested_as_in_a_profile(tmp_path):
    (tmp_path / "mine.yaml").write_text(f"{ONE}settings: {{topics: {{scan: front/scan}}}}")
    assert load_scenario(tmp_path / "mine.yaml").settings == {"topics.scan": "front/scan"}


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


def test_the_proving_grounds_frames_come_from_other_robots_unless_they_have_looks(cli, tmp_path):
    def heights_px(folder, *flags):
        assert cli("collect", folder, "--scenes", 3, "--proving-ground", *flags).status == 0
        return {Image.open(own.path).height for own in read_coco([tmp_path / folder], DOMAIN)}

    assert (heights_px("single"), heights_px("looks", "--looks")) == ({360, 480}, {480})
