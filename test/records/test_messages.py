"""What the nodes send comes back whole, through the reader that opens records."""

from dataclasses import replace

import pytest
from rclpy.serialization import serialize_message
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from common import ROOT, scene
from wary.clarify import Category, Question
from wary.command import Command, Leg
from wary.mission.messages import Turn
from wary.nodes import to_ros
from wary.records import from_ros
from wary.scene import SeenObject

BARE = SeenObject("car", (0.25, 0.25, 0.5, 0.5), 0.9, 1.0, True, (), 9.0, 1.0, 1.8, top_m=1.5)
RED = replace(BARE, colours=(0.75, 0.25, *[0.0] * 9))
LEGS = (
    Leg("back_up", distance_m=-2.0, speed_mps=0.2),
    Leg("go_to", target="red car", relation="behind", aim=(9.0, 1.0, 1.8e9)),
    Leg("turn", heading="north"),
    Leg("wait", awaited=("car",), duration_s=3.0),
)


@pytest.fixture(scope="module")
def read_back():
    store = get_typestore(Stores.ROS2_JAZZY)
    for file in (ROOT / "src/wary_ros/msg").glob("*.msg"):
        store.register(get_types_from_msg(file.read_text(), f"wary_ros/msg/{file.stem}"))
    return lambda sent: store.deserialize_cdr(
        serialize_message(sent), f"wary_ros/msg/{type(sent).__name__}"
    )


# An empty sequence is padded differently with each length of what comes before it.
@pytest.mark.parametrize("text", ["", "four"])
def test_an_event_keeps_its_legs_and_things(read_back, text):
    turn = Turn("clarify", text=text, command=Command(LEGS), scene=scene(objects=(BARE, RED, BARE)))
    event = read_back(to_ros.event_message(turn))
    assert tuple(map(from_ros.leg_of, event.legs)) == LEGS
    assert from_ros.scene_of(event.scene).objects == (BARE, RED, BARE)


def test_a_question_keeps_its_candidates(read_back):
    question = Question(Category.TARGET, "Which?", ("a", "b"), 0, None, (RED, BARE), 4.0)
    assert from_ros.question_of(read_back(to_ros.question_message(question))) == question
