"""Looking again: which way is chosen, when a frame may be used, and how looks are joined."""

import math
from contextlib import closing

import numpy as np
import pytest

from common import DOMAIN, tiles
from wary.lens import Lens
from wary.perception._views import View
from wary.perception.detector import Proposal, kinds_of
from wary.perception.evidence import evidence_of
from wary.perception.features import Observation
from wary.perception.look_scheduler import LookScheduler, Shot
from wary.perception.look_series import LookSeries
from wary.perception.looks import Look
from wary.profile import load_profile
from wary.scene import State
from wary.sim.scenario import Scenario, load_scenario
from wary.sim.sensors import Sensors
from wary.sim.street import Street
from wary.training.calibrate import _fact

SIM = load_profile("sim")
KINDS = kinds_of(DOMAIN)
FRONT = View(Lens.of_angle(90).fitted(4 / 3))
SMALL, LARGE, AT_THE_EDGE = (0.6, 0.3, 0.62, 0.36), (0.5, 0.2, 0.58, 0.4), (0.9, 0.2, 0.98, 0.4)


def evidence(*objects):
    """Each object is a class, its box and its chance."""
    proposals, chances = [], []
    for name, box, chance in objects:
        (kind,) = [number for number, own in enumerate(KINDS) if name in own.classes]
        proposals.append(Proposal(kind, box, chance))
        chances.append(np.array([1 - chance, *(chance * (c == name) for c in KINDS[kind].classes)]))
    return evidence_of(DOMAIN, KINDS, Observation(tuple(proposals), np.zeros(0), 4 / 3), chances)


def after_looks(*looks, ways=SIM.looks.ways):
    """Each is a look with what it saw."""
    seen = iter([evidence(*objects) for _, objects in looks])
    series = LookSeries(DOMAIN, SIM.looks.model_copy(update={"ways": ways}), lambda _: next(seen))
    for look, _ in looks:
        series.add(look, tiles(), Lens.of_angle(90))
    return series


@pytest.mark.parametrize(
    ("objects", "ways", "wanted"),
    [
        ([("red_light", SMALL, 0.6)], SIM.looks.ways, "zoomed in"),
        ([("red_light", LARGE, 0.6)], SIM.looks.ways, "took another picture"),
        ([("red_light", AT_THE_EDGE, 0.6)], SIM.looks.ways, "panned right"),
        ([("red_light", AT_THE_EDGE, 0.6)], ("camera",), "switched to the right camera"),
        ([("red_light", AT_THE_EDGE, 0.6)], ("recapture",), "took another picture"),
        ([], SIM.looks.ways, "panned right"),
        ([], ("recapture", "zoom"), "zoomed in"),
    ],
)
def test_the_way_suits_the_doubt_and_the_robot(objects, ways, wanted):
    assert after_looks((Look(), objects), ways=ways).next_look().in_words == wanted


def test_a_spoilt_frame_is_taken_again():
    series = LookSeries(DOMAIN, SIM.looks, lambda _: evidence())
    series.add(Look(), tiles() * 0, Lens.of_angle(90))
    assert (series.fault, series.next_look()) == ("it is too dark", Look())


def test_a_side_view_does_not_turn_a_cross_streets_light_into_ours():
    side = Look("camera", "left", 60)
    beside = after_looks((Look(), []), (side, [("green_light", LARGE, 0.99)]))
    ahead = after_looks((Look(), []), (side, [("green_light", AT_THE_EDGE, 0.99)]))
    assert beside.evidence.score(["green_light"]) == 0
    assert ahead.evidence.score(["green_light"]) > 0.6


def test_a_look_leaves_alone_what_it_did_not_cover():
    person = ("pedestrian", (0.2, 0.3, 0.3, 0.7), 0.9)
    series = after_looks((Look(), [person]), (Look("camera", "right", -60), []))
    assert series.evidence.score(["pedestrian"]) == pytest.approx(0.9)


def test_one_lucky_frame_neither_clears_a_person_nor_makes_a_light_green():
    before = [("pedestrian", LARGE, 0.9), ("red_light", SMALL, 0.9)]
    joined = after_looks((Look(), before), (Look(), [("green_light", SMALL, 0.9)])).evidence
    assert min(joined.score(["pedestrian"]), joined.score(["red_light"])) > 0.25


def test_a_look_that_misses_a_likely_person_leaves_them_likely_and_not_so_a_light():
    before = [("pedestrian", LARGE, 0.8), ("green_light", SMALL, 0.8)]
    joined = after_looks((Look(), before), (Look(), [])).evidence
    assert joined.score(["pedestrian"]) == pytest.approx(0.8, abs=0.01)
    assert joined.score(["green_light"]) < 0.3


