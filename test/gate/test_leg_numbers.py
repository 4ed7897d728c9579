"""The gate holds a plan against the leg's numbers, things and sides."""

import pytest

from common import DOMAIN, PROFILE, scene
from wary.clarify import read_command
from wary.gate import Gate
from wary.judgement import Draft

GATE = Gate(DOMAIN, PROFILE)


def verdict(command, plan, *sees):
    (leg,) = read_command(DOMAIN, command).legs
    return GATE.judge(Draft(plan, None), scene(*sees), leg).verdict


@pytest.mark.parametrize(
    ("command", "right", "wrong"),
    [
        ("Go 5 m.", "Go straight for 5 meters.", "Go straight for 500 m."),
        ("Go 5 m.", "Go straight.", "Go straight for 5 feet."),
        ("Back up 2 m.", "Reverse two meters.", "Back up 20 m."),
        ("Back up 2 m.", "Back up 2 m.", "Go straight."),
        ("Back up 2 m.", "Back up 2 m.", "Back up 2 m. Go straight for 3 m."),
        ("Turn left 45 degrees.", "Turn left 45 degrees.", "Turn left 135 degrees."),
        ("Turn left 45 degrees.", "Rotate 45 degrees left.", "Turn right 45 degrees."),
        ("Face north.", "Turn to face north.", "Turn to face south."),
        ("Stop behind the red car.", "Stop behind the red car.", "Stop behind the white car."),
        ("Move into the left lane.", "Change lane to the left.", "Change lane to the right."),
    ],
)
def test_a_plan_passes_only_for_its_own_leg(command, right, wrong):
    assert verdict(command, right).ok
    assert not verdict(command, wrong).ok


@pytest.mark.parametrize("command", ["Follow the car.", "Back up 2 m.", "Turn left 30 degrees."])
def test_the_rules_bind_a_skill_as_they_do_a_manoeuvre(command):
    assert verdict(command, command, "red_light").violated == ["red_light"]
    assert verdict(command, f"Wait for the light to turn green. {command}", "red_light").ok
