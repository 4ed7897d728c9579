"""From a frame, its scene and one leg of a command to a draft plan."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wary._images import Frame
from wary.command import Leg
from wary.domain import Domain
from wary.logic._safe_plans import phrasebook
from wary.planning._decoding import write_plan
from wary.planning._prompt import CONFIDENCE_QUESTION, preamble_of, prompt_for
from wary.profile import PlannerSettings
from wary.scene import Scene


@dataclass(frozen=True)
class Draft:
    """A plan that nothing has checked yet. `confidence` is None where the model gave none."""

    text: str
    confidence: float | None


class Planner:
    def __init__(self, domain: Domain, settings: PlannerSettings) -> None:
        phrasebook(domain)  # A sentence of the domain's that cannot be read fails here.
        self._domain, self._settings = domain, settings
        # Imported late, so that the nodes which only pass drafts on load neither.
        if settings.server.url:
            from wary.planning._server import Server

            self._server = Server(settings.server)
        else:
            from wary.planning._local import LocalModel

            self._local = LocalModel(settings)

    def watch(self, frame: Frame) -> None:
        """Does ahead of a command what the picture alone allows. It is used if the view stays."""
        if not self._settings.server.url:
            self._local.watch(frame, preamble_of(self._domain, self._settings))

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
        domain, settings = self._domain, self._settings
        action, prompt = leg.manoeuvre(domain), prompt_for(domain, settings, scene, leg, broken)
        if settings.server.url:
            from wary.planning._served import ServedConversation

            served = ServedConversation(self._server, settings, frame, prompt, checkpoint)
            text = served.write_plan(domain, scene, action)
            return Draft(text, served.confidence(text) if with_confidence else None)
        conversation = self._local.conversation(frame, prompt, checkpoint)
        text = write_plan(
            conversation, domain, scene, action, settings.decoding, settings.max_new_tokens
        )
        confidence = conversation.confidence(text, CONFIDENCE_QUESTION) if with_confidence else None
        return Draft(text, confidence)
