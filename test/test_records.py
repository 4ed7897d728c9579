"""Bags that are cut off, the disk budget, and records that are no good."""

import json
from datetime import datetime, timezone

import pytest

from support import PROFILE
from wary.records._bag import BAG, Entry, Topic, entries_of
from wary.records._manifest import MANIFEST, manifest_of
from wary.records._shelf import Shelf

TOPIC = Topic("/count", "std_msgs/msg/String", "string data")


def begun(shelf, day, count=20):
    bag = shelf.begin(manifest_of(PROFILE), datetime(2030, 1, day, tzinfo=timezone.utc))
    entries = [Entry(TOPIC, number, bytes([number]) * 40) for number in range(count)]
    for entry in entries:
        bag.add(entry)
    bag.sync()
    return bag, entries


def test_a_bag_cut_at_any_byte_gives_only_whole_messages(tmp_path):
    bag, entries = begun(Shelf(tmp_path, 1e9), 1)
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
    bag, _ = begun(shelf := Shelf(tmp_path, 1e9), 1)
    shelf.mend()
    assert not list(tmp_path.glob("*/metadata.yaml"))
    bag.abandon()
    shelf.mend()
    assert list(tmp_path.glob("*/metadata.yaml"))


def test_the_budget_takes_the_oldest_and_never_the_users_own(tmp_path):
    for day in range(1, 6):
        begun(Shelf(tmp_path, 1e9), day)[0].finish()
    renamed, annotated, oldest, *newest = sorted(tmp_path.iterdir())
    size_bytes = sum(file.stat().st_size for file in oldest.iterdir())
    renamed = renamed.rename(tmp_path / "the good run")
    (annotated / "notes.txt").write_text("mine")
    assert Shelf(tmp_path, 3.5 * size_bytes).make_room()
    assert set(tmp_path.iterdir()) == {renamed, annotated, *newest}
    assert not Shelf(tmp_path, 1).make_room()


@pytest.mark.parametrize("command", ["replay", "report"])
def test_what_is_no_record_is_named(cli, tmp_path, command):
    assert "holds no record" in cli(command, tmp_path).err
    begun(Shelf(tmp_path, 1e9), 1)[0].finish()
    manifest = next(tmp_path.glob(f"*/{MANIFEST}"))
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 99}))
    ran = cli(command, tmp_path)
    assert (ran.status, "upgrade wary" in ran.err) == (2, True)
