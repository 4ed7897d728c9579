"""Arming, shadow mode, and the operator's sign of life."""

import pytest

from wary.geometry import STILL, Velocity
from wary.motion.base import Base
from wary.profile import load_profile

AHEAD = Velocity(0.2)


def driving(takes_uncertified=False):
    base = Base(load_profile("jackal"))
    assert base.arm("", takes_uncertified) == ""
    base.hear_deadman(True, 0.0)
    base.command(AHEAD, 0.0)
    assert base.output(0.0) == AHEAD
    return base


def test_a_real_robot_starts_in_shadow_and_sends_nothing_even_when_stopped():
    base = Base(load_profile("robot"))
    base.command(AHEAD, 0.0)
    base.hear_emergency_stop(True, 0.0)
    assert (base.mode, base.output(0.0)) == ("shadow", None)
    base.stop("operator", 0.1)
    assert base.output(0.1) is None


@pytest.mark.parametrize(
    ("happen", "cause"),
    [
        (lambda base: base.hear_emergency_stop(True, 0.1), "emergency stop"),
        (lambda base: base.hear_deadman(False, 0.1), "deadman"),
        (lambda base: base.hear_approval(False, 0.1), "uncertified"),
    ],
)
def test_each_guard_latches(happen, cause):
    happen(base := driving())
    base.hear_emergency_stop(False, 0.2)
    base.hear_deadman(True, 0.2)
    base.command(AHEAD, 0.2)
    assert (base.output(0.2), cause in base.hold_reason) == (STILL, True)


def test_only_motion_needs_a_sign_of_life():
    base = driving()
    base.command(STILL, 5.0)
    assert (base.output(5.0), base.mode) == (STILL, "armed")
    base.command(AHEAD, 5.1)
    assert (base.output(5.1), "sign of life" in base.hold_reason) == (STILL, True)


def test_arming_needs_a_certificate_or_a_yes_and_no_emergency():
    base = Base(load_profile("jackal"))
    assert "--uncertified" in base.arm("The gate is uncertified.")
    base.hear_emergency_stop(True, 0.0)
    assert ("emergency" in base.arm(), base.mode) == (True, "shadow")
    (base := driving(takes_uncertified=True)).hear_approval(False, 0.1)
    assert base.output(0.1) == AHEAD


def test_a_stop_ends_the_motion_even_if_arming_follows_at_once():
    base = driving()
    base.stop("operator", 0.05)
    base.arm()
    base.command(AHEAD, 0.1)
    assert (base.output(0.1), base.stops) == (STILL, 1)
    base.command(STILL, 0.15)
    base.command(AHEAD, 0.2)
    assert base.output(0.2) == AHEAD


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("camera.height_m", 35, "centimetres for metres"),
        ("executor.max_scene_age_s", 2000, "milliseconds for seconds"),
        ("executor.odometry", "commanded", "cannot tell whether it moves"),
        ("camera.pitch_deg", -10, "of ground unseen"),
    ],
)
def test_a_setting_that_cannot_be_right_loads_but_needs_a_yes(key, value, cause):
    base = Base(load_profile("jackal", {key: value, "base.start": "armed"}))
    assert (base.mode, cause in base.hold_reason, cause in base.arm()) == ("stopped", True, True)
    confirmed = {key: value, "base.confirmed": [key, "camera.pitch_deg"]}
    assert Base(load_profile("jackal", confirmed)).arm() == ""


def test_an_armed_vehicle_keeps_braking_for_a_bridge_that_waits_for_each_command():
    base = Base(load_profile("carla"))
    assert base.output(100.0) == STILL
    base.shadow(100.0)
    assert base.output(200.0) is None
