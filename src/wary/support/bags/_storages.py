"""One file of a recording: MCAP, SQLite, or a bag of ROS 1."""

import contextlib
import shutil
import sqlite3
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any, Protocol

import zstandard
from mcap.reader import SeekingReader
from rosbags import rosbag1

from wary.errors import BadInputError
from wary.support.bags._parts import PACKED
from wary.support.mcap import Entry, Topic, entries_of, topic_of

_CHUNK_BYTES = 1 << 16


class Storage(Protocol):
    """`counts` holds each topic's messages. What is whole can be read from a file that is not."""

    counts: Counter[Topic]

    def entries(self, names: Collection[str]) -> Iterator[Entry]: ...


class _Mcap:
    def __init__(self, path: Path, on_cut: Callable[[], None]) -> None:
        self._path, self._on_cut, self._is_indexed = path, on_cut, False
        with path.open("rb") as file, contextlib.suppress(Exception):  # It has no ending.
            index = SeekingReader(file, record_size_limit=path.stat().st_size).get_summary()
            if index and index.chunk_indexes and index.statistics:
                self.counts = Counter[Topic]()
                for number, count in index.statistics.channel_message_counts.items():
                    channel = index.channels[number]
                    self.counts[topic_of(channel, index.schemas.get(channel.schema_id))] += count
                self._is_indexed = True
        if not self._is_indexed:
            self.counts = Counter(entry.topic for entry in entries_of(path, on_cut))

    def entries(self, names: Collection[str]) -> Iterator[Entry]:
        if not self._is_indexed:  # The library would sort the whole file in memory.
            yield from (own for own in entries_of(self._path) if own.topic.name in names)
            return
        with self._path.open("rb") as file:
            try:
                for schema, channel, own in SeekingReader(file).iter_messages(names):
                    yield Entry(topic_of(channel, schema), own.log_time, own.data)
            except Exception:  # A damaged chunk fails in a way of its own at each byte.
                self._on_cut()


class _Sqlite:
    def __init__(self, path: Path, on_cut: Callable[[], None], scratch: Path) -> None:
        self._on_cut, self._order = on_cut, "timestamp"
        logs = (path.with_name(f"{path.name}-{kind}") for kind in ("wal", "journal"))
        # After a crash the newest messages lie in the log. To take them in changes the files.
        if kept := [own for own in logs if own.is_file() and own.stat().st_size]:
            copy, *_ = (Path(shutil.copyfile(own, scratch / own.name)) for own in (path, *kept))
            self._address = copy.as_uri()
        else:
            self._address = f"{path.absolute().as_uri()}?immutable=1"
        definitions = {}
        if any(self._rows("SELECT 1 FROM sqlite_master WHERE name = 'message_definitions'")):
            told = "SELECT topic_type, encoded_message_definition FROM message_definitions"
            definitions = dict(self._rows(told))
        self._topics = {
            number: Topic(name, kind, definitions.get(kind, ""))
            for number, name, kind in self._rows("SELECT id, name, type FROM topics")
        }
        numbers = self._rows("SELECT topic_id FROM messages ORDER BY id")
        self.counts = Counter(self._topics[own] for (own,) in numbers if own in self._topics)
        # The index is torn as easily as the table, and messages would be passed over.
        indexed = self._rows("SELECT timestamp FROM messages ORDER BY timestamp")
        if sum(1 for _ in indexed) != self.counts.total():
            self._order = "id"

    def _rows(self, query: str) -> Iterator[Any]:
        with contextlib.closing(
            sqlite3.connect(self._address, uri=True, check_same_thread=False)
        ) as database:
            try:
                # Otherwise SQLite opens no file that is shorter than its header says.
                database.execute("PRAGMA writable_schema = ON")
                yield from database.execute(query)
            except sqlite3.DatabaseError:
                self._order = "id"
                self._on_cut()

    def entries(self, names: Collection[str]) -> Iterator[Entry]:
        wanted = ", ".join(str(int(n)) for n, own in self._topics.items() if own.name in names)
        query = f"SELECT topic_id, timestamp, data FROM messages WHERE topic_id IN ({wanted})"
        for number, time_ns, data in self._rows(f"{query} ORDER BY {self._order}"):
            yield Entry(self._topics[number], time_ns, data)


class Ros1:
    def __init__(self, path: Path) -> None:
        self._path, self.counts = path, Counter[Topic]()
        with self._opened() as reader:
            for own in reader.connections:
                self.counts[Topic(own.topic, own.msgtype, own.msgdef.data)] += own.msgcount

    @contextlib.contextmanager
    def _opened(self) -> Iterator[Any]:
        try:
            with rosbag1.Reader(self._path) as reader:
                yield reader
        except Exception as error:  # Each kind of compression has errors of its own.
            raise BadInputError(
                f"{self._path}: a broken bag: {error}; `rosbag reindex` mends one that was cut off"
            ) from error

    def entries(self, names: Collection[str]) -> Iterator[Entry]:
        with self._opened() as reader:
            if wanted := [own for own in reader.connections if own.topic in names]:
                for own, time_ns, data in reader.messages(wanted):
                    yield Entry(Topic(own.topic, own.msgtype, own.msgdef.data), time_ns, data)


def _unpacked(path: Path, scratch: Path) -> Path:
    """As far as it goes. The file inside shows that it was cut off."""
    plain = scratch / path.name.removesuffix(PACKED)
    with path.open("rb") as packed, plain.open("wb") as file:
        reader = zstandard.ZstdDecompressor().stream_reader(packed, read_across_frames=True)
        with contextlib.suppress(zstandard.ZstdError):
            shutil.copyfileobj(reader, file, _CHUNK_BYTES)
    return plain


def storage_of(path: Path, on_cut: Callable[[], None], scratch: Path) -> Storage:
    path = _unpacked(path, scratch) if path.suffix == PACKED else path
    if path.suffix.lower() == ".mcap":
        return _Mcap(path, on_cut)
    return _Sqlite(path, on_cut, scratch) if path.suffix.lower() == ".db3" else Ros1(path)
