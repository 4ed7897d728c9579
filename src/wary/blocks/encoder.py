"""A text encoder with LoRA weights, whose chance of asking is blended with the linear model's."""

import random
from collections.abc import Sequence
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
from wary.support.device import choose_device
from wary.support.fitting import fit
from wary.support.hub import load_text_model, model_id
from wary.support.schema import Section, check_made_for, validate
from wary.support.tensors import load_tensors, save_tensors

FORMAT = 1
_BATCH, _MAX_TOKENS, _SUREST = 32, 160, 1e-4


class EncoderRecipe(Section):
    base: str = "FacebookAI/roberta-base"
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
        lora = LoraConfig(
            task_type="SEQ_CLS",
            r=recipe.rank,
            lora_alpha=2 * recipe.rank,
            target_modules="all-linear",
        )
        self._network = get_peft_model(network, lora).to(self._device).eval()
        named = self._network.get_base_model().named_parameters()
        self._weights = {name: own for name, own in named if own.requires_grad}

    def _logits(self, texts: Sequence[str]) -> torch.Tensor:
        options = {"truncation": True, "max_length": _MAX_TOKENS, "split_special_tokens": True}
        tokens = self._tokenizer(list(texts), padding=True, return_tensors="pt", **options)
        with torch.autocast("cuda", torch.bfloat16, enabled=self._device.type == "cuda"):
            logits: torch.Tensor = self._network(**tokens.to(self._device)).logits
        return logits[:, 0].float()

    def logits(self, rows: Sequence[Row]) -> NDArray[np.float32]:
        texts = [encoder_prompt(row) for row in rows]
        with torch.no_grad():
            parts = [self._logits(texts[at : at + _BATCH]) for at in range(0, len(texts), _BATCH)]
        return torch.cat(parts).cpu().numpy()

    def learn(self, rows: Sequence[Row], checkpoint: Path) -> None:
        rng, texts = random.Random(0), [encoder_prompt(row) for row in rows]
        order = [
            n for _ in range(self.recipe.epochs) for n in rng.sample(range(len(rows)), len(rows))
        ]
        batches = [order[at : at + _BATCH] for at in range(0, len(order), _BATCH)]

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
        weights = {name: own.detach().half().cpu().numpy() for name, own in self._weights.items()}
        save_tensors(weights, about | {"blend": blend.model_dump()}, path)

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
        for name, weight in encoder._weights.items():
            weight.data.copy_(torch.from_numpy(tensors[name].copy()))
        return encoder, validate(Blend, about["blend"], path)
