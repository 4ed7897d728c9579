"""Reads lights and signs from the full-size frame: what each shows, and whom it is for."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np
from scipy.special import softmax

from wary.domain import Domain
from wary.perception.boxes import overlaps
from wary.perception.detector import Kind, Proposal, kinds_of
from wary.perception.lamps import lamp_boxes
from wary.perception.runtime import Floats, load_network
from wary.perception.signal_crops import CONTEXT, CROP_PX, DARK, NOTHING, planes_of, square_of
from wary.profile import PerceptionSettings
from wary.scene import FACES, Box, height_of, lies_on
from wary.support.files import digest
from wary.support.images import Frame
from wary.support.tensors import Tensors

_MOST_READ, _SAME_SIGNAL, _BETWEEN = 24, 0.5, 0.45
_PLAUSIBLE_FACE, _NAMED_FROM = 0.15, 0.7
# Half of what the reader learned from were signals. Few of the faint boxes that it is given are,
# so its odds are scaled by the first, plus the second times the detector's confidence.
_PRIOR, _PRIOR_IF_SURE = 0.2, 1.5
# A dark light beside a lit one is a filter that is off. Before a far one, it may be ours, and dead.
_BESIDE_SHARE = 0.75


@dataclass(frozen=True)
class ReaderWeights:
    """`shows` names the network's classes, and `groups` the frames that it was trained on."""

    layers: Tensors
    shows: tuple[str, ...]
    groups: frozenset[str]

    @property
    def content(self) -> bytes:
        return b"".join(self.layers[name].tobytes() for name in sorted(self.layers))


def read_kinds(domain: Domain, shows: Collection[str]) -> dict[int, Kind]:
    """By their numbers, those whose classes are all among a reader's."""
    return {n: kind for n, kind in enumerate(kinds_of(domain)) if {*kind.classes} <= {*shows}}


class SignalReader:
    """It looks twice. The detector's box may hold one lamp or two lights, so it first fits one."""

    def __init__(
        self, weights: ReaderWeights, domain: Domain, settings: PerceptionSettings
    ) -> None:
        def build() -> Any:
            from wary.perception.signal_network import SignalNetwork

            return SignalNetwork.of(weights.layers, len(weights.shows))

        identity = {"model": "the signal reader", "weights": digest(weights.content)}
        self._network = load_network(build, identity, CROP_PX, settings, has_one_thread=True)
        self._shows, self.kinds = weights.shows, read_kinds(domain, weights.shows)
        forbids = (name for variable in domain.variables.values() for name in variable.forbids)
        self._forbidding = [own for name in forbids for own in domain.facts[name].classes]
        self._lights = {n for n, k in self.kinds.items() if {*k.classes} & {*self._forbidding}}

    def _look(self, frame: Frame, boxes: Sequence[Box]) -> tuple[Floats, Floats, list[Box]]:
        """The chances of what each shows and of its face, and the box that fits it."""
        size_px = np.array(frame.shape[1::-1])
        corners_px = np.reshape(boxes, (-1, 2, 2)) * size_px
        centres_px = corners_px.mean(axis=1)
        sides_px = np.ptp(corners_px, axis=1).max(axis=1, keepdims=True).clip(2)
        squares = np.hstack([centres_px, CONTEXT * sides_px]).tolist()
        crops = [square_of(frame, x, y, side, CROP_PX) for x, y, side in squares]
        shows, faces, fits = self._network(planes_of(crops))
        centres_px, halves_px = (
            centres_px + fits[:, :2] * sides_px,
            np.exp(fits[:, 2:]) * sides_px / 2,
        )
        fitted = np.hstack([centres_px - halves_px, centres_px + halves_px]) / np.tile(size_px, 2)
        return softmax(shows, 1), softmax(faces, 1), [*map(tuple, fitted.tolist())]

    def _reading(
        self, found: Proposal, shows: Floats, faces: Floats, box: Box
    ) -> tuple[Proposal, float]:
        """With the chance that it is a dark light."""
        odds = np.where(
            np.equal(self._shows, NOTHING), 1, _PRIOR + _PRIOR_IF_SURE * found.confidence
        )
        shows = shows * odds / (shows @ odds)
        chances, ours = dict(zip(self._shows, shows.tolist(), strict=True)), faces[: len(FACES)]
        left, top, right, bottom = np.clip(box, 0, 1).tolist()
        readings = []
        for number, kind in self.kinds.items():
            is_light = number in self._lights
            share = float(ours.sum()) if is_light else 1.0
            # A permission counts only as far as its face agrees on one way.
            agreed = float(ours[0] + ours[1:].max()) if is_light else 1.0
            own = tuple(
                chances[n] * (share if n in self._forbidding else agreed) for n in kind.classes
            )
            plausible = tuple(compress(FACES, is_light * ours >= _PLAUSIBLE_FACE * share))
            read = Proposal(number, (left, top, right, bottom), found.confidence, own, plausible)
            readings.append((read, is_light * share * chances[DARK]))
        return max(readings, key=_strength)

    def search(self, frame: Frame, proposals: Sequence[Proposal]) -> list[Proposal]:
        """Reads the detector's signals, and the lit lamps that it has no box or no name for."""
        found = [own for own in proposals if own.kind in self.kinds]
        named = [own.box for own in proposals if own.confidence >= _NAMED_FROM]
        lamps = (box for box in lamp_boxes(frame) if not any(lies_on(box, own) for own in named))
        lights = [Proposal(kind, box, 0.0) for box in lamps for kind in [*self._lights][:1]]
        return self.read(
            frame, sorted(found, key=lambda own: -own.confidence)[:_MOST_READ] + lights
        )

    def read(self, frame: Frame, found: Sequence[Proposal]) -> list[Proposal]:
        """One for each signal among them."""
        if not found:
            return []
        seen = self._look(frame, self._look(frame, [own.box for own in found])[2])
        readings = map(self._reading, found, *seen)
        inside = (pair for pair in readings if overlaps(pair[0].box, pair[0].box)[0])
        kept: list[tuple[Proposal, float]] = []
        for own, dark in sorted(inside, key=_strength, reverse=True):
            if not any(_repeats(own, other) for other, _ in kept):
                kept.append((own, dark))
        lit = [height_of(own.box) for own, _ in kept if own.faces and sum(own.chances) > 0.5]
        return [
            own
            if _BESIDE_SHARE * height_of(own.box) < max(lit, default=0)
            else self._in_doubt(own, dark)
            for own, dark in kept
        ]

    def _in_doubt(self, own: Proposal, dark: float) -> Proposal:
        """A dark light may be in any state that forbids."""
        forbids = np.isin(self.kinds[own.kind].classes, self._forbidding)
        shares = forbids / max(forbids.sum(), 1)
        return replace(own, chances=tuple((own.chances + shares * dark).tolist()))


def _strength(reading: tuple[Proposal, float]) -> float:
    return sum(reading[0].chances) + reading[1]


def _repeats(own: Proposal, surer: Proposal) -> bool:
    """A box between two lights is no third one. One that shows something else may be."""
    left, top, right, bottom = surer.box
    margin = _BETWEEN * (right - left) * (np.argmax(own.chances) == np.argmax(surer.chances))
    return overlaps(own.box, (left - margin, top, right + margin, bottom))[1] >= _SAME_SIGNAL
