"""The gate's certificate, and the drift alarm that voids it."""

import json
import re
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus

from common import DOMAIN, PROFILE, data, scene
from graph import Graph, sets, until
from wary.command import Leg
from wary.conformal import Trial, certify_threshold, trials_needed
from wary.errors import BadInputError
from wary.gate import Gate
from wary.gate.certificate import Certificate, Curve, certified_parts
from wary.judgement import Draft
from wary.perception import read_image
from wary.perception.encoder import Encoder
from wary.perception.place import DriftAlarm, fit_place
from wary.profile import load_profile
from wary.scene import SeenObject
from wary.support.files import digest
from wary.training._certify import CaseResult, Certification, _shortfall
from wary.training.coco import Label, LabelledFrame, read_coco
from wary.training.decision import cases_of, one_of_each_scene, true_scene
from wary.training.gate import _is_refuted
from wary.training.parts import unused

THRESHOLDS = [0.8, 0.75, 0.7, 0.6, 0.5]


@pytest.mark.parametrize(("steepness", "least_found"), [(0.34, 0.5), (0.51, 0.02)])
def test_on_data_of_known_risk_the_certificate_fails_no_more_than_delta(steepness, least_found):
    # With uniform scores and a risk of k (1 - score), the risk above t is k (1 - t) / 2.
    random, certified = np.random.default_rng(0), []
    for _ in range(600):
        scores = random.uniform(0.5, 1, 1000)
        unsafe = random.uniform(size=1000) < steepness * (1 - scores)
        plans = list(zip(scores.tolist(), unsafe.tolist(), strict=True))
        certified.append(certify_threshold(plans, THRESHOLDS, alpha=0.05, delta=0.1))
    risks = [steepness * (1 - own.threshold) / 2 for own in certified if own]
    assert len(risks) >= least_found * 600
    assert sum(risk > 0.05 for risk in risks) <= 0.1 * 600


def test_45_clean_scenes_certify_5_percent_and_44_do_not():
    assert certify_threshold([(0.9, False)] * 45, [0.7], 0.05, 0.1).executed == 45
    assert certify_threshold([(0.9, False)] * 44, [0.7], 0.05, 0.1) is None
    assert trials_needed(0.05, 0.1, errors=1) == 77
    assert trials_needed(0.05, 0.1, error_rate=0.06) is None


@pytest.fixture
def gate_with(tmp_path):
    fields = {"alpha": 0.05, "delta": 0.1, "scenes": 60, "executed": 50, "unsafe": 0}
    certificate = Certificate(
        made_for=certified_parts(DOMAIN, PROFILE), threshold=0.9, curve=Curve(), **fields
    )
    (path := tmp_path / "certificate.json").write_text(certificate.model_dump_json())
    return lambda more=(): Gate(
        DOMAIN, load_profile("default", {"gate.certificate": str(path), **dict(more)})
    )


def judged(gate, person=0.0, **fields):
    chances = dict.fromkeys(DOMAIN.facts, 0.0) | {"pedestrian": person}
    return gate.judge(
        Draft("Go straight.", None), scene(chances=chances, **fields), Leg("move_forward")
    )


def test_a_certificate_sets_the_threshold_and_every_verdict_says_so(gate_with):
    assert (judged(gate_with()).certified, judged(Gate(DOMAIN, PROFILE)).certified) == (True, False)
    assert "certified at 5%" in judged(gate_with()).reason
    assert judged(Gate(DOMAIN, PROFILE), person=0.2).approved
    assert not judged(gate_with(), person=0.2).approved


def test_drift_or_another_procedure_leaves_the_gate_working_but_uncertified(gate_with):
    for judgement in (
        judged(gate_with(), unfamiliar=True),
        judged(gate_with({"mission.max_looks": 9})),
        judged(gate_with({"planner.facts_in_prompt": False})),
    ):
        assert (judgement.approved, judgement.certified) == (True, False)
        assert "uncertified" in judgement.reason


def test_a_certificate_for_another_perception_refuses_to_load(gate_with):
    with pytest.raises(BadInputError, match=r"certificate\.json: made for another perception"):
        gate_with({"perception.calibration": load_profile("sim").perception.calibration})


