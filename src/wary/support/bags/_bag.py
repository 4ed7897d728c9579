"""A whole recording, read one message at a time."""

import tempfile
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import zstandard
from tqdm import tqdm

from wary.errors import BadInputError
from wary.support.bags._parts import listing_in, parts_of
from wary.support.bags._storages import Ros1, storage_of
from wary.support.bags._types import decoder_of
from wary.support.gaps import Gaps


@dataclass(frozen=True)
class Recorded:
    """`time_s` is when the recorder got it."""

    topic: str
    time_s: float
    message: Any


class Bag:
    """`types` and `counts` are by topic. `gaps` grows while it is read, if more turns up."""

    def __init__(self, path: Path) -> None:
        self.path, self.gaps = path, Gaps()
        parts = parts_of(path, self.gaps)
        self._scratch = tempfile.TemporaryDirectory(prefix="wary-")
        self._storages = [
            storage_of(part, partial(self._note_cut, part), Path(self._scratch.name))
            for part in tqdm(parts, desc="opening the bag", unit="part", delay=2)
        ]
        self.types: dict[str, str] = {}
        self.counts = Counter[str]()
        for topic, count in (each for own in self._storages for each in own.counts.items()):
            if count:
                self.types[topic.name] = topic.type
                self.counts[topic.name] += count
        if not self.counts:
            cause = "a broken bag: no message can be read" if self.gaps else "the bag is empty"
            raise BadInputError(f"{path}: {cause}")
        if (listing := listing_in(path)) and (held := self.counts.total()) < listing.messages:
            self.gaps.note(f"{path}: only {held} of its {listing.messages} messages are there")

    def _note_cut(self, part: Path) -> None:
        self.gaps.note(f"{part}: cut off or damaged; only what comes before that is read")

    def named(self, *types: str) -> list[str]:
        """Its topics of those types."""
        return sorted(name for name, kind in self.types.items() if kind in types)

    def messages(self, topics: Collection[str]) -> Iterator[Recorded]:
        decoder, unread = cache(decoder_of), Counter({own: self.counts[own] for own in topics})
        for storage in self._storages:
            for entry in storage.entries(topics):
                data = entry.data
                try:
                    # Only the metadata says that each message is packed, and it may be lost.
                    if data[:4] == zstandard.FRAME_HEADER and not isinstance(storage, Ros1):
                        data = zstandard.ZstdDecompressor().decompressobj().decompress(data)
                    message = decoder(entry.topic, isinstance(storage, Ros1))(data)
                except Exception:  # The parser's errors have no common kind.
                    continue
                unread[entry.topic.name] -= 1
                yield Recorded(entry.topic.name, entry.time_ns / 1e9, message)
        for name, count in (+unread).items():
            self.gaps.note(f"{self.path}: {count} messages on {name} are damaged, and are skipped")
