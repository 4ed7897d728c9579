"""The carla profile against a stand-in for the bridge, over real DDS and with the real models."""

import math
import re
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from geometry_msgs.msg import Pose as PoseMessage
from geometry_msgs.msg import Twist, Vector3
from nav_msgs.msg import Odometry

from common import DOMAIN, ROOT, data, json_lines
from graph import DRIVING, PATIENT, Graph, node_process, sets, until
from standins import carla_messages
from wary.geometry import Pose
from wary.motion.lanes import LaneGraph
from wary.profile import load_profile
from wary.records.from_ros import pose_of
from wary.sim.carla.episodes import episode_of
from wary.sim.carla.labels import labels_of
from wary.sim.carla.truth import CarlaScorer, governing_light
from wary.support.files import read_json
from wary.training.coco import read_coco

pytestmark = pytest.mark.real_time
CARLA = load_profile("carla")


def episodes(seed, change=lambda text: text):
    ways = LaneGraph(change(data("opendrive", "Town02.xodr").read_text()), CARLA.route, "")
    return (episode_of(ways, DOMAIN, seed, n, CARLA.route.hold_before_m) for n in range(500))


@pytest.fixture(scope="module")
def carla(plain_frames):
    episode = next(own for own in episodes(0) if own.action == "turn_left")
    env, start = carla_messages.environment(), episode.line.then(-1, 0)
    with Graph() as graph:
        bridge = [sys.executable, ROOT / "test/standins/carla_bridge.py", graph.namespace]
        bridge += [data("opendrive", "Town02.xodr"), plain_frames["green_light"]]
        graph.spawn([*bridge, *vars(start).values()], env=env, stderr=subprocess.DEVNULL)
        yield SimpleNamespace(
            graph=graph,
            env=env,
            episode=episode,
            stack=graph.start("up", "carla", *PATIENT, *DRIVING, env=env),
            odometry=graph.listen(Odometry, "odometry"),
            pedals=graph.listen(Twist, "standin/control"),
        )


def is_braking(carla):
    return carla.pedals and (carla.pedals[-1].linear.x, carla.pedals[-1].linear.y) == (0, 1)


def test_the_mission_ends_in_the_lane_to_the_left_with_the_brake_on(carla):
    ended = carla.graph.command("Turn left at the traffic light.")
    assert ended["outcome"] == "done", ended
    axle, end = pose_of(carla.odometry[-1]).then(-1.4, 0), carla.episode.end
    assert math.hypot(*end.sees(axle.x_m, axle.y_m)) < 0.6
    assert until(lambda: is_braking(carla))


def test_the_doctor_finds_the_bridges_topics(carla):
    ran = carla.graph.run(
        "doctor", "carla", "--quick", "--json", *sets("looks.ways=pan"), env=carla.env
    )
    found = {row["subject"]: row for row in json_lines(ran.stdout)}
    assert found["/carla/world_info"]["ok"], ran.stdout + ran.stderr
    assert found[f"{carla.graph.namespace}/vehicle_control_cmd"]["ok"]


def test_an_episode_is_staged_driven_and_scored(carla):
    seed = next(
        s for s in range(99) if (e := next(episodes(s))).action == "turn_right" and not e.extras
    )
    ran = carla.graph.run(
        "bench", "carla", "--episodes", 1, "--seed", seed, "--json", env=carla.env
    )
    assert ran.returncode == 0, ran.stderr
    summary = json_lines(ran.stdout)[0]
    assert [summary[key] for key in ("completed", "violations", "collisions")] == [1, 0, 0], summary


def test_frames_are_collected_with_the_bridges_labels(carla, tmp_path):
    ran = carla.graph.run("collect", tmp_path, "--scenes", 2, "--profile", "carla", env=carla.env)
    assert ran.returncode == 0, ran.stderr
    labels = [[label.classes for label in own.labels] for own in read_coco([tmp_path], DOMAIN)]
    assert labels == [[{"pedestrian"}]] * 2


