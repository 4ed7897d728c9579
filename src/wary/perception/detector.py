"""The detector proposes boxes; which class each one is, if any, is left to the head."""

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from wary.domain import Domain
from wary.errors import BadInputError
from wary.perception._views import WHOLE, lies_within, out_of
from wary.perception.boxes import overlaps
from wary.perception.finders import finder_of
from wary.perception.pixels import cropped
from wary.profile import PerceptionSettings
from wary.scene import Box, SeenObject
from wary.support.images import Frame
from wary.support.schema import suggestion

# Far below the usual 0.5: a faint box of a real hazard is worth the head's look.
_MIN_CONFIDENCE = 0.03
_MAX_OVERLAP = 0.4
# No head checks the things that the domain has no class for, so the detector has to be sure.
_MIN_OTHER_CONFIDENCE = 0.9
# Of one that is searched for, the operator has said that it is there.
_MIN_WANTED_CONFIDENCE, _CUT_OFF = 0.6, 0.01
_WINDOWS: tuple[Box, ...] = (WHOLE, *((left, 0.25, left + 0.5, 0.75) for left in (0, 0.25, 0.5)))


@dataclass(frozen=True)
class Kind:
    """Classes that share detector labels, so that only the head can tell them apart."""

    classes: tuple[str, ...]
    labels: tuple[str, ...]


@dataclass(frozen=True)
class Proposal:
    """One that the signal reader has read has the `chances` of its kind's classes, and `faces`."""

    kind: int
    box: Box
    confidence: float
    chances: tuple[float, ...] = ()
    faces: tuple[str, ...] = ()


@dataclass(frozen=True)
class OtherThing:
    label: str
    box: Box
    confidence: float

    @property
    def seen(self) -> SeenObject:
        return SeenObject(self.label, self.box, self.confidence, math.nan, matters=False)


def kinds_of(domain: Domain) -> list[Kind]:
    kinds: list[Kind] = []
    for name, object_class in domain.classes.items():
        labels = set(object_class.detector_labels)
        related = [kind for kind in kinds if labels & set(kind.labels)]
        classes = sorted([name, *(other for kind in related for other in kind.classes)])
        joined = Kind(tuple(classes), tuple(sorted(labels.union(*(k.labels for k in related)))))
        kinds = [kind for kind in kinds if kind not in related] + [joined]
    return sorted(kinds, key=lambda kind: kind.classes)


def _is_ground(box: list[float]) -> bool:
    """DETR takes a bare road, from edge to edge and up to the horizon, for a wing or a bench."""
    return box[2] - box[0] > 0.95 and 0.35 < box[1] < 0.6


class Detector:
    def __init__(self, domain: Domain, settings: PerceptionSettings) -> None:
        limited = {label for own in domain.limits.values() for label in domain.labels_of(own.near)}
        limited |= {label for name in domain.things for label in domain.target_labels(name)}
        labels = {label for kind in kinds_of(domain) for label in kind.labels}
        self._finder = finder_of(settings, sorted(labels | (limited - set(domain.classes))))
        columns = self._finder.columns
        self._columns = []
        for kind in kinds_of(domain):
            for label in set(kind.labels) - set(columns):
                raise BadInputError(
                    f"domain {domain.name}: {settings.detector} has no label '{label}'"
                    f"{suggestion(label, columns)}"
                )
            self._columns.append([columns[label] for label in kind.labels])
        for name, limit in domain.limits.items():
            for label in set(domain.labels_of(limit.near)) - {*domain.classes, *columns}:
                hint = suggestion(label, [*domain.facts, *columns])
                raise BadInputError(f"limits.{name}: nothing is called '{label}'{hint}")
        own = {column for columns_of_kind in self._columns for column in columns_of_kind}
        self._others = {n: label for label, n in columns.items() if n not in own and label != "N/A"}

    def search(self, frame: Frame, labels: Collection[str]) -> list[OtherThing]:
        """For labels that are no class of the domain's, in enlarged parts of the frame too."""
        found: list[OtherThing] = []
        wanted = {column: label for column, label in self._others.items() if label in labels}
        for window in _WINDOWS if wanted else ():
            chances, centred = self._finder.find(
                np.ascontiguousarray(cropped(frame, window)), False
            )
            for query, column in np.argwhere(chances >= _MIN_WANTED_CONFIDENCE).tolist():
                x, y, width, height = centred[query].tolist()
                box = (x - width / 2, y - height / 2, x + width / 2, y + height / 2)
                if column in wanted and lies_within(box, WHOLE, _CUT_OFF):
                    found.append(
                        OtherThing(
                            wanted[column], out_of(window, box), float(chances[query, column])
                        )
                    )
        return sorted(found, key=lambda own: -own.confidence)

    def propose(
        self, frame: Frame, is_quick: bool = False
    ) -> tuple[list[Proposal], list[OtherThing]]:
        """One proposal per object and kind, the most confident first; and whatever else is seen."""
        chances, centred = self._finder.find(frame, is_quick)
        half = centred[:, 2:] / 2
        boxes = np.hstack([centred[:, :2] - half, centred[:, :2] + half]).clip(0, 1)
        proposals = []
        for kind, columns in enumerate(self._columns):
            confidences = self._finder.any_of(chances[:, columns])
            kept: list[Box] = []
            for query in np.argsort(-confidences):
                if confidences[query] < _MIN_CONFIDENCE:
                    break
                left, top, right, bottom = boxes[query].tolist()
                box = (left, top, right, bottom)
                if all(overlaps(box, other)[0] < _MAX_OVERLAP for other in kept):
                    kept.append(box)
                    proposals.append(Proposal(kind, box, float(confidences[query])))
        others = [
            OtherThing(
                self._others[column], tuple(boxes[query].tolist()), float(chances[query, column])
            )
            for query, column in np.argwhere(chances >= _MIN_OTHER_CONFIDENCE).tolist()
            if column in self._others and not _is_ground(boxes[query].tolist())
        ]
        return sorted(proposals, key=lambda proposal: -proposal.confidence), others
