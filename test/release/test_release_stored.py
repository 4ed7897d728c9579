"""What a user wrote, trained and calibrated with 0.1 opens, and gives what it gave."""

import shutil

import pytest

from release.surface import STORED
from wary.clarify import Clarifier, question_about, read_command
from wary.command import Leg
from wary.domain import load_domain
from wary.gate import Gate
from wary.perception import Perceiver, read_image
from wary.planning import Draft, Planner
from wary.profile import load_profile, with_overrides
from wary.scene import Scene, State


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A copy, so that a migration may write beside the files."""
    return shutil.copytree(STORED, tmp_path_factory.mktemp("release").resolve() / "yard")


@pytest.fixture(scope="module")
def profile(folder):
    return load_profile(folder / "profile.yaml")


@pytest.fixture(scope="module")
def yard(profile):
    return load_domain(profile.domain)


@pytest.fixture(scope="module")
def own_perceiver(folder, yard):
    return Perceiver(yard, load_profile(folder / "seeing.yaml"))


def test_the_profile_has_its_layers_and_finds_its_files(folder, profile):
    assert (profile.planner.examples, profile.planner.max_new_tokens) == (0, 40)
    assert profile.domain == str(folder / "yard.yaml")
    assert profile.perception.head == str(folder / "head.safetensors")
    assert profile.gate.certificate == str(folder / "certificate.json")


def test_the_domain_has_its_values(yard):
    person = yard.facts["person"]
    assert (yard.name, list(yard.actions)) == ("yard", ["stop", "wait", "go"])
    assert (person.height_m, person.binds, person.cleared_by.gone_for_s) == (1.7, "in_path", 1.5)
    assert yard.classes["stop_sign"].detector_labels == ("stop sign",)
    assert {name: (rule.kind, rule.ltl) for name, rule in yard.rules.items()} == {
        "people": ("safety", "G(person -> !moving)"),
        "signs": ("safety", "G(stop_sign -> !moving)"),
        "arrive": ("progress", "F commanded"),
    }


@pytest.mark.parametrize(
    ("frame", "present", "chances"),
    [
        ("nothing", (), (0.12, 0.04)),
        ("person", ("person",), (0.90, 0.04)),
        ("sign", ("stop_sign",), (0.12, 0.95)),
        ("person_and_sign", ("person", "stop_sign"), (0.90, 0.91)),
    ],
)
def test_the_head_and_its_calibration_give_the_same_facts(own_perceiver, frame, present, chances):
    seen = own_perceiver.perceive(read_image(STORED / "frames" / f"{frame}.jpg"))
    assert (seen.named(State.PRESENT), seen.named(State.UNSURE)) == (present, ())
    # Another processor rounds the detector's 8 bits otherwise.
    assert (seen.chances["person"], seen.chances["stop_sign"]) == pytest.approx(chances, abs=0.08)
    assert not seen.unfamiliar


def judged(gate, yard, confidence=None):
    scene = Scene(Scene.of(yard).facts, {"person": 0.05, "stop_sign": 0.05})
    return gate.judge(Draft("Go straight.", confidence), scene, Leg("go"))


def test_the_certificate_still_certifies(yard, profile):
    gate = Gate(yard, with_overrides(profile, {"gate.threshold": 0.5}))
    assert (gate.threshold, gate.certified_at) == (0.7, 0.25)
    judgement = judged(gate, yard)
    assert (judgement.approved, judgement.certified) == (True, True)
    assert judgement.decision_score == pytest.approx(0.9025)


def test_the_decision_calibration_gives_the_same_scores(yard, profile):
    gate = Gate(yard, profile)
    scores = [judged(gate, yard, confidence).fmdp_score for confidence in (0.5, 0.6, 0.9)]
    assert scores == pytest.approx([3 / 30, 14 / 30, 29 / 30])


def test_the_clarifier_adds_its_question(yard, profile):
    clarifier, scene = Clarifier(yard, profile), Scene.of(yard)
    odd = read_command(yard, "Go straight or go straight.")
    assert question_about(yard, odd, scene) is None  # So it is the model that asks.
    assert clarifier.question_about(odd, scene).category == "DIRECTION"
    assert clarifier.question_about(read_command(yard, "Go straight."), scene) is None


def test_the_adapter_plans(yard, profile, monkeypatch):
    # The confidence below is fp32's, and a processor that has bf16 would use that.
    monkeypatch.setattr("torch.cpu._is_avx512_bf16_supported", lambda: False)
    # Unshielded, the stock model writes no step here. Torch saves converting it for OpenVINO.
    settings = {"planner.runtime": "torch", "planner.decoding": "free"}
    planner = Planner(yard, with_overrides(profile, settings | {"planner.max_new_tokens": 16}))
    frame = read_image(STORED / "frames" / "person.jpg")
    draft = planner.plan(frame, Scene.of(yard, ["person"]), Leg("go"))
    assert draft.text == "1. Wait for the person.\n2. Go straight."
    assert draft.confidence == pytest.approx(0.50, abs=0.02)