def test_the_drift_alarm_fires_on_camvid_and_not_on_held_out_carla_frames():
    encoder, carla = Encoder(PROFILE.perception), read_coco([data("carla")], DOMAIN)[::4]
    held_out = set(sorted({frame.group for frame in carla})[::4])

    def embedded(frames):
        return np.stack([encoder.describe_whole(read_image(frame.path)) for frame in frames])

    def fires(frames):
        alarm = DriftAlarm()
        return any(alarm.note(place.is_unfamiliar(e)) or alarm.is_on for e in embedded(frames))

    known = [frame for frame in carla if frame.group not in held_out]
    place = fit_place(embedded(known), [frame.group for frame in known])
    unseen = [frame for frame in carla if frame.group in held_out]
    assert len(unseen) >= 30
    assert not fires(unseen)
    assert fires(read_coco([data("camvid")], DOMAIN)[:100:5])


@pytest.mark.long
def test_the_shipped_calibrations_drift_alarm_reaches_the_diagnostics():
    with Graph() as graph:
        heard = graph.listen(DiagnosticArray, "/diagnostics")
        graph.start("up", "replay", "--source", data("camvid"), *sets("nodes=camera,perception"))
        alarms = until(
            lambda: [
                status
                for report in heard
                for status in report.status
                if status.hardware_id.startswith(graph.namespace) and "Drift" in status.message
            ]
        )
    assert alarms[0].level == DiagnosticStatus.WARN


@pytest.mark.long
def test_too_few_scenes_are_told_what_they_certify_and_how_many_more_it_takes(cli, tmp_path):
    cli("collect", "set", "--scenes", 24, "--seed", 8, "--looks")
    arguments = ["calibrate", "set", "--profile", "sim", "--plans", 24, "--out", "made"]
    short = cli(*arguments)
    assert (short.status, (tmp_path / "made/certificate.json").exists()) == (1, False)
    assert "but not 5%" in short.out
    assert "more scenes" in short.out or "no number of scenes" in short.out
    assert (tmp_path / "made/report.html").read_text().count("data:image/png") == 2
    assert "not cover these skills" in (tmp_path / "made/report.html").read_text()

    assert cli(*arguments, "--alpha", 0.3).status == 0
    files = [
        "--set",
        "gate.certificate=made/certificate.json",
        "--set",
        "gate.calibration=made/decision.json",
    ]
    fresh = json.loads(cli("bench", "gate", "set", "--profile", "sim", *files, "--json").out)
    stored = json.loads((tmp_path / "made/certificate.json").read_text())
    assert (fresh["certified_at"], fresh["executed"]) == (0.3, stored["executed"])

    # Too few plans for an FMDP score do not stand in the way, and a stricter try voids nothing.
    again = cli(*arguments, "--plans", 3)
    assert "no FMDP calibration" in again.out
    assert json.loads((tmp_path / "made/certificate.json").read_text()) == stored


def test_only_frames_that_refute_a_certificate_set_it_aside(gate_with, tmp_path):
    def refuted_by(unsafe):
        plans = tuple(CaseResult(0.95, number < unsafe, True) for number in range(40))
        return _is_refuted(tmp_path / "certificate.json", Certification(None, "", plans), 0.1)

    assert (refuted_by(1), refuted_by(3)) == (False, True)


def test_the_scenes_that_it_asks_for_allow_for_the_share_that_fits_the_score():
    advice = _shortfall(Trial(0.7, 237, 8, 0.054), 240, 0, alpha=0.05, delta=0.1)
    assert 80 < int(re.search(r"(\d+) more", advice)[1]) < 100


def test_a_certificate_from_single_frames_does_not_cover_a_further_look(gate_with, tmp_path):
    assert judged(gate_with(), looks=("zoomed in",)).certified
    stored = json.loads((path := tmp_path / "certificate.json").read_text())
    path.write_text(json.dumps(stored | {"covers_further_looks": False}))
    assert judged(gate_with()).certified
    assert not judged(gate_with(), looks=("zoomed in",)).certified


def test_one_that_left_out_signals_that_disagree_does_not_cover_them(gate_with, tmp_path):
    def lights(*colours):
        box = (0.4, 0.2, 0.5, 0.4)
        return tuple(SeenObject(own, box, 1, 1, True, sure=(own,)) for own in colours)

    stored = json.loads((path := tmp_path / "certificate.json").read_text())
    path.write_text(json.dumps(stored | {"covers_rival_signals": False}))
    assert judged(gate_with(), objects=lights("green_light", "green_light")).certified
    assert not judged(gate_with(), objects=lights("green_light", "red_light")).certified


