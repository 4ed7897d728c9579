"""Fine-tunes the LoRA weights on the kept plans, supervised or by DPO."""

import math
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from torch import nn
from tqdm import tqdm

from wary.errors import UnavailableError
from wary.language.prompt import CONFIDENCE_QUESTION
from wary.logic.safe_plans import phrasebook
from wary.planning.adapter import lora_weights
from wary.planning.learning_eye import LearningEye
from wary.planning.likelihood import Answer, Eye, Likelihood
from wary.profile import PlannerSettings
from wary.refine._collect import Sample
from wary.refine._connector import Connector
from wary.refine._options import RefineOptions
from wary.refine.pool import Picture, Task
from wary.refine.trainee import Trainee
from wary.support.fitting import fit
from wary.support.images import read_image

_DPO_BETA = 0.1
_USUAL_TOKENS = 12
# The share of plans that also teach "Yes" for the passing plan and "No" for a failing one.
_VERDICT_SHARE = 0.5
_LARGE_MODEL = 1e9


def _sequences(
    trainee: Trainee, settings: PlannerSettings, sample: Sample, seed: int, with_pair: bool
) -> list[Answer]:
    conversation, path = trainee.shown(sample.task, settings), sample.task.picture.path
    plans, rng = [sample.passing, *[sample.failing] * with_pair], random.Random(seed)
    answers = [(tokens, len(tokens)) for tokens in map(conversation.ended, plans)]
    if rng.random() < _VERDICT_SHARE:
        failing = rng.choice([*sample.near_misses, *filter(None, [sample.failing])] or [""])
        for plan, reply in [(sample.passing, "Yes"), *[(failing, "No")] * bool(failing)]:
            replied = conversation.asked(plan, CONFIDENCE_QUESTION, reply)
            answers.append(
                (replied, len(replied) - len(conversation.asked(plan, CONFIDENCE_QUESTION)))
            )
    return [Answer(path, [*conversation.prompt_tokens, *own], scored) for own, scored in answers]


class Trainer:
    def __init__(
        self,
        trainee: Trainee,
        lora: Any,
        settings: PlannerSettings,
        pictures: Mapping[Picture, float],
        options: RefineOptions,
        team: Any,
    ) -> None:
        self._trainee, self._lora, self._settings = trainee, lora, settings
        self._options, self._team = options, team
        model, stock = trainee.model, trainee.picture
        self._weights = lora_weights(model.network)
        eye: Eye = lambda paths: map(stock, paths)  # noqa: E731
        if options.trains == "encoder":
            eye = LearningEye(model)
        elif options.trains == "connector":
            for own in tqdm(pictures, desc="encoding pictures", unit="picture"):
                stock(own.path)
            eye = Connector(model, stock, trainee.domain, pictures, options.rank)
            kept = {name: own for name, own in self._weights.items() if "connector" not in name}
            self._weights = kept | dict(eye.named_parameters("connector"))
        self._plain = Likelihood(model, eye)
        self._likelihood = team.prepare_model(self._plain, device_placement=False)
        # A large model's activations outweigh its weights. A small one is quicker without this.
        self._saves_memory = (
            settings.load_in_4bit or trainee.model.network.num_parameters() > _LARGE_MODEL
        )
        self._recompute(True)

    def _recompute(self, is_on: bool) -> None:
        decoder = self._trainee.model.decoder
        if self._saves_memory and is_on:
            decoder.gradient_checkpointing_enable({"use_reentrant": False})
        elif self._saves_memory:
            decoder.gradient_checkpointing_disable()

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """The stock model writes the plans, and needs the cache that checkpointing turns off."""
        self._recompute(False)
        with self._lora.disable_adapter():
            yield
        self._recompute(True)

    def try_a_step(self, task: Task) -> None:
        """With a long plan, so that too little memory shows before hours of collecting."""
        plan = "\n".join(phrasebook(self._trainee.domain).values())
        try:
            self._loss(
                [(Sample(task, plan, plan), 1)] * (1 if self._saves_memory else self._options.batch)
            )[0].backward()
        except torch.OutOfMemoryError as error:
            raise UnavailableError(
                "the GPU has too little memory for one step of training"
            ) from error
        finally:
            self._plain.zero_grad()

    def train(
        self, plans: Sequence[Sample], checkpoint: Path, after_step: Callable[[int, int], None]
    ) -> list[float]:
        """Gives each step's cross-entropy per token of the passing plans."""
        options, team, rng = self._options, self._team, random.Random(self._options.seed)
        order = [
            n for _ in range(options.epochs) for n in rng.sample(range(len(plans)), len(plans))
        ]
        size = options.batch * team.num_processes
        steps = math.ceil(len(order) / size)
        order = (order * size)[: steps * size]

        trainee, eye = self._trainee, self._plain.eye
        if isinstance(eye, Connector):
            trainee.picture = eye.embeddings
        elif isinstance(eye, LearningEye):
            trainee.picture = lambda path: trainee.model.see(read_image(path))

        def loss_at(step: int) -> Iterator[tuple[torch.Tensor, float]]:
            torch.manual_seed(step)  # Pictures are altered at random, and alike after a resume.
            places = range(step * size + team.process_index, (step + 1) * size, team.num_processes)
            batch = [(plans[order[at]], at) for at in places]
            parts = [[own] for own in batch] if self._saves_memory else [batch]
            for loss, noted in map(self._loss, parts):
                yield loss / len(parts), noted

        rate, is_main = options.learning_rate, team.is_main_process
        losses = fit(self._weights, loss_at, steps, rate, checkpoint, after_step, is_main)
        if isinstance(eye, Connector):
            eye.fold_into(trainee.model.network.model.connector.modality_projection.proj)
        return losses

    def _loss(self, batch: Sequence[tuple[Sample, int]]) -> tuple[torch.Tensor, float]:
        """Each sample comes with the seed that draws its verdict."""
        is_dpo = self._options.method == "dpo"
        groups = [_sequences(self._trainee, self._settings, *item, is_dpo) for item in batch]
        passing, failing = [own[0] for own in groups], [own[1] for own in groups if is_dpo]
        verdicts = [extra for own in groups for extra in own[1 + is_dpo :]]
        likelihoods = self._likelihood([*passing, *failing, *verdicts])
        good, bad, replies = likelihoods.split([len(passing), len(failing), len(verdicts)])
        tokens = sum(own.scored for own in passing)
        # Per plan and not per token, so that many processes take the same step as one.
        loss: torch.Tensor = -(good.sum() + replies.sum()) / (_USUAL_TOKENS * len(batch))
        if is_dpo:
            # DPO alone only ranks two plans, and would leave a raw model unable to write either.
            with torch.no_grad(), self._lora.disable_adapter():
                was_good, was_bad = self._plain([*passing, *failing]).split(len(passing))
            margins = (good - was_good) - (bad - was_bad)
            loss = loss - nn.functional.logsigmoid(_DPO_BETA * margins).mean()
        return loss, -good.sum().item() / tokens
