"""One transformers back end for LLaVA-1.5, SmolVLM and models of their kind."""

import contextlib
import importlib.util
import inspect
import subprocess
import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForImageTextToText, AutoProcessor, BitsAndBytesConfig

from wary.errors import BadInputError, UnavailableError
from wary.planning._chat import MARKS, Chat, squared
from wary.planning.adapter import apply_adapter, check_adapter
from wary.planning.conversation import Embeddings
from wary.profile import PlannerSettings
from wary.support.device import choose_device, fastest_dtype
from wary.support.hub import model_folder, quiet_transformers
from wary.support.images import Frame

_SEEING_PARTS = ["vision_tower", "vision_model", "multi_modal_projector", "connector"]


_PROBE = (
    "import torch, bitsandbytes.functional as f; "
    "f.quantize_4bit(torch.ones(64, device='cuda').half(), quant_type='nf4')"
)


def _check_kernels() -> None:
    """In a process of its own, since a build for another GPU ends the one that calls it."""
    tried = subprocess.run(
        [sys.executable, "-c", _PROBE], capture_output=True, text=True, check=False
    )
    if tried.returncode:
        cause = "".join(tried.stderr.strip().splitlines()[-1:])[:200]
        raise UnavailableError(
            f"bitsandbytes cannot run on this GPU ({cause}); a Jetson needs a build of its own, "
            "see docs/jetson.md"
        )


def _four_bits(dtype: torch.dtype, device: torch.device) -> Any:
    if importlib.util.find_spec("bitsandbytes") is None:
        raise UnavailableError("planner.load_in_4bit needs bitsandbytes: pip install '.[4bit]'")
    if device.type == "cuda":
        _check_kernels()
    return BitsAndBytesConfig(
        load_in_4bit=True,
        bnb_4bit_quant_type="nf4",
        bnb_4bit_use_double_quant=True,
        bnb_4bit_compute_dtype=dtype,
        llm_int8_skip_modules=["lm_head", *(f"model.{part}" for part in _SEEING_PARTS)],
    )


class _SeenError(Exception):
    """Breaks a pass off once the picture has been encoded."""


class VisionLanguageModel:
    def __init__(self, settings: PlannerSettings, dtype: torch.dtype | None = None) -> None:
        quiet_transformers()
        check_adapter(settings)
        device = choose_device(settings.device)
        self.dtype = dtype or fastest_dtype(device)
        folder = model_folder(settings.model)
        four_bits = _four_bits(self.dtype, device) if settings.load_in_4bit else None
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
        if settings.adapter:
            apply_adapter(self.network, settings)
        self._fit_processor()
        self.decoder, self._image_token = (
            self.network.get_decoder(),
            self.network.config.image_token_id,
        )
        # transformers has renamed this argument, and Python 3.10 gets only the older releases.
        renamed = "cache" in inspect.signature(self.decoder.forward).parameters
        self.cache_name = "cache" if renamed else "past_key_values"
        self.chat = self._chat()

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

    def stay_trainable(self) -> None:
        """Otherwise bitsandbytes repacks its weights on some processors, and blocks gradients."""
        self.decoder.train()

    def _rendered(self, *turns: str) -> str:
        messages = [
            {
                "role": "assistant" if number % 2 else "user",
                "content": [{"type": "image"}] * (number == 0) + [{"type": "text", "text": turn}],
            }
            for number, turn in enumerate(turns)
        ]
        return str(self.processor.apply_chat_template(messages, add_generation_prompt=True))

    def see(self, frame: Frame, checkpoint: Callable[[], None] = lambda: None) -> Embeddings:
        inputs = self.processed(self.chat.rendered(""), frame).to(self.network.device, self.dtype)
        caught: list[torch.Tensor] = []

        def catch(_: Any, __: Any, named: dict[str, Any]) -> None:
            caught.append(named["inputs_embeds"])
            raise _SeenError

        # Each architecture has its own way from pixels to embeddings, and this takes any of them.
        with contextlib.ExitStack() as hooks, torch.no_grad(), contextlib.suppress(_SeenError):
            hooks.enter_context(self.decoder.register_forward_pre_hook(catch, with_kwargs=True))
            for name, module in self.network.named_modules():
                if name.endswith(".mlp"):
                    hooks.enter_context(module.register_forward_pre_hook(lambda *_: checkpoint()))
            self.network(**inputs)
        return caught[0][0, inputs["input_ids"][0] == self._image_token].float().cpu().numpy()

    def processed(self, text: str, frame: Frame) -> Any:
        return self.processor(text=text, images=[squared(frame)], return_tensors="pt")

    def _chat(self) -> Chat:
        tokenizer, sample = self.processor.tokenizer, self._rendered("Go.")
        bare = tokenizer(sample).input_ids
        full = self.processed(sample, np.zeros((64, 64, 3), np.uint8))["input_ids"][0].tolist()
        after = len(bare) - bare.index(self._image_token) - 1
        return Chat(
            tokenizer_json=tokenizer.backend_tokenizer.to_str(),
            opening=self._rendered(MARKS[0]),
            follow_up=self._rendered(*MARKS),
            replaced=len(bare) - after,
            picture_tokens=full[: len(full) - after],
            image_token=self._image_token,
            end_token=tokenizer.eos_token_id,
        )

    def embedded(
        self, tokens: Sequence[int], picture: Embeddings | torch.Tensor | None
    ) -> torch.Tensor:
        ids = torch.tensor(tokens, device=self.network.device)
        embeddings: torch.Tensor = self.network.get_input_embeddings()(ids).detach()
        if self._image_token in tokens:
            embeddings[ids == self._image_token] = torch.as_tensor(picture).to(embeddings)
        return embeddings

    def read(
        self, tokens: Sequence[int], known: int, picture: Embeddings | None, cache: Any
    ) -> tuple[NDArray[np.float32], Any]:
        if cache is not None and (surplus := cache.get_seq_length() - known):
            cache.crop(-surplus)
        embeddings = self.embedded(tokens[known:], picture)[None]
        with torch.inference_mode():
            output = self.decoder(
                inputs_embeds=embeddings, use_cache=True, **{self.cache_name: cache}
            )
            logits = self.network.get_output_embeddings()(output[0][0, -1])
        return logits.float().cpu().numpy(), output.get("cache") or output["past_key_values"]
