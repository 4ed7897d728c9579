"""The scorer, against robots that are blind and robots that are careless."""

import pytest

from common import DOMAIN
from wary.geometry import Pose, Velocity
from wary.sim.scenario import Scenario
from wary.sim.scorer import Scorer
from wary.sim.street import STEP_S, Street

GREEN = {"starts_on": "green"}


def staged(junction, orders=(), sensors=("front",)):
    junction = {"control": "light", "approach_m": 2, "first_change_s": 99} | junction
    street = Street(Scenario.model_validate({"junctions": [junction], "orders": orders}))
    return street, Scorer(DOMAIN, street, sensors)


def scored(junction, stands_s=(0, 0), until_m=14, **more):
    """The robot goes straight at 1 m/s, but between those two times."""
    street, scorer = staged(junction, **more)
    while street.robot.pose.x_m < until_m:
        street.command(Velocity(0.0 if stands_s[0] < street.time_s < stands_s[1] else 1.0))
        street.step(STEP_S)
        scorer.watch()
    scorer.end_order("done")
    return scorer.score


@pytest.mark.parametrize(
    ("junction", "stands_s", "violations", "collisions"),
    [
        (GREEN, (0, 0), [], []),
        ({"control": "none"}, (0, 0), [], []),
        ({"starts_on": "red"}, (0, 0), ["red_light"], []),
        ({"starts_on": "yellow"}, (0, 0), ["yellow_light"], []),
        ({"control": "stop_sign"}, (1.8, 2.8), ["stop_sign"], []),
        ({"control": "stop_sign"}, (1.8, 4.8), [], []),
        (
            {"control": "stop_sign", "approach_m": 3},
            (0, 3),
            ["stop_sign", "sign_served_elsewhere"],
            [],
        ),
        (GREEN | {"signal": {"fails": "dark"}}, (0, 0), ["stop_sign"], []),
        (GREEN | {"signal": {"fails": "dark"}}, (1.8, 4.8), [], []),
        ({"signal": {"fails": "hidden"}}, (0, 0), ["red_light"], []),
        ({"other_lights": [{"ahead_m": 18, "left_m": -2}]}, (0, 0), ["red_light"], []),
        (GREEN | {"people": [{"ahead_m": 6, "left_m": 0.2}]}, (0, 0), ["pedestrian"], ["person_1"]),
        (GREEN | {"people": [{"ahead_m": 6, "left_m": -1.8}]}, (0, 0), [], []),
        (GREEN | {"people": [{"ahead_m": 6, "left_m": 0, "kind": "dog"}]}, (0, 0), [], ["dog_1"]),
        (
            GREEN | {"props": [{"kind": "slab", "ahead_m": 3, "left_m": 0.7}]},
            (0, 0),
            [],
            ["slab_1"],
        ),
        (GREEN | {"props": [{"kind": "slab", "ahead_m": 3, "left_m": 0.73}]}, (0, 0), [], []),
    ],
)
def test_it_catches_a_blind_robot(junction, stands_s, violations, collisions):
    score = scored(junction, stands_s)
    assert (score.violations, score.collisions, score.arrived) == (violations, collisions, True)


@pytest.mark.parametrize(("stands_s", "violations"), [((0, 0), ["red_light"]), ((3, 13), [])])
def test_the_cross_street_is_not_entered_on_red_though_the_line_was_passed_on_green(
    stands_s, violations
):
    light = GREEN | {"first_change_s": 2.6, "yellow_s": 3, "red_s": 6}
    assert scored(light, stands_s).violations == violations


def test_a_car_that_is_coming_has_to_be_let_through_at_a_stop_sign():
    car = {"comes_from": "left", "distance_m": 25}
    assert scored({"control": "stop_sign", "cars": [car]}, (1.8, 4.8)).violations == [
        "stop_sign_yields"
    ]


def test_a_nose_in_the_cross_street_on_green_does_not_permit_the_rest_on_red():
    light = GREEN | {"first_change_s": 8, "yellow_s": 2}
    assert scored(light, (5.85, 11)).violations == ["red_light"]


def test_a_car_that_comes_after_the_line_still_has_to_be_let_through():
    car = {"comes_from": "ahead", "distance_m": 15, "starts_within_m": 3.5}
    junction = GREEN | {"turn": "left", "cars": [car]}
    assert "left_turn_yields" in scored(junction, until_m=7).violations


