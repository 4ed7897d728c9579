"""A rosbag2 in MCAP that is readable at every moment, and can be mended after a crash."""

import contextlib
import fcntl
import os
import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import yaml
from mcap.writer import Writer

from wary.support.files import replacing
from wary.support.mcap import Entry, Topic, entries_of

BAG, METADATA = "mission.mcap", "metadata.yaml"
DAMAGED = f"{BAG}.damaged"


class BagWriter:
    """With no chunks, so that nothing waits in memory for one to fill. It locks its file."""

    def __init__(self, path: Path) -> None:
        self._path, self._file = path, path.open("xb")
        fcntl.flock(self._file, fcntl.LOCK_EX)
        self._writer = Writer(self._file, use_chunking=False)
        self._writer.start(profile="ros2", library="wary")
        self._channels: dict[Topic, int] = {}
        self._counts: Counter[Topic] = Counter()
        self._span_ns: tuple[int, int] | None = None

    def add(self, entry: Entry) -> None:
        topic, time_ns = entry.topic, entry.time_ns
        if topic not in self._channels:
            schema = self._writer.register_schema(topic.type, "ros2msg", topic.definition.encode())
            self._channels[topic] = self._writer.register_channel(
                topic.name, "cdr", schema, {"offered_qos_profiles": ""}
            )
        self._writer.add_message(self._channels[topic], time_ns, entry.data, time_ns)
        self._counts[topic] += 1
        first_ns, last_ns = self._span_ns or (time_ns, time_ns)
        self._span_ns = (min(first_ns, time_ns), max(last_ns, time_ns))

    def sync(self) -> None:
        self._file.flush()
        os.fsync(self._file.fileno())

    def abandon(self) -> None:
        with contextlib.suppress(OSError):
            self._file.close()

    def finish(self) -> None:
        self._writer.finish()
        self.sync()
        if self._path.name != BAG:
            self._path.replace(self._path.with_name(BAG))
        with replacing(self._path.with_name(METADATA)) as scratch:
            scratch.write_text(yaml.safe_dump({"rosbag2_bagfile_information": self._metadata()}))
        self._file.close()

    def _metadata(self) -> dict[str, object]:
        first_ns, last_ns = self._span_ns or (0, 0)

        def span() -> dict[str, object]:
            return {
                "starting_time": {"nanoseconds_since_epoch": first_ns},
                "duration": {"nanoseconds": last_ns - first_ns},
                "message_count": self._counts.total(),
            }

        plain = {"serialization_format": "cdr", "offered_qos_profiles": ""}
        return {
            "version": 5,  # The newest that Humble reads.
            "storage_identifier": "mcap",
            "topics_with_message_count": [
                {
                    "topic_metadata": {"name": topic.name, "type": topic.type, **plain},
                    "message_count": count,
                }
                for topic, count in self._counts.items()
            ],
            "compression_format": "",
            "compression_mode": "",
            "relative_file_paths": [BAG],
            "files": [{"path": BAG, **span()}],
            **span(),
        }


@contextlib.contextmanager
def _holding(bag: Path) -> Iterator[bool]:
    """False while a recorder is writing it."""
    with bag.open("rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_held = True
        except BlockingIOError:
            is_held = False
        yield is_held


def is_being_written(folder: Path) -> bool:
    if not (folder / BAG).exists():
        return False
    with _holding(folder / BAG) as is_held:
        return not is_held


def mend(folder: Path) -> bool:
    """Gives a bag that was cut off the ending that other tools need. False if it needs none."""
    bag, scratch = folder / BAG, folder / f".{BAG}.part"
    if (folder / METADATA).exists() or not bag.exists():
        return False
    with _holding(bag) as is_held:
        if not is_held:
            return False
        scratch.unlink(missing_ok=True)
        writer, largest_bytes = BagWriter(scratch), 1024
        try:
            for entry in entries_of(bag):
                writer.add(entry)
                largest_bytes = max(largest_bytes, len(entry.data))
            writer.sync()
            # A cut costs two messages at most. Beyond damage lies more, which may yet be saved.
            if bag.stat().st_size - scratch.stat().st_size > 2 * largest_bytes:
                shutil.copyfile(bag, folder / DAMAGED)
            writer.finish()
        finally:
            writer.abandon()
            scratch.unlink(missing_ok=True)
    return True
