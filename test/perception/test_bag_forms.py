"""Every form that rosbag2 leaves on disk plays whole, or says what it lacks."""

import shutil
from contextlib import closing
from fractions import Fraction

import av
import numpy as np
import pytest
import zstandard

import bags
from common import PROFILE, tiles
from wary.errors import BadInputError
from wary.perception.camera.sources import Footage

STORAGES = pytest.mark.parametrize("storage", ["mcap", "db3"])


def numbered(*numbers):
    """Noise, so that a frame fills several of a database's pages."""
    frames = (np.random.default_rng(n).integers(256, size=(64, 64, 3), dtype="u1") for n in numbers)
    return [("/front", n, bags.image(n, own)) for n, own in zip(numbers, frames, strict=True)]


def played(path):
    """The number of each frame, and what is said to be lacking."""
    footage = Footage(PROFILE.camera.model_copy(update={"source": str(path)}))
    numbers = [round(own.time_s - bags.START_S) for own in footage.pictures]
    return numbers, " ".join(footage.gaps)


def packed(file, keeps=False):
    file.with_name(f"{file.name}.zstd").write_bytes(zstandard.compress(file.read_bytes()))
    if not keeps:
        file.unlink()
    return file.with_name(f"{file.name}.zstd")


def cut(file, share):
    file.write_bytes(file.read_bytes()[: int(share * file.stat().st_size)])


@pytest.fixture
def run(tmp_path):
    return tmp_path / "caf\u00e9 run #1?"


@STORAGES
@pytest.mark.parametrize("packing", ["none", "file", "message"])
def test_twelve_parts_play_in_order(run, storage, packing):
    pack = zstandard.compress if packing == "message" else bytes
    for file in bags.write_bag(run, [numbered(n) for n in range(12)], storage, pack):
        if packing == "file":
            packed(file)
    assert played(run) == ([*range(12)], "")
    (run / "metadata.yaml").unlink()
    numbers, gaps = played(run)
    assert (numbers, "cut off" in gaps) == ([*range(12)], True)


@STORAGES
def test_a_power_cut_leaves_packed_parts_one_half_packed_and_one_empty(run, storage):
    first, second, last = bags.write_bag(run, [numbered(0, 1), numbered(2, 3), []], storage)
    packed(first)
    cut(packed(second, keeps=True), 0.3)
    for file in (last, run / "metadata.yaml"):
        file.write_bytes(b"")
    assert played(run)[0] == [0, 1, 2, 3]


@STORAGES
@pytest.mark.parametrize("has_metadata", [True, False])
def test_a_file_that_is_cut_gives_its_beginning_and_says_so(run, storage, has_metadata):
    (file,) = bags.write_bag(run, [numbered(*range(40))], storage)
    cut(file, 0.6)
    numbers, gaps = played(run if has_metadata else file)
    assert numbers == [*range(len(numbers))]
    assert (15 < len(numbers) < 30, "cut off or damaged" in gaps) == (True, True)


def test_damage_inside_a_file_with_a_sound_ending_is_told(run):
    (file,) = bags.write_bag(run, [numbered(*range(10))])
    content = bytearray(file.read_bytes())
    content[len(content) // 2 : len(content) // 2 + 20_000] = bytes(20_000)
    file.write_bytes(content)
    numbers, gaps = played(run)
    assert 0 < len(numbers) < 10
    assert "damaged" in gaps


def test_messages_that_are_still_in_the_write_ahead_log_are_read_and_left_there(run, tmp_path):
    run.mkdir()
    with closing(bags.open_database(tmp_path / "run_0.db3", "WAL")) as database:
        bags.insert(database, numbered(0, 1))
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        bags.insert(database, numbered(2, 3))
        for file in tmp_path.glob("run_0.db3*"):
            shutil.copy(file, run)
    before = {file: file.read_bytes() for file in run.iterdir()}
    assert played(run)[0] == [0, 1, 2, 3]
    assert {file: file.read_bytes() for file in run.iterdir()} == before


@STORAGES
def test_a_part_is_never_taken_for_the_whole(run, storage):
    files = bags.write_bag(run, [numbered(n) for n in range(3)], storage)
    assert "one of 3 parts" in played(files[0])[1]
    files[1].unlink()
    with pytest.raises(BadInputError, match=rf"lists .*_1\.{storage}, which the folder lacks"):
        played(run)
    (run / "metadata.yaml").unlink()
    assert "1 of its parts are missing" in played(run)[1]


def test_a_part_that_the_metadata_does_not_list_yet_is_played(run):
    (file,) = bags.write_bag(run, [numbered(0)])
    bags.write_mcap(file.with_name(f"{run.name}_1.mcap"), numbered(1), use_chunking=False)
    assert played(run) == ([0, 1], "")


@STORAGES
def test_topics_that_were_written_one_after_the_other_come_in_the_order_of_time(run, storage):
    bags.write_bag(run, [numbered(0, 2, 1, 3)], storage)
    assert played(run)[0] == [0, 1, 2, 3]


def packets(codec, count, **options):
    context = av.CodecContext.create(codec, "w")
    context.width, context.height, context.pix_fmt = 320, 240, "yuv420p"
    context.time_base, context.options = Fraction(1, 5), {"g": "4", "sc_threshold": "0", **options}
    for number in range(count):
        frame = av.VideoFrame.from_ndarray(tiles(seed=number), format="rgb24")
        frame.pts = number
        yield from context.encode(frame)
    yield from context.encode()


def as_message(kind, name, packet):
    at, content = packet.pts, np.frombuffer(bytes(packet), np.uint8)
    if kind == "ffmpeg_image_transport_msgs/FFMPEGPacket":
        return bags.message(kind, bags.header(at), 320, 240, name, at, 0, False, content)
    if kind == "foxglove_msgs/CompressedVideo":
        return bags.message(kind, bags.stamp(at), "", content, name)
    return bags.message(kind, bags.header(at), name, content)


@STORAGES
@pytest.mark.parametrize(
    ("kind", "name", "codec"),
    [
        ("ffmpeg_image_transport_msgs/FFMPEGPacket", "libx264", "libx264"),
        ("ffmpeg_image_transport_msgs/FFMPEGPacket", "h264;nv12;bgr8;bgr8", "libx264"),
        ("foxglove_msgs/CompressedVideo", "h264", "libx264"),
        ("foxglove_msgs/CompressedVideo", "h265", "libx265"),
        ("sensor_msgs/CompressedImage", "h264", "libx264"),
    ],
)
def test_video_plays_across_a_split(run, storage, kind, name, codec):
    made = packets(codec, 10, bf="0", tune="zerolatency")
    messages = [("/front", own.pts, as_message(kind, name, own)) for own in made]
    bags.write_bag(run, [messages[:6], messages[6:]], storage)
    footage = Footage(PROFILE.camera.model_copy(update={"source": str(run)}))
    for number, picture in zip(range(10), footage.pictures, strict=True):
        assert picture.time_s == bags.START_S + number
        assert np.median(abs(picture.frame.astype(int) - tiles(seed=number))) < 8


def test_video_that_begins_between_key_frames_says_what_it_skips(run):
    made = [*packets("libx264", 10, bf="0")][2:]
    kind = "foxglove_msgs/CompressedVideo"
    bags.write_bag(run, [[("/front", own.pts, as_message(kind, "h264", own)) for own in made]])
    numbers, gaps = played(run)
    assert (numbers, "2 of 8 frames are skipped" in gaps) == ([*range(4, 10)], True)
