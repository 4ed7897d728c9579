"""The message types and launch files of 0.1."""

import pytest

from release.surface import STORED, interface, launched, offered

MESSAGES, LAUNCH = offered("messages"), offered("launch")


@pytest.mark.parametrize("name", MESSAGES)
def test_a_message_keeps_its_fields_in_order_and_its_constants(name):
    for then, now in zip(MESSAGES[name], interface(name), strict=True):
        assert now["fields"][: len(then["fields"])] == then["fields"]
        assert set(then["constants"]) <= set(now["constants"])


@pytest.mark.parametrize("name", LAUNCH)
def test_a_launch_file_keeps_its_arguments_and_needs_no_new_one(name):
    declared, _ = launched(name)
    assert LAUNCH[name].items() <= declared.items()
    assert None not in declared.values()


@pytest.mark.parametrize(
    ("name", "given", "setting"),
    [
        ("wary", {"source": str(STORED / "frames")}, "camera.source:="),
        ("wary", {"profile": "sim", "namespace": "r1"}, 'network.namespace:="r1"'),
        ("wary", {"profile": "sim", "rviz": "true"}, "rviz2"),
        ("robot", {"route": str(STORED / "route.yaml")}, 'route.source:="taught"'),
        ("robot", {"profile": "indoor", "domain": "indoor"}, 'domain:="indoor"'),
        ("carla", {"profile": "sim", "role_name": "hero"}, 'network.namespace:="/carla/hero"'),
    ],
)
def test_a_launch_argument_reaches_the_commands(name, given, setting):
    _, commands = launched(f"{name}.launch.py", **given)
    assert setting in " ".join(commands()[-1])
