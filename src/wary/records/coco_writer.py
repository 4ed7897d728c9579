"""Writes frames and their boxes as a COCO folder."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from wary.errors import BadInputError
from wary.scene import Box
from wary.support.files import digest, write_json
from wary.support.images import Frame, save_frame


def portable_name(group: str, number: int) -> str:
    """It carries the group through a labelling tool, which keeps nothing else of ours.

    >>> group_in(f"upload/7c1e-{portable_name('first drive', 12)}.jpg")
    'group-17de742f'
    """
    return f"group-{digest(group)[:8]}_frame_{number:06}"


def group_in(file_name: str) -> str | None:
    found = re.search(r"group-[0-9a-f]{8}(?=_frame_)", file_name)
    return found[0] if found else None


class CocoWriter:
    def __init__(self, folder: Path, classes: Sequence[str]) -> None:
        if (folder / "annotations.json").exists():
            raise BadInputError(f"{folder}: holds a set already; choose another folder")
        self._folder, self._classes = folder, list(classes)
        self.images: list[dict[str, Any]] = []
        self._annotations: list[dict[str, Any]] = []

    def add(
        self,
        frame: Frame,
        group: str,
        labels: Iterable[tuple[str, Box]] = (),
        stem: str = "",
        **view: object,
    ) -> int:
        """Gives the image's id. `view` makes it a further look at another image."""
        number, (height_px, width_px) = len(self.images) + 1, frame.shape[:2]
        name = f"{'looks' if view else 'images'}/{stem or f'{number:06}'}.jpg"
        save_frame(frame, self._folder / name)
        size = {"width": width_px, "height": height_px}
        self.images.append({"id": number, "file_name": name, **size, "group": group, **view})
        for label, (left, top, right, bottom) in labels:
            box = [left * width_px, top * height_px]
            box += [(right - left) * width_px, (bottom - top) * height_px]
            self._annotations.append(
                {
                    "id": len(self._annotations) + 1,
                    "image_id": number,
                    "category_id": self._classes.index(label) + 1,
                    "bbox": [round(value, 1) for value in box],
                }
            )
        return number

    def finish(self, **info: object) -> None:
        categories = [{"id": at, "name": name} for at, name in enumerate(self._classes, 1)]
        content = {"info": info, "categories": categories, "images": self.images}
        write_json(self._folder / "annotations.json", content | {"annotations": self._annotations})
