"""Trains the connector on cached embeddings, so that no picture is encoded twice.

The connector is linear, so a low-rank change to what it gives is a LoRA change to its weights.
"""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import nn

from wary.domain import Domain
from wary.planning.adapter import LORA_SCALE
from wary.planning.conversation import Embeddings
from wary.planning.vlm import VisionLanguageModel
from wary.refine.pool import Picture
from wary.scene import State
from wary.support.files import digest

_STEPS, _STIFFNESS, _SHRINKAGE = 200, 0.005, 0.1
# A token that shows a fact gets this much of the fact's word, against its own length.
_LOUDNESS = 2.5
# With parameters of this size, the LoRA weights' learning rate suits them too.
_PARAMETER_SIZE = 0.3
_FOLDS = 5


def _probes(tokens: torch.Tensor, holds: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    """For each fact a direction, in which some token stands out if the fact holds, and else none.

    `tokens` are pictures by tokens by channels, and `holds` pictures by facts. The token that
    stands out most has a value of 1 on average.
    """
    flat = tokens.flatten(0, 1)
    mean = flat.mean(0)
    spreads, axes = torch.linalg.eigh(torch.cov(flat.T))
    whitening = axes * (spreads + _SHRINKAGE * spreads.mean()).rsqrt()
    # The connector has no bias, so the usual token is left at zero by being square to the probe.
    centre = nn.functional.normalize(mean @ whitening, dim=0)
    whitening = whitening - torch.outer(whitening @ centre, centre)
    white = tokens @ whitening
    shares = weights[:, None] * torch.stack([~holds, holds])
    balance = (shares / shares.sum(1, keepdim=True).clamp_min(1e-9)).sum(0)
    probe = torch.zeros(white.shape[2], holds.shape[1], requires_grad=True)
    bias = torch.zeros(holds.shape[1], requires_grad=True)
    optimiser = torch.optim.Adam([probe], 0.02)
    optimiser.add_param_group({"params": [bias], "lr": 0.2})
    for _ in range(_STEPS):
        logits = (white @ probe).logsumexp(1) + bias
        losses = nn.functional.binary_cross_entropy_with_logits(
            logits, holds.float(), reduction="none"
        )
        optimiser.zero_grad()
        ((balance * losses).sum() + _STIFFNESS * probe.square().sum()).backward()
        optimiser.step()
    peaks = ((white @ probe).amax(1) * holds).sum(0) / holds.sum(0).clamp_min(1)
    found: torch.Tensor = whitening @ probe * holds.any(0) / peaks.clamp_min(1e-3)
    return found.detach()


class Connector(nn.Module):
    """It adds a vector to each token that shows a fact, which starts out as the fact's word.

    From nothing, the language model's loss would take many times the steps to find those tokens.
    A picture that is learnt from gets probes that were fitted without its group. They are as unsure
    of it as they will be of a new place, so the language model learns how little is enough.
    """

    def __init__(
        self,
        model: VisionLanguageModel,
        picture: Callable[[Path], Embeddings],
        domain: Domain,
        pictures: Mapping[Picture, float],
        rank: int,
    ) -> None:
        super().__init__()
        self._model, self._picture = model, picture
        tokens = self._cached([own.path for own in pictures])
        holds = {n: [p.scene.facts[n] == State.PRESENT for p in pictures] for n in domain.facts}
        facts = sorted(holds, key=lambda name: not 0 < sum(holds[name]) < len(pictures))[:rank]
        shown, weights = (
            torch.tensor([holds[n] for n in facts]).T,
            torch.tensor([*pictures.values()]),
        )
        groups = sorted({own.group for own in pictures}, key=digest)
        folds = torch.tensor([groups.index(own.group) % _FOLDS for own in pictures])
        self._down, self._without = _probes(tokens, shown, weights), dict[Path, torch.Tensor]()
        for fold in range(min(len(groups), _FOLDS)) if groups[1:] else ():
            down = _probes(*(own[folds != fold] for own in (tokens, shown, weights)))
            self._without |= {
                p.path: down for p, own in zip(pictures, folds, strict=True) if own == fold
            }
        length, width = float(tokens.norm(dim=2).mean()), tokens.shape[2]
        self._up_size = length / width**0.5 / _PARAMETER_SIZE
        up = _LOUDNESS * length * self._words(domain, facts) / self._up_size
        self.up = nn.Parameter(up.to(model.network.device))

    def _words(self, domain: Domain, facts: Sequence[str]) -> torch.Tensor:
        """The direction of each fact's own word, less what all words have in common."""
        table = self._model.network.get_input_embeddings().weight.detach().float().cpu()
        own = [domain.facts[name] for name in facts]
        words = [(*fact.adjectives, *fact.nouns, fact.says)[0] for fact in own]
        spelt = [table[self._model.chat.encode(f" {word}")].mean(0) for word in words]
        return nn.functional.normalize(torch.stack(spelt) - table.mean(0))

    def _cached(self, paths: Sequence[Path]) -> torch.Tensor:
        return torch.stack([torch.from_numpy(self._picture(path)).float() for path in paths])

    def forward(self, paths: Sequence[Path]) -> torch.Tensor:
        tokens = self._cached(paths).to(self.up.device)
        downs = torch.stack([self._without.get(path, self._down) for path in paths]).to(tokens)
        added: torch.Tensor = tokens @ downs @ self.up * self._up_size
        return tokens + added

    def embeddings(self, path: Path) -> Embeddings:
        with torch.no_grad():
            return self.forward([path])[0].cpu().numpy()

    def fold_into(self, layer: Any) -> None:
        """`layer` is the model's own connector, with LoRA weights that are still unused."""
        base, count = layer.base_layer.weight.float(), len(self.up)
        down, up = self._down.to(base).T @ base, self.up.T * self._up_size / LORA_SCALE
        # Both halves are stored in 16 bits, which keep most if they are of one size.
        even = (up.square().mean() / down.square().mean().clamp_min(1e-12)) ** 0.25
        layer.lora_A["default"].weight.data[:count] = down * even
        layer.lora_B["default"].weight.data[:, :count] = up / even
