"""The published detectors behind one protocol: DETR, RT-DETR and D-FINE, and OWLv2."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from wary.errors import BadInputError
from wary.perception.pixels import Normaliser, resized
from wary.perception.runtime import Floats, Network, load_network
from wary.profile import PerceptionSettings
from wary.support.files import digest, read_json
from wary.support.hub import model_folder, model_id
from wary.support.images import Frame
from wary.support.schema import Section, versioned

# A frame is stretched to the nearest of a few shapes, as each is compiled on its own.
_CAREFUL_PX = ((352, 480), (480, 480), (640, 480), (832, 480))
_QUICK_PX = ((224, 288), (256, 256), (288, 224), (320, 192))
_QUICK_SQUARE_PX = 320
# Some models have COCO's classes under Pascal VOC's names.
_COCO_NAMES = {
    "motorbike": "motorcycle",
    "aeroplane": "airplane",
    "sofa": "couch",
    "pottedplant": "potted plant",
    "diningtable": "dining table",
    "tvmonitor": "tv",
}


class Finder(Protocol):
    """`columns` numbers the labels that it knows."""

    columns: Mapping[str, int]

    def find(self, frame: Frame, is_quick: bool) -> tuple[Floats, Floats]:
        """For each box, the chance of each label; and its centre and size, as shares."""

    def any_of(self, chances: Floats) -> Floats:
        """For each box, the chance that one of several labels fits."""


class Int8Ranges(Section):
    format: int = 1
    model: str
    ranges: dict[str, tuple[float, float]]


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


def fit_to_detr(frame: Frame, is_quick: bool = False) -> Frame:
    aspect, shapes_px = frame.shape[1] / frame.shape[0], _QUICK_PX if is_quick else _CAREFUL_PX
    return resized(frame, *min(shapes_px, key=lambda own: abs(own[0] / own[1] - aspect)))


def _columns(settings: PerceptionSettings) -> dict[str, int]:
    names = read_json(model_folder(settings.detector) / "config.json").get("id2label", {})
    return {_COCO_NAMES.get(name, name): int(number) for number, name in names.items()}


@dataclass(frozen=True)
class _Graphs:
    """`words` are for a model that takes any. The quick pass keeps to a thread of its own."""

    settings: PerceptionSettings
    is_sigmoid: bool
    words: tuple[str, ...] = ()

    def _build(self) -> Any:
        from wary.perception.int8 import quantise
        from wary.perception.networks import DetectorNetwork, WordDetectorNetwork

        name = self.settings.detector
        if self.words:
            return WordDetectorNetwork(name, self.words)
        network = DetectorNetwork(name, self.is_sigmoid)
        if ranges := _read_ranges(self.settings):
            quantise(network, ranges)
        return network

    def load(self, side_px: int, is_quick: bool) -> Network:
        identity = detector_identity(self.settings)
        if self.is_sigmoid:  # These graphs hold the size that they were traced at.
            identity |= {"side_px": side_px, "words": self.words}
        return load_network(self._build, identity, side_px, self.settings, has_one_thread=is_quick)


class Detr:
    """Its labels exclude each other, and it takes a frame of any shape."""

    def __init__(self, settings: PerceptionSettings, _: Sequence[str]) -> None:
        self.columns: Mapping[str, int] = _columns(settings)
        self._normalise, graphs = Normaliser(settings.detector), _Graphs(settings, False)
        self._network = cache(lambda is_quick: graphs.load(_CAREFUL_PX[0][1], is_quick))
        self._network(False)

    def find(self, frame: Frame, is_quick: bool) -> tuple[Floats, Floats]:
        chances, boxes = self._network(is_quick)(self._normalise([fit_to_detr(frame, is_quick)]))
        return chances[0], boxes[0]

    def any_of(self, chances: Floats) -> Floats:
        return np.asarray(chances.sum(1))


class RealTimeDetr:
    """RT-DETR and D-FINE score each label on its own, in a frame that is stretched to a square."""

    def __init__(self, settings: PerceptionSettings, _: Sequence[str]) -> None:
        self.columns: Mapping[str, int] = _columns(settings)
        self._load(_Graphs(settings, True))

    def _load(self, graphs: _Graphs) -> None:
        name = graphs.settings.detector
        side_px = read_json(model_folder(name) / "preprocessor_config.json")["size"]["height"]
        self._sides_px = {False: side_px, True: min(side_px, _QUICK_SQUARE_PX)}
        self._normalise = Normaliser(name)
        self._network = cache(lambda is_quick: graphs.load(self._sides_px[is_quick], is_quick))
        self._network(False)

    def find(self, frame: Frame, is_quick: bool) -> tuple[Floats, Floats]:
        square = resized(frame, self._sides_px[is_quick], self._sides_px[is_quick])
        chances, boxes = self._network(is_quick)(self._normalise([square]))
        return chances[0], boxes[0]

    def any_of(self, chances: Floats) -> Floats:
        return np.asarray(chances.max(1))


class Owl(RealTimeDetr):
    """OWLv2 finds whatever words it is given, in a frame that is padded to a square."""

    def __init__(self, settings: PerceptionSettings, words: Sequence[str]) -> None:
        self.columns = {word: number for number, word in enumerate(words)}
        self._load(_Graphs(settings, True, tuple(words)))

    def find(self, frame: Frame, is_quick: bool) -> tuple[Floats, Floats]:
        size_px = np.array(frame.shape[:2])
        below_px, beside_px = size_px.max() - size_px
        padded = np.pad(frame, [(0, below_px), (0, beside_px), (0, 0)])
        chances, boxes = super().find(padded, is_quick)
        return chances, np.asarray(boxes * np.tile(size_px.max() / size_px[::-1], 2), np.float32)


_BY_MODEL_TYPE = {
    "rt_detr": RealTimeDetr,
    "rt_detr_v2": RealTimeDetr,
    "d_fine": RealTimeDetr,
    "owlv2": Owl,
}


def finder_of(settings: PerceptionSettings, words: Sequence[str]) -> Finder:
    """`words` are the labels that are asked for. A model of another type is taken as DETR is."""
    model_type = read_json(model_folder(settings.detector) / "config.json").get("model_type", "")
    return _BY_MODEL_TYPE.get(model_type, Detr)(settings, words)
