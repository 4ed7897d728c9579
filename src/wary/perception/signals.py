"""Reads lights and signs from the full-size frame: what each shows, and whom it is for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import softmax

from wary.perception.boxes import overlaps
from wary.perception.detector import Kind, Proposal
from wary.perception.runtime import Floats, load_network
from wary.perception.signal_crops import CONTEXT, CROP_PX, SHOWS, planes_of, square_of
from wary.profile import PerceptionSettings
from wary.scene import FACES, Box
from wary.support.files import digest
from wary.support.images import Frame
from wary.support.tensors import Tensors

_MOST_READ, _SAME_SIGNAL, _BETWEEN = 24, 0.5, 0.45
_PLAUSIBLE_FACE = 0.15
# A dark light beside a lit one is a filter that is off. Before a far one, it may be ours, and dead.
_BESIDE_SHARE = 0.75


def read_kinds(kinds: Sequence[Kind]) -> list[int]:
    """The numbers of those whose classes the reader knows."""
    return [number for number, kind in enumerate(kinds) if set(kind.classes) <= set(SHOWS)]


class SignalReader:
    """It looks twice. The detector's box may hold one lamp or two lights, so it first fits one."""

    def __init__(
        self, layers: Tensors, kinds: Sequence[Kind], settings: PerceptionSettings
    ) -> None:
        def build() -> Any:
            from wary.perception.signal_network import SignalNetwork

            return SignalNetwork.of(layers)

        weights = digest(b"".join(layers[name].tobytes() for name in sorted(layers)))
        identity = {"model": "the signal reader", "weights": weights}
        self._network = load_network(build, identity, CROP_PX, settings.runtime, settings.device)
        self.kinds = {number: kinds[number] for number in read_kinds(kinds)}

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

    def _readings(
        self, frame: Frame, found: Sequence[Proposal]
    ) -> Iterator[tuple[Proposal, float]]:
        """Each with the chance that it is a dark light."""
        boxes = self._look(frame, [own.box for own in found])[2]
        for proposal, shows, faces, box in zip(found, *self._look(frame, boxes), strict=True):
            for_traffic = faces[: len(FACES)]
            chances = dict(zip(SHOWS, (shows * for_traffic.sum()).tolist(), strict=True))
            chances["stop_sign"] = float(shows[-1])
            number = max(self.kinds, key=lambda n: sum(chances[c] for c in self.kinds[n].classes))
            if chances["dark"] > chances["stop_sign"]:
                number = next((n for n, k in self.kinds.items() if SHOWS[1] in k.classes), number)
            classes = self.kinds[number].classes
            is_plausible = for_traffic >= _PLAUSIBLE_FACE * for_traffic.sum()
            left, top, right, bottom = np.clip(box, 0, 1).tolist()
            if left < right and top < bottom:
                own = tuple(chances[name] for name in classes)
                plausible = tuple(np.array(FACES)[is_plausible].tolist()) * (SHOWS[1] in classes)
                box = left, top, right, bottom
                yield Proposal(number, box, proposal.confidence, own, plausible), chances["dark"]

    def read(self, frame: Frame, proposals: Sequence[Proposal]) -> list[Proposal]:
        """One for each signal among the proposals of its kinds."""
        found = [own for own in proposals if own.kind in self.kinds]
        found = sorted(found, key=lambda own: -own.confidence)[:_MOST_READ]
        readings = self._readings(frame, found) if found else ()
        kept: list[tuple[Proposal, float]] = []
        for own, dark in sorted(readings, key=lambda pair: -sum(pair[0].chances) - pair[1]):
            if not any(_repeats(own, other) for other, _ in kept):
                kept.append((own, dark))
        lit = [_height(own) for own, _ in kept if own.faces and sum(own.chances) > 0.5]
        return [
            own if _BESIDE_SHARE * _height(own) < max(lit, default=0) else self._in_doubt(own, dark)
            for own, dark in kept
        ]

    def _in_doubt(self, own: Proposal, dark: float) -> Proposal:
        """A dark light may be a red or a yellow one that does not show."""
        forbids = np.isin(self.kinds[own.kind].classes, SHOWS[1:3])
        return replace(own, chances=tuple((own.chances + forbids * dark / 2).tolist()))


def _repeats(own: Proposal, surer: Proposal) -> bool:
    """A box between two lights is no third one. One that shows something else may be."""
    left, top, right, bottom = surer.box
    margin = _BETWEEN * (right - left) * (np.argmax(own.chances) == np.argmax(surer.chances))
    return overlaps(own.box, (left - margin, top, right + margin, bottom))[1] >= _SAME_SIGNAL


def _height(proposal: Proposal) -> float:
    return proposal.box[3] - proposal.box[1]
