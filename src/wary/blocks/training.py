"""Trains the clarifiers of the block world on MM-IGLU's training split."""

import math
import random
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from wary.blocks._clarifier import MADE_FOR
from wary.blocks._prompts import linear_case
from wary.blocks.categories import category_of
from wary.blocks.data import Row, read_split
from wary.clarify.learned.linear import (
    LinearAsker,
    best_threshold,
    fit_linear,
    folds_of,
    save_linear,
)
from wary.profile import Profile
from wary.support.files import digest, read_bytes
from wary.support.resources import cache_folder
from wary.training.perception import naming_folders

if TYPE_CHECKING:
    from wary.blocks.encoder import EncoderRecipe
    from wary.blocks.generator import Recipe

# Of the training split, so many set a generator's thresholds and are not trained on.
_HELD_OUT_SHARE = 0.1
_OVERSAMPLING = 2
_SHARES = (0.0, 0.25, 0.5, 0.75, 1.0)


def _macro_f1(rows: list[Row], asked: "np.ndarray[tuple[int], np.dtype[np.bool_]]") -> float:
    from sklearn.metrics import f1_score

    return float(f1_score([row.ask for row in rows], asked, average="macro"))


def _linear(folder: Path) -> tuple[list[Row], LinearAsker, NDArray[Any]]:
    rows = read_split(folder, "train")
    cases = [linear_case(row) for row in tqdm(rows, desc="checking commands", unit="row")]
    categories = [category_of(row.question) if row.ask else "" for row in rows]
    with naming_folders([folder]):
        return rows, *fit_linear(cases, categories, MADE_FOR)


def train_linear_clarifier(folder: Path, out: Path) -> float:
    """Gives its macro-F1, cross-validated on the training split."""
    rows, model, chances = _linear(folder)
    save_linear(model, out)
    return _macro_f1(rows, chances >= model.threshold)


def train_encoder(
    folder: Path, recipe: "EncoderRecipe", profile: Profile, out: Path
) -> dict[float, float]:
    """Gives the cross-validated macro-F1 for each share of the encoder, the chosen one first.

    The profile's linear model has to be of the same folder. A run that broke off resumes.
    """
    from sklearn.metrics import average_precision_score

    from wary.blocks.encoder import Blend, Encoder

    rows, _, linear = _linear(folder)
    asks, logits = np.array([row.ask for row in rows]), np.zeros(len(rows))
    run = digest([recipe.model_dump(), digest(read_bytes(folder / "train.jsonl"))])

    encoder = Encoder(recipe, profile.planner.device)

    def trained(learnt: Iterable[int], name: object) -> Encoder:
        checkpoint = cache_folder("clarifier") / f"{run}-{name}.safetensors"
        encoder.learn([rows[at] for at in learnt], checkpoint)
        return encoder

    for fold, (learnt, tested) in enumerate(folds_of(asks)):
        logits[tested] = trained(learnt, fold).logits([rows[at] for at in tested])
    chances = {share: Blend(share=share).of(logits, linear) for share in _SHARES}
    # Macro-F1 jumps with the threshold, and would pick a share by luck.
    ranked = sorted(chances, key=lambda share: -average_precision_score(asks, chances[share]))
    thresholds = {share: best_threshold(chances[share], asks) for share in ranked}
    ambiguous = tuple(np.sort(chances[best := ranked[0]][asks]).round(4).tolist())
    blend = Blend(share=best, threshold=thresholds[best], ambiguous=ambiguous)
    made_for = digest(read_bytes(Path(profile.clarifier.blocks_model)))
    trained(range(len(rows)), "all").save(blend, made_for, out)
    return {share: _macro_f1(rows, chances[share] >= own) for share, own in thresholds.items()}


def train_generator(folder: Path, recipe: "Recipe", profile: Profile, out: Path) -> float:
    """Gives its macro-F1 on the rows that were held out. A run that broke off resumes."""
    from wary.blocks.generator import Generator
    from wary.clarify.learned.generative import examples_of, fine_tune

    rows, rng = read_split(folder, "train"), random.Random(0)
    held_out, learnt = list[Row](), list[Row]()
    for ask in (True, False):
        own = [row for row in rng.sample(rows, len(rows)) if row.ask == ask]
        cut = math.ceil(len(own) * _HELD_OUT_SHARE)
        held_out, rest = held_out + own[:cut], own[cut:]
        learnt += rest * _OVERSAMPLING if ask else rest[: math.ceil(len(rest) * recipe.clear_share)]
    generator, examples = Generator(recipe, profile), []
    for _ in range(recipe.epochs):
        for row in rng.sample(learnt, len(learnt)):
            question = row.question if row.ask else ""
            examples += examples_of(
                generator.prompter(row), question, recipe.strategy, recipe.multitask
            )
    run = digest(
        [
            recipe.model_dump(),
            profile.planner.load_in_4bit,
            digest(read_bytes(folder / "train.jsonl")),
        ]
    )
    fine_tune(
        generator.speaker,
        examples,
        recipe.learning_rate,
        cache_folder("clarifier") / f"{run}.safetensors",
    )
    chances = np.array(
        [generator.chance(row) for row in tqdm(held_out, desc="calibrating", unit="row")]
    )
    asks = np.array([row.ask for row in held_out])
    generator.threshold = best_threshold(chances, asks)
    generator.ambiguous = tuple(np.sort(chances[asks]).round(4).tolist())
    generator.save(out)
    return _macro_f1(held_out, chances >= generator.threshold)
