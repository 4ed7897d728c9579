"""Labelled frames from COCO folders."""

import logging
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any, Literal

from pydantic import ConfigDict, Field

from wary._files import read_json
from wary._schema import Section, identifier, validate
from wary.domain import Domain
from wary.errors import BadInputError
from wary.perception._boxes import is_near
from wary.records._manifest import record_folders
from wary.scene import Box

_log = logging.getLogger(__name__)


class _Record(Section):
    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)


class _Image(_Record):
    id: str
    file_name: str
    width: float = Field(gt=0)
    height: float = Field(gt=0)
    group: str | None = None
    sample: str | None = None
    camera: str | None = None
    look_of: str | None = None
    way: Literal["recapture", "pan", "camera"] = "recapture"
    yaw_deg: float = 0.0


class _Category(_Record):
    id: str
    name: str


class _Annotation(_Record):
    image_id: str
    category_id: str
    bbox: tuple[float, float, float, float]


class _Coco(_Record):
    info: Any = None
    images: tuple[_Image, ...] = Field(min_length=1)
    categories: tuple[_Category, ...]
    annotations: tuple[_Annotation, ...] = ()


@dataclass(frozen=True)
class Label:
    """`classes` holds several where the label names a variable but not its state."""

    classes: frozenset[str]
    box: Box


@dataclass(frozen=True)
class OtherView:
    way: str
    yaw_deg: float
    path: Path


@dataclass(frozen=True)
class LabelledFrame:
    """`exhaustive` lists the classes for which no label means no object.

    `views` are further pictures from the same place, which share this frame's labels.
    """

    path: Path
    group: str
    aspect: float
    labels: tuple[Label, ...]
    exhaustive: frozenset[str]
    views: tuple[OtherView, ...] = ()
    instant: str | None = None
    camera: str | None = None

    def truth(self, domain: Domain) -> dict[str, bool]:
        """Whether each fact holds, leaving out those that the labels cannot tell."""
        truth = {}
        for name, fact in domain.facts.items():
            classes = set(fact.classes)
            near = [x.classes for x in self.labels if is_near(fact, x.box, self.aspect)]
            if any(label <= classes for label in near):
                truth[name] = True
            elif classes <= self.exhaustive and not any(label & classes for label in near):
                truth[name] = False
        return truth


def read_coco(
    folders: Iterable[Path], domain: Domain, uses_labels: bool = True
) -> list[LabelledFrame]:
    return [frame for folder in folders for frame in _read_one(folder, domain, uses_labels)]


def _annotation_file(folder: Path) -> Path:
    if folder.is_file():
        return folder
    if not folder.is_dir():
        raise BadInputError(f"{folder}: no such folder")
    if record_folders(folder, depth=1):
        raise BadInputError(f"{folder}: a record has no labels; see `wary export`")
    if (folder / "annotations.json").exists():
        return folder / "annotations.json"
    found = [*folder.glob("[!.]*.json"), *folder.glob("annotations/[!.]*.json")]
    if len(found) != 1:
        raise BadInputError(
            f"{folder}: expected annotations.json or one other COCO file, found {len(found)}; "
            "name the file itself"
        )
    return found[0]


def _meanings(domain: Domain) -> dict[str, frozenset[str]]:
    meanings = {
        name: frozenset(c for fact in variable.cycle for c in domain.facts[fact].classes)
        for name, variable in domain.variables.items()
    }
    for name, object_class in domain.classes.items():
        for alias in object_class.dataset_names:
            meanings[identifier(alias)] = frozenset([name])
    return meanings | {name: frozenset([name]) for name in domain.classes}


def _image_path(file: Path, name: str) -> Path:
    relative = Path(PureWindowsPath(name).as_posix())
    roots = [file.parent, *([file.parent.parent] if file.parent.name == "annotations" else [])]
    for root in roots:
        for path in (root / relative, root / "images" / relative, root / "images" / relative.name):
            if path.is_file():
                return path
    raise BadInputError(f"{file}: the image '{name}' is missing")


def _read_one(folder: Path, domain: Domain, uses_labels: bool) -> list[LabelledFrame]:
    file = _annotation_file(folder)
    coco = validate(_Coco, read_json(file), file)
    corrected = coco.info.get("corrected", True) if isinstance(coco.info, dict) else True
    if uses_labels and str(corrected).lower() not in ("true", "yes", "1"):
        raise BadInputError(
            f"{file}: the boxes are wary's own, so they can teach and certify nothing; "
            "correct them, then set info.corrected to true"
        )
    meanings = _meanings(domain)
    categories = {category.id: identifier(category.name) for category in coco.categories}
    if unused := sorted(set(categories.values()) - set(meanings)):
        _log.warning("%s: the domain has no class for %s; left out", file, ", ".join(unused))
    declared = coco.info.get("exhaustive") if isinstance(coco.info, dict) else None
    complete = map(identifier, declared) if isinstance(declared, list) else categories.values()
    exhaustive = frozenset().union(*(m for n in complete if len(m := meanings.get(n, ())) == 1))

    images = {image.id: image for image in coco.images}
    if len(images) < len(coco.images):
        raise BadInputError(f"{file}: two images have the same id")
    labels = defaultdict(list)
    for number, annotation in enumerate(coco.annotations):
        if annotation.image_id not in images or annotation.category_id not in categories:
            raise BadInputError(f"{file}: annotations.{number}: unknown image_id or category_id")
        image = images[annotation.image_id]
        x, y, width, height = annotation.bbox
        if width < 0 or height < 0:
            raise BadInputError(f"{file}: annotations.{number}: bbox is not x, y, width, height")
        if classes := meanings.get(categories[annotation.category_id]):
            right, bottom = (x + width) / image.width, (y + height) / image.height
            labels[image.id].append(
                Label(classes, (x / image.width, y / image.height, right, bottom))
            )
    if not any(image.group for image in coco.images):
        _log.warning("%s: no image has a 'group', so each is taken as a scene of its own", file)
    views = defaultdict(list)
    for image in coco.images:
        if image.look_of is not None:
            if image.look_of not in images:
                raise BadInputError(f"{file}: '{image.file_name}' is a look_of an unknown image")
            path = _image_path(file, image.file_name)
            views[image.look_of].append(OtherView(image.way, image.yaw_deg, path))
    return [
        LabelledFrame(
            path=_image_path(file, image.file_name),
            group=image.group or image.file_name,
            aspect=image.width / image.height,
            labels=tuple(labels[image.id]),
            exhaustive=exhaustive,
            views=tuple(views[image.id]),
            instant=image.sample,
            camera=image.camera,
        )
        for image in coco.images
        if image.look_of is None
    ]
