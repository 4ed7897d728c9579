"""Fits the reader's network to patches."""

import math
import random
from collections import defaultdict
from collections.abc import Sequence

import torch
from torch.nn import functional
from tqdm import trange

from wary.perception.signal_crops import planes_of
from wary.perception.signal_network import SignalNetwork
from wary.sim.signal_views import SHOWS
from wary.support.tensors import Tensors
from wary.training.signals._crops import Crop, crop_of
from wary.training.signals._patches import Patch

_BATCH, _LEARNING_RATE = 96, 3e-3
# Most lights whose face has no label are round.
_ROUND_WEIGHT = 0.25
_FIT_WEIGHT = 3.0


def _among(logits: torch.Tensor, allowed: torch.Tensor) -> torch.Tensor:
    """The cross entropy of a label that allows several classes."""
    return logits.logsumexp(1) - logits.masked_fill(~allowed, -1e4).logsumexp(1)


def _losses(network: SignalNetwork, crops: Sequence[Crop]) -> torch.Tensor:
    pixels = torch.from_numpy(planes_of([own.pixels for own in crops]))
    shows, faces, fits = network(pixels.contiguous(memory_format=torch.channels_last))
    true_shows, true_faces, true_fits = (
        torch.tensor([getattr(own, name) for own in crops]) for name in ("shows", "faces", "fit")
    )
    is_unlabelled = true_faces[:, :-1].all(1) & ~true_faces[:, -1]
    losses = _among(shows, true_shows) + _among(faces, true_faces)
    losses = losses - _ROUND_WEIGHT * is_unlabelled * faces.log_softmax(1)[:, 0]
    misfits = functional.smooth_l1_loss(fits, true_fits.nan_to_num(), reduction="none", beta=0.1)
    return torch.add(losses, (misfits * true_fits.isfinite()).mean(1), alpha=_FIT_WEIGHT)


def fit_reader(
    pools: Sequence[tuple[Sequence[Patch], float]], steps: int, start: Tensors | None = None
) -> Tensors:
    """Each pool comes with its share of a batch. From a `start`, it takes smaller steps."""
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    network = SignalNetwork.of(start, len(SHOWS)) if start else SignalNetwork(len(SHOWS))
    rng, rate = random.Random(steps), _LEARNING_RATE / (4 if start else 1)
    network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, steps, pct_start=0.1)
    patches, shares = zip(*(pool for pool in pools if pool[0]), strict=True)
    last_losses = defaultdict[Patch, float](lambda: math.inf)
    for _ in (progress := trange(steps, desc="training the signal reader", unit="step")):
        # Of two patches, the one that was read worse: most of what is no signal is easy.
        pairs = (rng.choices(own, k=2) for own in rng.choices(patches, shares, k=_BATCH))
        chosen = [max(pair, key=last_losses.__getitem__) for pair in pairs]
        losses = _losses(network, [crop_of(own, rng) for own in chosen])
        last_losses.update(zip(chosen, losses.tolist(), strict=True))
        optimiser.zero_grad()
        (loss := losses.mean()).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimiser.step()
        schedule.step()
        progress.set_postfix(loss=f"{loss.item():.2f}", refresh=False)
    return {name: own.numpy() for name, own in network.state_dict().items()}
