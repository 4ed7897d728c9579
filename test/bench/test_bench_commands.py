"""The benchmarks of reading and of skills count what they say that they count."""

import json

import pytest

from common import DOMAIN, data
from wary.bench.commands import bench_commands
from wary.clarify import read_command
from wary.domain import load_domain
from wary.geometry import Pose
from wary.sim.ends import is_at_its_marks
from wary.sim.errands import errand
from wary.sim.scenario import Order, Scenario
from wary.sim.street import Street

ROWS = [
    {"speaker": "a", "command": "back up two feet", "expect_reading": [{"distance_m": "-0.61"}]},
    {"speaker": "a", "command": "left ten degrees", "expect_reading": [{"turn_deg": -10}]},
    {"speaker": "b", "command": "do a barrel roll", "expect_reading": [{"turn_deg": 360}]},
    {"speaker": "b", "command": "take the turn", "expect_ask": True},
]


def test_it_tells_read_alike_from_read_otherwise_and_from_asked(cli, tmp_path):
    (tmp_path / "said.jsonl").write_text("\n".join(map(json.dumps, ROWS)))
    figures = json.loads(cli("bench", "commands", "said.jsonl", "--json").out)
    shares = [figures[key]["rate"] for key in ("read_alike", "read_otherwise", "unclear_and_asked")]
    assert shares == pytest.approx([1 / 3, 1 / 3, 1], abs=0.01)
    assert list(figures["otherwise"]) == ["left ten degrees"]


def test_it_reads_nine_in_ten_of_what_people_said_to_a_jackal():
    figures = bench_commands(load_domain("indoor"), data("scout", "commands.jsonl"), 3, 1)
    assert figures["read_alike"]["rate"] >= 0.9


@pytest.mark.parametrize("is_indoors", [False, True])
def test_the_errands_ask_for_each_kind_of_skill(is_indoors):
    domain = load_domain("indoor") if is_indoors else DOMAIN
    orders = [order for seed in range(19) for order in errand(seed, is_indoors)[1].orders]
    asked = {leg.does(domain) for own in orders for leg in read_command(domain, own.command).legs}
    wanted = {own.does for own in domain.skills.values()} - {"pace", "keep_lane"}
    assert wanted - asked == ({"go_round"} if is_indoors else set())


@pytest.mark.parametrize(
    ("relation", "x_m", "y_m"), [("behind", 6, 0), ("beside", 10, 2), ("in_front", 13.5, 0)]
)
def test_the_scorer_tells_the_sides_of_a_thing_apart(relation, x_m, y_m):
    car = {"kind": "parked_car", "ahead_m": -30, "left_m": 0, "yaw_deg": 0}
    junction = {"control": "none", "approach_m": 40, "props": [car]}
    street = Street(Scenario.model_validate({"junctions": [junction]}))
    street.robot.pose = Pose(x_m, y_m)
    for asked in ("behind", "beside", "in_front"):
        order = Order(command="-", ends_by={"thing": "car_1", "relation": asked})
        assert is_at_its_marks(street, order) == (asked == relation)
