"""One picture and prompt before a local model, and the answers that may follow."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from wary.planning._chat import MARKS, Chat
from wary.planning._confidence import yes_no_confidence
from wary.support.images import Frame

Embeddings = NDArray[np.floating[Any]]
"""A picture as the language model gets it, one row for each image token."""


class Model(Protocol):
    chat: Chat

    def see(self, frame: Frame, checkpoint: Callable[[], None] = ...) -> Embeddings: ...

    def read(
        self, tokens: Sequence[int], known: int, picture: Embeddings | None, cache: Any
    ) -> tuple[NDArray[np.float32], Any]:
        """The next token's logits, and the new cache. The old one starts with `known` tokens."""


@dataclass
class Memory:
    """The attention cache, and the tokens that it holds. It belongs to one picture."""

    cache: Any = None
    tokens: list[int] = field(default_factory=list)


class LocalConversation:
    """Keeps the attention cache, so the prompt is read once for the plan and its confidence.

    `picture` is called only when the model has to run. With none, the prompt is text alone.
    """

    def __init__(
        self,
        model: Model,
        picture: Callable[[], Embeddings] | None,
        prompt: str,
        checkpoint: Callable[[], None] = lambda: None,
        memory: Memory | None = None,
    ) -> None:
        self._model, self._picture, self._checkpoint = model, picture, checkpoint
        self._chat = chat = model.chat
        self._opening = chat.rendered(chat.as_text(prompt))
        self._opening_length = len(chat.encode(self._opening))
        self.prompt_tokens = chat.tokens_of(self._opening, with_picture=picture is not None)
        self._memory = memory or Memory()
        # The end of a turn is a control token too, and no other belongs in a plan.
        self.ending_tokens = frozenset(chat.control_tokens)

    def _tokens(self, continuation: str) -> list[int]:
        return self._chat.encode(self._opening + continuation)[self._opening_length :]

    def encode(self, answer: str) -> list[int]:
        return self._tokens(f" {self._chat.as_text(answer)}")

    def decode(self, tokens: Sequence[int]) -> str:
        return self._chat.decode(tokens)

    def logits_after(self, tokens: Sequence[int]) -> NDArray[np.float32]:
        self._checkpoint()
        memory, wanted = self._memory, [*self.prompt_tokens, *tokens]
        picture = self._picture() if self._picture else None
        known = len(os.path.commonprefix([memory.tokens, wanted[:-1]]))  # noqa: RUF071
        # A pass that fails leaves the cache half written.
        cache, memory.cache, memory.tokens = memory.cache, None, []
        logits, memory.cache = self._model.read(wanted, known, picture, cache)
        memory.tokens = wanted
        return logits

    def ended(self, answer: str) -> list[int]:
        """The answer with the token that ends a turn. LLaVA's template leaves that one out."""
        tokens = self.encode(answer)
        after = self.asked(answer, "")[len(tokens) :]
        return [*tokens, after[0] if after[0] in self.ending_tokens else self._chat.end_token]

    def asked(self, answer: str, question: str, reply: str = "") -> list[int]:
        """The answer, and a question about it."""
        follow_up = self._chat.rendered("", MARKS[1], question).partition(MARKS[1])[2]
        text = f" {self._chat.as_text(answer)}{follow_up}"
        return self._tokens(f"{text} {reply}" if reply else text)

    def confidence(self, answer: str, question: str) -> float | None:
        logits = self.logits_after(self.asked(answer, question))
        chances = np.exp(logits - np.logaddexp.reduce(logits.astype(float)))
        spelt = self._chat.answer_tokens.items()
        return yes_no_confidence((token, float(chances[number])) for number, token in spelt)
