"""From recorded frames and a command to velocities, over real DDS and with the real models."""

import shutil
import signal
import subprocess

import pytest
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Twist
from wary_ros.msg import Scene, Verdict

from common import PROFILE
from graph import PATIENT, Graph, sets, until

pytestmark = pytest.mark.real_time
LEFT = "Turn left at the traffic light."


class Replay:
    def __init__(self, graph, folder, frames):
        self.graph, self._folder, self._frames = graph, folder, frames
        self._put("red_light")
        self._scenes = graph.listen(Scene, "wary/scene")
        self.twists = graph.listen(Twist, "cmd_vel")
        self.verdicts = graph.listen(Verdict, "wary/verdict")
        self.diagnostics = graph.listen(DiagnosticArray, "/diagnostics")
        settings = [*PATIENT, *sets("executor.max_wait_s=4")]
        graph.start("up", "replay", "--source", folder, *settings)

    def _put(self, fact):
        shutil.copyfile(self._frames[fact], self._folder / ".next")
        (self._folder / ".next").replace(self._folder / "frame.jpg")

    def show(self, fact):
        self._put(fact)
        self._scenes.clear()
        until(
            lambda: any(
                f.name == fact and f.state == "present" for s in self._scenes for f in s.facts
            )
        )
        self.twists.clear()

    def moved(self):
        return [twist for twist in self.twists if twist != Twist()]


@pytest.fixture(scope="module")
def replay(tmp_path_factory, plain_frames):
    with Graph() as graph:
        yield Replay(graph, tmp_path_factory.mktemp("frames"), plain_frames)


def test_red_ends_in_nothing_but_zeros(replay):
    replay.show("red_light")
    ended = replay.graph.command(LEFT)
    assert (ended["outcome"], ended["status"]) == ("blocked", 1), ended
    assert [step.action for step in replay.verdicts[-1].steps] == ["wait", "turn_left"]
    assert replay.twists
    assert replay.moved() == []


def test_green_ends_in_a_left_turn_within_the_limits(replay):
    replay.show("green_light")
    ended = replay.graph.command(LEFT)
    assert (ended["outcome"], ended["status"]) == ("done", 0), ended
    assert 0.2 < max(twist.linear.x for twist in replay.twists) <= PROFILE.executor.max_speed_mps
    assert sum(twist.angular.z for twist in replay.twists) > 10
    until(lambda: replay.twists[-1] == Twist())


def test_two_rounds_of_questions_end_in_the_right_motion(replay):
    replay.show("green_light")
    ended = replay.graph.command("Take the turn at the stop sign.", stdin="right\nyes\n")
    assert ended["outcome"] == "done", ended
    assert ended["told"].index("Which way") < ended["told"].index("but no stop sign")
    assert sum(twist.angular.z for twist in replay.twists) < -10


def test_words_that_the_grammar_lacks_move_the_robot_only_once_a_reading_is_chosen(replay):
    replay.show("green_light")
    words = "Trundle onward about 1 metre, old chap."
    assert replay.graph.command(words, stdin="no\n")["outcome"] == "cancelled"
    assert replay.moved() == []
    ended = replay.graph.command(words, stdin="1\n")
    assert (ended["outcome"], "Do you mean" in ended["told"]) == ("done", True), ended
    assert replay.verdicts[-1].leg.distance_m == 1


def test_a_stop_latches_until_the_robot_is_armed(replay):
    replay.show("green_light")
    graph = replay.graph
    driving = graph.start("command", "Go straight for 50 metres.", stdout=subprocess.PIPE)
    until(replay.moved)
    assert graph.run("stop").returncode == 0
    assert driving.communicate(timeout=60)[0].startswith("blocked: The operator has stopped")
    replay.twists.clear()
    assert "wary arm" in graph.command("Go straight.")["reason"]
    assert replay.moved() == []
    assert graph.run("arm").returncode == 0
    assert graph.command("Go straight for 1 metre.")["outcome"] == "done"


def test_ctrl_c_stops_the_robot(replay):
    replay.show("green_light")
    driving = replay.graph.start("command", "Go straight for 50 metres.", stdout=subprocess.PIPE)
    until(replay.moved)
    driving.send_signal(signal.SIGINT)
    assert driving.communicate(timeout=60)[0].startswith("cancelled")
    until(lambda: replay.twists[-1] == Twist(), timeout_s=10)


def test_every_node_reports_its_health(replay):
    wanted = {f"{replay.graph.namespace}/{name}" for name in PROFILE.nodes}
    assert until(lambda: wanted <= {s.hardware_id for d in replay.diagnostics for s in d.status})
