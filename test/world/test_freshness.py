"""Only a computer that is slow now may have scenes that are older than usual."""

import pytest

from standins.robot import Robot
from wary.world.frames import mounted
from wary.world.freshness import Pace

QUICK, SLOW = (0.5, 0.5), (1.5, 1.5)


@pytest.mark.parametrize(
    ("readings", "overdue_s"),
    [
        pytest.param([SLOW] * 5, 4.5, id="a slow computer"),
        pytest.param([(0.5, 3.5)] * 5, 2.0, id="a late camera"),
        pytest.param([SLOW] * 5 + [QUICK] * 2, 2.0, id="a computer that was busy"),
        pytest.param([QUICK, (3.0, 0.5), (3.0, 0.5), QUICK], 2.0, id="pauses"),
    ],
)
def test_the_age_at_which_a_scene_is_overdue(readings, overdue_s):
    pace, stamp_s = Pace(), 0.0
    for period_s, delay_s in readings:
        stamp_s += period_s
        pace.note(stamp_s, stamp_s + delay_s)
    assert pace.overdue_s(2.0, 6.0) == pytest.approx(overdue_s)


@pytest.mark.parametrize(
    ("clock", "early_s", "is_fault"), [("sim", 0.4, False), ("sim", 3, True), ("wall", 0.4, True)]
)
def test_a_scan_may_overtake_the_message_of_a_simulated_clock(clock, early_s, is_fault):
    robot = Robot(lambda _: [], topics__scan="scan", network__clock=clock).start("Go straight.")
    world, now_s = robot.run(4).executor.world, robot.time_s
    world.hear_range(
        "scan", robot.scan(), mounted(robot.profile.lidar), now_s + 0.05, now_s - early_s
    )
    assert ("in the future" in world.fault(now_s)) == is_fault
