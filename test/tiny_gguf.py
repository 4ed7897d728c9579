"""A Llama with random weights and a vocabulary of bytes, for llama.cpp."""

import gguf
import numpy as np

WIDTH, HIDDEN = 32, 64


def write_tiny_gguf(path):
    tokens = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256)), "Yes", "No"]
    kinds = gguf.TokenType
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(4096)
    writer.add_embedding_length(WIDTH)
    writer.add_block_count(1)
    writer.add_feed_forward_length(HIDDEN)
    writer.add_head_count(2)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_tokenizer_model("llama")
    writer.add_add_space_prefix(False)
    writer.add_token_list(tokens)
    writer.add_token_scores([0.0] * len(tokens))
    writer.add_token_types(
        [kinds.UNKNOWN, *[kinds.CONTROL] * 2, *[kinds.BYTE] * 256, *[kinds.NORMAL] * 2]
    )
    rng = np.random.default_rng(0)
    shapes = {f"blk.0.attn_{name}": (WIDTH, WIDTH) for name in ("q", "k", "v", "output")}
    shapes |= {"blk.0.ffn_gate": (HIDDEN, WIDTH), "blk.0.ffn_up": (HIDDEN, WIDTH)}
    shapes |= {"blk.0.ffn_down": (WIDTH, HIDDEN), "output": (len(tokens), WIDTH)}
    weights = {name: rng.normal(0, 0.01, shape) for name, shape in shapes.items()}
    weights |= dict.fromkeys(["output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"], np.ones(WIDTH))
    # Every token looks alike, and these rows make Yes three times as likely as No.
    weights["token_embd"] = np.ones((len(tokens), WIDTH))
    weights["output"][-2:] = np.array([[9 + np.log(3)], [9]]) / WIDTH
    weights["output"][[3 + ord(blank) for blank in " \t\n"]] = -1 / WIDTH
    for name, weight in weights.items():
        writer.add_tensor(f"{name}.weight", weight.astype(np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