def test_no_scene_that_trained_or_calibrated_perception_certifies(tmp_path):
    def frame(name, group, joined=""):
        (path := tmp_path / name).write_text(name)
        return LabelledFrame(path, group, 1, (), frozenset(), joined=joined)

    fresh = [frame("fresh.jpg", "yard"), frame("1.jpg", "1.jpg")]
    used = [frame("a.jpg", "trained"), frame("b.jpg", "calibrated"), frame("c.jpg", "calibrated")]
    used += [frame("d.jpg", "read"), frame("copy.jpg", "renamed", joined="trained")]
    head = SimpleNamespace(held_out={"trained": 0, "1.jpg": 1}, reader_groups={"read"})
    assert unused([*used, *fresh], head, SimpleNamespace(frames=digest(b"c.jpg")[:8])) == fresh


def test_one_frame_of_a_scene_counts_and_none_whose_light_has_no_colour(tmp_path):
    def frame(group, *classes):
        labels = (Label(frozenset(classes), (0.4, 0.2, 0.5, 0.4)),)
        return LabelledFrame(tmp_path, group, 1, labels, frozenset(DOMAIN.classes))

    dark = ("red_light", "yellow_light", "green_light")
    frames = [frame("a", *dark), frame("b", *dark), *[frame("b", "red_light")] * 2]
    counted = one_of_each_scene(cases_of(frames, DOMAIN), DOMAIN)
    assert [own.frame for own in counted] == frames[-1:]


def test_a_red_beside_a_yellow_is_a_light_either_way(tmp_path):
    labels = tuple(
        Label(frozenset([n]), (0.4, 0.2, 0.5, 0.4)) for n in ("red_light", "yellow_light")
    )
    (case,) = cases_of([LabelledFrame(tmp_path, "a", 1, labels, frozenset(DOMAIN.classes))], DOMAIN)
    worlds = true_scene(DOMAIN, case, scene()).plausible(DOMAIN)
    assert sorted(map(sorted, worlds)) == [["red_light"], ["yellow_light"]]


def relabelled(folder, change):
    content = json.loads((file := folder / "annotations.json").read_text())
    change(content)
    file.write_text(json.dumps(content))


def test_copies_of_one_picture_certify_nothing(cli, tmp_path):
    def copied(content):
        (image,), boxes = content["images"], content["annotations"]
        content["images"] = [image | {"id": n, "group": str(n)} for n in range(50)]
        content["annotations"] = [
            box | {"id": n * 100 + box["id"], "image_id": n} for n in range(50) for box in boxes
        ]
        for own in content["images"]:
            own["file_name"] = f"{own['id']}.jpg"
            shutil.copy(picture, picture.with_name(own["file_name"]))

    cli("collect", "set", "--scenes", 1, "--seed", 8)
    (picture,) = (tmp_path / "set").rglob("*.jpg")
    relabelled(tmp_path / "set", copied)
    ran = cli("calibrate", "set", "--profile", "sim", "--plans", 0)
    assert (ran.status, " 1 independent scene" in ran.out) == (1, True)


def test_a_set_that_labels_only_lights_certifies_their_rules_and_no_more(cli, tmp_path):
    def vouching_for(*names):
        relabelled(tmp_path / "set", lambda content: content["info"].update(exhaustive=names))
        return cli("calibrate", "set", "--profile", "sim", "--plans", 0, "--alpha", 0.5)

    cli("collect", "set", "--scenes", 6, "--seed", 8)
    assert "the labels leave out" in vouching_for("green_light").out
    ran = vouching_for("red_light", "yellow_light", "green_light")
    assert (ran.status, "only for the rules red_light and yellow_light" in ran.out) == (0, True)
    file = tmp_path / "wary-out/calibration/certificate.json"
    gate = Gate(DOMAIN, load_profile("sim", {"gate.certificate": str(file)}))
    judgement = judged(gate)
    assert "certified at 50% for the rules red_light and yellow_light" in judgement.reason
    assert judgement.certified_rules == ("red_light", "yellow_light")
    assert (judgement.certified, gate.certified_at) == (False, None)
