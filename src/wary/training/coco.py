"""Labelled frames, from sets in the layout of COCO or of YOLO."""

import logging
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from wary.domain import Domain
from wary.errors import BadInputError
from wary.perception.boxes import is_near
from wary.records.coco_writer import group_in
from wary.scene import Box
from wary.support.images import upright_size_px
from wary.support.schema import identifier, meant_by, suggestion
from wary.training.labels import LabelledImage, LabelSet, label_sets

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
    sets = (own for folder in folders for own in label_sets(folder))
    return [frame for own in sets for frame in frames_of_set(own, domain, uses_labels)]


def _meanings(domain: Domain) -> dict[str, frozenset[str]]:
    meanings = {
        name: frozenset(c for fact in variable.cycle for c in domain.facts[fact].classes)
        for name, variable in domain.variables.items()
    }
    for name, object_class in domain.classes.items():
        for alias in object_class.dataset_names:
            meanings[identifier(alias)] = frozenset([name])
    return meanings | {name: frozenset([name]) for name in domain.classes}


def _exhaustive(coco: LabelSet, meanings: dict[str, frozenset[str]]) -> frozenset[str]:
    labelled, declared = [*map(identifier, coco.categories.values())], coco.info.exhaustive
    complete = labelled if declared is None else [*map(identifier, declared)]
    for name in sorted(set(complete) - {*labelled, *meanings}):
        # A set may vouch for a class that it has no box of, and that the domain lacks.
        if meant_by(name, frozenset(meanings) - set(complete)):
            hint = suggestion(name, meanings)
            raise BadInputError(f"{coco.path}: info.exhaustive: unknown category '{name}'{hint}")
    return frozenset().union(*(m for name in complete if len(m := meanings.get(name, ())) == 1))


def _group_of(image: LabelledImage) -> str | None:
    """Labelling tools drop the key and keep the name. Roboflow's altered copies share theirs."""
    original = image.file_name.rpartition(".rf.")[0].rpartition("/")[2]
    return image.group or group_in(image.file_name) or original or None


def _own_group(image: LabelledImage, picture: Path) -> str:
    """The end of its path, by which it is known to have no group."""
    return image.file_name if Path(image.file_name).suffix == picture.suffix else picture.name


def _aspect_of(image: LabelledImage, picture: Path) -> float:
    if image.width and image.height:
        return image.width / image.height
    width_px, height_px = upright_size_px(picture) or (1, 1)
    return width_px / height_px


def frames_of_set(
    coco: LabelSet, domain: Domain, uses_labels: bool = True, has_pictures: bool = True
) -> list[LabelledFrame]:
    """Unless it `has_pictures`, each path is only the name that the set gives."""
    meanings = _meanings(domain)
    picture_of = coco.picture_of if has_pictures else lambda image: Path(image.file_name)
    file, images = coco.path, coco.images.values()
    if uses_labels and not coco.info.corrected:
        raise BadInputError(
            f"{file}: the boxes are wary's own, so they can teach and certify nothing; "
            "correct them, then set info.corrected to true"
        )
    if unused := sorted(set(map(identifier, coco.categories.values())) - set(meanings)):
        _log.warning("%s: the domain has no class for %s; left out", file, ", ".join(unused))
    if has_pictures and not any(map(_group_of, images)):
        _log.warning("%s: no image has a 'group', so each is taken as a scene of its own", file)
    exhaustive, views = _exhaustive(coco, meanings), defaultdict(list)
    for image in images:
        if image.look_of is not None:
            if image.look_of not in coco.images:
                raise BadInputError(f"{file}: '{image.file_name}' is a look_of an unknown image")
            views[image.look_of].append(OtherView(image.way, image.yaw_deg, picture_of(image)))
    return [
        LabelledFrame(
            path=(picture := picture_of(image)),
            group=_group_of(image) or _own_group(image, picture),
            aspect=_aspect_of(image, picture),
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
