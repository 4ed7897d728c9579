"""MM-IGLU's two models behind one interface: BART on text, and a VLM on pictures."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, Protocol

import torch
from transformers import AutoModelForSeq2SeqLM

from wary.errors import BadInputError
from wary.planning.adapter import add_lora, lora_weights
from wary.planning.conversation import LocalConversation
from wary.planning.likelihood import Answer, Likelihood
from wary.planning.pictures import PictureCache
from wary.planning.vlm import VisionLanguageModel
from wary.profile import PlannerSettings
from wary.support.device import choose_device, fastest_dtype
from wary.support.hub import load_text_model

_MAX_PROMPT_TOKENS, _MAX_QUESTION_TOKENS = 256, 40


@dataclass(frozen=True)
class Prompt:
    text: str
    image: Path | None = None


class Speaker(Protocol):
    weights: dict[str, Any]

    def log_likelihoods(self, pairs: Sequence[tuple[Prompt, str]]) -> torch.Tensor: ...

    def say(self, prompt: Prompt, but_not: str = "") -> str:
        """Greedily. With `but_not`, the answer starts with another token than that text."""
        ...


class TextSpeaker:
    def __init__(self, model: str, device: str, rank: int) -> None:
        from peft import LoraConfig, get_peft_model

        self._device = choose_device(device)
        self._tokenizer, network = load_text_model(
            AutoModelForSeq2SeqLM, model, "a text model", fastest_dtype(self._device)
        )
        lora = LoraConfig(r=rank, lora_alpha=2 * rank, target_modules="all-linear")
        get_peft_model(network.to(self._device), lora)
        self._network = network.eval()
        self.weights = {name: p for name, p in network.named_parameters() if ".lora_" in name}

    def _encoded(self, texts: Sequence[str]) -> Any:
        options = {
            "truncation": True,
            "max_length": _MAX_PROMPT_TOKENS,
            "split_special_tokens": True,
        }
        return self._tokenizer(list(texts), padding=True, return_tensors="pt", **options).to(
            self._device
        )

    def log_likelihoods(self, pairs: Sequence[tuple[Prompt, str]]) -> torch.Tensor:
        answers = self._encoded([answer for _, answer in pairs])
        labels = answers.input_ids.masked_fill(answers.attention_mask == 0, -100)
        logits = self._network(**self._encoded([p.text for p, _ in pairs]), labels=labels).logits
        losses = torch.nn.functional.cross_entropy(
            logits.float().transpose(1, 2), labels, reduction="none"
        )
        return -losses.sum(1)

    def say(self, prompt: Prompt, but_not: str = "") -> str:
        banned = [self._encoded([but_not]).input_ids[0, :2].tolist()] if but_not else None
        tokens = self._network.generate(
            **self._encoded([prompt.text]),
            max_new_tokens=_MAX_QUESTION_TOKENS,
            num_beams=1,
            do_sample=False,
            bad_words_ids=banned,
        )
        return str(self._tokenizer.decode(tokens[0], skip_special_tokens=True)).strip()


class PictureSpeaker:
    """With `layers`, only that many at the top of its language model learn."""

    def __init__(self, settings: PlannerSettings, rank: int, layers: int = 0) -> None:
        self._model = VisionLanguageModel(stock := settings.model_copy(update={"adapter": ""}))
        self._model.stay_trainable()
        add_lora(self._model.network, rank)
        for layer in self._model.decoder.layers[:-layers] if layers else ():
            layer.requires_grad_(False)
        weights = lora_weights(self._model.network).items()
        self.weights = {name: own for name, own in weights if own.requires_grad}
        self._picture = PictureCache(self._model, stock)
        self._likelihood = Likelihood(self._model, lambda paths: map(self._picture, paths))

    def _shown(self, prompt: Prompt) -> LocalConversation:
        if prompt.image is None:
            raise BadInputError("image: the multimodal clarifier needs one")
        return LocalConversation(
            self._model, cache(partial(self._picture, prompt.image)), prompt.text
        )

    def log_likelihoods(self, pairs: Sequence[tuple[Prompt, str]]) -> torch.Tensor:
        answers = []
        for prompt, text in pairs:
            tokens = (shown := self._shown(prompt)).ended(text)
            assert prompt.image
            answers.append(Answer(prompt.image, [*shown.prompt_tokens, *tokens], len(tokens)))
        return self._likelihood.forward(answers)

    def say(self, prompt: Prompt, but_not: str = "") -> str:
        shown, tokens = self._shown(prompt), list[int]()
        while len(tokens) < _MAX_QUESTION_TOKENS:
            logits = shown.logits_after(tokens)
            if but_not and not tokens:
                logits[shown.encode(but_not)[0]] = -float("inf")
            if (token := int(logits.argmax())) in shown.ending_tokens:
                break
            tokens.append(token)
        return shown.decode(tokens).strip()
