"""Image files, ROS image messages, and the sources that frames come from."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from PIL import Image
from rosbags import rosbag2
from rosbags.typesys import Stores, get_typestore

from common import PROFILE, data, tiles
from wary.errors import BadInputError
from wary.perception import read_image
from wary.perception.camera.encodings import frame_of
from wary.perception.camera.sources import frames_of

FRAME = tiles()


def message(pixels, encoding, padding=0, big_endian=False):
    rows = np.pad(pixels.reshape(len(pixels), -1).view(np.uint8), [(0, 0), (0, padding)])
    return SimpleNamespace(
        height=pixels.shape[0],
        width=pixels.shape[1],
        step=rows.shape[1],
        encoding=encoding,
        is_bigendian=big_endian,
        data=rows.tobytes(),
    )


def mosaic(pattern):
    raw = np.zeros(FRAME.shape[:2], np.uint8)
    for at, colour in enumerate(pattern):
        raw[at // 2 :: 2, at % 2 :: 2] = FRAME[at // 2 :: 2, at % 2 :: 2, "rgb".index(colour)]
    return raw


def semi_planar():
    planes = cv2.cvtColor(FRAME, cv2.COLOR_RGB2YUV_YV12)
    return np.vstack([planes[:240], planes[240:].reshape(2, -1).T.reshape(120, 320)])


def source(path, **changes):
    return list(frames_of(PROFILE.camera.model_copy(update={"source": str(path), **changes})))


def differs_by(frame):
    return np.median(np.abs(frame.astype(int) - FRAME).max(axis=2))


MESSAGES = {
    "rgb8": message(FRAME, "rgb8"),
    "padded bgr8": message(FRAME[..., ::-1].copy(), "bgr8", padding=13),
    "bgra8": message(cv2.cvtColor(FRAME, cv2.COLOR_RGB2BGRA), "bgra8"),
    "rgb16": message(FRAME.astype("<u2") << 8, "rgb16"),
    "big-endian": message((FRAME.astype("<u2") << 8).astype(">u2"), "rgb16", big_endian=True),
    "uyvy": message(cv2.cvtColor(FRAME, cv2.COLOR_RGB2YUV_UYVY), "yuv422"),
    "yuy2": message(cv2.cvtColor(FRAME, cv2.COLOR_RGB2YUV_YUY2), "yuv422_yuy2"),
    **{p: message(mosaic(p), f"bayer_{p}8") for p in ("rggb", "bggr", "gbrg", "grbg")},
    "nv21": SimpleNamespace(**vars(message(semi_planar(), "nv21")) | {"height": 240}),
    "compressed bayer": SimpleNamespace(
        format="bayer_rggb8; png compressed ", data=cv2.imencode(".png", mosaic("rggb"))[1]
    ),
    "png": SimpleNamespace(format="png", data=cv2.imencode(".png", FRAME[..., ::-1])[1]),
}


@pytest.mark.parametrize("name", MESSAGES)
def test_every_encoding_gives_the_same_picture(name):
    assert differs_by(frame_of(MESSAGES[name], "camera")) <= 2


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"encoding": "32FC1"}, "depth image"),
        ({"format": "16UC1; png compressed"}, "depth image"),
        ({"encoding": "nv99"}, "does not read the encoding 'nv99'"),
        ({"data": b"short"}, "do not make a 320x240"),
        ({"height": 0}, "320x0"),
    ],
)
def test_a_wrong_message_is_refused_by_name(fields, cause):
    with pytest.raises(BadInputError, match=f"camera: .*{cause}"):
        frame_of(SimpleNamespace(**vars(MESSAGES["rgb8"]) | fields), "camera")


def test_files_with_rotation_palette_or_alpha_read_like_plain_ones(tmp_path):
    image, turned = Image.fromarray(FRAME), Image.Exif()
    turned[0x0112] = 6
    image.rotate(90, expand=True).save(tmp_path / "turned.png", exif=turned)
    image.quantize(256).save(tmp_path / "palette.png")
    image.convert("RGBA").save(tmp_path / "alpha.png")
    assert [differs_by(frame) for frame in source(tmp_path)] == [0, 0, 0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"", "empty"),
        (b"not a picture", "not an image"),
        (cv2.imencode(".tiff", np.ones((64, 64), np.float32))[1].tobytes(), "depth image"),
        (cv2.imencode(".jpg", FRAME)[1].tobytes()[:3000], "broken image"),
    ],
    ids=["missing", "empty", "text", "depth", "cut off"],
)
def test_a_bad_image_file_is_named(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "x.jpg").write_bytes(content)
    with pytest.raises(BadInputError, match=rf"x\.jpg: .*{cause}"):
        read_image(tmp_path / "x.jpg")


def test_a_folder_plays_in_natural_order_past_stray_files(tmp_path):
    for number in (10, 2):
        Image.fromarray(tiles(seed=number)).save(tmp_path / f"caf\u00e9 {number}.PNG")
    for stray in ("notes.txt", "._1.png", "broken.jpg", "metadata.yaml"):
        (tmp_path / stray).write_text("stray")
    (tmp_path / "images").mkdir()
    np.testing.assert_array_equal(source(tmp_path), [tiles(seed=2), tiles(seed=10)])


def test_a_video_plays(tmp_path):
    writer = cv2.VideoWriter(
        str(tmp_path / "v.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 5, (320, 240)
    )
    for _ in range(3):
        writer.write(FRAME[..., ::-1].copy())
    writer.release()
    assert [differs_by(frame) < 10 for frame in source(tmp_path / "v.avi")] == [True] * 3


def test_a_text_is_no_video(tmp_path):
    (tmp_path / "notes.txt").write_text("Turn left at the light.\n" * 999)
    with pytest.raises(BadInputError, match=r"notes\.txt"):
        source(tmp_path / "notes.txt")


def test_a_bag_plays_past_a_broken_frame_and_up_to_a_cut(tmp_path):
    store, kind = get_typestore(Stores.ROS2_HUMBLE), "sensor_msgs/msg/CompressedImage"
    header = store.types["std_msgs/msg/Header"](
        store.types["builtin_interfaces/msg/Time"](0, 0), ""
    )
    png = cv2.imencode(".png", FRAME[..., ::-1])[1].ravel()
    with rosbag2.Writer(
        path := tmp_path / "run", version=9, storage_plugin=rosbag2.StoragePlugin.MCAP
    ) as writer:
        connection = writer.add_connection("/front", kind, typestore=store)
        for at, content in enumerate([png[:99], png, png[:99], png, png]):
            image = store.types[kind](header, "png", content)
            writer.write(connection, at, store.serialize_cdr(image, kind))
    assert len(source(path)) == 3
    (path / "metadata.yaml").write_text("")
    (file,) = path.glob("*.mcap")
    file.write_bytes(file.read_bytes()[:-50])
    np.testing.assert_array_equal(source(path), [FRAME] * 3)


@pytest.mark.parametrize("name", ["aruco_images.bag", "ait_images", "ait_images/images.bag_0.db3"])
def test_bags_of_both_generations_play(name):
    frames = source(data("bags", name))
    assert frames
    assert all(frame.shape[2] == 3 and frame.dtype == np.uint8 for frame in frames)


def test_a_bag_says_which_topics_it_has():
    with pytest.raises(BadInputError, match=r"set camera\.bag_topic to one of /"):
        source(data("bags", "ait_images"), bag_topic="elsewhere")


@pytest.mark.parametrize("storage", ["SQLITE3", "MCAP"])
def test_a_bag_with_two_image_topics_plays_with_or_without_its_metadata(tmp_path, storage):
    store, path = get_typestore(Stores.ROS2_HUMBLE), tmp_path / "caf\u00e9 run"
    kinds = store.types
    header = kinds["std_msgs/msg/Header"](kinds["builtin_interfaces/msg/Time"](0, 0), "")
    with rosbag2.Writer(path, version=9, storage_plugin=rosbag2.StoragePlugin[storage]) as writer:
        for seed, topic in enumerate(["/front", "/rear"]):
            image = kinds["sensor_msgs/msg/Image"](
                header, 240, 320, "rgb8", 0, 960, tiles(seed=seed).ravel()
            )
            connection = writer.add_connection(topic, image.__msgtype__, typestore=store)
            writer.write(connection, 1, store.serialize_cdr(image, image.__msgtype__))
    for _ in range(2):
        source = PROFILE.camera.model_copy(update={"source": str(path)})
        with pytest.raises(BadInputError, match="one of /front, /rear"):
            next(frames_of(source))
        (frame,) = frames_of(source.model_copy(update={"bag_topic": "rear"}))
        assert (frame == tiles(seed=1)).all()
        (path / "metadata.yaml").unlink(missing_ok=True)
