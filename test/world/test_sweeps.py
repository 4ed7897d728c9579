"""Scans, depth images and clouds, placed on the robot, and the ground that they leave."""

import math
from types import SimpleNamespace

import numpy as np
import pytest

from common import DOMAIN
from wary.errors import BadInputError
from wary.geometry import Pose
from wary.lens import Lens
from wary.profile import load_profile
from wary.records.ranges import cloud_of, depth_of
from wary.world.frames import FrameTree, mounted
from wary.world.model import World
from wary.world.sweeps import Cloud, Scan


def world_with(sensor="scan", **settings):
    changes = {key.replace("__", "."): value for key, value in settings.items()}
    world = World(DOMAIN, load_profile("default", {f"topics.{sensor}": sensor, **changes}))
    world.hear_odometry(Pose(), 0.0)
    return world


def scan(*posts, min_m=0.1):
    """A room of 8 m, with a post at each bearing in degrees and range."""
    ranges_m = np.full(360, 8.0)
    for bearing_deg, range_m in posts:
        ranges_m[(bearing_deg + np.arange(-1, 2)) % 360] = range_m
    return Scan(ranges_m, 0.0, math.tau / 360, min_m, 12.0)


def hear(world, reading, stamp_s=0.0):
    (sensor,) = world.sensors
    mount = (
        mounted(world.profile.depth, True) if sensor == "depth" else mounted(world.profile.lidar)
    )
    world.hear_range(sensor, reading, mount, stamp_s, stamp_s)
    return world


def is_taken(world, x_m, y_m):
    around = np.mgrid[-0.1:0.11:0.05, -0.1:0.11:0.05].reshape(2, -1).T
    return world.ground.is_taken(around + np.array([x_m, y_m])).any()


def is_unseen(world, x_m, y_m):
    return world.ground.is_unseen(np.array([[x_m, y_m]]), -1.0).all()


@pytest.mark.parametrize(
    ("mount", "place_m"),
    [
        ({}, (2.6, 1.5)),
        ({"lidar__yaw_deg": 90}, (-1.5, 2.6)),
        ({"lidar__yaw_deg": 180, "lidar__ahead_m": 0.2}, (-2.4, -1.5)),
        ({"lidar__roll_deg": 180}, (2.6, -1.5)),
    ],
)
def test_a_return_lies_where_the_mount_puts_it(mount, place_m):
    world = hear(world_with(**mount), scan((30, 3.0)))
    assert is_taken(world, *place_m)
    assert not is_taken(world, place_m[0], -place_m[1])


def test_tf_joins_fixed_and_moving_links_and_distrusts_an_old_one():
    tree, quarter = FrameTree(), (0, 0, math.sqrt(0.5), math.sqrt(0.5))
    tree.hear("odom", "base_link", (9, 9, 0, 0, 0, 0, 1), 0.0)
    tree.hear("/base_link", "head", (0.2, 0, 0.5, 0, 0, 0, 1), 10.0)
    tree.hear("base_link", "head", (0.2, 0, 0.5, *quarter), 11.0)
    tree.hear("head", "laser", (0.1, 0, 0, 0, 0, 0, 1), None)
    tree.hear("head", "laser", (5, 0, 0, 0, 0, 0, 0), None)
    assert (tree.connects("laser", "base_link"), tree.connects("other", "base_link")) == (1, 0)
    assert tree.lookup("laser", "base_link", 10.1)[:3, 3] == pytest.approx([0.3, 0, 0.5])
    assert tree.lookup("laser", "base_link", 11.1)[:3, 3] == pytest.approx([0.2, 0.1, 0.5])
    assert tree.lookup("laser", "base_link", 13.0) is None


@pytest.mark.parametrize("ranges_m", [[], [math.nan] * 360, [0.0] * 360, [5.0]])
def test_a_scan_with_too_few_readings_is_no_scan(ranges_m):
    world = hear(world_with(), scan())
    world.see(SimpleNamespace(stamp_s=0.0, repeated=False, fault="dark"), 0.0)
    assert world.fault(0.1) == ""
    hear(world, Scan(np.array(ranges_m), 0.0, math.tau / 360, 0.1, 12.0), 0.1)
    assert world.fault(0.1) == "The lidar scan holds too few valid readings."


def test_the_robots_own_mast_is_no_obstacle_and_hides_what_is_behind_it():
    world = hear(world_with(), scan(*[(bearing_deg, 0.2) for bearing_deg in range(170, 191)]))
    assert not is_taken(world, -0.2, 0)
    assert (is_unseen(world, -4, 0), is_unseen(world, 4, 0)) == (True, False)


def test_the_zone_nearer_than_the_lidars_minimum_is_unseen():
    world = hear(world_with(), scan(min_m=1.2))
    assert (is_unseen(world, 0.75, 0), is_unseen(world, 1.5, 0)) == (True, False)


def test_ground_stays_taken_for_a_while_and_is_then_found_free():
    world = hear(world_with(), scan((0, 3.0)))
    assert is_taken(hear(world, scan(), 1.0), 3, 0)
    assert not is_taken(hear(world, scan(), 2.0), 3, 0)


