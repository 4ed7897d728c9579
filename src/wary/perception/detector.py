"""DETR proposes boxes; which class each one is, if any, is left to the head."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from wary.domain import Domain
from wary.errors import BadInputError
from wary.perception.boxes import overlaps
from wary.perception.pixels import Normaliser, resized
from wary.perception.runtime import load_network
from wary.profile import PerceptionSettings
from wary.scene import Box
from wary.support.files import digest, read_json
from wary.support.hub import model_folder, model_id
from wary.support.images import Frame
from wary.support.schema import Section, suggestion, versioned

HEIGHT_PX = 480
# A frame is stretched to the nearest of a few widths, as each width is compiled on its own.
_WIDTHS_PX = (352, 480, 640, 832)
# Far below the usual 0.5: a faint box of a real hazard is worth the head's look.
_MIN_CONFIDENCE = 0.03
_MAX_OVERLAP = 0.4
# No head checks the things that the domain has no class for, so the detector has to be sure.
_MIN_OTHER_CONFIDENCE = 0.9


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


class Int8Ranges(Section):
    format: int = 1
    model: str
    ranges: dict[str, tuple[float, float]]


def kinds_of(domain: Domain) -> list[Kind]:
    kinds: list[Kind] = []
    for name, object_class in domain.classes.items():
        labels = set(object_class.detector_labels)
        related = [kind for kind in kinds if labels & set(kind.labels)]
        classes = sorted([name, *(other for kind in related for other in kind.classes)])
        joined = Kind(tuple(classes), tuple(sorted(labels.union(*(k.labels for k in related)))))
        kinds = [kind for kind in kinds if kind not in related] + [joined]
    return sorted(kinds, key=lambda kind: kind.classes)


def fit_to_detector(frame: Frame) -> Frame:
    ideal_px = HEIGHT_PX * frame.shape[1] / frame.shape[0]
    return resized(frame, min(_WIDTHS_PX, key=lambda width: abs(width - ideal_px)), HEIGHT_PX)


def _is_ground(box: list[float]) -> bool:
    """DETR takes a bare road, from edge to edge and up to the horizon, for a wing or a bench."""
    return box[2] - box[0] > 0.95 and 0.35 < box[1] < 0.6


def _read_ranges(settings: PerceptionSettings) -> dict[str, tuple[float, float]] | None:
    if not settings.int8_ranges:
        return None
    path = Path(settings.int8_ranges)
    stored = versioned(Int8Ranges, read_json(path), 1, path)
    if stored.model != model_id(settings.detector):
        raise BadInputError(
            f"{path}: made for the detector {stored.model}, not {model_id(settings.detector)}; "
            "set perception.int8_ranges to '' and train again"
        )
    return stored.ranges


def detector_identity(settings: PerceptionSettings) -> dict[str, Any]:
    ranges = _read_ranges(settings)
    return {"model": model_id(settings.detector), "precision": digest(ranges) if ranges else "fp32"}


class Detector:
    def __init__(self, domain: Domain, settings: PerceptionSettings) -> None:
        names = read_json(model_folder(settings.detector) / "config.json").get("id2label", {})
        columns = {label: int(number) for number, label in names.items()}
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

        def build() -> Any:
            from wary.perception.int8 import quantise
            from wary.perception.networks import DetectorNetwork

            network = DetectorNetwork(settings.detector)
            if ranges := _read_ranges(settings):
                quantise(network, ranges)
            return network

        self._normalise = Normaliser(settings.detector)
        self._network = load_network(
            build, detector_identity(settings), HEIGHT_PX, settings.runtime, settings.device
        )

    def propose(self, frame: Frame) -> tuple[list[Proposal], list[OtherThing]]:
        """One proposal per object and kind, the most confident first; and whatever else is seen."""
        chances, centred = (
            out[0] for out in self._network(self._normalise([fit_to_detector(frame)]))
        )
        half = centred[:, 2:] / 2
        boxes = np.hstack([centred[:, :2] - half, centred[:, :2] + half]).clip(0, 1)
        proposals = []
        for kind, columns in enumerate(self._columns):
            confidences = chances[:, columns].sum(1)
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
