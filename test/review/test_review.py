"""wary review, on videos, folders, bags and records."""

import csv
import json
import math
import subprocess
import sys
import tracemalloc
from contextlib import closing
from pathlib import Path

import av
import cv2
import numpy as np
import pytest

import bags
from common import DOMAIN, PROFILE, ROOT, data, scene, tiles
from wary.perception import read_image
from wary.review import ReviewOptions, review
from wary.review._judge import Judge, Verdict
from wary.sim.scenario import Scenario
from wary.sim.sensors import Sensors
from wary.sim.street import Street
from wary.support.images import images_in
from wary.training.coco import read_coco


def reviewed(cli, source, *options):
    """The summary and the table's rows, once the video is seen to have a frame for each."""
    ran = cli("review", source, "--out", "out", "--json", *options)
    assert ran.status == 0, ran.err
    with Path("out/frames.csv").open() as file, av.open("out/review.mp4") as film:
        summary, rows = json.loads(ran.out), list(csv.DictReader(file))
        assert summary["frames"] == len(rows) == sum(1 for _ in film.decode())
    return summary, rows


def filmed(path, frames, rate_hz, size_px=(480, 360)):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), rate_hz, size_px)
    for frame in frames:
        writer.write(cv2.resize(frame[..., ::-1], size_px))
    writer.release()
    return path


def test_a_video_of_camvid(cli, tmp_path):
    frames = map(read_image, images_in(data("camvid"))[:12])
    video = filmed(tmp_path / "<b>drive.mp4", frames, 4)
    summary, rows = reviewed(cli, video, "--rate", 2, "--stretch", 1)
    assert [(row["frame"], row["time_s"]) for row in rows[:2]] == [("0", "0.0"), ("2", "0.5")]
    assert all(row["reason"] for row in rows if row["stands"] == "1")
    assert summary["unsure_share"].keys() == DOMAIN.facts.keys()
    page = Path("out/report.html").read_text()
    assert ("&lt;b&gt;drive" in page, "has no odometry" in page) == (True, True)
    train, sample = (
        {own.group for own in read_coco([Path("out/to_label", name)], DOMAIN, uses_labels=False)}
        for name in ("train", "calibration")
    )
    assert train
    assert sample
    assert not train & sample


@pytest.mark.parametrize("name", ["aruco_images.bag", "ait_images"])
def test_bags_of_both_generations(cli, name):
    summary, _ = reviewed(cli, data("bags", name), "--rate", 1)
    assert (summary["frames"] > 0, summary["gaps"]) == (True, [])


def test_a_labelled_folder_gives_error_rates_and_stands_at_red(cli, plain_frames, tmp_path):
    (tmp_path / "set/images").mkdir(parents=True)
    (tmp_path / "set/labels").mkdir()
    (tmp_path / "set/classes.txt").write_text("red_light\n")
    for name, fact in (("=1", "red_light"), ("=2", "green_light")):
        (tmp_path / f"set/images/{name}.jpg").write_bytes(plain_frames[fact].read_bytes())
        (tmp_path / f"set/labels/{name}.txt").write_text("0 0.5 0.3 0.1 0.2")
    summary, (red, green) = reviewed(cli, "set", "--command", "Go straight at the light.")
    assert (red["file"], red["stands"], red["cause"]) == ("'=1.jpg", "1", "signal")
    assert (red["wrong"], green["wrong"]) == ("", "red_light")
    assert summary["errors"]["facts"]["red_light"]["miss_rate"] == 0.5
    video = filmed(tmp_path / "v.mp4", map(read_image, images_in(tmp_path / "set")), 1)
    (tmp_path / "set/labels/=2.txt").rename(tmp_path / "set/labels/frame_000001.txt")
    assert [row["wrong"] for row in reviewed(cli, video, "--labels", "set")[1]] == ["", "red_light"]


def test_a_labelled_picture_is_not_saved_by_what_the_one_before_it_showed(cli, tmp_path):
    for folder in ("images", "labels"):
        (tmp_path / "set" / folder).mkdir(parents=True)
    (tmp_path / "set/classes.txt").write_text("pedestrian\n")
    for name, at in (("1", 0), ("2", 3)):  # A cyclist, and a free way.
        frame = read_image(images_in(data("camvid"))[at])
        cv2.imwrite(str(tmp_path / f"set/images/ab12cd30-a {name}.png"), frame[..., ::-1])
        (tmp_path / f"set/labels/ab12cd30-a {name}.txt").write_text("0 0.5 0.5 0.2 0.8")
    summary, rows = reviewed(cli, "set")
    assert ([row["stands"] for row in rows], summary["errors"]["goes_wrongly"]) == (["1", "0"], 1)
    (tmp_path / "set/labels/ab12cd30-a 2.txt").rename(tmp_path / "set/labels/99ffee00-a_2.txt")
    (tmp_path / "set/images").rename(tmp_path / "drive")
    (tmp_path / "set/labels/elsewhere.txt").touch()
    summary, rows = reviewed(cli, "drive", "--labels", "set")
    assert (summary["errors"]["labelled"], rows[1]["reason"][:19]) == (2, "From earlier frames")
    assert "Of 3 labelled frames, 1 were not judged" in Path("out/report.html").read_text()
    ran = cli("review", "out/review.mp4", "--out", "out")
    assert (ran.status, "would overwrite" in ran.err) == (2, True)


