"""Reads an MCAP file from its start, so that it needs no index and no ending."""

from collections.abc import Iterator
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
            except OSError:
                raise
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
