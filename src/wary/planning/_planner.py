"""From a frame, its scene and one leg of a command to a draft plan."""

from collections.abc import Callable, Sequence

from wary.command import Leg
from wary.domain import Domain
from wary.domain.wording import sentence
from wary.judgement import Draft
from wary.language.prompt import prompt_for
from wary.logic.safe_plans import phrasebook
from wary.planning.opinions import Opinions
from wary.planning.writers import writer_of
from wary.profile import Profile
from wary.scene import Scene
from wary.support.images import Frame


class Planner:
    def __init__(self, domain: Domain, profile: Profile) -> None:
        phrasebook(domain)  # A sentence of the domain's that cannot be read fails here.
        self._domain, self._settings = domain, profile.planner
        self._is_literal = profile.gate.encoding == "paper"
        self._writer = writer_of(domain, profile.planner)
        ask = self._writer.answer if profile.planner.open_question else None
        self._opinions = Opinions(domain, profile.planner, ask)

    def watch(self, frame: Frame) -> None:
        """Does ahead of a command what the picture alone allows. It is used if the view stays."""
        self._writer.watch(frame)
        self._opinions.watch(frame)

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
        action = leg.manoeuvre(self._domain)
        prompt = prompt_for(self._domain, self._settings, scene, leg, broken)
        text, confidence = self._writer.write(frame, prompt, scene, action, checkpoint)
        own = self._with_leg(text, leg, action), confidence() if with_confidence else None
        return Draft(*own, *self._opinions.of(frame, scene, leg, checkpoint))

    def _with_leg(self, text: str, leg: Leg, action: str) -> str:
        """The model ends on the action that the leg counts as; the gate gets the leg itself."""
        plain = sentence(self._domain.actions[action].says)
        is_plain = leg == Leg(action, leg.landmark, forbidden=leg.forbidden)
        if is_plain or self._is_literal or not text.endswith(plain):
            return text
        return text.removesuffix(plain) + leg.in_words(self._domain)
