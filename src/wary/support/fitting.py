"""The loop that trains LoRA weights. It resumes from a checkpoint, in which nothing is pickled."""

import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from statistics import fmean

import safetensors
import safetensors.torch
import torch
from tqdm import tqdm

from wary.support.files import replacing
from wary.support.tensors import Tensors

Weights = Mapping[str, torch.Tensor]

_CHECKPOINT_STEPS = 20
_WARM_UP_SHARE = 0.05


def arrays_of(weights: Weights, kind: str = "float16") -> Tensors:
    return {name: own.detach().float().cpu().numpy().astype(kind) for name, own in weights.items()}


def assign(weights: Weights, arrays: Tensors) -> None:
    for name, weight in weights.items():
        weight.data.copy_(torch.tensor(arrays[name]))


def fit(
    weights: Weights,
    loss_at: Callable[[int], Iterable[tuple[torch.Tensor, float]]],
    steps: int,
    learning_rate: float,
    checkpoint: Path,
    after_step: Callable[[int, int], None] = lambda *_: None,
    is_main_process: bool = True,
) -> list[float]:
    """`loss_at` gives a step's loss in parts, each with a figure. Their means are returned."""
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=0.0)
    losses = _load(weights, optimiser, checkpoint)
    first, quiet = len(losses), not is_main_process
    for step in tqdm(range(first, steps), "fine-tuning", steps, initial=first, disable=quiet):
        warmth = min((step + 1) / (_WARM_UP_SHARE * steps), 1 - step / steps, 1.0)
        for group in optimiser.param_groups:
            group["lr"] = learning_rate * warmth
        noted = []
        for loss, figure in loss_at(step):
            loss.backward()
            noted.append(figure)
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        losses.append(round(fmean(noted), 5))
        after_step(step + 1, steps)
        if is_main_process and ((step + 1) % _CHECKPOINT_STEPS == 0 or step + 1 == steps):
            _save(weights, optimiser, losses, checkpoint)
    return losses


def _save(weights: Weights, optimiser: torch.optim.AdamW, losses: list[float], path: Path) -> None:
    tensors = {name: weight.detach().cpu() for name, weight in weights.items()}
    for name, weight in weights.items():
        tensors |= {f"{name}/{key}": own.cpu() for key, own in optimiser.state[weight].items()}
    with replacing(path) as scratch:
        safetensors.torch.save_file(tensors, scratch, {"losses": json.dumps(losses)})


def _load(weights: Weights, optimiser: torch.optim.AdamW, path: Path) -> list[float]:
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
