"""A LLaVA-1.5 with random weights: the same architecture, template and processor, but tiny."""

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import (
    CLIPImageProcessor,
    CLIPVisionConfig,
    LlamaConfig,
    LlavaConfig,
    LlavaForConditionalGeneration,
    LlavaProcessor,
    PreTrainedTokenizerFast,
)

from common import ROOT

TEMPLATE = (
    "{% for turn in messages %}{{ turn.role | upper }}: "
    "{% for part in turn.content %}"
    "{{ '<image>\n' if part.type == 'image' else part.text + ' ' }}"
    "{% endfor %}{% endfor %}"
    "{% if add_generation_prompt %}ASSISTANT:{% endif %}"
)


def _tokenizer():
    tokenizer = Tokenizer(models.BPE(unk_token="<unk>"))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    text = [(ROOT / "config/domains/driving.yaml").read_text(), "Yes No USER ASSISTANT " * 200]
    special = ["<unk>", "<s>", "</s>", "<image>"]
    trainer = trainers.BpeTrainer(vocab_size=1000, special_tokens=special, show_progress=False)
    tokenizer.train_from_iterator(text, trainer)
    return PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        unk_token="<unk>",
        bos_token="<s>",
        eos_token="</s>",
        pad_token="<unk>",
        extra_special_tokens={"image_token": "<image>"},
    )


def save_tiny_llava(folder):
    torch.manual_seed(0)
    tokenizer = _tokenizer()
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_attention_heads": 4}
    config = LlavaConfig(
        vision_config=CLIPVisionConfig(image_size=56, patch_size=14, num_hidden_layers=2, **sizes),
        text_config=LlamaConfig(
            vocab_size=len(tokenizer), num_hidden_layers=2, initializer_range=0.1, **sizes
        ),
        image_token_index=tokenizer.convert_tokens_to_ids("<image>"),
        image_seq_length=16,
    )
    model = LlavaForConditionalGeneration(config)
    # LoRA leaves these two as they are, and at the usual scale no token could ever stand out.
    for layer in (model.get_input_embeddings(), model.get_output_embeddings()):
        torch.nn.init.normal_(layer.weight, std=0.3)
    model.save_pretrained(folder)
    images = CLIPImageProcessor(size={"shortest_edge": 56}, crop_size={"height": 56, "width": 56})
    LlavaProcessor(images, tokenizer, chat_template=TEMPLATE).save_pretrained(folder)
    return folder