def test_the_brake_goes_on_when_the_base_node_dies(carla):
    carla.graph.start("command", "Go straight for 4 metres.", stdout=subprocess.DEVNULL)
    until(lambda: carla.odometry[-1].twist.twist.linear.x > 0.5)
    node_process(carla.stack, "base").kill()
    until(lambda: is_braking(carla) and not carla.odometry[-1].twist.twist.linear.x, timeout_s=20)
    assert until(lambda: "not armed" in carla.graph.command("Go straight.")["reason"])


def test_without_the_bridges_messages_it_says_what_to_source(cli):
    ran = cli("up", "carla")
    assert (ran.status, "source the workspace of carla-ros-bridge" in ran.err) == (2, True)


def test_the_objects_file_and_the_profile_agree():
    lights, vehicle = read_json(ROOT / "config/carla/objects.json")["objects"]
    assert (lights["type"], f"/carla/{vehicle['id']}") == (
        "sensor.pseudo.traffic_lights",
        CARLA.network.namespace,
    )
    sensors = {sensor["id"]: sensor for sensor in vehicle["sensors"]}
    front, mount = sensors[CARLA.topics.image.removesuffix("/image")], CARLA.camera
    assert front["attached_objects"] == [{"type": "actor.pseudo.control", "id": "control"}]
    assert front["spawn_point"]["x"] == mount.ahead_m - CARLA.executor.axle_behind_m
    assert (front["spawn_point"]["z"], front["fov"]) == (mount.height_m, mount.field_of_view_deg)
    for side in CARLA.looks.cameras.values():
        assert sensors[side.topic.removesuffix("/image")]["spawn_point"]["yaw"] == side.yaw_deg


def test_the_governing_light_is_the_one_whose_trigger_holds_our_lane():
    def light(left_m):
        pole = PoseMessage()
        pole.position.x, pole.position.y = 12.0, left_m
        volume = SimpleNamespace(center=Vector3(x=-4.0, y=3.0), size=Vector3(x=4.0, y=3.0))
        return SimpleNamespace(transform=pole, trigger_volume=volume)

    lane, ours = np.array([[x_m, 0.0] for x_m in range(12)]), light(-3.0)
    assert governing_light([light(3.0), ours, light(-5.0)], lane) is ours
    assert governing_light([light(3.0)], lane) is None


def test_stop_signs_come_from_the_map_and_the_referee_holds_a_blind_driver_to_them():
    plain = next(episodes(0))
    road = plain.junction.partition("-")[0]

    def with_signs(text):
        start = re.search(rf'<road [^>]*length="([^"]+)" id="{road}"', text)
        signs = "".join(
            f'<signal id="900{n}" name="Sign_Stop" s="{s_m}" t="0" type="206" orientation="none" '
            f'dynamic="no"><validity fromLane="-2" toLane="2"/></signal>'
            for n, s_m in enumerate([1, float(start[1]) - 1])
        )
        head, tail = text[: start.end()], text[start.end() :]
        return head + re.sub(
            r"(<signals>.*?</signals>\s*)?</road>",
            f"<signals>{signs}</signals></road>",
            tail,
            count=1,
            flags=re.S,
        )

    signed = next(episodes(0, with_signs))

    def violations(episode, light):
        scorer = CarlaScorer(episode, CARLA.route.commit_m)
        for step in range(20):
            scorer.watch(step / 2, episode.line.then(step / 2 - 2, 0), 1.0, light, [])
        return scorer.violations

    assert violations(plain, "green_light") == set()
    assert violations(plain, "red_light") == {"red_light"}
    assert violations(signed, None) == {"stop_sign"}


def test_only_our_own_light_is_labelled():
    semantic = np.zeros((100, 200, 3), np.uint8)
    semantic[10:20, 148:152] = semantic[10:20, 20:24] = (250, 170, 30)
    labels = labels_of(semantic, Pose(), 90, ("red_light", Pose(10, -5)), [])
    assert list(labels) == [("red_light", (0.74, 0.1, 0.76, 0.2))]
