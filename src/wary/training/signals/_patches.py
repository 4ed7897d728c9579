"""Labelled pieces of frames, each round one signal or one thing that is none."""

import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wary.perception.boxes import overlaps
from wary.perception.detector import Proposal
from wary.perception.signal_crops import ALL_FACES, DARK, NOTHING, square_of
from wary.scene import FACES, Box
from wary.sim.drawn_signals import REACH, drawn
from wary.sim.signal_views import LAMPS, SHOWS, signal_views
from wary.support.files import replacing
from wary.support.images import Frame, read_image
from wary.training.coco import LabelledFrame

_MOST_PX, _FEWEST_PX = 160, 7
# What the detector is this sure of, and nobody has labelled, is often a light all the same.
_UNLABELLED_FROM = 0.5
_FALSE_BOXES, _CHANCE_BOXES = 6, 1

Finder = Callable[[Frame], Sequence[Proposal]]


@dataclass(frozen=True)
class Patch:
    """The box lies in its middle. `shows` and `faces` are all that it may have."""

    pixels: Frame
    width_by_height: float
    shows: frozenset[str]
    faces: frozenset[str] = frozenset(ALL_FACES)


def _cut(frame: Frame, box: Box, shows: Iterable[str], faces: Iterable[str]) -> Iterator[Patch]:
    left, top, right, bottom = np.multiply(box, frame.shape[1::-1] * 2).tolist()
    if (side_px := max(right - left, bottom - top)) >= _FEWEST_PX and min(
        right - left, bottom - top
    ) > 1:
        x_px, y_px, side_px = (left + right) / 2, (top + bottom) / 2, REACH * side_px
        pixels = square_of(frame, x_px, y_px, side_px, min(round(side_px), _MOST_PX))
        yield Patch(pixels, (right - left) / (bottom - top), frozenset(shows), frozenset(faces))


def _false(frame: Frame, boxes: list[Box], true: list[Box], rng: random.Random) -> Iterator[Patch]:
    """The detector's own mistakes, and a place by chance."""
    for _ in range(_CHANCE_BOXES):
        x, y, height = rng.random(), rng.uniform(0, 0.7), rng.uniform(0.03, 0.2)
        boxes.insert(0, (x, y, x + height / 3, y + height))
    clear = [box for box in boxes if not any(overlaps(box, other)[1] > 0.1 for other in true)]
    for box in clear[: _FALSE_BOXES + _CHANCE_BOXES]:
        yield from _cut(frame, box, [NOTHING], ALL_FACES)


def of_photograph(frame: LabelledFrame, faces: Mapping[int, str], find: Finder) -> Iterator[Patch]:
    """`faces` has those that are known, by the label's number."""
    picture, true = read_image(frame.path), []
    for number, label in enumerate(frame.labels):
        if label.classes <= set(SHOWS):
            true.append(label.box)
            shows = label.classes | ({DARK} if len(label.classes) > 1 else set())
            yield from _cut(
                picture, label.box, shows, [faces[number]] if number in faces else FACES
            )
    if frame.exhaustive.intersection(SHOWS):
        found = find(picture)
        true += [own.box for own in found if own.confidence >= _UNLABELLED_FROM]
        yield from _false(picture, [own.box for own in found], true, random.Random(frame.path.name))


def _faces(shows: str, face: str) -> Sequence[str]:
    """With no lamp lit, only the housing tells whom a light is for."""
    if shows == DARK and face in FACES:
        return FACES
    return [face] if shows in (*LAMPS, DARK) else ALL_FACES


def of_drawing(background: Frame, rng: random.Random) -> Patch:
    pixels, shape, shows, face = drawn(background, rng)
    return Patch(pixels, shape, frozenset([shows]), frozenset(_faces(shows, face)))


def of_street(seed: int, find: Finder) -> Iterator[Patch]:
    rng = random.Random(seed)
    for number, (frame, signals) in enumerate(signal_views(seed)):
        for own in (own for own in signals if own.shows):
            yield from _cut(frame, own.box, [own.shows], _faces(own.shows, own.face))
        found = find(frame) if number % 4 == 0 else ()
        yield from _false(frame, [own.box for own in found], [own.box for own in signals], rng)


def kept(path: Path, patches: Iterable[Patch]) -> list[Patch]:
    """Those in that file, where they are put if there is none."""
    if not path.exists():
        every = list(patches)
        labels = [(own.width_by_height, " ".join(own.shows), " ".join(own.faces)) for own in every]
        with replacing(path) as scratch:
            np.savez(scratch, *(own.pixels for own in every), labels=np.array(labels, str))
    with np.load(path, allow_pickle=False) as stored:
        return [
            Patch(
                stored[f"arr_{n}"], float(shape), frozenset(shows.split()), frozenset(faces.split())
            )
            for n, (shape, shows, faces) in enumerate(stored["labels"].tolist())
        ]