def placed(x_m, yaw_rad=0.0):
    turn = bags.message(
        "geometry_msgs/Quaternion", 0, 0, math.sin(yaw_rad / 2), math.cos(yaw_rad / 2)
    )
    return bags.message("geometry_msgs/Vector3", x_m, 0.0, 0.3), turn


def link(time_s, parent, child, *place):
    transform = bags.message("geometry_msgs/Transform", *placed(*place))
    stamped = bags.message(
        "geometry_msgs/TransformStamped", bags.header(time_s, parent), child, transform
    )
    return bags.message("tf2_msgs/TFMessage", [stamped])


def odometry(time_s, x_m):
    still, spread = bags.message("geometry_msgs/Vector3", 0, 0, 0), np.zeros(36)
    pose = bags.message(
        "geometry_msgs/Pose", bags.message("geometry_msgs/Point", x_m, 0, 0), placed(0)[1]
    )
    twist = bags.message(
        "geometry_msgs/TwistWithCovariance",
        bags.message("geometry_msgs/Twist", still, still),
        spread,
    )
    pose = bags.message("geometry_msgs/PoseWithCovariance", pose, spread)
    return bags.message("nav_msgs/Odometry", bags.header(time_s, "odom"), "base_link", pose, twist)


def drive_up_to_a_wall(has_odometry):
    """At 1 m/s, toward what only the lidar finds, 5 m ahead. The lidar faces backward."""
    yield "/tf_static", 0, link(0, "base_link", "laser", 0.0, math.pi)
    empty = Scenario(seed=5, junctions=[{"control": "none", "approach_m": 10}])
    with closing(Sensors(Street(empty))) as sensors:
        street = sensors.frame()
    angles_rad = np.linspace(-math.pi, math.pi, 360, endpoint=False)
    for step in range(46):
        time_s = x_m = step / 10
        if has_odometry:
            yield "/r1/odom", time_s, odometry(time_s, x_m)
        else:
            yield "/tf", time_s, link(time_s, "odom", "base_link", x_m)
        ranges_m = np.where(abs(angles_rad) > 2.6, (x_m - 5) / np.cos(angles_rad), 11).astype("f4")
        fields = -math.pi, math.pi, math.tau / 360, 0, 0.1, 0.1, 12.0, ranges_m, np.zeros(0, "f4")
        yield (
            "/r1/scan",
            time_s,
            bags.message("sensor_msgs/LaserScan", bags.header(time_s, "laser"), *fields),
        )
        if step % 15 == 0:
            yield "/r1/image/compressed", time_s, bags.image(time_s, street, "jpeg")


@pytest.mark.parametrize("has_odometry", [True, False])
def test_a_bags_lidar_is_placed_by_its_tf_and_its_odometry(cli, tmp_path, has_odometry):
    bags.write_bag(tmp_path / "run", [list(drive_up_to_a_wall(has_odometry))])
    (tmp_path / "run/metadata.yaml").unlink()
    summary, rows = reviewed(cli, "run", "--profile", "sim")
    assert [(row["x_m"], row["stands"]) for row in rows[1:]] == [
        ("1.5", "0"),
        ("3.0", "0"),
        ("4.5", "1"),
    ]
    assert rows[-1]["reason"] == "The lidar finds something in my path."
    assert "lidar scan from /r1/scan" in summary["sensors"]
    assert "This is not the whole recording" in Path("out/report.html").read_text()


def test_a_record_of_the_first_release_with_no_ros(tmp_path):
    script = "import sys; sys.modules['rclpy'] = None; from wary.cli import main; sys.exit(main())"
    record = ROOT / "test/release/stored/records/shipped"
    arguments = ["review", record, "--out", tmp_path, "--json", "--rate", "0.5"]
    ran = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)
    assert json.loads(ran.stdout or "{}").get("frames"), ran.stderr
    assert "reviewing" in ran.stderr


def test_ten_times_the_drive_needs_no_more_memory(tmp_path, monkeypatch):
    def judge(_, picture):
        stands = picture.time_s % 4 < 2
        return Verdict(picture.time_s, scene(unsure=["car"]), stands, "doubt", "Why.", 0, None, 0)

    # Perception holds nothing from one frame to the next, and would take minutes.
    monkeypatch.setattr(Judge, "__init__", lambda *_, **__: None)
    monkeypatch.setattr(Judge, "judge", judge)
    monkeypatch.setattr(Judge, "knows_place", False)
    peaks = []
    for count in (3, 30, 300):
        video = filmed(
            tmp_path / f"{count}.mp4", (tiles(seed=n) for n in range(count)), 1, (256, 48)
        )
        monkeypatch.setattr("wary.review._review.write_page", lambda *_: None)
        tracemalloc.start()
        review(video, tmp_path / "out", PROFILE, ReviewOptions(picks=5))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.2 * peaks[1]
    assert len([*tmp_path.glob("out/to_label*")]) == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.mp4"], "no such file"),
        (["empty"], "holds no images"),
        (["empty", "--command", "bake a cake"], "not understood"),
        (["empty", "--rate", "-1"], "negative"),
        (["empty", "--topic", "/camera"], "is no bag"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(cli, tmp_path, arguments, cause):
    (tmp_path / "empty").mkdir()
    ran = cli("review", *arguments, "--out", "out")
    assert (ran.status, cause in ran.err, (tmp_path / "out").exists()) == (2, True, False)
