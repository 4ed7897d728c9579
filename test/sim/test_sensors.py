"""The simulated sensors, against where things really are."""

import math
from contextlib import closing

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import CameraInfo, Image, LaserScan
from tf2_msgs.msg import TFMessage

from graph import Graph, sets, until
from wary.nodes.node import LATCHED
from wary.sim.optics import info_of
from wary.sim.scenario import Scenario
from wary.sim.sensors import Sensors, beam_angles_rad
from wary.sim.street import Street


def scenario_of(robot, *props, **junction):
    props = [prop | {"ahead_m": prop["ahead_m"] - 30} for prop in props]
    junction = {"control": "none", "approach_m": 30, "props": props} | junction
    return Scenario.model_validate({"junctions": [junction], "robot": robot})


def read(sensor, robot, *props):
    with closing(Sensors(Street(scenario_of(robot, *props)))) as sensors:
        return getattr(sensors, sensor)()


POST = {"kind": "post", "ahead_m": 2, "left_m": 2}


@pytest.mark.parametrize(
    ("mount", "bearing_deg"),
    [({}, 45), ({"yaw_deg": 90}, -45), ({"yaw_deg": 180}, -135), ({"roll_deg": 180}, -45)],
)
def test_the_lidar_gives_a_post_in_its_own_frame(mount, bearing_deg):
    ranges_m = read("scan", {"lidar": mount}, POST)
    first_rad, step_rad = beam_angles_rad(scenario_of({}).robot.lidar)
    assert math.degrees(first_rad + step_rad * ranges_m.argmin()) == pytest.approx(
        bearing_deg, abs=1
    )
    assert ranges_m.min() == pytest.approx(math.sqrt(8) - 0.06, abs=0.04)


def test_a_mast_shows_in_the_scan_unless_it_is_too_near_and_never_in_the_picture():
    assert read("scan", {"lidar": {"sees_mast": True}}).min() == pytest.approx(0.23, abs=0.04)
    hidden = read("scan", {"lidar": {"sees_mast": True, "min_range_m": 0.5}})
    assert (np.isnan(hidden).any(), np.nanmin(hidden) > 2) == (True, True)
    assert np.array_equal(read("frame", {"lidar": {"sees_mast": True}}), read("frame", {}))


def test_a_low_obstacle_is_under_the_lidar_and_before_the_depth_camera():
    slab, level = {"kind": "slab", "ahead_m": 2, "left_m": 0}, {"depth": {"pitch_deg": 0}}
    assert read("scan", {}, slab).min() > 3
    bare, with_slab = read("depth", level), read("depth", level, slab)
    assert with_slab[with_slab < bare - 0.1].min() == pytest.approx(1.75, abs=0.03)


@pytest.mark.parametrize(
    "camera",
    [
        {},
        {"field_of_view_deg": 69, "height_px": 360, "height_m": 0.4},
        {"off_centre_px": [-40, 25]},
        {"distortion": 0.3},
        {"width_px": 1280, "height_px": 960, "binning": 2, "roi_px": [100, 200, 800, 600]},
    ],
)
def test_a_thing_is_drawn_where_the_camera_info_says(camera):
    box = {"kind": "box", "ahead_m": 4.075, "left_m": 2, "size": 0.3, "colour": "red"}
    frame = read("frame", {"camera": camera}, box).astype(int)
    spec = scenario_of({"camera": camera}).robot.camera
    sight, info = np.array([-2, spec.height_m - 0.085]) / 4.075, info_of(spec)
    full_px = sight * (1 + info.d[0] * sight @ sight) * info.k[0] + (info.k[2], info.k[5])
    wanted_px = (full_px - (info.roi or (0, 0))[:2]) / info.binning
    rows, columns = np.nonzero(frame[..., 0] > 4 * frame[..., 1])
    assert (columns.mean() + 0.5, rows.mean() + 0.5) == pytest.approx(wanted_px, abs=1.5)


