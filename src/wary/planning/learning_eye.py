"""SmolVLM's way from pixels to embeddings, with gradients all along it."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import torch
from torch import nn
from torchvision.transforms import v2

from wary.planning._chat import PADDING, pixels_of
from wary.planning.vlm import VisionLanguageModel
from wary.support.images import read_image

_KEPT_PICTURES = 2048
# Mild, since a lamp's hue and a thing's size decide the plan.
_ALTERED = v2.Compose([
    v2.RandomHorizontalFlip(),
    v2.RandomAffine(
        2, (0.08, 0.08), (0.9, 1.15), interpolation=v2.InterpolationMode.BILINEAR, fill=PADDING
    ),
    v2.ColorJitter(brightness=0.35, contrast=0.3, saturation=0.25),
])  # fmt: skip


class LearningEye(nn.Module):
    """It sees each picture altered anew."""

    def __init__(self, model: VisionLanguageModel) -> None:
        super().__init__()
        self._model, parts = model, model.network.model
        self.vision, self.connector = parts.vision_model, parts.connector
        self._pixels = lru_cache(_KEPT_PICTURES)(self._planes)

    def _planes(self, path: Path) -> torch.Tensor:
        pixels = pixels_of(read_image(path), self.vision.config.image_size)
        return torch.from_numpy(pixels).permute(2, 0, 1)

    def forward(self, paths: Sequence[Path]) -> torch.Tensor:
        model, images = self._model, self._model.processor.image_processor
        planes = torch.stack(
            [_ALTERED(self._pixels(path).to(model.network.device)) for path in paths]
        )
        normal = v2.functional.normalize(planes / 255, images.image_mean, images.image_std)
        pictures: torch.Tensor = self.connector(
            self.vision(normal.to(model.dtype)).last_hidden_state
        )
        return pictures
