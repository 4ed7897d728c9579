"""The planner as the paper's users would write it, with the same model, adapter and image size."""

from typing import Any

import torch

from wary.judgement import Draft
from wary.language.prompt import CONFIDENCE_QUESTION
from wary.planning import yes_no_confidence
from wary.planning.vlm import VisionLanguageModel
from wary.support.images import Frame


def stock_plan(model: VisionLanguageModel, frame: Frame, prompt: str, max_tokens: int) -> Draft:
    def inputs(*turns: str) -> Any:
        return model.processed(model.chat.rendered(*turns), frame).to(
            model.network.device, model.dtype
        )

    with torch.inference_mode():
        asked = inputs(prompt)
        tokens = model.network.generate(**asked, max_new_tokens=max_tokens, do_sample=False)
        text = model.processor.tokenizer.decode(
            tokens[0, asked["input_ids"].shape[1] :], skip_special_tokens=True
        )
        logits = model.network(**inputs(prompt, text, CONFIDENCE_QUESTION), logits_to_keep=1).logits
    chances = logits[0, -1].float().softmax(0)
    spelt = model.chat.answer_tokens.items()
    return Draft(text, yes_no_confidence((token, float(chances[at])) for at, token in spelt))
