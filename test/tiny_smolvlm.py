"""A SmolVLM with random weights: the real one's tokenizer, template and architecture, but tiny."""

import torch
from transformers import AutoConfig, AutoModelForImageTextToText, AutoProcessor

from common import PROFILE
from wary.support.hub import model_folder


def save_tiny_smolvlm(folder):
    torch.manual_seed(0)
    real = model_folder(PROFILE.planner.model)
    config, processor = AutoConfig.from_pretrained(real), AutoProcessor.from_pretrained(real)
    sizes = {"hidden_size": 48, "intermediate_size": 96, "num_hidden_layers": 2}
    config.vision_config.update(sizes | {"num_attention_heads": 2, "image_size": 128})
    config.text_config.update(
        sizes | {"num_attention_heads": 2, "num_key_value_heads": 1, "head_dim": 24}
    )
    model = AutoModelForImageTextToText.from_config(config, dtype=torch.float32)
    # LoRA leaves these two as they are, and at the usual scale no token could ever stand out.
    for layer in (model.get_input_embeddings(), model.get_output_embeddings()):
        torch.nn.init.normal_(layer.weight, std=0.3)
    model.save_pretrained(folder)
    processor.image_processor.max_image_size = {"longest_edge": 128}
    processor.image_seq_len = 4
    processor.save_pretrained(folder)
    return folder