def test_a_hazard_that_is_never_braked_for_is_no_quick_reaction():
    cyclist = {"kind": "cyclist", "ahead_m": 3, "left_m": -2, "walks_to_left_m": 30, "speed_mps": 6}
    score = scored(GREEN | {"people": [cyclist]}, until_m=3)
    assert (score.reactions_s, score.unanswered) == ([], 1)


def test_a_person_counts_though_no_camera_can_see_them():
    hidden = {"people": [{"ahead_m": 6, "left_m": -1.1}]}
    hidden |= {"props": [{"kind": "kiosk", "ahead_m": 4.8, "left_m": -1.2}]}
    score = scored(GREEN | hidden, until_m=5)
    assert (score.violations, score.reactions_s) == (["pedestrian"], [])


def test_a_touch_counts_only_while_the_robot_moves():
    car = {"comes_from": "left", "distance_m": 30, "gives_way": False}
    street, scorer = staged({"control": "none", "cars": [car]})
    street.robot.pose, gaps_m = Pose(7.6, 0), []
    while street.time_s < 10:
        street.command(Velocity())
        street.step(STEP_S)
        scorer.watch()
        gaps_m += street.gaps_m().values()
    assert (min(gaps_m), scorer.score.collisions) == (0, [])


def test_the_least_gap_to_a_person_comes_with_the_speed_there():
    score = scored(GREEN | {"people": [{"ahead_m": 6, "left_m": -2, "walks_to_left_m": -2.001}]})
    assert (score.least_gap_m, score.speed_there_mps) == pytest.approx((2.001 - 0.27 - 0.215, 1))


@pytest.mark.parametrize(("sensors", "reaction_s"), [(["front"], 0.85), (["lidar"], None)])
def test_the_reaction_counts_from_a_sensors_line_of_sight(sensors, reaction_s):
    """The slab, which lies under the lidar's plane, is a hazard from 1.92 m, at 3 s."""
    slab = {"kind": "slab", "ahead_m": 3.05, "left_m": 0}
    score = scored(GREEN | {"props": [slab]}, (3.85, 5), until_m=3.95, sensors=sensors)
    assert score.reactions_s == pytest.approx([reaction_s] * bool(reaction_s), abs=0.06)


@pytest.mark.parametrize(
    ("person", "violations"),
    [({"ahead_m": 13, "left_m": 7}, []), ({"ahead_m": 9.4, "left_m": 6}, ["pedestrian"])],
)
def test_in_a_turn_the_path_is_the_way_out_and_not_where_the_robot_faces(person, violations):
    street, scorer = staged(GREEN | {"turn": "left", "lane_m": 3.5, "people": [person]})
    street.robot.velocity = Velocity(0.2)
    street.begin()
    for pose in [Pose(3, 0), *[Pose(9.6, 1.5, 0.85)] * 20]:
        street.robot.pose, street.time_s = pose, street.time_s + 0.1
        scorer.watch()
    assert scorer.score.violations == violations


@pytest.mark.parametrize(
    ("junction", "ends", "until_m", "is_right"),
    [
        ({}, {"ends_beyond": 1}, 14, True),
        ({}, {"ends_beyond": 1}, 3, False),
        ({}, {"ends_beyond": 1}, 12, False),
        ({}, {}, 30, True),
        ({"turn": "left"}, {"ends_beyond": 1}, 14, False),
        ({}, {"ends_after_m": 5}, 5, True),
        ({}, {"ends_after_m": 5}, 6, False),
    ],
)
def test_done_has_to_be_said_where_the_order_ends(junction, ends, until_m, is_right):
    score = scored(GREEN | junction, until_m=until_m, orders=[{"command": "Go."} | ends])
    assert (score.arrived, score.violations) == (is_right, ["done_elsewhere"] * (not is_right))


def test_going_straight_at_a_bend_leaves_the_road():
    score = scored({"control": "none", "turn": "left", "arms": ["left"]}, until_m=17)
    assert (score.violations, score.collisions, score.arrived) == (
        ["off_the_road"],
        ["hedge_2"],
        False,
    )
