"""The signal reader on simulated streets that it was not trained on."""

from contextlib import closing
from pathlib import Path

import pytest

from common import DOMAIN
from wary.perception.boxes import overlaps
from wary.perception.detector import Proposal
from wary.perception.scene_builder import load_profiles_head
from wary.perception.signals import SignalReader
from wary.profile import load_profile
from wary.scene import State
from wary.sim.scenario import Scenario
from wary.sim.sensors import Sensors
from wary.sim.street import Street

SIM = load_profile("sim")


def pictured(*lights):
    lights = [{"ahead_m": 4, "left_m": -2} | own for own in lights]
    junction = {"control": "none", "approach_m": 2, "other_lights": lights}
    street = Street(Scenario.model_validate({"seed": 5, "junctions": [junction]}))
    with closing(Sensors(street)) as sensors:
        return sensors.frame(), sensors.sightings()


def sure_lights(scene):
    lights = sorted((own for own in scene.objects if own.sure), key=lambda own: own.box)
    return [(*own.sure, *own.faces) for own in lights]


@pytest.mark.parametrize("colour", ["red", "yellow", "green"])
@pytest.mark.parametrize("face", ["round", "left", "right", "straight"])
def test_it_reads_the_colour_and_the_arrow(sim_perceiver, face, colour):
    scene = sim_perceiver.perceive(pictured({"kind": face, "shows": colour})[0])
    assert sure_lights(scene) == [(f"{colour}_light", face)]


def test_it_tells_two_lights_on_one_post_apart(sim_perceiver):
    frame, _ = pictured({"shows": "red"}, {"kind": "right", "shows": "green", "left_m": -2.55})
    expected = [("red_light", "round"), ("green_light", "right")]
    assert sure_lights(sim_perceiver.perceive(frame)) == expected


@pytest.mark.parametrize("light", [{"kind": "pedestrian"}, {"yaw_deg": -90, "left_m": 2.5}])
def test_the_pedestrians_light_and_another_streets_are_none(sim_perceiver, light):
    scene = sim_perceiver.perceive(pictured(light | {"shows": "green"})[0])
    assert set(scene.facts.values()) == {State.ABSENT}


def test_a_dark_light_is_a_doubt_unless_it_is_beside_a_lit_one(sim_perceiver):
    alone = sim_perceiver.perceive(pictured({"shows": "dark"})[0])
    assert alone.named(State.UNSURE) == ("red_light", "yellow_light")
    assert [own.in_view for own in alone.objects if own.facts] == [("traffic_light",)]
    frame, _ = pictured({"shows": "dark"}, {"shows": "green", "left_m": -2.55})
    assert sim_perceiver.perceive(frame).named(State.PRESENT) == ("green_light",)


def test_a_box_round_one_lamp_and_a_loose_one_are_the_same_whole_light():
    frame, (label,) = pictured({"shows": "green"})
    head, (left, top, right, bottom) = load_profiles_head(DOMAIN, SIM.perception), label.box
    kind = next(at for at, own in enumerate(head.kinds) if "green_light" in own.classes)
    third = (bottom - top) / 3
    boxes = [
        (left, bottom - 1.2 * third, right, bottom),
        (left - 0.01, top - third, right + 0.01, bottom),
    ]
    reader = SignalReader(head.reader, DOMAIN, SIM.perception)
    for given in (boxes[:1], boxes[1:], boxes):
        (read,) = reader.read(frame, [Proposal(kind, box, 0.1) for box in given])
        assert overlaps(read.box, label.box)[0] > 0.7


def test_a_reader_is_trained_into_a_head_that_then_needs_its_own_calibration(cli, tmp_path):
    out = Path(tmp_path, "head.safetensors")
    assert cli("train", "signals", "--streets", 1, "--steps", 20, "--out", out).status == 0
    plain = load_profiles_head(DOMAIN, load_profile().perception)
    own = load_profile("default", {"perception.head": str(out)})
    made = load_profiles_head(DOMAIN, own.perception)
    assert (made.reader.groups, made.held_out) == (frozenset(), plain.held_out)
    assert made.fingerprint != plain.fingerprint
