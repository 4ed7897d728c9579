"""Tells when the camera shows another kind of place than the one that was calibrated for."""

import base64
from collections import deque
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from wary.perception.runtime import Floats
from wary.support.schema import Section

_PROTOTYPES = 32
_FOLDS = 5
_UNFAMILIAR_SHARE = 0.1
# Frames in a row are alike, so a few odd ones must not be enough.
_WINDOW, _ALARM_FROM, _CALM_UNDER = 20, 15, 8


def _novelty(prototypes: Floats, embeddings: Floats) -> Floats:
    return np.asarray(1 - (embeddings @ prototypes.T).max(axis=-1), np.float32)


class Place(Section):
    """`prototypes` holds `count` unit vectors, as half floats in base 64."""

    count: int
    prototypes: str
    unfamiliar_above: float

    @cached_property
    def _vectors(self) -> Floats:
        flat = np.frombuffer(base64.b64decode(self.prototypes), "<f2")
        return flat.reshape(self.count, -1).astype(np.float32)

    def is_unfamiliar(self, embedding: Floats) -> bool:
        return not _novelty(self._vectors, embedding) <= self.unfamiliar_above


def _prototypes(embeddings: Floats) -> Floats:
    from scipy.cluster.vq import kmeans

    centres = kmeans(embeddings, min(_PROTOTYPES, len(embeddings)), iter=1, seed=0)[0]
    return np.asarray(centres / np.linalg.norm(centres, axis=1, keepdims=True), np.float32)


def fit_place(embeddings: Floats, groups: Sequence[str]) -> Place | None:
    """The limit is how far frames of this place lie from prototypes made without their group."""
    names = sorted(set(groups))
    if len(names) < _FOLDS:
        return None
    fold_of = {name: number % _FOLDS for number, name in enumerate(names)}
    folds = np.array([fold_of[group] for group in groups])
    held_out = [
        _novelty(_prototypes(embeddings[folds != fold]), embeddings[folds == fold])
        for fold in range(_FOLDS)
    ]
    prototypes = _prototypes(embeddings)
    return Place(
        count=len(prototypes),
        prototypes=base64.b64encode(prototypes.astype("<f2").tobytes()).decode(),
        unfamiliar_above=float(np.quantile(np.concatenate(held_out), 1 - _UNFAMILIAR_SHARE)),
    )


class DriftAlarm:
    def __init__(self) -> None:
        self._recent: deque[bool] = deque(maxlen=_WINDOW)
        self.is_on = False

    def note(self, unfamiliar: bool) -> None:
        self._recent.append(unfamiliar)
        self.is_on = sum(self._recent) >= (_CALM_UNDER if self.is_on else _ALARM_FROM)
