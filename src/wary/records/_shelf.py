"""The folder of records: starts a new one, and keeps them all within the disk budget."""

import logging
import shutil
from datetime import datetime, timezone
from pathlib import Path

from wary._files import write_json
from wary.records._bag import BAG, METADATA, BagWriter, is_being_written, mend
from wary.records._manifest import MANIFEST, Manifest

_log = logging.getLogger(__name__)
_NAME = "%Y-%m-%dT%H-%M-%S.%fZ"


class Shelf:
    def __init__(self, folder: Path, budget_bytes: float) -> None:
        self.folder, self._budget_bytes = folder, budget_bytes

    def _records(self) -> list[Path]:
        """Oldest first. One that has been renamed is the user's, and is left alone."""
        return sorted(path.parent for path in self.folder.glob(f"????-??-??T*Z/{MANIFEST}"))

    def mend(self) -> None:
        for record in self._records():
            if mend(record):
                _log.info("mended %s, which was cut off", record)

    def begin(self, manifest: Manifest, now: datetime) -> BagWriter:
        folder = self.folder / now.astimezone(timezone.utc).strftime(_NAME)
        write_json(folder / MANIFEST, manifest.model_dump())
        return BagWriter(folder / BAG)

    def make_room(self) -> bool:
        """Deletes the oldest finished records. False if the rest are over the budget still."""
        sizes = {r: sum(f.stat().st_size for f in r.iterdir()) for r in self._records()}
        over_bytes = sum(sizes.values()) - self._budget_bytes
        for record, size_bytes in list(sizes.items())[:-1]:
            is_ours = {file.name for file in record.iterdir()} <= {MANIFEST, BAG, METADATA}
            if over_bytes > 0 and is_ours and not is_being_written(record):
                shutil.rmtree(record)
                over_bytes -= size_bytes
        return over_bytes <= 0
