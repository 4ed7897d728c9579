"""Which labels belong to which frame of a drive."""

import re
import unicodedata
from pathlib import Path

from wary.domain import Domain
from wary.perception.camera.picture import Picture
from wary.review._drive import Drive
from wary.training.coco import LabelledFrame, frames_of_set
from wary.training.labels import label_sets

# Label Studio puts a hash before the name, and Roboflow one after it.
_ADDED = re.compile(r"^[0-9a-f]{8}-|_[a-z]+\.rf\..*|\.[a-z]{3,4}$", re.IGNORECASE)


def _name_of(path: Path) -> str:
    """The same before and after a labelling tool has had the file."""
    name = re.split(r"[/\\]", unicodedata.normalize("NFC", str(path)))[-1]
    return _ADDED.sub("", name).replace(" ", "_")


class Labels:
    """Those at `path` go by a picture's name, or by the number in `frame_000012` for a video."""

    def __init__(self, drive: Drive, domain: Domain, path: Path | None) -> None:
        self._path, self._used = path, set[Path]()
        self._by_key = {str(own.path): own for own in drive.labels if not path}
        for labels in label_sets(path) if path else ():
            for own in frames_of_set(labels, domain, has_pictures=False):
                number = re.search(r"frame_(\d+)$", name := _name_of(own.path))
                keys = [own.path.name, name, *([f"#{int(number[1])}"] if number else [])]
                self._by_key |= dict.fromkeys(keys, own)

    def of(self, number: int, picture: Picture) -> LabelledFrame | None:
        file, keys = picture.path, [f"#{number}"]
        if file:
            keys = [file.name, _name_of(file)] if self._path else [str(file)]
        found = next(filter(None, map(self._by_key.get, keys)), None)
        self._used |= {found.path} if found else set()
        return found

    def left_out(self) -> str:
        """In words, or nothing."""
        given = len({own.path for own in self._by_key.values()})
        if given == len(self._used):
            return ""
        return (
            f"Of {given} labelled frames, {given - len(self._used)} were not judged: "
            "the drive has no frame of that name, or the rate passed over it."
        )