def test_calibration_counts_the_most_misleading_look_of_each_run():
    random = np.random.default_rng(0)

    def runs(count, mean):
        scores = random.normal(mean, 0.15, (count, 4)).clip(0, 1)
        return [[evidence(("car", LARGE, score)) for score in run] for run in scores]

    cases = [(run, {"car": mean > 0.5}) for mean in (0.65, 0.4) for run in runs(400, mean)]
    fitted = _fact(cases, ["car"], 0.05, DOMAIN)
    ever_absent = [
        any(fitted.state(look.score(["car"])) == State.ABSENT for look in run)
        for run in runs(1500, 0.65)
    ]
    assert 0.02 < np.mean(ever_absent) < 0.075


def test_a_box_comes_back_to_its_place_from_a_turned_view():
    turned = View(Lens.of_angle(70).fitted(16 / 9), -25)
    there = turned.sees(LARGE, FRONT)
    assert there[2] < 0.5
    assert FRONT.sees(there, turned) == pytest.approx(LARGE, abs=1e-3)


class Head:
    """The street's own pan head and cameras, in front of the real models."""

    def __init__(self, world, cameras, perceiver):
        self.world, self._cameras, self._perceiver = world, cameras, perceiver
        self.scheduler, self.is_stuck = LookScheduler(perceiver, SIM), False
        self.used = []

    def look(self, again):
        world, scheduler = self.world, self.scheduler
        scheduler.request(again, world.time_s)
        for _ in range(200):
            world.robot.pan_target_rad = 0.0 if self.is_stuck else scheduler.pan_target_rad
            world.step(0.05)
            scheduler.hear_pan(world.robot.pan_rad, world.time_s)
            camera = scheduler.camera
            scheduler.offer(
                Shot(
                    camera, world.time_s, Lens.of_angle(90), lambda c=camera: self._cameras.frame(c)
                )
            )
            if job := scheduler.next_job(world.time_s):
                is_plain = bool(scheduler.finish(job.run(self._perceiver)))
                self.used.append((job.look.way, round(math.degrees(world.robot.pan_rad)), is_plain))
            if scheduler.answer:
                return scheduler.answer[0]
        pytest.fail("the look never ended")


@pytest.fixture
def head(sim_perceiver):
    """The tour's light lies behind dirt on the front lens."""
    tour = load_scenario("tour")
    world = Street(tour.model_copy(update={"junctions": tour.junctions[:2], "orders": ()}))
    with closing(Sensors(world)) as cameras:
        yield Head(world, cameras, sim_perceiver)


def look_until_the_light_shows(head):
    scene = head.look(again=False)
    assert not scene.shows(DOMAIN, "traffic_light")
    for _ in range(SIM.mission.max_looks - 1):
        if (scene := head.look(again=True)).shows(DOMAIN, "traffic_light"):
            break
    return scene


def test_a_pan_finds_a_hidden_light_with_a_settled_head_and_centres_again(head):
    scene = look_until_the_light_shows(head)
    assert scene.facts["red_light"] == State.PRESENT
    light = max((o for o in scene.objects if o.label == "red_light"), key=lambda o: o.confidence)
    assert (light.ahead_m, light.left_m) == pytest.approx((7.5, -2.0), abs=0.8)
    head.look(again=False)
    assert head.used[-2:] == [("pan", -25, False), ("recapture", 0, True)]


def test_it_sees_again_after_the_clock_has_jumped_back(head):
    head.world.time_s = 600.0
    head.look(again=False)
    head.world.time_s = 0.0
    assert not head.look(again=False).fault


def test_a_stuck_head_costs_a_look_and_its_frames_are_not_taken_for_turned_ones(head):
    head.is_stuck = True
    head.look(again=False)
    for _ in range(3):
        head.look(again=True)
    assert "pan" not in [way for way, _, _ in head.used]


def test_distances_come_from_the_size_and_the_lens(sim_perceiver):
    world = Street(
        Scenario.model_validate({"junctions": [{"control": "stop_sign", "approach_m": 2}]})
    )
    with closing(Sensors(world)) as cameras:
        scene = sim_perceiver.perceive(cameras.frame())
    (sign,) = [seen for seen in scene.objects if seen.facts == ("stop_sign",)]
    assert (sign.ahead_m, sign.left_m) == pytest.approx((5.5, -2.0), abs=0.4)


def test_a_second_box_on_a_light_gives_way_and_one_on_a_person_never_does():
    around = (0.3, 0.1, 0.9, 0.9)
    lights = evidence(("green_light", LARGE, 0.95), ("red_light", around, 0.4))
    people = evidence(("pedestrian", SMALL, 0.95), ("pedestrian", around, 0.4))
    assert lights.score(["red_light"]) == 0
    assert people.score(["pedestrian"]) == pytest.approx(0.4)


def test_a_far_light_disagrees_with_a_near_one_only_if_it_is_clear_itself():
    far = (0.2, 0.4, 0.22, 0.45)
    scores = [
        evidence(("green_light", LARGE, 0.98), ("red_light", far, chance)).score(["red_light"])
        for chance in (0.5, 0.95)
    ]
    assert scores == pytest.approx([0, 0.95], abs=0.01)
