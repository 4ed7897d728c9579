"""Reads an MCAP file from its start, so that it needs no index and no ending."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from mcap import records
from mcap.stream_reader import StreamReader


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


def topic_of(channel: records.Channel, schema: records.Schema | None) -> Topic:
    """rosbag2 records a topic whose type it does not know with no definition."""
    kind, text = (schema.name, schema.data) if schema else ("", b"")
    return Topic(channel.topic, kind, text.decode(errors="replace"))


def entries_of(path: Path, on_cut: Callable[[], None] = lambda: None) -> Iterator[Entry]:
    """All that is whole, from a file that may end anywhere."""
    schemas: dict[int, records.Schema] = {}
    topics: dict[int, Topic] = {}
    size_bytes = path.stat().st_size
    with path.open("rb") as file:
        stream, pending = iter(StreamReader(file, record_size_limit=size_bytes).records), None
        while True:
            try:
                record = next(stream)
            except StopIteration:
                return
            except OSError:
                raise
            except Exception:  # A file that is cut off fails in a way of its own at each byte.
                on_cut()
                return
            if pending:  # The reader hands a short message over as if it were whole.
                yield pending
            pending = None
            if isinstance(record, records.Schema):
                schemas[record.id] = record
            elif isinstance(record, records.Channel):
                topics[record.id] = topic_of(record, schemas.get(record.schema_id))
            elif isinstance(record, records.Message) and record.channel_id in topics:
                pending = Entry(topics[record.channel_id], record.log_time, record.data)
