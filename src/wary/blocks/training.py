"""Trains the clarifiers of the block world on MM-IGLU's training split."""

import math
import random
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from tqdm import tqdm

from wary.blocks._clarifier import MADE_FOR
from wary.blocks._prompts import linear_case
from wary.blocks.categories import category_of
from wary.blocks.data import Row, read_split
from wary.clarify.learned.linear import best_threshold, fit_linear, save_linear
from wary.profile import Profile
from wary.support.files import digest, read_bytes
from wary.support.resources import cache_folder
from wary.training.perception import naming_folders

if TYPE_CHECKING:
    from wary.blocks.generator import Recipe

# Of the training split, so many set a generator's thresholds and are not trained on.
_HELD_OUT_SHARE = 0.1
_OVERSAMPLING = 2


def _macro_f1(rows: list[Row], asked: "np.ndarray[tuple[int], np.dtype[np.bool_]]") -> float:
    from sklearn.metrics import f1_score

    return float(f1_score([row.ask for row in rows], asked, average="macro"))


def train_linear_clarifier(folder: Path, out: Path) -> float:
    """Gives its macro-F1, cross-validated on the training split."""
    rows = read_split(folder, "train")
    cases = [linear_case(row) for row in tqdm(rows, desc="checking commands", unit="row")]
    with naming_folders([folder]):
        model, chances = fit_linear(
            cases, [category_of(r.question) if r.ask else "" for r in rows], MADE_FOR
        )
    save_linear(model, out)
    return _macro_f1(rows, chances >= model.threshold)


def train_generator(folder: Path, recipe: "Recipe", profile: Profile, out: Path) -> float:
    """Gives its macro-F1 on the rows that were held out. A run that broke off resumes."""
    from wary.blocks.generator import Generator
    from wary.clarify.learned.generative import examples_of, fine_tune

    rows, rng = read_split(folder, "train"), random.Random(0)
    held_out, learnt = list[Row](), list[Row]()
    for ask in (True, False):
        own = [row for row in rng.sample(rows, len(rows)) if row.ask == ask]
        cut = math.ceil(len(own) * _HELD_OUT_SHARE)
        held_out, learnt = held_out + own[:cut], learnt + own[cut:] * (_OVERSAMPLING if ask else 1)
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
