"""Bags that are cut off, the disk budget, and records that are no good."""

import json
from datetime import datetime, timezone

import pytest

from common import PROFILE
from wary.errors import BadInputError
from wary.profile import load_profile
from wary.records.bag import BAG, DAMAGED
from wary.records.manifest import MANIFEST, manifest_of
from wary.records.record import open_records
from wary.records.store import RecordStore
from wary.support.mcap import Entry, Topic, entries_of

TOPIC = Topic("/count", "std_msgs/msg/String", "string data")


def begun(store, day, count=20):
    bag = store.begin(manifest_of(PROFILE), datetime(2030, 1, day, tzinfo=timezone.utc))
    entries = [Entry(TOPIC, number, bytes([number]) * 40) for number in range(count)]
    for entry in entries:
        bag.add(entry)
    bag.sync()
    return bag, entries


def test_a_bag_cut_at_any_byte_gives_only_whole_messages(tmp_path):
    bag, entries = begun(RecordStore(tmp_path, 1e9), 1)
    bag.abandon()
    path = next(tmp_path.glob(f"*/{BAG}"))
    whole, counts = path.read_bytes(), []
    for size in range(0, len(whole), 7):
        path.write_bytes(whole[:size])
        read = list(entries_of(path))
        assert read == entries[: len(read)]
        counts.append(len(read))
    assert counts == sorted(counts)
    assert counts[-1] >= len(entries) - 2


def test_a_bag_that_is_still_written_is_not_mended(tmp_path):
    bag, _ = begun(store := RecordStore(tmp_path, 1e9), 1)
    store.mend()
    assert not list(tmp_path.glob("*/metadata.yaml"))
    bag.abandon()
    store.mend()
    assert list(tmp_path.glob("*/metadata.yaml"))


@pytest.mark.parametrize("is_damaged", [False, True])
def test_mending_keeps_what_lies_beyond_damage(tmp_path, is_damaged):
    begun(store := RecordStore(tmp_path, 1e9), 1, count=200)[0].abandon()
    bag = next(tmp_path.glob(f"*/{BAG}"))
    content = bag.read_bytes()[:-9]
    content = content[:500] + b"\xff" * 500 + content[1000:] if is_damaged else content
    bag.write_bytes(content)
    store.mend()
    assert [path.read_bytes() for path in tmp_path.glob(f"*/{DAMAGED}")] == [content] * is_damaged


def test_a_record_that_is_named_twice_opens_once(tmp_path):
    begun(RecordStore(tmp_path, 1e9), 1)[0].finish()
    assert len(list(open_records([*tmp_path.iterdir(), tmp_path]))) == 1


def test_a_damaged_message_hides_no_other(tmp_path):
    bag, _ = begun(RecordStore(tmp_path, 1e9), 1, count=0)
    for data in (b"\xff", b"\0\1\0\0\3\0\0\0ok\0"):
        bag.add(Entry(Topic("/wary/answer", TOPIC.type, TOPIC.definition), 0, data))
    bag.finish()
    (record,) = open_records([tmp_path])
    assert [heard.message.data for heard in record.heard("answer")] == ["ok"]


def test_the_budget_takes_the_oldest_and_never_the_users_own(tmp_path):
    for day in range(1, 6):
        begun(RecordStore(tmp_path, 1e9), day)[0].finish()
    renamed, annotated, oldest, *newest = sorted(tmp_path.iterdir())
    size_bytes = sum(file.stat().st_size for file in oldest.iterdir())
    renamed = renamed.rename(tmp_path / f"{renamed.name} in GRAZ")
    (annotated / "notes.txt").symlink_to("a file that is gone")
    assert RecordStore(tmp_path, 2.5 * size_bytes).make_room()
    assert set(tmp_path.iterdir()) == {renamed, annotated, *newest}
    assert not RecordStore(tmp_path, 1).make_room()


@pytest.mark.parametrize("command", ["replay", "report"])
def test_what_is_no_record_is_named(cli, tmp_path, command):
    assert "holds no record" in cli(command, tmp_path).err
    begun(RecordStore(tmp_path, 1e9), 1)[0].finish()
    manifest = next(tmp_path.glob(f"*/{MANIFEST}"))
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 99}))
    ran = cli(command, tmp_path)
    assert (ran.status, "upgrade wary" in ran.err) == (2, True)


def test_the_budget_takes_an_abandoned_record_but_not_one_that_is_being_written(tmp_path):
    store = RecordStore(tmp_path, 1)
    begun(store, 1)[0].abandon()
    bags = [begun(store, day)[0] for day in (2, 3)]
    store.make_room()
    assert [path.name[:10] for path in sorted(tmp_path.iterdir())] == ["2030-01-02", "2030-01-03"]
    for bag in bags:
        bag.finish()


def test_one_damaged_record_does_not_hide_the_others(tmp_path):
    for day in (1, 2):
        begun(RecordStore(tmp_path, 1e9), day)[0].finish()
    damaged, whole = sorted(tmp_path.iterdir())
    (damaged / BAG).unlink()
    assert [record.folder for record in open_records([tmp_path])] == [whole]
    with pytest.raises(BadInputError, match="has lost its"):
        list(open_records([damaged]))


def test_a_cameras_password_stays_out_of_the_record():
    profile = load_profile("default", {"camera.source": "rtsp://me:secret@127.0.0.1/live"})
    assert manifest_of(profile).profile["camera"]["source"] == "rtsp://127.0.0.1/live"
