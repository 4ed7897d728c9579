"""Weights in training, with their optimiser's state and the losses so far. Nothing is pickled."""

import json
from collections.abc import Mapping
from pathlib import Path

import safetensors
import safetensors.torch
import torch

from wary._files import replacing

Weights = Mapping[str, torch.Tensor]


def save_checkpoint(
    weights: Weights, optimiser: torch.optim.AdamW, losses: list[float], path: Path
) -> None:
    tensors = {name: weight.detach().cpu() for name, weight in weights.items()}
    for name, weight in weights.items():
        tensors |= {f"{name}/{key}": own.cpu() for key, own in optimiser.state[weight].items()}
    with replacing(path) as scratch:
        safetensors.torch.save_file(tensors, scratch, {"losses": json.dumps(losses)})


def load_checkpoint(weights: Weights, optimiser: torch.optim.AdamW, path: Path) -> list[float]:
    """The loss of each step that has been made; none if there is no checkpoint."""
    if not path.exists():
        return []
    with safetensors.safe_open(path, "pt") as stored:
        for name, weight in weights.items():
            weight.data.copy_(stored.get_tensor(name))
            state = {"step": stored.get_tensor(f"{name}/step")}
            for key in ("exp_avg", "exp_avg_sq"):
                state[key] = stored.get_tensor(f"{name}/{key}").to(weight)
            optimiser.state[weight] = state
        return list(json.loads(stored.metadata()["losses"]))
