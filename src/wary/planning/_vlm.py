"""One transformers back end for LLaVA-1.5, SmolVLM and models of their kind."""

import importlib.util
import inspect
import os
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image, ImageOps
from transformers import AutoModelForImageTextToText, AutoProcessor, BitsAndBytesConfig

from wary._device import choose_device, fastest_dtype
from wary._hub import model_folder, quiet_transformers
from wary._images import Frame
from wary.errors import BadInputError, UnavailableError
from wary.planning._confidence import spelling, yes_no_confidence
from wary.profile import PlannerSettings

# Stands for the answer while the chat template is filled in.
_ANSWER_MARK = "\ue000"
_SEEING_PARTS = ["vision_tower", "vision_model", "multi_modal_projector", "connector"]


def _four_bits(dtype: torch.dtype) -> Any:
    if importlib.util.find_spec("bitsandbytes") is None:
        raise UnavailableError("planner.load_in_4bit needs bitsandbytes: pip install 'wary[4bit]'")
    return BitsAndBytesConfig(
        load_in_4bit=True,
        bnb_4bit_quant_type="nf4",
        bnb_4bit_use_double_quant=True,
        bnb_4bit_compute_dtype=dtype,
        llm_int8_skip_modules=["lm_head", *(f"model.{part}" for part in _SEEING_PARTS)],
    )


class VisionLanguageModel:
    def __init__(self, settings: PlannerSettings) -> None:
        quiet_transformers()
        device = choose_device(settings.device)
        self.dtype = fastest_dtype(device)
        folder = model_folder(settings.model)
        four_bits = _four_bits(self.dtype) if settings.load_in_4bit else None
        try:
            self.processor = AutoProcessor.from_pretrained(folder, trust_remote_code=False)
            self.network = AutoModelForImageTextToText.from_pretrained(
                folder,
                dtype=self.dtype,
                device_map=device,
                quantization_config=four_bits,
                use_safetensors=True,
                trust_remote_code=False,
            ).eval()
        except (OSError, ValueError, RuntimeError, ImportError) as error:
            raise BadInputError(
                f"{settings.model}: cannot be loaded as a planner: {str(error)[:200]}"
            ) from error
        self._fit_processor()
        # transformers has renamed this argument, and Python 3.10 gets only the older releases.
        renamed = "cache" in inspect.signature(self.network.forward).parameters
        self.cache_name = "cache" if renamed else "past_key_values"
        self.tokenizer = self.processor.tokenizer
        self.answer_tokens = {
            number: token
            for token, number in self.tokenizer.get_vocab().items()
            if spelling(token) in ("yes", "no")
        }

    def _fit_processor(self) -> None:
        images, config = self.processor.image_processor, self.network.config
        if hasattr(images, "do_image_splitting"):
            # Seventeen tiles cost ten times what one does, and the detector sees the detail.
            images.do_image_splitting = False
            images.size = dict(images.max_image_size)
        if config.model_type == "llava":
            # Older checkpoints leave these out, and the count of image tokens is then wrong.
            self.processor.patch_size = config.vision_config.patch_size
            self.processor.vision_feature_select_strategy = config.vision_feature_select_strategy
            has_class_token = config.vision_config.model_type == "clip_vision_model"
            self.processor.num_additional_image_tokens = int(has_class_token)

    def as_text(self, text: str) -> str:
        """Break up whatever the tokenizer would take for one of its control tokens."""
        for token in self.tokenizer.get_added_vocab():
            text = text.replace(token, f"{token[0]} {token[1:]}") if token.strip() else text
        return text

    def rendered(self, *turns: str) -> str:
        messages = [
            {
                "role": "assistant" if number % 2 else "user",
                "content": [{"type": "image"}] * (number == 0) + [{"type": "text", "text": turn}],
            }
            for number, turn in enumerate(turns)
        ]
        return str(self.processor.apply_chat_template(messages, add_generation_prompt=True))


class TransformersConversation:
    """Keeps the attention cache, so the image is encoded once for the plan and its confidence."""

    def __init__(
        self, model: VisionLanguageModel, frame: Frame, prompt: str, checkpoint: Callable[[], None]
    ) -> None:
        self._model, self._checkpoint = model, checkpoint
        self._prompt = model.as_text(prompt)
        self._opening = model.rendered(self._prompt)
        # LLaVA's processor would crop the sides off a frame that is not square.
        side_px = max(frame.shape[:2])
        square = ImageOps.pad(Image.fromarray(frame), (side_px, side_px), color=(122, 116, 104))
        inputs = model.processor(text=self._opening, images=[square], return_tensors="pt")
        inputs = inputs.to(model.network.device, model.dtype)
        self._prompt_tokens: list[int] = inputs["input_ids"][0].tolist()
        self._pixels = {name: value for name, value in inputs.items() if name.startswith("pixel")}
        self._cache: Any = None
        self._cached: list[int] = []
        # The end of a turn is a control token too, and no other belongs in a plan.
        self.ending_tokens = frozenset(model.tokenizer.added_tokens_decoder)

    def _tokens(self, continuation: str) -> list[int]:
        opening, whole = self._model.tokenizer(
            [self._opening, self._opening + continuation]
        ).input_ids
        return list(whole[len(opening) :])

    def encode(self, answer: str) -> list[int]:
        return self._tokens(f" {self._model.as_text(answer)}")

    def decode(self, tokens: Sequence[int]) -> str:
        return str(self._model.tokenizer.decode(list(tokens)))

    def logits_after(self, tokens: Sequence[int]) -> NDArray[np.float32]:
        self._checkpoint()
        wanted = [*self._prompt_tokens, *tokens]
        kept = len(os.path.commonprefix([self._cached, wanted[:-1]]))  # noqa: RUF071
        if kept < len(self._cached):
            self._cache.crop(kept - len(self._cached))
        network = self._model.network
        with torch.inference_mode():
            output = network(
                input_ids=torch.tensor([wanted[kept:]], device=network.device),
                use_cache=True,
                logits_to_keep=1,
                **{self._model.cache_name: self._cache},
                **({} if kept else self._pixels),
            )
        self._cache, self._cached = output.get("cache") or output["past_key_values"], wanted
        return np.asarray(output.logits[0, -1].float().cpu().numpy())

    def confidence(self, answer: str, question: str) -> float | None:
        follow_up = self._model.rendered(self._prompt, _ANSWER_MARK, question)
        tokens = self._tokens(
            f" {self._model.as_text(answer)}{follow_up.rpartition(_ANSWER_MARK)[2]}"
        )
        chances = torch.from_numpy(self.logits_after(tokens)).softmax(0)
        spelt = self._model.answer_tokens.items()
        return yes_no_confidence((token, float(chances[number])) for number, token in spelt)
