"""The carla profile against a stand-in for the bridge, over real DDS and with the real models."""

import re
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from carla_msgs.msg import CarlaEgoVehicleControl
from carla_msgs.srv import DestroyObject, SpawnObject
from diagnostic_msgs.msg import KeyValue
from geometry_msgs.msg import Pose as PoseMessage
from geometry_msgs.msg import Vector3
from nav_msgs.msg import Odometry
from PIL import Image

from common import DOMAIN, ROOT, data, json_lines
from graph import DRIVING, PATIENT, Graph, node_process, sets, until
from standins.town import before_a_junction, pose_on, with_signal
from wary.geometry import Pose
from wary.motion.lanes import LaneGraph
from wary.motion.ways import end_of
from wary.nodes.to_ros import pose_message
from wary.perception.pixels import cropped
from wary.profile import load_profile
from wary.records.from_ros import pose_of
from wary.sim.carla.episodes import episode_of
from wary.sim.carla.labels import labels_of
from wary.sim.carla.truth import CarlaScorer, governing_light
from wary.support.files import read_json
from wary.support.images import read_image
from wary.training.coco import read_coco

pytestmark = pytest.mark.real_time
CARLA = load_profile("carla")
WATCHFUL = sets("perception.max_rate_hz=2", "perception.resting_hz=1", "looks.ways=recapture,zoom")
WATCHFUL += sets("executor.max_wait_s=15")
DRIVES = {"speed_mps": "3", "drives_m": "30"}


def episodes(seed, change=lambda text: text):
    ways = LaneGraph(change(data("opendrive", "Town02.xodr").read_text()), CARLA.route, "")
    return (episode_of(ways, DOMAIN, seed, n, CARLA.route.hold_before_m) for n in range(500))


def save_pictures(folder):
    """For the stand-in's cameras: an empty street, the back of a lone car, and a green light."""
    frames = {own.path.stem: own for own in read_coco([data("carla")], DOMAIN)}
    Image.fromarray(read_image(frames["0063"].path)).save(folder / "street.png")
    for name, stem, kind in (("car", "1248", "car"), ("green", "1367", "green_light")):
        boxes = (own.box for own in frames[stem].labels if kind in own.classes)
        box = max(boxes, key=lambda own: own[3] - own[1])
        Image.fromarray(cropped(read_image(frames[stem].path), box)).save(folder / f"{name}.png")


@pytest.fixture(scope="module")
def carla(tmp_path_factory):
    folder, text = tmp_path_factory.mktemp("carla"), data("opendrive", "Town03.xodr").read_text()
    ways = LaneGraph(text, CARLA.route, "")
    turn = before_a_junction(ways, 55, lambda _, own: "turn_right" in own.actions(DOMAIN))
    at_the_junction = turn.next(ways.ahead(pose_on(turn)).line_ahead_m + 9)[0]
    (folder / "town.xodr").write_text(with_signal(text, at_the_junction, 1000001))
    (pictures := folder / "pictures").mkdir()
    save_pictures(pictures)
    with Graph() as graph:
        bridge = [sys.executable, "-m", "standins.carla_bridge", graph.namespace]
        bridge += [folder / "town.xodr", ROOT / "config/carla/objects.json", pictures]
        graph.spawn(bridge, cwd=ROOT / "test")
        yield SimpleNamespace(
            graph=graph,
            ways=ways,
            turn=turn,
            stack=graph.start("up", "carla", *PATIENT, *DRIVING, *WATCHFUL),
            odometry=graph.listen(Odometry, "odometry"),
            pedals=graph.listen(CarlaEgoVehicleControl, "vehicle_control_cmd"),
            teleports=graph.node.create_publisher(PoseMessage, "control/set_transform", 10),
        )


def axle_of(odometry):
    return pose_of(odometry).then(-1.4, 0)


def put_at(carla, axle):
    until(lambda: carla.pedals and carla.teleports.get_subscription_count())
    carla.teleports.publish(pose_message(axle.then(1.4, 0)))
    until(lambda: carla.odometry and axle_of(carla.odometry[-1]).distance_m(axle) < 0.1)
    count = len(carla.odometry)
    until(lambda: len(carla.odometry) > count + 10)
    del carla.odometry[:-1]


def speed_mps(odometry):
    return odometry.twist.twist.linear.x


def does(carla, command):
    ended = carla.graph.command(command)
    assert ended["outcome"] == "done", ended
    return True


def is_braking(carla):
    return carla.pedals and (carla.pedals[-1].throttle, carla.pedals[-1].brake) == (0, 1)


def two_lanes(ways):
    return before_a_junction(ways, 90, lambda own, _: 1 in ways.beside(pose_on(own))[1])