def depth_message(encoding, slab_m):
    """Level ground, and 1.5 m ahead a slab of that height."""
    downs = ((np.arange(60) + 0.5) / 60 - 0.5)[:, None] * 1.5 * np.ones((1, 80))
    depths_m = np.where(downs > 0.05, 0.45 / downs, np.nan)
    is_slab = (0.45 - downs * 1.5 <= slab_m) & (depths_m > 1.5) & (np.abs(np.arange(80) - 40) < 6)
    depths_m = np.where(is_slab, 1.5, depths_m)
    pixels = {"32FC1": depths_m.astype("f4"), "16UC1": (np.nan_to_num(depths_m) * 1e3).astype("u2")}
    table = pixels[encoding]
    size = {"height": 60, "width": 80, "step": table.strides[0]}
    return SimpleNamespace(encoding=encoding, is_bigendian=False, data=table.tobytes(), **size)


@pytest.mark.parametrize("encoding", ["32FC1", "16UC1"])
@pytest.mark.parametrize("slab_m", [0.0, 0.12])
def test_a_depth_camera_tells_a_low_slab_from_the_ground(encoding, slab_m):
    world = world_with("depth")
    hear(world, depth_of(depth_message(encoding, slab_m), Lens.of_angle(90), world.profile.depth))
    assert is_taken(world, 1.5, 0) == bool(slab_m)
    assert (is_unseen(world, 1.2, 0), is_unseen(world, 0, 2)) == (False, True)


def test_a_lidar_does_not_clear_what_is_too_low_for_it():
    world = world_with(topics__depth="depth")
    depth = depth_of(depth_message("32FC1", 0.12), Lens.of_angle(90), world.profile.depth)
    world.hear_range("depth", depth, mounted(world.profile.depth, True), 0.0, 0.0)
    world.hear_range("scan", scan(), mounted(world.profile.lidar), 5.0, 5.0)
    assert is_taken(world, 1.5, 0)


def cloud_message(points, names="xyz"):
    table = np.zeros((len(points), 8), "f4")
    table[:, 1:4] = points
    fields = [SimpleNamespace(name=n, offset=4 + 4 * at, datatype=7) for at, n in enumerate(names)]
    size = {"height": 1, "width": len(points), "point_step": 32, "row_step": 32 * len(points)}
    return SimpleNamespace(fields=fields, is_bigendian=False, data=table.tobytes(), **size)


def test_a_cloud_gives_what_stands_and_not_the_ground_or_what_hangs_overhead():
    world = world_with("cloud")
    ground = np.mgrid[-4:4:0.1, -4:4:0.1, -0.3:-0.2].reshape(3, -1).T
    points = [*ground, (2, 0, 0.2), (2, 1, 2.0), (math.nan,) * 3]
    hear(world, cloud_of(cloud_message(points), world.profile.lidar))
    assert [is_taken(world, 2, y_m) for y_m in (0, 1, -1)] == [True, False, False]


def test_a_message_that_cannot_be_read_names_the_cause():
    profile, lens, depth = load_profile(), Lens.of_angle(90), depth_message("16UC1", 0)
    with pytest.raises(BadInputError, match="no x, y and z"):
        cloud_of(cloud_message([(1, 1, 1)], "xyi"), profile.lidar)
    with pytest.raises(BadInputError, match="no CameraInfo"):
        depth_of(depth, None, profile.depth)
    depth.data = depth.data[:100]
    with pytest.raises(BadInputError, match="less data"):
        depth_of(depth, lens, profile.depth)


@pytest.mark.parametrize(("top_m", "stays"), [(0.25, False), (0.08, True)])
def test_a_cloud_clears_a_place_once_a_beam_passes_under_what_stood_there(top_m, stays):
    """At 1.2 m, its lowest beam is 0.12 m over the ground."""
    world, angles_rad = world_with("cloud"), np.arange(720) * math.tau / 720
    rings = [(r * math.cos(at), r * math.sin(at), -0.3) for r in (2, 3, 5) for at in angles_rad]
    hear(world, Cloud(np.array([*rings, (1.2, 0, top_m - 0.3)]), 0.3))
    assert is_taken(world, 1.2, 0)
    assert is_taken(hear(world, Cloud(np.array(rings), 0.3), 2.0), 1.2, 0) == stays


def test_a_post_at_the_blind_zones_edge_leaves_the_rest_of_it_free():
    world = world_with()
    world.take_as_clear(-world.profile.executor.max_plan_age_s, keeps_signals=False)
    for stamp_s in range(20):
        hear(world, scan((90, 1.25), min_m=1.2), stamp_s)
    assert not world.ground.is_unseen(np.array([[0.8, 0.0]]), 18).any()


def test_a_scan_from_before_the_first_odometry_leaves_nothing_behind():
    world = hear(World(DOMAIN, load_profile("default", {"topics.scan": "scan"})), scan((0, 3.0)))
    world.hear_odometry(Pose(1, 1), 0.1)
    assert not is_taken(world, 3, 0)
