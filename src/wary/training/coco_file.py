"""A COCO file and its pictures, as the usual tools lay them out."""

import contextlib
import unicodedata
from collections import defaultdict
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field

from wary.errors import BadInputError
from wary.records.manifest import record_folders
from wary.scene import Box
from wary.support.files import read_json
from wary.support.images import upright_size_px
from wary.support.schema import Section, validate

_SAME_ASPECT = 0.03


def _whole(number: object) -> object:
    """A table that has been through a spreadsheet or pandas holds 1.0 for 1."""
    return int(number) if isinstance(number, float) and number.is_integer() else number


def _listed(names: object) -> object:
    return [names] if isinstance(names, str) else names


_Id = Annotated[str, BeforeValidator(_whole)]


class _Record(Section):
    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)


class CocoImage(_Record):
    id: _Id
    file_name: str
    width: float = Field(gt=0)
    height: float = Field(gt=0)
    group: str | None = None
    sample: str | None = None
    camera: str | None = None
    look_of: _Id | None = None
    way: Literal["recapture", "pan", "camera"] = "recapture"
    yaw_deg: float = 0.0


class _Category(_Record):
    id: _Id
    name: str


class _Annotation(_Record):
    image_id: _Id
    category_id: _Id
    bbox: tuple[float, float, float, float]


class _Info(_Record):
    corrected: bool = True
    exhaustive: Annotated[tuple[str, ...] | None, BeforeValidator(_listed)] = None


class _Coco(_Record):
    info: Any = None
    images: tuple[CocoImage, ...] = Field(min_length=1)
    categories: tuple[_Category, ...]
    annotations: tuple[_Annotation, ...] = ()


def _candidates(folder: Path) -> list[Path]:
    if (folder / "annotations.json").exists():
        return [folder / "annotations.json"]
    return [*folder.glob("[!.]*.json"), *folder.glob("annotations/[!.]*.json")]


def is_coco(folder: Path) -> bool:
    found = _candidates(folder)
    with contextlib.suppress(BadInputError):
        if len(found) == 1 and {"images", "categories"} <= set(read_json(found[0])):
            return True
    return (folder / "annotations.json").is_file()


def _file_in(folder: Path) -> Path:
    if folder.is_file():
        return folder
    if not folder.is_dir():
        raise BadInputError(f"{folder}: no such folder")
    if record_folders(folder, depth=1):
        raise BadInputError(f"{folder}: a record has no labels; see `wary export`")
    if len(found := _candidates(folder)) != 1:
        raise BadInputError(
            f"{folder}: expected annotations.json or one other COCO file, found {len(found)}; "
            "name the file itself"
        )
    return found[0]


class CocoFile:
    """`boxes` holds each image's, by its id, with their categories' names."""

    def __init__(self, folder: Path) -> None:
        self.path = file = _file_in(folder)
        coco = validate(_Coco, read_json(file), file)
        self.info = validate(_Info, coco.info if isinstance(coco.info, dict) else {}, file)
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
        if width < 0 or height < 0:
            raise BadInputError(f"{where}: bbox is not x, y, width, height")
        if x > image.width or y > image.height or x + width < 0 or y + height < 0:
            raise BadInputError(f"{where}: bbox lies outside the image")
        right, bottom = (x + width) / image.width, (y + height) / image.height
        return x / image.width, y / image.height, right, bottom

    def picture_of(self, image: CocoImage) -> Path:
        path = self._find(image.file_name)
        size_px = upright_size_px(path)
        if size_px and abs(size_px[0] / size_px[1] * image.height / image.width - 1) > _SAME_ASPECT:
            raise BadInputError(
                f"{self.path}: '{image.file_name}' is labelled as {image.width:g}x{image.height:g}"
                f", but is {size_px[0]}x{size_px[1]} once it stands upright"
            )
        return path

    def _find(self, name: str) -> Path:
        given = Path(PureWindowsPath(name).as_posix())
        for root in self._roots:
            for path in (root / given, root / "images" / given, root / "images" / given.name):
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
