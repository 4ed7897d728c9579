"""Writes SmolVLM, with its adapter merged in, as two OpenVINO graphs. Run as a program."""

import shutil
import sys
import tempfile
import warnings
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from wary.planning.vlm import VisionLanguageModel
from wary.profile import PlannerSettings
from wary.support.files import write_json
from wary.support.openvino import WEIGHT_LIMIT, import_openvino


class _Int8Linear(nn.Module):
    """Each token has a scale of its own: a few are huge, and one scale would blur all others.

    It is written as a convolution, for which OpenVINO has the faster integer kernels.
    """

    def __init__(self, linear: nn.Linear, side: int) -> None:
        super().__init__()
        self._side, self._weight, self.bias = side, linear.weight.detach(), linear.bias
        self._scales = self._weight.abs().amax(1).clamp_min(1e-9) / WEIGHT_LIMIT
        self._zeros = torch.zeros(len(self._scales), dtype=torch.int32)

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        largest = tokens.abs().amax(-1, keepdim=True) + 1e-6
        grid = (tokens / largest).reshape(1, self._side, self._side, -1).permute(0, 3, 1, 2)
        products = nn.functional.conv2d(
            torch.fake_quantize_per_tensor_affine(grid, 1 / 127, 0, -128, 127),
            torch.fake_quantize_per_channel_affine(
                self._weight[:, :, None, None], self._scales, self._zeros, 0, -127, 127
            ),
        )
        return products.permute(0, 2, 3, 1).reshape(1, self._side**2, -1) * largest + self.bias


class _Eye(nn.Module):
    """From a square picture's bytes to its embeddings."""

    def __init__(self, model: VisionLanguageModel) -> None:
        super().__init__()
        self.vision, self.connector = (
            model.network.model.vision_model,
            model.network.model.connector,
        )
        images, config = model.processor.image_processor, self.vision.config
        self._mean, self._spread = torch.tensor([images.image_mean, images.image_std]) * 255
        self.side_px, side = config.image_size, config.image_size // config.patch_size
        self._patches = torch.ones(1, side, side, dtype=torch.bool)
        for name, module in list(self.vision.encoder.named_modules()):
            if isinstance(module, nn.Linear):
                self.vision.encoder.set_submodule(name, _Int8Linear(module, side))

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        planes = ((pixels.float() - self._mean) / self._spread).permute(2, 0, 1)
        hidden = self.vision.embeddings(planes[None], self._patches)
        for layer in self.vision.encoder.layers:
            hidden = layer(hidden, None)
        picture: torch.Tensor = self.connector(self.vision.post_layernorm(hidden))[0]
        return picture


class _Cache:
    """What the attention layers take for a cache. It notes what they add."""

    def __init__(self, past: torch.Tensor) -> None:
        self._past, self.added = past, list[torch.Tensor]()

    def update(
        self, keys: torch.Tensor, values: torch.Tensor, layer: int, *_: Any, **__: Any
    ) -> Any:
        self.added += [keys, values]
        return tuple(
            torch.cat([self._past[2 * layer + at][None], new], 2)
            for at, new in enumerate((keys, values))
        )


class _Reader(nn.Module):
    """One pass of the language model, with the attention cache passed in and out."""

    def __init__(self, model: VisionLanguageModel) -> None:
        super().__init__()
        self.decoder, self.head = model.decoder, model.network.get_output_embeddings()
        self._image_token, self._cache_name = model.chat.image_token, model.cache_name

    def forward(
        self,
        tokens: torch.Tensor,
        seen: torch.Tensor,
        places: torch.Tensor,
        mask: torch.Tensor,
        past: torch.Tensor,
    ) -> tuple[torch.Tensor, torch.Tensor]:
        decoder, cache = self.decoder, _Cache(past)
        is_picture = (tokens == self._image_token)[:, None]
        hidden = torch.where(is_picture, seen, decoder.embed_tokens(tokens))[None]
        rotation = decoder.rotary_emb(hidden, places[None])
        for layer in decoder.layers:
            hidden = layer(
                hidden,
                attention_mask=mask[None, None],
                position_embeddings=rotation,
                **{self._cache_name: cache},
            )
        return self.head(decoder.norm(hidden[:, -1:]))[0, 0], torch.cat(cache.added)


def _graph(network: nn.Module, shapes: list[list[int]], *example: torch.Tensor) -> Any:
    with torch.no_grad():
        traced = torch.jit.trace(network.eval(), example, check_trace=False)
    openvino = import_openvino("planner.runtime")
    return openvino.convert_model(traced, example_input=example, input=shapes)


def _shrink_weights(graph: Any) -> None:
    """To one byte each, since a step's time goes to fetching them. The sums stay in floats."""
    ops = import_openvino("planner.runtime").opset13
    for node in graph.get_ops():
        if node.get_type_name() == "Constant" and node.data.ndim == 2 and min(node.data.shape) > 1:
            scales = np.abs(node.data).max(1, keepdims=True).clip(1e-9) / 127
            rounded = ops.constant(np.round(node.data / scales).astype(np.int8))
            restored = ops.multiply(ops.convert(rounded, np.float32), ops.constant(scales))
            node.output(0).replace(restored.output(0))


def _convert(settings: PlannerSettings, folder: Path, sees: bool) -> None:
    openvino = import_openvino("planner.runtime")
    model = VisionLanguageModel(settings.model_copy(update={"device": "cpu"}), torch.float32)
    write_json(folder / "chat.json", asdict(model.chat))
    if sees:
        eye = _Eye(model)
        pixels = torch.zeros(eye.side_px, eye.side_px, 3, dtype=torch.uint8)
        graph = _graph(eye, [list(pixels.shape)], pixels)
        openvino.save_model(graph, folder / "eye.xml", compress_to_fp16=False)
    text = model.decoder.config
    layers, heads = 2 * text.num_hidden_layers, text.num_key_value_heads
    graph = _graph(
        _Reader(model),
        [[-1], [-1, text.hidden_size], [-1], [-1, -1], [layers, heads, -1, text.head_dim]],
        torch.tensor([1, 2, 3]),
        torch.zeros(3, text.hidden_size),
        torch.arange(2, 5),
        torch.zeros(3, 5),
        torch.zeros(layers, heads, 2, text.head_dim),
    )
    _shrink_weights(graph)
    openvino.save_model(graph, folder / "reader.xml", compress_to_fp16=False)


def _main() -> None:
    warnings.simplefilter("ignore")
    folder = Path(sys.argv[1])
    scratch = Path(tempfile.mkdtemp(dir=folder.parent))
    try:
        _convert(
            PlannerSettings.model_validate_json(sys.stdin.read()), scratch, "eye" in sys.argv[2:]
        )
        scratch.rename(folder)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    _main()
