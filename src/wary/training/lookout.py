"""Trains the lookout on photographs and simulated streets, with mishaps drawn onto them."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from wary.domain import load_domain
from wary.errors import BadInputError
from wary.perception.encoder import Encoder, encoder_identity
from wary.perception.lookout import cover_inputs, ground_window, way_ahead
from wary.perception.perceptron import SCALE, save_layers
from wary.perception.pixels import cropped, resized
from wary.perception.runtime import Floats
from wary.profile import Profile
from wary.scene import Box
from wary.sim.close_views import ground_views
from wary.sim.drawn_mishaps import Mask, boxed, covered, obstructed
from wary.support.images import Frame, read_image
from wary.support.tensors import Tensors
from wary.training._perceptron import fit_perceptron
from wary.training.coco import read_coco
from wary.training.parts import Part, part_of

_FRAMES_OF_A_SET, _HEIGHT_PX = 260, 300
# Each network's hidden units, penalty and passes over its examples.
_SIZES = {"turn.": (64, 1.0, 60), "cover.": (48, 0.05, 15), "ground.": (64, 0.3, 25)}
_WINDOW = ground_window(0.5)

_Examples = Iterator[tuple[str, Floats, Iterable[int]]]


def _another_camera(frame: Frame, rng: random.Random) -> Frame:
    """Mirrored, tilted a little, and in other light, down to that of a night."""
    frame = resized(frame, round(_HEIGHT_PX * frame.shape[1] / len(frame)), _HEIGHT_PX)
    middle_px = frame.shape[1] / 2, _HEIGHT_PX / 2
    tilt = cv2.getRotationMatrix2D(middle_px, rng.gauss(0, 4), 1)
    pixels = cv2.warpAffine(frame, tilt, frame.shape[1::-1], borderMode=cv2.BORDER_REFLECT)
    gamma = rng.choice([1, 1, rng.uniform(0.6, 1.5), rng.uniform(1.5, 4)])
    levels = (np.linspace(0, 1, 256) ** gamma * 255 * rng.uniform(0.6, 1.2)).clip(0, 255)
    return np.asarray(cv2.LUT(pixels, levels.astype(np.uint8))[:, :: rng.choice([1, -1])], np.uint8)


def _shares(mask: Mask, side: int) -> Mask:
    return np.asarray(cv2.resize(mask, (side, side), interpolation=cv2.INTER_AREA), np.float32)


def _of_the_view(encoder: Encoder, frame: Frame, rng: random.Random) -> _Examples:
    sound = boxed(frame, rng) if rng.random() < 0.1 else frame
    whole, cells = encoder.survey(sound)
    yield "turn.", SCALE * whole[None], [0]
    yield "cover.", np.concatenate(cover_inputs(sound, cells)), [0] * len(cells) ** 2
    turned = np.rot90(frame, turns := rng.choice([1, 2, 2, 3]))
    if turns % 2 and rng.random() < 0.5:  # The camera's frame stays as wide as it was.
        turned = cropped(turned, (0, 0.25, 1, 0.75))
    yield "turn.", SCALE * encoder.describe_whole(np.ascontiguousarray(turned))[None], [turns]
    spoilt, mask = covered(frame, rng)
    shares = _shares(mask, len(cells))
    is_plain = (shares < 0.1) | (shares > 0.8)
    yield (
        "cover.",
        cover_inputs(spoilt, encoder.survey(spoilt)[1])[is_plain],
        shares[is_plain] > 0.5,
    )


def _of_the_ground(encoder: Encoder, frame: Frame, mask: Mask) -> _Examples:
    cells = encoder.survey(cropped(frame, _WINDOW))[1]
    shares = _shares(cropped(mask, _WINDOW), len(cells))
    is_plain = ((shares == 0) & way_ahead(len(cells))) | (shares > 0.25)
    yield "ground.", SCALE * cells[is_plain], shares[is_plain] > 0


def _mask_of(frame: Frame, boxes: Sequence[Box]) -> Mask:
    mask = np.zeros(frame.shape[:2], np.float32)
    for box in boxes:
        cropped(mask, box)[:] = 1
    return mask


def _examples(
    encoder: Encoder, photographs: Sequence[Path], streets: int, rng: random.Random
) -> _Examples:
    donors: list[Frame] = []
    for path in tqdm(photographs, "photographs", disable=not photographs):
        donors.append(frame := _another_camera(read_image(path), rng))
        yield from _of_the_view(encoder, frame, rng)
        yield from _of_the_ground(encoder, frame, _mask_of(frame, []))
        if frame.shape[1] > len(frame):  # An upright photograph seldom shows a way.
            yield from _of_the_ground(encoder, *obstructed(frame, rng.choice(donors), rng))
    for seed in tqdm(range(streets), "streets"):
        for number, (frame, boxes) in enumerate(ground_views(seed)):
            # A wall right before the camera looks like a cover, and may be taken for one.
            if (mask := _mask_of(frame, boxes)).mean() < 0.3 and number % 2:
                yield from _of_the_view(encoder, _another_camera(frame, rng), rng)
            yield from _of_the_ground(encoder, frame, mask)


def train_lookout(folders: Sequence[Path], streets: int, profile: Profile, out: Path) -> None:
    if streets < 1:
        raise BadInputError("--streets has to be at least 1")
    domain, rng, photographs = load_domain(profile.domain), random.Random(0), list[Path]()
    for frames in (read_coco([folder], domain, uses_labels=False) for folder in folders):
        paths = [own.path for own in frames if part_of(own.group) == Part.TRAINING]
        photographs += rng.sample(paths, min(len(paths), _FRAMES_OF_A_SET))
    rng.shuffle(photographs)
    inputs, classes = defaultdict(list), defaultdict[str, list[int]](list)
    for name, own, true in _examples(Encoder(profile.perception), photographs, streets, rng):
        inputs[name].append(own.astype(np.float32))
        classes[name] += map(int, true)
    if len(set(classes["turn."])) < 4:
        raise BadInputError("there are too few frames to learn from; give more --streets")
    layers: Tensors = {}
    for name, (hidden, alpha, passes) in tqdm(_SIZES.items(), "fitting"):
        examples = np.concatenate(inputs[name]), classes[name]
        layers |= fit_perceptron(name, *examples, hidden, alpha=alpha, max_iter=passes)
    save_layers("lookout", layers, encoder_identity(profile.perception), out)
