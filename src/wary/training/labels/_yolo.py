"""A folder in one of YOLO's layouts: a list of names, and a text file of boxes for each picture."""

import contextlib
import logging
from pathlib import Path

from wary.errors import BadInputError
from wary.scene import Box
from wary.support.files import natural_order, read_text, read_yaml
from wary.support.images import IMAGE_SUFFIXES
from wary.training.labels._set import Info, LabelledImage

_log = logging.getLogger(__name__)
# Those of Roboflow and Ultralytics, of CVAT, of Label Studio, and of Roboflow for Darknet.
_NAMES = ("[!.]*.yaml", "[!.]*.yml", "obj.names", "classes.txt", "*/_darknet.labels")
_NOT_BOXES = ("classes.txt", "README*")
# The library rounds a polygon to whole pixels.
_SIDE = 100_000
_SLACK = 0.5


def _names_in(file: Path) -> dict[str, str]:
    names: object
    if file.suffix not in (".yaml", ".yml"):
        names = [line.strip() for line in read_text(file).strip().split("\n")]
    elif not isinstance(names := read_yaml(file).get("names"), list | dict):
        raise BadInputError(f"{file}: names: expected a list of the classes")
    numbered = names.items() if isinstance(names, dict) else enumerate(names)
    return {str(number): str(name) for number, name in numbered}


def names_file(folder: Path) -> Path | None:
    for file in (own for pattern in _NAMES for own in sorted(folder.glob(pattern))):
        with contextlib.suppress(BadInputError):
            if file.stem == "data" or _names_in(file):
                return file
    return None


def _key(file: Path, folder: Path) -> str:
    """The same for a picture and its boxes, which lie side by side or in twin folders."""
    parts = file.relative_to(folder).with_suffix("").parts
    return "/".join([*(own for own in parts[:-1] if own not in ("images", "labels")), parts[-1]])


class YoloFolder:
    """A picture with no file of boxes shows nothing."""

    def __init__(self, folder: Path, names: Path) -> None:
        self.path, self.info, self.categories = folder, Info(), _names_in(names)
        found = (own for depth in (1, 2, 3) for own in folder.glob("[!.]*/" * depth + "[!.]*"))
        files = sorted(found, key=lambda own: natural_order(str(own)))
        self._pictures = {_key(f, folder): f for f in files if f.suffix.lower() in IMAGE_SUFFIXES}
        texts = (f for f in files if f.suffix == ".txt" and not any(map(f.match, _NOT_BOXES)))
        boxed = {_key(file, folder): self._boxes(file) for file in texts}
        if not boxed:
            raise BadInputError(f"{folder}: has {names.name}, but no .txt files of boxes")
        if bare := len(self._pictures.keys() - boxed.keys()):
            _log.warning("%s: %d pictures have no .txt, and count as empty", folder, bare)
        self.boxes = {key: list[tuple[str, Box]]() for key in self._pictures} | boxed
        self.images = {key: LabelledImage(id=key, file_name=key) for key in self.boxes}

    def _boxes(self, file: Path) -> list[tuple[str, Box]]:
        from supervision.dataset.formats.yolo import yolo_annotations_to_detections

        lines = read_text(file).split("\n") if file.stat().st_size else []
        try:
            read = yolo_annotations_to_detections(
                [line for line in lines if line.strip()], (_SIDE, _SIDE), with_masks=False
            )
        except ValueError as error:
            raise BadInputError(f"{file}: {error}") from error
        shares, numbers = read.xyxy.astype(float) / _SIDE, [str(own) for own in read.class_id]
        if unknown := sorted(set(numbers) - self.categories.keys()):
            raise BadInputError(f"{file}: the class {unknown[0]} has no name")
        if (abs(shares - 0.5) > 0.5 + _SLACK).any():
            raise BadInputError(f"{file}: give the boxes as shares of the image, not in pixels")
        boxes = map(tuple, shares.round(6).tolist())
        return [(self.categories[n], box) for n, box in zip(numbers, boxes, strict=True)]

    def picture_of(self, image: LabelledImage) -> Path:
        if image.id not in self._pictures:
            raise BadInputError(
                f"{self.path}: the image '{image.id}' is missing; export the images with the labels"
            )
        return self._pictures[image.id]
