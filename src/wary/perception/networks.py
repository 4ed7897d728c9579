"""The detector and the encoder as torch modules that take pixels and give plain tensors."""

from typing import Any

import torch
from torch import nn
from transformers import AutoModel, AutoModelForObjectDetection

from wary.errors import BadInputError
from wary.support.hub import model_folder, quiet_transformers


def _load(loader: Any, name: str, role: str) -> Any:
    quiet_transformers()
    folder = model_folder(name)
    try:
        return loader.from_pretrained(
            folder, dtype=torch.float32, use_safetensors=True, trust_remote_code=False
        )
    except (OSError, ValueError, RuntimeError) as error:
        raise BadInputError(f"{name}: cannot be loaded as {role}: {str(error)[:200]}") from error


class DetectorNetwork(nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.model = _load(AutoModelForObjectDetection, name, "a detector")
        self.eval()

    def forward(self, pixels: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        output = self.model(pixel_values=pixels)
        return output.logits.softmax(-1), output.pred_boxes


class EncoderNetwork(nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        model = _load(AutoModel, name, "an image encoder")
        # CLIP and SigLIP come with a text tower, and resize their positions only when asked.
        self.model = getattr(model, "vision_model", model)
        resizes = model.config.model_type.startswith("dinov2")
        self.options = {} if resizes else {"interpolate_pos_encoding": True}

    def forward(self, pixels: torch.Tensor) -> tuple[torch.Tensor]:
        output = self.model(pixel_values=pixels, **self.options)
        return (torch.cat([output.pooler_output, output.last_hidden_state.mean(1)], dim=1),)
