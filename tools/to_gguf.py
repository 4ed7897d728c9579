"""Writes the default planner, with its adapter merged in, as llama.cpp's two files.

usage: ./run exec python tools/to_gguf.py FOLDER
"""

import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import gguf
import torch

from wary.planning.vlm import VisionLanguageModel
from wary.profile import load_profile


def _write(writer: Any, weights: Mapping[str, torch.Tensor], names: Any) -> None:
    """Matrices in 8 bits, as wary has them itself."""
    for name, weight in weights.items():
        own, values = names.get_name(name, (".weight", ".bias")), weight.detach().numpy()
        if values.ndim == 2 and "position" not in own:
            kind = gguf.GGMLQuantizationType.Q8_0
            writer.add_tensor(own, gguf.quants.quantize(values, kind), raw_dtype=kind)
        else:
            writer.add_tensor(own, values)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_vocabulary(writer: Any, model: VisionLanguageModel) -> None:
    tokenizer, chat, kinds = model.processor.tokenizer, model.chat, gguf.TokenType
    numbers = range(model.decoder.config.vocab_size)
    merges = json.loads(chat.tokenizer_json)["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokenizer.convert_ids_to_tokens(list(numbers)))
    writer.add_token_types(
        [kinds.CONTROL if number in chat.control_tokens else kinds.NORMAL for number in numbers]
    )
    writer.add_token_merges([" ".join(pair) for pair in merges])
    writer.add_bos_token_id(tokenizer.bos_token_id)
    writer.add_eos_token_id(chat.end_token)
    writer.add_add_bos_token(False)
    writer.add_chat_template(model.processor.chat_template)


def write_language_model(model: VisionLanguageModel, path: Path) -> None:
    writer, config = gguf.GGUFWriter(path, "llama"), model.decoder.config
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_block_count(config.num_hidden_layers)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    writer.add_rope_freq_base(config.rope_parameters["rope_theta"])
    _add_vocabulary(writer, model)
    weights = dict(model.decoder.named_parameters(prefix="model"))
    for name, weight in weights.items():
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # transformers rotates a head's two halves, and llama.cpp neighbouring channels.
            halves = weight.reshape(-1, 2, config.head_dim // 2, weight.shape[1])
            weights[name] = halves.transpose(1, 2).reshape(weight.shape)
    weights["lm_head.weight"] = model.network.lm_head.weight
    _write(writer, weights, gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers))


def write_vision_model(model: VisionLanguageModel, path: Path) -> None:
    writer, config = gguf.GGUFWriter(path, "clip"), model.network.config.vision_config
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type(gguf.VisionProjectorType.IDEFICS3)
    writer.add_vision_image_size(config.image_size)
    writer.add_vision_preproc_image_size(config.image_size)
    writer.add_vision_patch_size(config.patch_size)
    writer.add_vision_embedding_length(config.hidden_size)
    writer.add_vision_feed_forward_length(config.intermediate_size)
    writer.add_vision_block_count(config.num_hidden_layers)
    writer.add_vision_head_count(config.num_attention_heads)
    writer.add_vision_attention_layernorm_eps(config.layer_norm_eps)
    writer.add_vision_use_gelu(True)
    writer.add_vision_projection_dim(model.decoder.config.hidden_size)
    writer.add_vision_projector_scale_factor(model.network.config.scale_factor)
    writer.add_vision_image_mean(model.processor.image_processor.image_mean)
    writer.add_vision_image_std(model.processor.image_processor.image_std)
    seeing = ("model.vision_model.", "model.connector.")
    weights = {
        name: own for name, own in model.network.named_parameters() if name.startswith(seeing)
    }
    _write(writer, weights, gguf.TensorNameMap(gguf.MODEL_ARCH.MMPROJ, config.num_hidden_layers))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    (folder := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
    planner = VisionLanguageModel(
        load_profile(overrides={"planner.device": "cpu"}).planner, torch.float32
    )
    write_language_model(planner, folder / "planner.gguf")
    write_vision_model(planner, folder / "mmproj.gguf")
