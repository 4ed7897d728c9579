"""Only a computer that is slow now may have scenes that are older than usual."""

import pytest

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
