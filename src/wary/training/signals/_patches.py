"""Labelled pieces of frames, each round one signal or one thing that is none."""

import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from wary.perception.boxes import overlaps
from wary.perception.detector import Proposal
from wary.perception.lamps import lamp_boxes
from wary.perception.signal_crops import ALL_FACES, DARK, NOTHING, square_of
from wary.scene import FACES, Box, height_of
from wary.sim.drawn_signals import REACH, drawn
from wary.sim.signal_views import LAMPS, SHOWS, signal_views
from wary.support.files import replacing
from wary.support.images import Frame, read_image
from wary.training.coco import LabelledFrame

_MOST_PX, _FEWEST_PX = 160, 7
# What the detector is this sure of, and nobody has labelled, is often a light all the same.
_UNLABELLED_FROM, _BESIDE_FROM = 0.5, 0.15
_FALSE_BOXES, _FALSE_LAMPS = 10, 10
# A light of at most this height is often left without a label.
_MISTAKEN_FROM, _FAR = 0.02, 0.04
# The simulator leaves no light without a label, so fainter mistakes count there.
_NEARLY_MISTAKEN_FROM = 0.003

Finder = Callable[[Frame], Sequence[Proposal]]


@dataclass(frozen=True, eq=False)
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


def _false(frame: Frame, boxes: Iterable[Box], true: Sequence[Box], most: int) -> Iterator[Patch]:
    clear = [box for box in boxes if not any(overlaps(box, other)[1] > 0.1 for other in true)]
    for box in clear[:most]:
        yield from _cut(frame, box, [NOTHING], ALL_FACES)


def _by_chance(rng: random.Random) -> Box:
    x, y, height = rng.random(), rng.uniform(0, 0.7), rng.uniform(0.03, 0.2)
    return x, y, x + height / 3, y + height


def _unlabelled(frame: Frame, true: list[Box], find: Finder, rng: random.Random) -> Iterator[Patch]:
    """The finders' own mistakes. A light with no label is far, or faces away: it is not dark."""
    found = find(frame)
    sure, likely = (
        [own.box for own in found if own.confidence >= least]
        for least in (_UNLABELLED_FROM, _BESIDE_FROM)
    )
    boxes, lamps = [_by_chance(rng), *(own.box for own in found)], lamp_boxes(frame)
    yield from _false(frame, boxes, true + sure, _FALSE_BOXES)
    yield from _false(frame, rng.sample(lamps, len(lamps)), true + likely, _FALSE_LAMPS)
    for own in _false(frame, sure, true, _FALSE_BOXES):
        yield replace(own, shows=frozenset(SHOWS) - {DARK})


def of_photograph(frame: LabelledFrame, faces: Mapping[int, str], find: Finder) -> Iterator[Patch]:
    """`faces` has those that are known, by the label's number."""
    picture, true = read_image(frame.path), []
    for number, label in enumerate(frame.labels):
        if label.classes <= set(SHOWS):
            true.append(label.box)
            shows = label.classes
            if len(shows) > 1:  # A set that labels every green would have said so.
                shows = (shows | {DARK}) - (frame.exhaustive & {LAMPS[-1]})
            yield from _cut(
                picture, label.box, shows, [faces[number]] if number in faces else FACES
            )
    if frame.exhaustive.intersection(SHOWS):
        yield from _unlabelled(picture, true, find, random.Random(frame.path.name))


def of_mistakes(frame: LabelledFrame, read: Finder) -> Iterator[Patch]:
    """What a reader takes for a signal where there is none. It fits its boxes to the likeliest."""
    if frame.exhaustive.intersection(LAMPS):
        picture = read_image(frame.path)
        wrong = (own for own in read(picture) if sum(own.chances) >= _MISTAKEN_FROM)
        boxes = [o.box for o in wrong if o.confidence < _BESIDE_FROM or height_of(o.box) > _FAR]
        true = [label.box for label in frame.labels if label.classes <= set(SHOWS)]
        yield from _false(picture, boxes, true, _FALSE_BOXES)


def _faces(shows: str, face: str) -> Sequence[str]:
    """With no lamp lit, only the housing tells whom a light is for."""
    if shows == DARK and face in FACES:
        return FACES
    return [face] if shows in (*LAMPS, DARK) else ALL_FACES


def of_drawing(background: Frame, rng: random.Random) -> Patch:
    tinted = background[..., rng.sample(range(3), 3)] if rng.random() < 0.3 else background
    pixels, shape, shows, face = drawn(np.ascontiguousarray(tinted), rng)
    return Patch(pixels, shape, frozenset([shows]), frozenset(_faces(shows, face)))


def of_street(seed: int, find: Finder) -> Iterator[Patch]:
    rng = random.Random(seed)
    for number, (frame, signals) in enumerate(signal_views(seed)):
        for own in (own for own in signals if own.shows):
            yield from _cut(frame, own.box, [own.shows], _faces(own.shows, own.face))
        found = find(frame) if number % 4 == 0 else ()
        boxes = [_by_chance(rng), *(own.box for own in found)]
        yield from _false(frame, boxes, [own.box for own in signals], 7)


def of_street_lamps(seed: int) -> Iterator[Patch]:
    for frame, signals in signal_views(seed):
        yield from _false(frame, lamp_boxes(frame), [own.box for own in signals], _FALSE_LAMPS)


def of_street_mistakes(seed: int, read: Finder) -> Iterator[Patch]:
    """What a reader comes nearest to taking for a signal, on a street with things in the way."""
    for frame, signals in signal_views(seed, is_cluttered=True):
        boxes = [own.box for own in read(frame) if sum(own.chances) >= _NEARLY_MISTAKEN_FROM]
        yield from _false(frame, boxes, [own.box for own in signals], _FALSE_BOXES)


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
