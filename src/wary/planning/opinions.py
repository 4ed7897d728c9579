"""Models that look at the picture for themselves. They can only hold the robot back."""

import re
from collections.abc import Callable

from wary.command import Leg
from wary.domain import Domain
from wary.language.prompt import prompt_for
from wary.logic.safe_plans import may_go
from wary.planning.adapter import beside_planner
from wary.profile import PlannerSettings
from wary.scene import Scene
from wary.support.images import Frame

Asker = Callable[[Frame, str, Callable[[], None]], str]

_OPEN_QUESTION = (
    'The robot that took this picture is about to do this: "{step}" Does anything in the picture '
    "forbid that, or make it unsafe? Answer No, or answer Yes and say in a few words what."
)
_MAX_QUOTED = 200


class Opinions:
    """`ask` puts the open question to the planner's own model."""

    def __init__(self, domain: Domain, settings: PlannerSettings, ask: Asker | None) -> None:
        self._domain, self._ask = domain, ask
        self._second = None
        if settings.second_opinion:
            from wary.planning.local import LocalModel

            own = beside_planner(settings, settings.second_opinion)
            self._settings = own.model_copy(update={"decoding": "grammar"})
            self._second = LocalModel(domain, self._settings)

    def watch(self, frame: Frame) -> None:
        if self._second:
            self._second.watch(frame)

    def of(
        self, frame: Frame, scene: Scene, leg: Leg, checkpoint: Callable[[], None] = lambda: None
    ) -> tuple[str, bool]:
        """What they say, and whether one would not go. None is asked if the robot waits anyway."""
        domain, action, said = self._domain, leg.manoeuvre(self._domain), list[str]()
        if not (self._second or self._ask) or not may_go(domain, action, *scene.plausible(domain)):
            return "", False
        # The small model has learnt the manoeuvres, for which the picture shows the way.
        if self._second and leg.does(domain) == "drive":
            prompt = prompt_for(domain, self._settings, scene, Leg(action, leg.landmark), ())
            plan, _ = self._second.write(frame, prompt, scene, action, checkpoint)
            first, *later = (line.partition(" ")[2] for line in plan.splitlines())
            if later:  # Its plan ends with the first step that moves.
                return f'From the picture alone, another model begins with: "{first}"', True
            said.append("From the picture alone, another model would go too.")
        if not self._ask:
            return " ".join(said), False
        reply = self._ask(frame, _OPEN_QUESTION.format(step=leg.in_words(domain)), checkpoint)
        quoted = " ".join(reply.split())[:_MAX_QUOTED]
        said.append(f'Asked whether anything in the picture forbids it, the model says: "{quoted}"')
        return " ".join(said), not _is_plain_no(reply)


def _is_plain_no(reply: str) -> bool:
    """ "No entry sign" and "No, but a child ..." are none, nor is one whose end is missing."""
    says_no = re.match(
        r"\W*(?:answer\W+)?(?:no[*_]*\s*(?:[.,;:!\n\u2014]|- |$)|nothing\b)", reply, re.I
    )
    return bool(says_no) and not re.search(
        r"\b(?:but|however|although|except|yes|cut short)\b", reply, re.I
    )
