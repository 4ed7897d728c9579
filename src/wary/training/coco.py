"""Labelled frames from COCO folders."""

import logging
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from wary.domain import Domain
from wary.errors import BadInputError
from wary.perception.boxes import is_near
from wary.scene import Box
from wary.support.schema import identifier, meant_by, suggestion
from wary.training.coco_file import CocoFile

_log = logging.getLogger(__name__)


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

    `views` are further pictures from the same place, which share this frame's labels. `joined` is
    a group that holds a near copy of one of this group's frames.
    """

    path: Path
    group: str
    aspect: float
    labels: tuple[Label, ...]
    exhaustive: frozenset[str]
    views: tuple[OtherView, ...] = ()
    instant: str | None = None
    camera: str | None = None
    joined: str = ""

    @property
    def scene(self) -> str:
        return self.joined or self.group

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


def _meanings(domain: Domain) -> dict[str, frozenset[str]]:
    meanings = {
        name: frozenset(c for fact in variable.cycle for c in domain.facts[fact].classes)
        for name, variable in domain.variables.items()
    }
    for name, object_class in domain.classes.items():
        for alias in object_class.dataset_names:
            meanings[identifier(alias)] = frozenset([name])
    return meanings | {name: frozenset([name]) for name in domain.classes}


def _exhaustive(coco: CocoFile, meanings: dict[str, frozenset[str]]) -> frozenset[str]:
    labelled, declared = [*map(identifier, coco.categories.values())], coco.info.exhaustive
    complete = labelled if declared is None else [*map(identifier, declared)]
    for name in sorted(set(complete) - {*labelled, *meanings}):
        # A set may vouch for a class that it has no box of, and that the domain lacks.
        if meant_by(name, frozenset(meanings) - set(complete)):
            hint = suggestion(name, meanings)
            raise BadInputError(f"{coco.path}: info.exhaustive: unknown category '{name}'{hint}")
    return frozenset().union(*(m for name in complete if len(m := meanings.get(name, ())) == 1))


def _read_one(folder: Path, domain: Domain, uses_labels: bool) -> list[LabelledFrame]:
    coco, meanings = CocoFile(folder), _meanings(domain)
    file, images = coco.path, coco.images.values()
    if uses_labels and not coco.info.corrected:
        raise BadInputError(
            f"{file}: the boxes are wary's own, so they can teach and certify nothing; "
            "correct them, then set info.corrected to true"
        )
    if unused := sorted(set(map(identifier, coco.categories.values())) - set(meanings)):
        _log.warning("%s: the domain has no class for %s; left out", file, ", ".join(unused))
    if not any(image.group for image in images):
        _log.warning("%s: no image has a 'group', so each is taken as a scene of its own", file)
    exhaustive, views = _exhaustive(coco, meanings), defaultdict(list)
    for image in images:
        if image.look_of is not None:
            if image.look_of not in coco.images:
                raise BadInputError(f"{file}: '{image.file_name}' is a look_of an unknown image")
            views[image.look_of].append(OtherView(image.way, image.yaw_deg, coco.picture_of(image)))
    return [
        LabelledFrame(
            path=coco.picture_of(image),
            group=image.group or image.file_name,
            aspect=image.width / image.height,
            labels=tuple(
                Label(classes, box)
                for name, box in coco.boxes[image.id]
                if (classes := meanings.get(identifier(name)))
            ),
            exhaustive=exhaustive,
            views=tuple(views[image.id]),
            instant=image.sample,
            camera=image.camera,
        )
        for image in images
        if image.look_of is None
    ]
