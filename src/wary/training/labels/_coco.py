"""A COCO file and its pictures, as the usual tools lay them out."""

import contextlib
import unicodedata
from collections import defaultdict
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Any

import shapely.affinity
from pydantic import Field

from wary.errors import BadInputError
from wary.scene import Box
from wary.support.files import read_json
from wary.support.images import upright_size_px
from wary.support.schema import validate
from wary.training.labels._set import Id, Info, LabelledImage, Row

_SAME_ASPECT = 0.03


class _Category(Row):
    id: Id
    name: str


class _Annotation(Row):
    image_id: Id
    category_id: Id
    bbox: tuple[float, float, float, float]
    attributes: Any = None


class _Turn(Row):
    """CVAT's. Its `bbox` is the box before it was turned clockwise about its middle."""

    rotation: float = 0.0


class _Coco(Row):
    info: Any = None
    images: tuple[LabelledImage, ...] = Field(min_length=1)
    categories: tuple[_Category, ...]
    annotations: tuple[_Annotation, ...] = ()


def _is_coco(file: Path) -> bool:
    with contextlib.suppress(BadInputError):
        return {"images", "categories"} <= set(read_json(file))
    return False


def coco_files(folder: Path) -> list[Path]:
    """CVAT and Roboflow write one for each split. One that is broken must not be passed over."""
    if (folder / "annotations.json").exists():
        return [folder / "annotations.json"]
    splits = [
        *folder.glob("annotations/instances_*.json"),
        *folder.glob("*/_annotations.coco.json"),
    ]
    found = [*filter(_is_coco, [*folder.glob("[!.]*.json")])]
    if len(found) > 1:
        raise BadInputError(f"{folder}: has {len(found)} COCO files; name the file itself")
    return sorted(found or splits or filter(_is_coco, folder.glob("annotations/[!.]*.json")))


class CocoFile:
    def __init__(self, file: Path) -> None:
        self.path, coco = file, validate(_Coco, read_json(file), file)
        self.info = validate(Info, coco.info if isinstance(coco.info, dict) else {}, file)
        self.categories = {category.id: category.name for category in coco.categories}
        self.images = {image.id: image for image in coco.images}
        if len(self.images) < len(coco.images):
            raise BadInputError(f"{file}: two images have the same id")
        self.boxes: dict[str, list[tuple[str, Box]]] = defaultdict(list)
        for number, annotation in enumerate(coco.annotations):
            box = self._box(annotation, f"{file}: annotations.{number}")
            self.boxes[annotation.image_id].append((self.categories[annotation.category_id], box))
        if 0 < max((max(own.bbox) for own in coco.annotations), default=0) <= 1:
            raise BadInputError(f"{file}: the boxes are shares of the image; give them in pixels")
        self._roots = [file.parent, *[file.parent.parent] * (file.parent.name == "annotations")]

    def _box(self, annotation: _Annotation, where: str) -> Box:
        if annotation.image_id not in self.images or annotation.category_id not in self.categories:
            raise BadInputError(f"{where}: unknown image_id or category_id")
        image, (x, y, width, height) = self.images[annotation.image_id], annotation.bbox
        if not (image.width and image.height):
            raise BadInputError(f"{where}: its image has no width and height")
        if width < 0 or height < 0:
            raise BadInputError(f"{where}: bbox is not x, y, width, height")
        attributes = annotation.attributes if isinstance(annotation.attributes, dict) else {}
        left, top, right, bottom = x, y, x + width, y + height
        if turn_deg := validate(
            _Turn, {"rotation": attributes.get("rotation") or 0}, where
        ).rotation:
            turned = shapely.affinity.rotate(shapely.box(left, top, right, bottom), turn_deg)
            left, top, right, bottom = turned.bounds
        if left > image.width or top > image.height or right < 0 or bottom < 0:
            raise BadInputError(f"{where}: bbox lies outside the image")
        return left / image.width, top / image.height, right / image.width, bottom / image.height

    def picture_of(self, image: LabelledImage) -> Path:
        path = self._find(image.file_name)
        if not ((size_px := upright_size_px(path)) and image.width and image.height):
            return path
        if abs(size_px[0] / size_px[1] * image.height / image.width - 1) > _SAME_ASPECT:
            raise BadInputError(
                f"{self.path}: '{image.file_name}' is labelled as {image.width:g}x{image.height:g}"
                f", but is {size_px[0]}x{size_px[1]} once it stands upright"
            )
        return path

    def _find(self, name: str) -> Path:
        given = Path(PureWindowsPath(name).as_posix())
        split = self.path.stem.removeprefix("instances_")
        for root in self._roots:
            inner = (root / "images" / own for own in (split / given, given, given.name))
            for path in (root / given, *inner):
                if path.is_file():
                    return path
        found = self._by_name[unicodedata.normalize("NFC", given.name)]
        if len(found) != 1:
            cause = f"could be any of {len(found)} files" if found else "is missing"
            raise BadInputError(f"{self.path}: the image '{name}' {cause}")
        return found[0]

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        found = defaultdict(list)
        for pattern in ("*", "*/*", "*/*/*"):
            for path in self._roots[-1].glob(pattern):
                found[unicodedata.normalize("NFC", path.name)].append(path)
        return found