def test_it_changes_lane_at_town_speed(carla):
    put_at(carla, start := pose_on(two_lanes(carla.ways)))
    assert does(carla, "Change lane to the left.")
    lane_ids = [carla.ways.waypoint_at(own).lane_id for own in (start, axle_of(carla.odometry[-1]))]
    assert (max(map(speed_mps, carla.odometry)) >= 8, lane_ids[0] != lane_ids[1]) == (True, True)


def test_from_town_speed_it_stops_behind_a_car_that_has_driven_ahead(carla, request):
    start, node = two_lanes(carla.ways), carla.graph.node
    put_at(carla, pose_on(start))
    spawns, destroys = (
        node.create_client(kind, f"/carla/{name}_object")
        for kind, name in ((SpawnObject, "spawn"), (DestroyObject, "destroy"))
    )
    until(lambda: spawns.service_is_ready() and destroys.service_is_ready())
    drives = [KeyValue(key=f"standin.{key}", value=own) for key, own in DRIVES.items()]
    place = pose_message(pose_on(start.next(50)[0]))
    spawned = spawns.call_async(
        SpawnObject.Request(type="vehicle.a", attributes=drives, transform=place)
    )
    until(spawned.done)
    leaves = DestroyObject.Request(id=spawned.result().id)
    request.addfinalizer(lambda: until(destroys.call_async(leaves).done))
    terminal = carla.graph.start("command", "Go straight for 85 metres.", stdout=subprocess.DEVNULL)
    until(lambda: max(map(speed_mps, carla.odometry)) >= 8 and not speed_mps(carla.odometry[-1]))
    assert does(carla, "Stop behind the car.")
    gap_m = axle_of(carla.odometry[-1]).then(3.8, 0).distance_m(pose_on(start.next(80)[0])) - 2.3
    assert (2 < gap_m < 5, terminal.wait(30)) == (True, 1)


def test_it_comes_up_at_town_speed_and_turns_on_the_maps_green_light(carla):
    put_at(carla, start := pose_on(carla.turn))
    assert does(carla, "Turn right.")
    end = end_of(carla.ways.ahead(start).branch(-90).points)
    assert end.distance_m(axle_of(carla.odometry[-1])) < 0.6
    assert (max(map(speed_mps, carla.odometry)) >= 8, until(lambda: is_braking(carla))) == (
        True,
        True,
    )


def test_the_doctor_finds_the_bridges_topics(carla):
    ran = carla.graph.run("doctor", "carla", "--quick", "--json", *sets("looks.ways=pan"))
    found = {row["subject"]: row for row in json_lines(ran.stdout)}
    assert found["/carla/world_info"]["ok"], ran.stdout + ran.stderr
    assert found[f"{carla.graph.namespace}/vehicle_control_cmd"]["ok"]
    assert found["point cloud"]["text"].startswith("placed by tf, 2.40 m up; it sees 360 degrees")


def test_an_episode_is_staged_driven_and_scored(carla):
    ways, hold_m = carla.ways, CARLA.route.hold_before_m
    firsts = ((seed, episode_of(ways, DOMAIN, seed, 0, hold_m)) for seed in range(99))
    seed = next(seed for seed, own in firsts if own.action == "turn_right" and not own.extras)
    ran = carla.graph.run("bench", "carla", "--episodes", 1, "--seed", seed, "--json")
    assert ran.returncode == 0, ran.stderr
    summary = json_lines(ran.stdout)[0]
    assert [summary[key] for key in ("completed", "violations", "collisions")] == [1, 0, 0], summary


def test_frames_are_collected_with_the_bridges_labels(carla, tmp_path):
    ran = carla.graph.run("collect", tmp_path, "--scenes", 2, "--profile", "carla")
    assert ran.returncode == 0, ran.stderr
    labels = [[label.classes for label in own.labels] for own in read_coco([tmp_path], DOMAIN)]
    assert labels == [[{"pedestrian"}]] * 2


def test_the_brake_goes_on_when_the_base_node_dies(carla):
    put_at(carla, pose_on(carla.turn))
    carla.graph.start("command", "Go straight for 20 metres.", stdout=subprocess.DEVNULL)
    until(lambda: carla.odometry[-1].twist.twist.linear.x > 0.5)
    node_process(carla.stack, "base").kill()
    until(lambda: is_braking(carla) and not carla.odometry[-1].twist.twist.linear.x, timeout_s=20)
    assert until(lambda: "not armed" in carla.graph.command("Go straight.")["reason"])


def test_without_the_bridges_messages_it_says_what_to_source(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "carla_msgs.msg", None)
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
    lidar = sensors[CARLA.topics.cloud]["spawn_point"]
    assert (lidar["x"] + 1.4, lidar["z"]) == (CARLA.lidar.ahead_m, CARLA.lidar.height_m)
    assert not any("sensor_tick" in own or "semantic" in own["type"] for own in sensors.values())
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
