"""Trains the watcher of the ground close ahead, on drawn close views and on photographs."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from wary.domain import load_domain
from wary.errors import BadInputError
from wary.perception.encoder import Encoder, encoder_identity
from wary.perception.perceptron import SCALE, save_layers
from wary.perception.runtime import Floats
from wary.perception.watcher import STATES, close_ahead
from wary.profile import Profile
from wary.scene import State
from wary.support.images import Frame, read_image
from wary.training._perceptron import fit_perceptron
from wary.training.coco import LabelledFrame, read_coco

_FEWEST_STREETS, _HELD_OUT = 10, 10
# A box of the first height is cut out as a close view. A frame with one of the second is not free.
_LARGE, _NEAR = 0.2, 0.3
_FRAMES_OF_A_SET = 400


def _photographed(
    frame: LabelledFrame, solid: set[str], rng: random.Random
) -> Iterator[tuple[Frame, State]]:
    """A part of a large thing looks as the whole does from close by."""
    picture = read_image(frame.path)
    boxes = [label.box for label in frame.labels if label.classes <= solid]
    if not any(box[3] - box[1] > _NEAR for box in boxes):
        yield picture, State.ABSENT
    for left, top, right, bottom in (box for box in boxes if box[3] - box[1] > _LARGE):
        for _ in range(3):
            height = (bottom - top) * rng.uniform(0.35, 0.8)
            width, y = (
                height * 1.5 / frame.aspect,
                rng.uniform(top + 0.2 * (bottom - top), bottom) - height,
            )
            x = (left + right) / 2 + width * (rng.uniform(-0.15, 0.15) - 0.5)
            window = (
                np.clip([x, max(y, top), x + width, max(y, top) + height], 0, 1)
                * (picture.shape[1::-1] * 2)
            ).astype(int)
            if min(window[2:] - window[:2]) >= 24:
                yield picture[window[1] : window[3], window[0] : window[2]], State.PRESENT


def train_watcher(
    folders: Sequence[Path], streets: int, profile: Profile, out: Path
) -> Counter[tuple[State, State]]:
    """Gives how often each true state was taken for each, on a held-out tenth of the streets."""
    from wary.sim.close_views import close_views

    if streets < _FEWEST_STREETS:
        raise BadInputError(f"--streets has to be at least {_FEWEST_STREETS}")
    domain, rng = load_domain(profile.domain), random.Random(0)
    solid = {own for fact in domain.facts.values() if not fact.marks_line for own in fact.classes}
    sets = [read_coco([folder], domain) for folder in folders]
    frames = [f for own in sets for f in rng.sample(own, min(len(own), _FRAMES_OF_A_SET))]
    encoder, made_for = Encoder(profile.perception), encoder_identity(profile.perception)

    def described(views: Iterable[tuple[Frame, State]]) -> list[tuple[Floats, State]]:
        return [(encoder.describe_whole(frame), state) for frame, state in views]

    drawn = [
        described(close_views(seed)) for seed in tqdm(range(streets), "close views", unit="street")
    ]
    real = [
        described(_photographed(frame, solid, rng))
        for frame in tqdm(frames, "photographs", disable=not frames)
    ]
    held = streets // _HELD_OUT
    embeddings, states = zip(*(view for own in [*drawn[held:], *real] for view in own), strict=True)
    classes = [STATES.index(state) for state in states]
    layers = fit_perceptron("", SCALE * np.array(embeddings), classes, 128, alpha=3.0, max_iter=400)
    save_layers("watcher", layers, made_for, out)
    return Counter(
        (true, close_ahead(layers, embedding)) for own in drawn[:held] for embedding, true in own
    )