def test_mounts_are_a_little_off_what_the_robot_says():
    exact, off = (read("scan", {"mount_error": error}, POST) for error in (0, 5))
    assert 0 < abs(int(exact.argmin()) - int(off.argmin())) <= 16


@pytest.mark.real_time
def test_the_node_publishes_range_and_tf_that_agree_with_each_other(tmp_path):
    scenario = scenario_of({"lidar": {"yaw_deg": 90, "ahead_m": 0.2}}, POST)
    (tmp_path / "mine.yaml").write_text(scenario.model_dump_json())
    with Graph() as graph:
        fixed, moving = graph.listen(TFMessage, "tf_static", LATCHED), graph.listen(TFMessage, "tf")
        scans, depths = graph.listen(LaserScan, "scan"), graph.listen(Image, "depth/image_raw")
        infos = graph.listen(CameraInfo, "depth/camera_info")
        graph.start(
            "up",
            "sim",
            "--scenario",
            tmp_path / "mine.yaml",
            *sets("nodes=sim", "topics.clock=clock"),
        )
        until(lambda: fixed and moving and scans and depths and infos)
    links = {own.child_frame_id: own for own in [*fixed[0].transforms, *moving[0].transforms]}

    def in_odom(frame, point):
        while frame != "odom":
            link, frame = links[frame].transform, links[frame].header.frame_id
            turn = Rotation.from_quat([getattr(link.rotation, axis) for axis in "xyzw"])
            point = turn.apply(point) + np.array(
                [getattr(link.translation, axis) for axis in "xyz"]
            )
        return point

    scan, depth, k = scans[0], depths[0], infos[0].k
    angle_rad, range_m = (
        scan.angle_min + scan.angle_increment * np.argmin(scan.ranges),
        min(scan.ranges),
    )
    hit = in_odom(
        scan.header.frame_id, [range_m * math.cos(angle_rad), range_m * math.sin(angle_rad), 0]
    )
    assert hit == pytest.approx([1.96, 1.96, 0.35], abs=0.06)
    depth_m = np.frombuffer(depth.data, np.float32).reshape(depth.height, -1)[-1, 10]
    sight = np.array([(10.5 - k[2]) / k[0], (depth.height - 0.5 - k[5]) / k[4], 1])
    assert in_odom(depth.header.frame_id, depth_m * sight)[2] == pytest.approx(0.02, abs=0.02)
    assert in_odom("front_camera_optical", [0, 0, 1]) == pytest.approx([1, 0, 0.7])


@pytest.mark.parametrize(
    "camera", [{"off_centre_px": (30, -20), "distortion": 0.1}, {"roi_px": (200, 0, 440, 300)}]
)
def test_a_label_lies_on_its_sign_through_any_lens(camera):
    scenario = scenario_of({"camera": camera}, control="stop_sign", approach_m=1)
    with closing(Sensors(Street(scenario))) as sensors:
        frame, (label,) = sensors.frame().astype(int), sensors.sightings()
    rows, columns = np.nonzero((frame[..., 0] > 3 * frame[..., 1]) & (frame[..., 0] > 90))
    middle_px = np.reshape(label.box, (2, 2)).mean(axis=0) * frame.shape[1::-1]
    assert middle_px == pytest.approx([columns.mean(), rows.mean()], abs=3)


@pytest.mark.parametrize(
    ("light", "names"),
    [
        ({}, ["red_light"]),
        ({"kind": "pedestrian"}, []),
        ({"yaw_deg": -90}, []),
        ({"shows": "dark"}, ["traffic_light"]),
    ],
)
def test_only_a_light_for_traffic_that_faces_the_robot_is_labelled(light, names):
    light = {"ahead_m": 4, "left_m": -2, "shows": "red"} | light
    with closing(Sensors(Street(scenario_of({}, approach_m=2, other_lights=[light])))) as sensors:
        assert [own.name for own in sensors.sightings()] == names
