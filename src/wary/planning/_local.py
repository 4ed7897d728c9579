"""A model on this computer, with the picture and the prompt that it has read last."""

from collections.abc import Callable
from dataclasses import dataclass, field

import torch

from wary._files import digest
from wary._images import Frame, is_same_view, thumbnail
from wary.planning._conversation import Memory, TransformersConversation
from wary.planning._vlm import VisionLanguageModel
from wary.profile import PlannerSettings


@dataclass
class _Sight:
    frame: Frame
    key: str
    is_watched: bool
    picture: torch.Tensor | None = None
    memory: Memory = field(default_factory=Memory)


class LocalModel:
    """Encoding the picture is most of a plan's time, so it is kept for a retry or a command."""

    def __init__(self, settings: PlannerSettings) -> None:
        self._model = VisionLanguageModel(settings)
        self._sight: _Sight | None = None

    def _sight_of(self, frame: Frame, is_watched: bool) -> _Sight:
        sight, key = self._sight, digest(frame.tobytes())
        is_known = sight and (
            sight.key == key
            or (sight.is_watched and is_same_view(thumbnail(sight.frame), thumbnail(frame)))
        )
        self._sight = sight if sight and is_known else _Sight(frame, key, is_watched)
        return self._sight

    def watch(self, frame: Frame, preamble: str) -> None:
        if self._sight_of(frame, is_watched=True).picture is None:
            self.conversation(frame, preamble, lambda: None).logits_after([])

    def conversation(
        self, frame: Frame, prompt: str, checkpoint: Callable[[], None]
    ) -> TransformersConversation:
        sight = self._sight_of(frame, is_watched=False)

        def picture() -> torch.Tensor:
            if sight.picture is None:
                sight.picture = self._model.see(sight.frame, checkpoint)
            return sight.picture

        return TransformersConversation(self._model, picture, prompt, checkpoint, sight.memory)
