"""A text encoder with LoRA weights, whose chance of asking is blended with the linear model's."""

import copy
import random
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import Field
from scipy.special import expit, logit
from transformers import AutoModelForSequenceClassification

from wary.blocks._prompts import encoder_prompt
from wary.blocks.data import Row
from wary.errors import BadInputError
from wary.support.device import choose_device
from wary.support.fitting import arrays_of, assign, fit
from wary.support.hub import load_text_model, model_id
from wary.support.schema import Section, check_made_for, validate
from wary.support.tensors import load_tensors, save_tensors

FORMAT = 1
_BATCH, _MAX_TOKENS, _SUREST = 32, 160, 1e-4


class EncoderRecipe(Section):
    """With `layers`, only that many at the top learn, and the others read each text once."""

    base: str = "FacebookAI/roberta-base"
    layers: int = Field(default=0, ge=0)
    rank: int = Field(default=8, gt=0, le=256)
    epochs: int = Field(default=4, gt=0)
    learning_rate: float = Field(default=4e-4, gt=0)


class Blend(Section):
    """`share` is the encoder's, in logits. `ambiguous` is as in the linear model."""

    share: float
    threshold: float = 0.5
    ambiguous: tuple[float, ...] = ()

    def of(self, encoder_logits: Any, linear_chances: Any) -> Any:
        linear = logit(np.clip(linear_chances, _SUREST, 1 - _SUREST))
        return expit(self.share * encoder_logits + (1 - self.share) * linear)


def _of_like_length(numbers: Iterable[int], texts: Sequence[str]) -> list[list[int]]:
    """In batches, so that little is padding."""
    order = sorted(numbers, key=lambda number: len(texts[number]) // 20)
    return [order[at : at + _BATCH] for at in range(0, len(order), _BATCH)]


class _Given(torch.nn.Module):
    """Stands where the embeddings were, and passes on what the frozen layers have made."""

    def forward(self, inputs_embeds: torch.Tensor, **_: Any) -> torch.Tensor:
        return inputs_embeds


def _take_bottom(network: Any, recipe: EncoderRecipe) -> Any:
    """Leaves the network its top layers."""
    body = network.base_model
    layers = getattr(getattr(body, "encoder", None), "layer", ())
    if recipe.layers >= len(layers):
        raise BadInputError(f"--layers: {recipe.base} has only {len(layers)} that can be split off")
    bottom = copy.deepcopy(body)
    bottom.encoder.layer = bottom.encoder.layer[: -recipe.layers]
    body.embeddings, body.encoder.layer = _Given(), layers[-recipe.layers :]
    return bottom


class Encoder:
    def __init__(self, recipe: EncoderRecipe, device: str) -> None:
        from peft import LoraConfig, get_peft_model

        torch.manual_seed(0)
        self.recipe, self._device = recipe, choose_device(device)
        self._tokenizer, network = load_text_model(
            AutoModelForSequenceClassification,
            recipe.base,
            "an encoder",
            torch.float32,
            num_labels=1,
        )
        self._bottom = (
            _take_bottom(network, recipe).to(self._device).eval() if recipe.layers else None
        )
        self._read: dict[str, torch.Tensor] = {}
        lora = LoraConfig(
            task_type="SEQ_CLS",
            r=recipe.rank,
            lora_alpha=2 * recipe.rank,
            target_modules="all-linear",
        )
        self._network = get_peft_model(network, lora).to(self._device).eval()
        named = self._network.get_base_model().named_parameters()
        self._weights = {name: own for name, own in named if own.requires_grad}
        self._untrained = arrays_of(self._weights, "float32")

    def _tokens(self, texts: Sequence[str]) -> Any:
        options = {"truncation": True, "max_length": _MAX_TOKENS, "split_special_tokens": True}
        tokens = self._tokenizer(list(texts), padding=True, return_tensors="pt", **options)
        return tokens.to(self._device)

    def _inputs(self, texts: Sequence[str]) -> Any:
        if self._bottom is None:
            return self._tokens(texts)
        if unread := [text for text in texts if text not in self._read]:
            with torch.no_grad():
                states = self._bottom(**(tokens := self._tokens(unread))).last_hidden_state
            for text, own, mask in zip(unread, states, tokens.attention_mask, strict=True):
                self._read[text] = own[mask.bool()].half()
        read, pad = [self._read[text] for text in texts], torch.nn.utils.rnn.pad_sequence
        mask = pad([own.new_ones(len(own)) for own in read], batch_first=True).long()
        return {"inputs_embeds": pad(read, batch_first=True).float(), "attention_mask": mask}

    def _logits(self, texts: Sequence[str]) -> torch.Tensor:
        with torch.autocast("cuda", torch.bfloat16, enabled=self._device.type == "cuda"):
            logits: torch.Tensor = self._network(**self._inputs(texts)).logits
        return logits[:, 0].float()

    def logits(self, rows: Sequence[Row]) -> NDArray[np.float32]:
        texts, logits = [encoder_prompt(row) for row in rows], np.zeros(len(rows), np.float32)
        with torch.no_grad():
            for batch in _of_like_length(range(len(rows)), texts):
                logits[batch] = self._logits([texts[n] for n in batch]).cpu().numpy()
        self._read = self._read if len(rows) > 1 else {}  # In use, no command comes twice.
        return logits

    def learn(self, rows: Sequence[Row], checkpoint: Path) -> None:
        """From the start, whatever it has learned before."""
        rng, texts, batches = random.Random(0), [encoder_prompt(row) for row in rows], []
        for _ in range(self.recipe.epochs):
            own = _of_like_length(rng.sample(range(len(rows)), len(rows)), texts)
            batches += rng.sample(own, len(own))
        assign(self._weights, self._untrained)

        def loss_at(step: int) -> list[tuple[torch.Tensor, float]]:
            logits = self._logits([texts[n] for n in batches[step]])
            asks = logits.new_tensor([bool(rows[n].ask) for n in batches[step]])
            loss = torch.nn.functional.binary_cross_entropy_with_logits(logits, asks)
            return [(loss, loss.item())]

        self._network.train()
        fit(self._weights, loss_at, len(batches), self.recipe.learning_rate, checkpoint)
        self._network.eval()

    def save(self, blend: Blend, linear_digest: str, path: Path) -> None:
        about: dict[str, Any] = {"format": FORMAT, "encoder": self.recipe.model_dump()}
        about["made_for"] = {"model": model_id(self.recipe.base), "linear": linear_digest}
        save_tensors(arrays_of(self._weights), about | {"blend": blend.model_dump()}, path)

    @classmethod
    def load(cls, path: Path, linear_digest: str, device: str) -> tuple["Encoder", Blend] | None:
        """None if it was blended with another linear model."""
        tensors, about = load_tensors(path, "an encoder", "encoder", FORMAT)
        if about["made_for"].get("linear") != linear_digest:
            return None
        recipe = validate(EncoderRecipe, about["encoder"], path)
        wanted = {"model": model_id(recipe.base)}
        check_made_for(about["made_for"], wanted, path, "wary train clarifier --kind encoder")
        encoder = cls(recipe, device)
        assign(encoder._weights, tensors)
        return encoder, validate(Blend, about["blend"], path)
