"""Marks a detector's backbone and feed-forward layers for 8-bit arithmetic.

The marks are fake-quantise operations: PyTorch simulates them and OpenVINO turns them into integer
kernels. The activations' ranges are measured once and stored, so every machine builds the same
network from the published float weights, and one calibration fits them all.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn.utils import parametrize

from wary.errors import BadInputError
from wary.support.openvino import WEIGHT_LIMIT

Ranges = Mapping[str, tuple[float, float]]


def _points(model: nn.Module) -> Iterator[tuple[str, nn.Module, bool]]:
    """Each place to quantise: a name that outlasts renamed modules, the module, and if on input."""
    modules = list(model.named_modules())
    outputs = [
        module
        for name, module in modules
        if "backbone" in name
        and (isinstance(module, nn.ReLU | nn.MaxPool2d) or name.endswith("downsample"))
    ]
    for number, module in enumerate(outputs):
        yield f"backbone_{number}", module, False
    linear = [m for name, m in modules if isinstance(m, nn.Linear) and name[-3:] in ("fc1", "fc2")]
    for number, module in enumerate(linear):
        yield f"feed_forward_{number}", module, True


def _attach(module: nn.Module, on_input: bool, change: Any) -> Any:
    if on_input:
        return module.register_forward_pre_hook(lambda _, inputs: (change(inputs[0]),))
    return module.register_forward_hook(lambda _, __, output: change(output))


def measure_ranges(model: nn.Module, batches: Iterable[torch.Tensor]) -> Ranges:
    """The mean, over the batches, of each activation's least and greatest value."""
    extremes = defaultdict(list)

    def note(name: str, values: torch.Tensor) -> torch.Tensor:
        extremes[name].append((float(values.min()), float(values.max())))
        return values

    hooks = [_attach(m, on_input, partial(note, name)) for name, m, on_input in _points(model)]
    with torch.inference_mode():
        for batch in batches:
            model(batch)
    for hook in hooks:
        hook.remove()
    means = {name: np.mean(pairs, axis=0).round(4) for name, pairs in extremes.items()}
    return {name: (float(low), float(high)) for name, (low, high) in means.items()}


class _RoundedWeights(nn.Module):
    scale: torch.Tensor
    zero: torch.Tensor

    def __init__(self, weight: torch.Tensor) -> None:
        super().__init__()
        largest = weight.detach().abs().flatten(1).amax(1).clamp_min(1e-9)
        self.register_buffer("scale", largest / WEIGHT_LIMIT)
        self.register_buffer("zero", torch.zeros(len(weight), dtype=torch.int32))

    def forward(self, weight: torch.Tensor) -> torch.Tensor:
        return torch.fake_quantize_per_channel_affine(weight, self.scale, self.zero, 0, -127, 127)


def _rounded(low: float, high: float, values: torch.Tensor) -> torch.Tensor:
    if low >= 0:
        return torch.fake_quantize_per_tensor_affine(values, high / 255, 0, 0, 255)
    return torch.fake_quantize_per_tensor_affine(values, max(-low, high) / 127, 0, -128, 127)


def quantise(model: nn.Module, ranges: Ranges) -> None:
    points = list(_points(model))
    if {name for name, _, _ in points} != set(ranges):
        raise BadInputError("perception.int8_ranges does not fit the detector's layers")
    for name, module, on_input in points:
        _attach(module, on_input, partial(_rounded, *ranges[name]))
    convolutions = [
        module
        for name, module in model.named_modules()
        if isinstance(module, nn.Conv2d) and "backbone" in name and module.in_channels > 3
    ]
    for module in [*convolutions, *(module for _, module, on_input in points if on_input)]:
        weight = module.get_parameter("weight")
        parametrize.register_parametrization(module, "weight", _RoundedWeights(weight))
