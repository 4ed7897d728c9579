"""The folder of records: starts a new one, and keeps them all within the disk budget."""

import contextlib
import logging
import shutil
from datetime import datetime, timezone
from pathlib import Path

from wary.errors import BadInputError
from wary.records.bag import BAG, DAMAGED, METADATA, BagWriter, is_being_written, mend
from wary.records.manifest import MANIFEST, Manifest
from wary.support.files import write_json

_log = logging.getLogger(__name__)
_NAME = "%Y-%m-%dT%H-%M-%S.%fZ"
_OWN_FILES = {MANIFEST, BAG, METADATA, DAMAGED}


class RecordStore:
    def __init__(self, folder: Path, budget_bytes: float) -> None:
        self.folder, self._budget_bytes = folder, budget_bytes

    def _records(self) -> list[Path]:
        """Oldest first. One that has been renamed is the user's, and is left alone."""
        pattern = "????-??-??T??-??-??.??????Z".replace("?", "[0-9]")
        return sorted(path.parent for path in self.folder.glob(f"{pattern}/{MANIFEST}"))

    def mend(self) -> None:
        for record in self._records():
            try:
                if mend(record):
                    _log.info("mended %s, which was cut off", record)
            except (OSError, BadInputError) as error:
                _log.warning("%s was cut off, and cannot be mended: %s", record, error)

    def begin(self, manifest: Manifest, now: datetime) -> BagWriter:
        folder = self.folder / now.astimezone(timezone.utc).strftime(_NAME)
        write_json(folder / MANIFEST, manifest.model_dump())
        return BagWriter(folder / BAG)

    def make_room(self) -> bool:
        """Deletes the oldest finished records. False if the rest are over the budget still."""
        records, sizes = self._records(), {}
        for record in records:
            with contextlib.suppress(OSError):
                files = list(record.iterdir())
                # With a file of the user's in it, it is theirs.
                if {file.name for file in files} <= _OWN_FILES or is_being_written(record):
                    sizes[record] = sum(file.lstat().st_size for file in files)
        over_bytes = sum(sizes.values()) - self._budget_bytes
        for record, size_bytes in sizes.items():
            with contextlib.suppress(OSError):
                if over_bytes > 0 and record != records[-1] and not is_being_written(record):
                    shutil.rmtree(record)
                    over_bytes -= size_bytes
        return over_bytes <= 0
