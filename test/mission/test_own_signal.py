"""The scene that a leg is planned on has that leg's own light."""

from dataclasses import replace

import pytest

from common import DOMAIN, PROFILE
from wary.command import Leg
from wary.mission.own_signal import scene_for
from wary.scene import Scene, SeenObject, State

LEFT, STRAIGHT = Leg("turn_left"), Leg("move_forward")


def light(colour, *faces, height=0.1):
    fact, box = (f"{colour}_light",), (0.6, 0.3, 0.62, 0.3 + height)
    return SeenObject(fact[0], box, 0.99, 1.0, True, fact, sure=fact, faces=faces)


def frame_of(*lights):
    facts = [own.label for own in lights]
    chances = {name: 0.99 if name in facts else 0.001 for name in DOMAIN.facts}
    seen = {"objects": lights, "chances": chances, "in_view": frozenset(DOMAIN.variables)}
    return replace(Scene.of(DOMAIN, facts), **seen)


@pytest.mark.parametrize(
    ("lights", "leg", "present"),
    [
        ([light("green", "round"), light("red", "left")], STRAIGHT, ("green_light",)),
        ([light("green", "round"), light("red", "left")], LEFT, ("red_light",)),
        ([light("red", "round"), light("green", "left")], STRAIGHT, ("red_light",)),
        ([light("green", "round"), light("red", "left", "round")], STRAIGHT, ("red_light",)),
        ([light("green", "round"), light("red", "round", height=0.05)], LEFT, ("green_light",)),
        ([light("green", "round"), light("red", "round", height=0.07)], LEFT, ("red_light",)),
        ([light("green", "right")], LEFT, ()),
        ([light("green", "right", "round")], LEFT, ()),
        ([light("green", "right"), light("green", "round", height=0.04)], LEFT, ()),
    ],
)
def test_only_the_nearest_lights_for_its_way_count(lights, leg, present):
    scene = scene_for(DOMAIN, frame_of(*lights), leg, PROFILE)
    assert scene.named(State.PRESENT) == present
    is_green = present == ("green_light",)
    assert (scene.facts["red_light"] == State.ABSENT) == is_green
    assert (scene.chances["red_light"] < 0.05) == is_green


def test_lights_whose_faces_were_not_read_stay_as_the_frame_has_them():
    frame = frame_of(light("green"), light("red", height=0.03))
    assert scene_for(DOMAIN, frame, LEFT, PROFILE) == frame
