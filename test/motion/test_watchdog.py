"""The executor's watch over its peers and the clock."""

from types import SimpleNamespace

import pytest

from common import PROFILE
from wary.motion.watchdog import Alarm, Heartbeat, Peers, Watchdog


@pytest.fixture
def watched():
    now = SimpleNamespace(s=0.0)
    peers = Peers(lambda: now.s)

    def beat(name, ago_s=0.0, instance=""):
        now.s = -ago_s
        peers.hear(name, Heartbeat(instance))
        now.s = 0.0

    beat("base")
    beat("camera")
    dog = Watchdog(PROFILE.executor, peers, ros_s=0.0)
    dog.watch(["base"], scene_nodes=["camera"], steady_s=0.0)
    return SimpleNamespace(dog=dog, beat=beat)


def test_a_short_silence_holds_the_robot_and_a_long_one_ends_the_plan(watched):
    for silence_s, ends_plan in ((0.4, False), (9.0, True)):
        watched.beat("base", silence_s)
        alarm = watched.dog.alarm(0.0)
        assert (alarm.ends_plan, "base" in alarm.status) == (ends_plan, True)


def test_a_scene_node_may_be_silent_but_not_start_afresh(watched):
    watched.beat("camera", 9.0)
    assert watched.dog.alarm(0.0) is None
    watched.beat("camera", 9.0, "another")
    assert watched.dog.alarm(0.0) == Alarm("The camera node has stopped answering.", True)


@pytest.mark.parametrize("is_found", [True, False])
def test_a_new_plan_stands_briefly_for_a_restarted_node_to_be_found(watched, is_found):
    watched.beat("base", 9.0)
    watched.dog.watch(["base"], scene_nodes=[], steady_s=0.0)
    assert watched.dog.alarm(0.0) == Alarm("Standing. The base node is late.", False)
    if is_found:
        watched.beat("base", instance="another")
        assert watched.dog.alarm(0.1) is None
        watched.beat("base", instance="a third")
    assert watched.dog.alarm(0.2 if is_found else 9.0).ends_plan


def test_the_clock_starts_afresh_with_its_first_time_and_with_a_jump_back(watched):
    starts = [watched.dog.clock_starts_afresh(ros_s, 5.0) for ros_s in (0, 40, 41, 41, 3)]
    assert starts == [False, True, False, False, True]
    assert watched.dog.alarm(5.1) is None
    assert watched.dog.alarm(5.4) == Alarm("The clock has stopped.", False)


def test_a_simulator_in_lock_step_is_slow_and_has_not_stopped(watched):
    for step in range(1, 6):
        watched.dog.clock_starts_afresh(0.05 * step, 0.7 * step)
    assert watched.dog.alarm(3.5 + 0.7) is None
    assert watched.dog.alarm(3.5 + 1.5) == Alarm("The clock has stopped.", False)
