"""A model on this computer, with the picture and the prompt that it has read last."""

import ctypes.util
import importlib.util
import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from wary.domain import Domain
from wary.errors import UnavailableError
from wary.language.prompt import CONFIDENCE_QUESTION, preamble_of
from wary.planning.adapter import check_adapter
from wary.planning.conversation import Embeddings, LocalConversation, Memory, Model
from wary.planning.decoding import write_freely, write_plan
from wary.profile import PlannerSettings
from wary.scene import Scene
from wary.support.files import read_json
from wary.support.hub import model_folder
from wary.support.images import Frame, is_same_view, thumbnail

_log = logging.getLogger(__name__)


@cache
def _has_gpu() -> bool:
    """With no driver, asking torch would cost the seconds that OpenVINO is there to save."""
    spec = importlib.util.find_spec("torch")
    built_for_one = spec and any(Path(str(spec.origin)).parent.glob("lib/*torch_cuda*"))
    if not (built_for_one and ctypes.util.find_library("cuda")):
        return False
    import torch

    if not (is_usable := torch.cuda.is_available()):
        _log.warning(
            "PyTorch is built for CUDA %s, which this computer's driver or GPU does not run "
            "(CUDA 13 needs driver 580), so the planner runs on the CPU",
            torch.version.cuda,
        )
    return is_usable


def suits_openvino(settings: PlannerSettings) -> bool:
    on_cpu = settings.device == "cpu" or (settings.device == "auto" and not _has_gpu())
    if settings.runtime == "torch" or settings.load_in_4bit or not on_cpu:
        return False
    config = model_folder(settings.model) / "config.json"
    return config.exists() and read_json(config).get("model_type") == "idefics3"


def load_model(settings: PlannerSettings, sees: bool = True) -> Model:
    if suits_openvino(settings):
        from wary.planning._compiled import CompiledModel

        check_adapter(settings)  # Or the converter's failure would pass for OpenVINO's.
        try:
            return CompiledModel(settings, sees)
        except UnavailableError as error:
            _log.warning("%s; the planner runs under PyTorch, which is slower", error)
    from wary.planning.vlm import VisionLanguageModel

    return VisionLanguageModel(settings)


def convert_ahead(settings: PlannerSettings, sees: bool = True) -> None:
    if suits_openvino(settings):
        load_model(settings, sees)


@dataclass
class _Sight:
    frame: Frame
    is_watched: bool
    picture: Embeddings | None = None
    memory: Memory = field(default_factory=Memory)

    def shows(self, frame: Frame) -> bool:
        if self.is_watched:
            return is_same_view(thumbnail(self.frame), thumbnail(frame))
        return np.array_equal(self.frame, frame)


class LocalModel:
    """Encoding the picture is most of a plan's time, so it is kept for a retry or a command."""

    def __init__(self, domain: Domain, settings: PlannerSettings) -> None:
        self._domain, self._settings = domain, settings
        self._model = load_model(settings)
        self._sight: _Sight | None = None

    def _sight_of(self, frame: Frame, is_watched: bool) -> _Sight:
        if not (self._sight and self._sight.shows(frame)):
            self._sight = _Sight(frame.copy(), is_watched)  # A camera may write into its array.
        return self._sight

    def watch(self, frame: Frame) -> None:
        if self._sight_of(frame, is_watched=True).picture is None:
            preamble = preamble_of(self._domain, self._settings)
            self._conversation(frame, preamble, lambda: None).logits_after([])

    def write(
        self, frame: Frame, prompt: str, scene: Scene, action: str, checkpoint: Callable[[], None]
    ) -> tuple[str, Callable[[], float | None]]:
        conversation, settings = self._conversation(frame, prompt, checkpoint), self._settings
        text = write_plan(
            conversation, self._domain, scene, action, settings.decoding, settings.max_new_tokens
        )
        return text, lambda: conversation.confidence(text, CONFIDENCE_QUESTION)

    def answer(self, frame: Frame, prompt: str, checkpoint: Callable[[], None]) -> str:
        conversation = self._conversation(frame, prompt, checkpoint)
        return write_freely(conversation, self._settings.max_new_tokens)

    def _conversation(
        self, frame: Frame, prompt: str, checkpoint: Callable[[], None]
    ) -> LocalConversation:
        sight = self._sight_of(frame, is_watched=False)

        def picture() -> Embeddings:
            if sight.picture is None:
                sight.picture = self._model.see(sight.frame, checkpoint)
            return sight.picture

        return LocalConversation(self._model, picture, prompt, checkpoint, sight.memory)
