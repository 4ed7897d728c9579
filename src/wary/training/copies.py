"""Finds frames that are copies or near copies of each other, whatever their file says."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np
from scipy.cluster.hierarchy import DisjointSet
from tqdm import tqdm

from wary.perception.pixels import resized
from wary.perception.runtime import Floats
from wary.support.images import read_image
from wary.training.coco import LabelledFrame

_SIZE_PX, _ROUGH_PX = (128, 96), (24, 18)
_CANDIDATES, _ROUGHLY_ALIKE, _ALIKE = 4, 0.5, 0.9
_STEPS = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 25, 1e-3)


def _rough(grey: Floats) -> Floats:
    """Less the mean of each row, as any two streets share their sky and their ground."""
    small = cv2.resize(grey, _ROUGH_PX, interpolation=cv2.INTER_AREA)
    small = (small - small.mean(axis=1, keepdims=True)).ravel()
    return np.asarray(small / max(np.linalg.norm(small), 1e-6), np.float32)


def _detail(grey: Floats) -> Floats:
    return np.asarray(cv2.GaussianBlur(grey, (0, 0), 1) - cv2.blur(grey, (15, 1)), np.float32)


def _is_copy(one: Floats, other: Floats) -> bool:
    """Whether their detail agrees, once a shift, a crop and a tilt have been undone."""
    warp = np.eye(2, 3, dtype=np.float32)
    try:
        for pair in ((one, other), (_detail(one), _detail(other))):
            alike, _ = cv2.findTransformECC(pair[0], pair[1], warp, cv2.MOTION_AFFINE, _STEPS)
    except cv2.error:  # OpenCV's way to say that no warp fits.
        return False
    return bool(alike >= _ALIKE)


def _copies(frames: Sequence[LabelledFrame]) -> Iterator[tuple[LabelledFrame, LabelledFrame]]:
    """Each with the first frame that it is a copy of, mirrored or not."""
    firsts, roughs = list[tuple[LabelledFrame, Floats]](), list[Floats]()
    for frame in tqdm(frames, desc="finding copies", unit="frame"):
        small = resized(read_image(frame.path), *_SIZE_PX)
        grey = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY).astype(np.float32)
        likeness = np.reshape(roughs, (-1, np.prod(_ROUGH_PX))) @ _rough(grey)
        nearest = (
            at for at in np.argsort(-likeness)[:_CANDIDATES] if likeness[at] > _ROUGHLY_ALIKE
        )
        if first := next((firsts[at][0] for at in nearest if _is_copy(firsts[at][1], grey)), None):
            yield frame, first
            continue
        for own in (grey, np.ascontiguousarray(grey[:, ::-1])):
            firsts.append((frame, own))
            roughs.append(_rough(own))


def with_copies_joined(frames: Sequence[LabelledFrame]) -> list[LabelledFrame]:
    """Groups that share a picture become one `scene`."""
    scenes = DisjointSet(frame.group for frame in frames)
    for frame, first in _copies(frames):
        scenes.merge(first.group, frame.group)
    return [replace(frame, joined=scenes[frame.group]) for frame in frames]
