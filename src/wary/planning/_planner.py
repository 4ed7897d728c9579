"""From a frame, its scene and one leg of a command to a draft plan."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from wary._files import digest
from wary._images import Frame
from wary.command import Leg
from wary.domain import Domain
from wary.logic._safe_plans import phrasebook
from wary.planning._decoding import write_plan
from wary.planning._prompt import CONFIDENCE_QUESTION, prompt_for
from wary.profile import PlannerSettings
from wary.scene import Scene


@dataclass(frozen=True)
class Draft:
    """A plan that nothing has checked yet. `confidence` is None where the model gave none."""

    text: str
    confidence: float | None


class Planner:
    def __init__(self, domain: Domain, settings: PlannerSettings) -> None:
        # Imported late, so that the mission can name a Draft without loading torch.
        from wary.planning._vlm import VisionLanguageModel

        phrasebook(domain)  # A sentence of the domain's that cannot be read fails here.
        self._domain, self._settings = domain, settings
        self._model = VisionLanguageModel(settings)
        self._seen: tuple[str, Any] = ("", None)

    def plan(
        self,
        frame: Frame,
        scene: Scene,
        leg: Leg,
        broken: Sequence[str] = (),
        *,
        checkpoint: Callable[[], None] = lambda: None,
        with_confidence: bool = True,
    ) -> Draft:
        """`broken` names the rules that the last try broke.

        `checkpoint` is called before each pass of the model, and cancels the work by raising.
        """
        from wary.planning._conversation import TransformersConversation

        domain, settings = self._domain, self._settings
        action, prompt = leg.manoeuvre(domain), prompt_for(domain, settings, scene, leg, broken)
        picture = cache(lambda: self._picture(frame))
        conversation = TransformersConversation(self._model, picture, prompt, checkpoint)
        text = write_plan(
            conversation, domain, scene, action, settings.decoding, settings.max_new_tokens
        )
        confidence = conversation.confidence(text, CONFIDENCE_QUESTION) if with_confidence else None
        return Draft(text, confidence)

    def _picture(self, frame: Frame) -> Any:
        """A retry gets the same frame, and encoding it is most of a plan's time."""
        if (key := digest(frame.tobytes())) != self._seen[0]:
            self._seen = (key, self._model.see(frame))
        return self._seen[1]
