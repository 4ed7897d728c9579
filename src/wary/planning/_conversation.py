"""One picture and prompt before a local model, and the answers that may follow."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from wary.planning._confidence import yes_no_confidence
from wary.planning._vlm import VisionLanguageModel

# Stands for the answer while the chat template is filled in.
_ANSWER_MARK = "\ue000"


@dataclass
class Memory:
    """The attention cache, and the tokens that it holds. It belongs to one picture."""

    cache: Any = None
    tokens: list[int] = field(default_factory=list)


class TransformersConversation:
    """Keeps the attention cache, so the prompt is read once for the plan and its confidence.

    `picture` is called only when the model has to run.
    """

    def __init__(
        self,
        model: VisionLanguageModel,
        picture: Callable[[], torch.Tensor],
        prompt: str,
        checkpoint: Callable[[], None] = lambda: None,
        memory: Memory | None = None,
    ) -> None:
        self._model, self._picture, self._checkpoint = model, picture, checkpoint
        self._prompt = model.as_text(prompt)
        self._opening = model.rendered(self._prompt)
        self.prompt_tokens = model.tokens_of(self._opening)
        self._memory = memory or Memory()
        # The end of a turn is a control token too, and no other belongs in a plan.
        self.ending_tokens = frozenset(model.tokenizer.added_tokens_decoder)

    def _tokens(self, continuation: str) -> list[int]:
        opening, whole = self._model.tokenizer(
            [self._opening, self._opening + continuation]
        ).input_ids
        return list(whole[len(opening) :])

    def encode(self, answer: str) -> list[int]:
        return self._tokens(f" {self._model.as_text(answer)}")

    def decode(self, tokens: Sequence[int]) -> str:
        return str(self._model.tokenizer.decode(list(tokens)))

    def logits_after(self, tokens: Sequence[int]) -> NDArray[np.float32]:
        self._checkpoint()
        model, memory, wanted = self._model, self._memory, [*self.prompt_tokens, *tokens]
        picture = self._picture()
        kept = len(os.path.commonprefix([memory.tokens, wanted[:-1]]))  # noqa: RUF071
        cache, surplus = memory.cache, len(memory.tokens) - kept
        memory.cache, memory.tokens = None, []  # A pass that fails leaves the cache half written.
        if surplus:
            cache.crop(-surplus)
        embeddings = model.embedded(wanted[kept:], picture)
        with torch.inference_mode():
            output = model.decoder(
                inputs_embeds=embeddings[None], use_cache=True, **{model.cache_name: cache}
            )
            logits = model.network.get_output_embeddings()(output[0][0, -1])
        memory.cache, memory.tokens = output.get("cache") or output["past_key_values"], wanted
        return np.asarray(logits.float().cpu().numpy())

    def ended(self, answer: str) -> list[int]:
        """The answer with the token that ends a turn. LLaVA's template leaves that one out."""
        tokens = self.encode(answer)
        after = self.asked(answer, "")[len(tokens) :]
        is_marked = after[0] in self.ending_tokens
        return [*tokens, after[0] if is_marked else self._model.tokenizer.eos_token_id]

    def asked(self, answer: str, question: str, reply: str = "") -> list[int]:
        """The answer, and a question about it."""
        follow_up = self._model.rendered(self._prompt, _ANSWER_MARK, question)
        text = f" {self._model.as_text(answer)}{follow_up.rpartition(_ANSWER_MARK)[2]}"
        return self._tokens(f"{text} {reply}" if reply else text)

    def confidence(self, answer: str, question: str) -> float | None:
        chances = torch.from_numpy(self.logits_after(self.asked(answer, question))).softmax(0)
        spelt = self._model.answer_tokens.items()
        return yes_no_confidence((token, float(chances[number])) for number, token in spelt)
