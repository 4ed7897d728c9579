"""The quick pass finds what is near and a light that changes, and only while the robot moves."""

from contextlib import closing

import numpy as np
import pytest

from common import DOMAIN, PROFILE, scene, tiles
from wary.lens import Lens
from wary.perception.look_scheduler import Shot
from wary.perception.quick_scheduler import QuickScheduler
from wary.profile import load_profile
from wary.sim.scenario import Scenario
from wary.sim.sensors import Sensors
from wary.sim.street import Street

SIM = load_profile("sim")


def shot(stamp_s=0.0, **junction):
    def frame():
        scenario = Scenario(seed=5, junctions=[{"control": "none", "approach_m": 4} | junction])
        with closing(Sensors(Street(scenario))) as sensors:
            return sensors.frame()

    picture = frame() if junction else tiles()
    return Shot("front", stamp_s, Lens.of_angle(90), lambda: picture)


def quickly(scheduler, own, perceiver):
    scheduler.note_motion(own.stamp_s)
    scheduler.offer(own)
    found = scheduler.next_job(own.stamp_s).run(perceiver)
    scheduler.finish()
    return found


@pytest.mark.parametrize("ahead_m", [1.5, 3, 6])
def test_it_finds_a_near_person_and_says_nothing_of_the_rest(perceiver, ahead_m):
    own = shot(7.0, people=[{"ahead_m": ahead_m - 4, "left_m": 0.2}])
    found = quickly(QuickScheduler(DOMAIN, PROFILE), own, perceiver)
    (person,) = [seen for seen in found.objects if seen.facts]
    assert (person.facts, person.sure, found.facts, found.stamp_s) == (("pedestrian",), (), {}, 7)
    assert person.ahead_m == pytest.approx(ahead_m, rel=0.25)


@pytest.mark.parametrize(("now", "sure"), [("yellow", [("yellow_light",)]), ("green", [])])
def test_it_follows_a_green_light_as_the_robot_drives_and_tells_if_it_changes(
    sim_perceiver, now, sure
):
    scheduler, light = QuickScheduler(DOMAIN, SIM), {"ahead_m": 4, "left_m": -2}
    before = shot(other_lights=[light | {"shows": "green"}])
    scheduler.note_careful(before, sim_perceiver.perceive(before.frame()))
    after = shot(1.0, approach_m=3.3, other_lights=[light | {"shows": now}])
    assert [seen.sure for seen in quickly(scheduler, after, sim_perceiver).objects] == sure


def jobs_in_10_s(profile, camera_hz=30, moves_for_s=10):
    scheduler, count, own = QuickScheduler(DOMAIN, profile), 0, shot()
    scheduler.note_careful(own, scene())
    for now_s in np.arange(0, 10, 1 / camera_hz):
        if now_s < moves_for_s:
            scheduler.note_motion(now_s)
        scheduler.offer(own)
        count += bool(scheduler.next_job(now_s))
        scheduler.finish()
    return count


@pytest.mark.parametrize("camera_hz", [10, 15, 30])
def test_it_keeps_its_rate_whatever_the_cameras(camera_hz):
    assert jobs_in_10_s(PROFILE, camera_hz) == pytest.approx(60, abs=2)


def test_it_leaves_the_computer_to_the_careful_pass_where_it_cannot_help():
    assert jobs_in_10_s(PROFILE, moves_for_s=0) == 0
    assert jobs_in_10_s(SIM) == 0
    assert jobs_in_10_s(load_profile("default", {"perception.quick_hz": 0})) == 0
