"""Describes a box by a frozen encoder's embedding of its crop, and by its colours."""

import math
from functools import lru_cache
from typing import Any

import cv2
import numpy as np

from wary.perception.pixels import Normaliser, resized
from wary.perception.runtime import Floats, load_network
from wary.profile import PerceptionSettings
from wary.scene import Box
from wary.support.hub import model_id
from wary.support.images import Frame

_CROP_PX = 112
_CONTEXT = 1.3
_HUES = 12
_BANDS = 3
COLOUR_FEATURES = (_BANDS + 1) * _HUES + _BANDS


def _cut(frame: Frame, box: Box, grow: float, square: bool) -> Frame:
    height_px, width_px = frame.shape[:2]
    size = np.array([(box[2] - box[0]) * width_px, (box[3] - box[1]) * height_px]) * grow
    size = np.maximum(size.max() if square else size, [4, 4])
    centre = np.array([(box[0] + box[2]) * width_px, (box[1] + box[3]) * height_px]) / 2
    left, top = np.floor(centre - size / 2).astype(int)
    right, bottom = np.ceil(centre + size / 2).astype(int)
    inside = frame[max(top, 0) : bottom, max(left, 0) : right]
    beyond = np.maximum([[-top, bottom - height_px], [-left, right - width_px], [0, 0]], 0)
    return np.pad(inside, beyond, constant_values=114)


def _colours(crop: Frame) -> Floats:
    """Which bright hues lie in the top, middle and bottom of the crop, and where it is lightest.

    The encoders are trained to ignore colour, and colour may be all that parts two classes.
    """
    patch = resized(crop, 12, 8 * _BANDS).astype(np.float32) / 255
    hue_deg, saturation, value = cv2.split(cv2.cvtColor(patch, cv2.COLOR_RGB2HSV))
    glow = (saturation * value) ** 3
    apart = (hue_deg[..., None] * _HUES / 360 - np.arange(_HUES) + _HUES / 2) % _HUES - _HUES / 2
    votes = np.maximum(1 - np.abs(apart), 0) * glow[..., None]
    bands = votes.reshape(_BANDS, -1, _HUES).sum(1) / (glow.sum() + 0.2)
    peaks = np.quantile(value.reshape(_BANDS, -1), 0.9, axis=1)
    features = [np.sqrt(bands).ravel(), np.sqrt(bands.sum(0)), 2 * (peaks - peaks.mean())]
    return np.concatenate(features).astype(np.float32)


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32)


def encoder_identity(settings: PerceptionSettings) -> dict[str, Any]:
    return {"model": model_id(settings.encoder), "crop_px": _CROP_PX}


class Encoder:
    def __init__(self, settings: PerceptionSettings) -> None:
        def build() -> Any:
            from wary.perception.networks import EncoderNetwork

            return EncoderNetwork(settings.encoder)

        self._normalise = Normaliser(settings.encoder)
        graph = encoder_identity(settings) | {"tokens": True}
        self._network = load_network(build, graph, _CROP_PX, settings)
        # The lookout, the watcher and the drift alarm all ask about the same frame.
        self._survey = lru_cache(maxsize=2)(self._surveyed)

    def _surveyed(self, pixels: bytes) -> tuple[Floats, Floats]:
        crop = np.frombuffer(pixels, np.uint8).reshape(_CROP_PX, _CROP_PX, 3)
        embedding, tokens = (own[0] for own in self._network(self._normalise([crop])))
        side = math.isqrt(len(tokens))  # Any class token comes first.
        return _unit(embedding), _unit(tokens[-(side**2) :]).reshape(side, side, -1)

    def survey(self, frame: Frame) -> tuple[Floats, Floats]:
        """The whole frame's embedding, and one for each cell of a square grid over it."""
        return self._survey(resized(frame, _CROP_PX, _CROP_PX).tobytes())

    def describe_whole(self, frame: Frame) -> Floats:
        return self.survey(frame)[0]

    def describe(self, frame: Frame, boxes: list[Box]) -> Floats:
        """One row per box: the embedding at unit length, then the colour features."""
        if not boxes:
            return np.zeros((0, 0), np.float32)
        crops = [resized(_cut(frame, box, _CONTEXT, True), _CROP_PX, _CROP_PX) for box in boxes]
        embeddings = _unit(self._network(self._normalise(crops))[0])
        colours = np.stack([_colours(_cut(frame, box, 1.1, False)) for box in boxes])
        return np.hstack([embeddings, colours])
