"""How likely a local model finds given answers, with gradients for training."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import torch
from torch import nn

from wary.planning.conversation import Embeddings
from wary.planning.vlm import VisionLanguageModel

Eye = Callable[[Sequence[Path]], Iterable[Embeddings | torch.Tensor]]


@dataclass(frozen=True)
class Answer:
    """A prompt and its answer, which is the last `scored` of the tokens."""

    picture: Path | None
    tokens: list[int]
    scored: int


@dataclass
class _Tree:
    """Sequences about one picture, with the beginnings that they share held once."""

    tokens: list[int] = field(default_factory=list)
    places: list[int] = field(default_factory=list)
    paths: list[list[int]] = field(default_factory=list)
    _children: dict[tuple[int, int], int] = field(default_factory=dict)

    def add(self, tokens: Sequence[int]) -> list[int]:
        path = [-1]
        for place, token in enumerate(tokens):
            path.append(self._children.setdefault((path[-1], token), len(self.tokens)))
            if path[-1] == len(self.tokens):
                self.tokens.append(token)
                self.places.append(place)
        self.paths.append(path[1:])
        return path[1:]

    def sight(self, size: int) -> torch.Tensor:
        """Which token sees which. Padding sees itself alone."""
        sees = torch.eye(size, dtype=torch.bool)
        for path in map(torch.tensor, self.paths):
            sees[path[:, None], path] = torch.ones(len(path), len(path), dtype=torch.bool).tril()
        return sees


class Likelihood(nn.Module):
    """The log-likelihood of each sequence's scored tokens."""

    def __init__(self, model: VisionLanguageModel, eye: Eye = lambda _: ()) -> None:
        super().__init__()
        self._model, self.eye, self.decoder = model, eye, model.decoder

    def forward(self, sequences: Sequence[Answer]) -> torch.Tensor:
        model, trees, scored = self._model, dict[Path | int, _Tree](), list[tuple[int, int]]()
        for number, own in enumerate(sequences):
            path = trees.setdefault(key := own.picture or number, _Tree()).add(own.tokens[:-1])
            scored += itertools.product([list(trees).index(key)], path[-own.scored :])
        paths = [key for key in trees if isinstance(key, Path)]
        seen: dict[object, Embeddings | torch.Tensor] = dict(
            zip(paths, self.eye(paths), strict=True)
        )
        pad = partial(nn.utils.rnn.pad_sequence, batch_first=True)
        rows = pad([model.embedded(own.tokens, seen.get(key)) for key, own in trees.items()])
        places = pad([torch.tensor(own.places) for own in trees.values()]).to(rows.device)
        sees = torch.stack([own.sight(rows.shape[1]) for own in trees.values()]).to(rows.device)
        mask = torch.where(sees, 0, torch.finfo(rows.dtype).min).to(rows.dtype)[:, None]
        hidden = self.decoder(
            inputs_embeds=rows, attention_mask=mask, position_ids=places, use_cache=False
        )[0]
        numbers, ats = torch.tensor(scored, device=hidden.device).T
        logits = model.network.get_output_embeddings()(hidden[numbers, ats]).float()
        wanted = torch.tensor([t for s in sequences for t in s.tokens[-s.scored :]])
        losses = nn.functional.cross_entropy(logits, wanted.to(logits.device), reduction="none")
        return -torch.stack([part.sum() for part in losses.split([s.scored for s in sequences])])
