"""The detector and the encoder as torch modules that take pixels and give plain tensors."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import nn
from transformers import (
    AutoModel,
    AutoModelForObjectDetection,
    AutoModelForZeroShotObjectDetection,
    AutoTokenizer,
)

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
    def __init__(self, name: str, is_sigmoid: bool = False) -> None:
        super().__init__()
        self.model = _load(AutoModelForObjectDetection, name, "a detector")
        self._is_sigmoid = is_sigmoid
        self.eval()

    def forward(self, pixels: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        output = self.model(pixel_values=pixels)
        chances = output.logits.sigmoid() if self._is_sigmoid else output.logits.softmax(-1)
        return chances, output.pred_boxes


class WordDetectorNetwork(nn.Module):
    """OWLv2. Its words are encoded once, and not again for each frame."""

    queries: torch.Tensor

    def __init__(self, name: str, words: Sequence[str]) -> None:
        super().__init__()
        self.model = _load(AutoModelForZeroShotObjectDetection, name, "a detector")
        length = self.model.config.text_config.max_position_embeddings
        tokens = AutoTokenizer.from_pretrained(model_folder(name))(
            [f"a photo of a {word}" for word in words],
            padding="max_length",
            truncation=True,
            max_length=length,
            return_tensors="pt",
        )
        with torch.no_grad():
            texts = self.model.owlv2.get_text_features(tokens.input_ids, tokens.attention_mask)
        self.register_buffer("queries", texts.pooler_output[None])
        self.eval()

    def forward(self, pixels: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        grid = self.model.image_embedder(pixels, interpolate_pos_encoding=True)[0]
        patches = grid.flatten(1, 2)
        logits = self.model.class_predictor(patches, self.queries)[0]
        boxes = self.model.box_predictor(patches, grid, interpolate_pos_encoding=True)
        return logits.sigmoid(), boxes


class EncoderNetwork(nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        model = _load(AutoModel, name, "an image encoder")
        # CLIP and SigLIP come with a text tower, and resize their positions only when asked.
        self.model = getattr(model, "vision_model", model)
        resizes = model.config.model_type.startswith("dinov2")
        self.options = {} if resizes else {"interpolate_pos_encoding": True}

    def forward(self, pixels: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        output = self.model(pixel_values=pixels, **self.options)
        tokens = output.last_hidden_state
        return torch.cat([output.pooler_output, tokens.mean(1)], dim=1), tokens
