"""From a frame, its scene and one leg of a command to a draft plan."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wary._images import Frame
from wary.command import Leg
from wary.domain import Domain
from wary.logic._safe_plans import Steps, good_next_steps, phrasebook
from wary.planning._decoding import write_freely, write_in_steps
from wary.planning._prompt import CONFIDENCE_QUESTION, prompt_for
from wary.profile import PlannerSettings
from wary.scene import Scene
from wary.steps import Step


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

    def plan(
        self,
        frame: Frame,
        scene: Scene,
        leg: Leg,
        broken: Sequence[str] = (),
        *,
        checkpoint: Callable[[], None] = lambda: None,
    ) -> Draft:
        """`broken` names the rules that the last try broke.

        `checkpoint` is called before each pass of the model, and cancels the work by raising.
        """
        from wary.planning._vlm import TransformersConversation

        domain, settings, action = self._domain, self._settings, leg.manoeuvre(self._domain)
        prompt = prompt_for(domain, settings, scene, leg, broken)
        conversation = TransformersConversation(self._model, frame, prompt, checkpoint)

        def allowed(made: Steps) -> list[Step]:
            if settings.decoding == "grammar":
                return []
            return good_next_steps(domain, made, scene.plausible(domain), action)

        if settings.decoding == "free":
            text = write_freely(conversation, settings.max_new_tokens)
        else:
            text = write_in_steps(conversation, domain, allowed)
        return Draft(text, conversation.confidence(text, CONFIDENCE_QUESTION))
