"""Knows when the detector's silence means nothing: the view is spoilt, or the ground is strange.

Three small networks read the encoder's description of the frame, and of its cells.
"""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage

from wary.perception._views import out_of
from wary.perception.detector import OtherThing
from wary.perception.encoder import Encoder
from wary.perception.perceptron import SCALE, chances_of
from wary.perception.pixels import cropped, resized
from wary.perception.runtime import Floats
from wary.scene import UNKNOWN, Box
from wary.support.images import Frame
from wary.support.tensors import Tensors

_SURELY_TURNED = 0.9
_COVERED_FROM, _SURELY_COVERED = 0.6, 0.9
# In grey levels.
_PLAIN, _BLACK = 4.0, 35.0
_LARGE_SHARE, _SMALL_SHARE = 0.17, 0.04
_STRANGE_FROM, _SURELY_STRANGE = 0.5, 0.85
_CELL_PX = 24


def _measure(levels: ArrayLike) -> Floats:
    return np.asarray(2 * np.log(np.add(levels, 0.3)), np.float32)


def cover_inputs(frame: Frame, cells: Floats) -> Floats:
    """With how light and how plain each cell is, as what lies on a lens is out of focus."""
    side = len(cells)
    small = resized(frame, side * _CELL_PX, side * _CELL_PX)
    grey = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY).astype(np.float32)
    medium, coarse = (cv2.GaussianBlur(grey, (0, 0), sigma) for sigma in (1, 2.5))
    light, detail = (own.reshape(side, _CELL_PX, side, _CELL_PX) for own in (grey, medium - coarse))
    measures = [light.mean((1, 3)), detail.std((1, 3)), np.abs(detail).max((1, 3))]
    return np.dstack([SCALE * cells, *map(_measure, measures)])


def ground_window(horizon: float) -> Box:
    """`horizon` is a share of the frame's height."""
    top = min(max(horizon - 0.1, 0.0), 0.7)
    return 0.2, top, 0.8, min(top + 0.6, 1.0)


def way_ahead(side: int) -> NDArray[np.bool_]:
    """The cells of the ground's window that a way of some metres' width runs through."""
    down, across = (np.mgrid[:side, :side] + 0.5) / side
    return np.asarray((down > 0.15) & (np.abs(across - 0.5) < 0.1 + 0.5 * down))


def _where(cells: NDArray[np.bool_]) -> str:
    down, across = np.argwhere(cells).mean(axis=0) / (len(cells) - 1) - 0.5
    if max(abs(down), abs(across)) < 0.12:
        return "the middle"
    sides = ("left", "right")[int(across > 0)], ("top", "bottom")[int(down > 0)]
    return f"the {sides[int(abs(down) > abs(across))]}"


class Lookout:
    def __init__(self, layers: Tensors, encoder: Encoder) -> None:
        self._layers, self._encoder = layers, encoder

    def fault_of(self, frame: Frame) -> str:
        """Why the frame cannot be used, or nothing."""
        whole, cells = self._encoder.survey(frame)
        upright, left, over, right = chances_of(self._layers, "turn.", SCALE * whole)
        if 1 - upright >= _SURELY_TURNED:
            return f"the camera is {'upside down' if over > left + right else 'on its side'}"
        covered = self._covered(frame, cells)
        return f"something covers {_where(covered)} of the lens" if covered.any() else ""

    def _covered(self, frame: Frame, cells: Floats) -> NDArray[np.bool_]:
        """A large cover anywhere, or a small one where signals show. Else no cell."""
        inputs, side = cover_inputs(frame, cells), len(cells)
        chances = chances_of(self._layers, "cover.", inputs)[..., 1]
        down, across = (np.mgrid[:side, :side] + 0.5) / side
        large = chances > _COVERED_FROM
        small = (chances > _SURELY_COVERED) & (down < 0.6) & (np.abs(across - 0.5) < 0.35)
        if large.mean() >= _LARGE_SHARE:
            # Flat colours with edges in every cell are a pattern, and a plain floor is no cover.
            light, edges = inputs[large, -3], inputs[large, -1]
            is_floor = down[large].min() > 0.5 and np.median(light) > _measure(_BLACK)
            return np.asarray(large & (edges.min() < _measure(_PLAIN) and not is_floor))
        return np.asarray(small & (small.mean() >= _SMALL_SHARE))

    def obstructions(
        self, frame: Frame, horizon: float, known: Sequence[Box]
    ) -> Iterator[OtherThing]:
        """What lies on the way ahead and is not ground, outside the boxes that are `known`."""
        window = ground_window(horizon)
        cells = self._encoder.survey(cropped(frame, window))[1]
        side = len(cells)
        strange = chances_of(self._layers, "ground.", SCALE * cells)[..., 1] * way_ahead(side)
        ys, xs = (np.linspace(window[at], window[at + 2], 2 * side + 1)[1::2] for at in (1, 0))
        reach = 0.3 / side  # Half a cell.
        for left, top, right, bottom in known:
            rows = (ys > top - reach) & (ys < bottom + reach)
            strange[np.ix_(rows, (xs > left - reach) & (xs < right + reach))] = 0
        for rows, columns in ndimage.find_objects(ndimage.label(strange > _STRANGE_FROM)[0]):
            if (chance := float(strange[rows, columns].max())) >= _SURELY_STRANGE:
                box = columns.start / side, rows.start / side, columns.stop / side, rows.stop / side
                yield OtherThing(UNKNOWN, out_of(window, box), chance)
