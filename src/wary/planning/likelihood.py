"""How likely a local model finds given answers, with gradients for training."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import nn

from wary.planning.conversation import Embeddings
from wary.planning.vlm import VisionLanguageModel


@dataclass(frozen=True)
class Answer:
    """A prompt and its answer, which is the last `scored` of the tokens."""

    picture: Path
    tokens: list[int]
    scored: int


class Likelihood(nn.Module):
    """The log-likelihood of each sequence's scored tokens."""

    def __init__(self, model: VisionLanguageModel, picture: Callable[[Path], Embeddings]) -> None:
        super().__init__()
        self._model, self._picture, self.decoder = model, picture, model.decoder

    def forward(self, sequences: Sequence[Answer]) -> torch.Tensor:
        model = self._model
        rows = [model.embedded(s.tokens[:-1], self._picture(s.picture)) for s in sequences]
        # Padding comes last, where causal attention never looks.
        padded = nn.utils.rnn.pad_sequence(rows, batch_first=True)
        hidden = self.decoder(inputs_embeds=padded, use_cache=False)[0]
        states = [
            h[len(r) - s.scored : len(r)] for h, r, s in zip(hidden, rows, sequences, strict=True)
        ]
        logits = model.network.get_output_embeddings()(torch.cat(states)).float()
        wanted = torch.tensor([t for s in sequences for t in s.tokens[-s.scored :]])
        losses = nn.functional.cross_entropy(logits, wanted.to(logits.device), reduction="none")
        return -torch.stack([part.sum() for part in losses.split([s.scored for s in sequences])])
