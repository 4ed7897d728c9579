"""A rosbag2 in MCAP that is readable at every moment, and can be mended after a crash."""

import contextlib
import fcntl
import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import yaml
from mcap import records
from mcap.stream_reader import StreamReader
from mcap.writer import Writer

from wary._files import replacing

BAG, METADATA = "mission.mcap", "metadata.yaml"


@dataclass(frozen=True)
class Topic:
    """`definition` is the type's text, with those of the types that it holds."""

    name: str
    type: str
    definition: str


@dataclass(frozen=True)
class Entry:
    topic: Topic
    time_ns: int
    data: bytes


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


def entries_of(path: Path) -> Iterator[Entry]:
    """All that is whole, from a file that may end anywhere."""
    schemas: dict[int, records.Schema] = {}
    topics: dict[int, Topic] = {}
    size_bytes = path.stat().st_size
    with path.open("rb") as file:
        stream, pending = iter(StreamReader(file, record_size_limit=size_bytes).records), None
        while True:
            try:
                record = next(stream)
            except Exception:  # A file that is cut off fails in a way of its own at each byte.
                return
            if pending:  # The reader hands a short message over as if it were whole.
                yield pending
            pending = None
            if isinstance(record, records.Schema):
                schemas[record.id] = record
            elif isinstance(record, records.Channel) and record.schema_id in schemas:
                schema = schemas[record.schema_id]
                topics[record.id] = Topic(
                    record.topic, schema.name, schema.data.decode(errors="replace")
                )
            elif isinstance(record, records.Message) and record.channel_id in topics:
                pending = Entry(topics[record.channel_id], record.log_time, record.data)


def is_being_written(folder: Path) -> bool:
    if not (folder / BAG).exists():
        return False
    with (folder / BAG).open("rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def mend(folder: Path) -> bool:
    """Gives a bag that was cut off the ending that other tools need. False if it needs none."""
    bag = folder / BAG
    if (folder / METADATA).exists() or not bag.exists():
        return False
    with bag.open("rb") as held:
        try:
            fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:  # Another recorder is still writing it.
            return False
        scratch = folder / f".{BAG}.part"
        scratch.unlink(missing_ok=True)
        writer = BagWriter(scratch)
        try:
            for entry in entries_of(bag):
                writer.add(entry)
            writer.finish()
        finally:
            writer.abandon()
            scratch.unlink(missing_ok=True)
    return True
