"""Fits the reader's LoRA weights, and the chance that a reading needs in order to be offered."""

import math
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from tqdm import tqdm

from wary.conformal import quantile, size_needed
from wary.domain import Domain, load_domain
from wary.errors import BadInputError
from wary.language.command import MAX_COMMAND_CHARACTERS, mentions_in
from wary.planning.adapter import add_lora, lora_weights, save_adapter
from wary.planning.conversation import LocalConversation
from wary.planning.likelihood import Answer, Likelihood
from wary.planning.menu import NOTHING, menu_for, recognisable_kinds
from wary.planning.reader import LEAST_CHANCE, prompt_for_reading, readings_of
from wary.planning.vlm import VisionLanguageModel
from wary.profile import Profile
from wary.support.files import check_writable, digest
from wary.support.fitting import fit
from wary.support.hub import model_id
from wary.support.resources import cache_folder
from wary.training.parts import Part
from wary.training.reader.made_up import (
    ASIDE,
    UNNAMED,
    MadeUp,
    filled,
    joined,
    slot_words,
    templates,
    with_slips,
)
from wary.training.reader.wordings import Wording, meaning_of, read_labels, wordings_in

_RANK, _LEARNING_RATE = 16, 8e-4
# Padding costs a processor as much as words do, so it takes a batch in parts of like length.
_CPU_PART = 4
_REAL_SHARE, _JOINED_SHARE, _IN_VIEW_SHARE = 0.35, 0.2, 0.3
# The share of right readings that the set may leave out, before it is cut to a few choices.
_ALPHA = 0.1


class _Lessons:
    def __init__(self, domain: Domain, files: Sequence[Sequence[Wording]]) -> None:
        self._domain, self._files, every = domain, [own for own in files if own], templates()
        self._templates = [own for own in every if own[1] != ASIDE]
        rng = random.Random(0)
        self._asides = [filled(own, rng).words for own in every * 4 if own[1] == ASIDE]
        self._kinds = recognisable_kinds(domain)

    def _command(self, rng: random.Random) -> MadeUp:
        if self._files and rng.random() < _REAL_SHARE:
            (file,) = rng.choices(self._files, [math.sqrt(len(own)) for own in self._files])
            return MadeUp((own := rng.choice(file)).words, own.plainly)
        return filled(rng.choice(self._templates), rng)

    def draw(self, rng: random.Random) -> tuple[str, str]:
        """A prompt, and its answer."""
        own = self._command(rng)
        own = joined(own, self._command(rng), rng) if rng.random() < _JOINED_SHARE else own
        words = with_slips(own, self._asides, rng)[:MAX_COMMAND_CHARACTERS].strip() or own.words
        # A scene that is given as text, or a first look, may show none of what is spoken of.
        seen = {*own.kinds} if UNNAMED in own.words or rng.random() < 0.7 else set()
        seen |= (
            {rng.choice(self._kinds)} if self._kinds and rng.random() < _IN_VIEW_SHARE else set()
        )
        things = [kind for kind in self._kinds if kind in seen]
        return prompt_for_reading(mentions_in(self._domain, words).words, things), own.plainly


def _chance_of_the_right_one(model: VisionLanguageModel, domain: Domain, own: Wording) -> float:
    said, meant = mentions_in(domain, own.words), meaning_of(domain, own.plainly)
    found = readings_of(model, said, [], menu_for(domain, said), LEAST_CHANCE)
    return next((chance for text, chance in found if meaning_of(domain, text) == meant), 0.0)


def train_reader(
    files: Sequence[Path], steps: int, batch: int, profile: Profile, out: Path
) -> float:
    """Gives the least chance of a reading that is offered. A run that broke off resumes."""
    if min(steps, batch) < 1:
        raise BadInputError("each of --steps and --batch has to be at least 1")
    check_writable(out.parent)
    domain, known = load_domain(profile.domain), read_labels([])
    real = [list(wordings_in(path, domain, known)) for path in files]
    learnt = [[own for own in each if own.part == Part.TRAINING] for each in real]
    lessons, settings = _Lessons(domain, learnt), profile.planner.model_copy(update={"adapter": ""})
    model = VisionLanguageModel(settings)
    model.stay_trainable()
    torch.manual_seed(0)
    add_lora(model.network, _RANK)
    likelihood, weights = Likelihood(model), lora_weights(model.network)

    def loss_at(step: int) -> Iterator[tuple[torch.Tensor, float]]:
        rng, answers = random.Random(step), []
        for prompt, plainly in (lessons.draw(rng) for _ in range(batch)):
            tokens = (shown := LocalConversation(model, None, prompt)).ended(plainly)
            answers.append(Answer(None, [*shown.prompt_tokens, *tokens], len(tokens)))
        answers.sort(key=lambda own: len(own.tokens))
        size = _CPU_PART if model.network.device.type == "cpu" else batch
        for part in (answers[at : at + size] for at in range(0, batch, size)):
            total = -likelihood(part).sum()
            figure = total.item() / sum(own.scored for own in part)
            yield total / sum(own.scored for own in answers), figure

    run = digest([repr(learnt), templates(), slot_words(), steps, batch, model_id(settings.model)])
    fit(weights, loss_at, steps, _LEARNING_RATE, cache_folder("reader") / f"{run}.safetensors")
    held_out = [
        own
        for each in real
        for own in each
        if own.part == Part.CALIBRATION and own.is_unread and own.plainly != NOTHING
    ]
    scores = [
        -_chance_of_the_right_one(model, domain, own) for own in tqdm(held_out, "calibrating")
    ]
    conformal = -quantile(scores, _ALPHA) if len(scores) >= size_needed(_ALPHA) else 0.0
    least_chance = round(max(conformal, LEAST_CHANCE), 4)
    save_adapter(
        weights, _RANK, settings, out, least_chance=least_chance, calibrated_on=len(scores)
    )
    return least_chance
