"""The signal reader as a torch module: small enough to train on a CPU, and to run on each box."""

import torch
from torch import nn

from wary.perception.signal_crops import ALL_FACES, CROP_PX
from wary.support.tensors import Tensors

# Each layer's channels and stride.
_LAYERS = ((24, 2), (40, 2), (40, 1), (72, 2), (72, 1), (96, 2))
_HIDDEN = 160


class SignalNetwork(nn.Module):
    """Its box is the centre's shift and the logarithm of the size, in sides of the given box."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self._outputs = classes, len(ALL_FACES), 4
        layers, channels, side_px = list[nn.Module](), 3, CROP_PX
        for wider, stride in _LAYERS:
            kernel_px = 3 if layers else 5
            convolution = nn.Conv2d(channels, wider, kernel_px, stride, kernel_px // 2, bias=False)
            layers += [convolution, nn.BatchNorm2d(wider), nn.ReLU(inplace=True)]
            channels, side_px = wider, side_px // stride
        hidden = nn.Linear(channels * side_px**2, _HIDDEN)
        outputs = nn.Linear(_HIDDEN, sum(self._outputs))
        self.layers = nn.Sequential(*layers, nn.Flatten(), hidden, nn.ReLU(), outputs)

    @classmethod
    def of(cls, layers: Tensors, classes: int) -> "SignalNetwork":
        network = cls(classes)
        network.load_state_dict({name: torch.tensor(own) for name, own in layers.items()})
        return network

    def forward(self, pixels: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return tuple(self.layers(pixels).split(self._outputs, dim=1))
