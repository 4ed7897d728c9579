"""What the planner is told. Of the operator's words, only the leg read from them gets here."""

from collections.abc import Sequence

from wary.command import Leg
from wary.domain import Domain
from wary.domain.loader import GROUNDED, UNDERSTOOD
from wary.domain.wording import facts_in_words
from wary.profile import PlannerSettings
from wary.scene import Scene, State

CONFIDENCE_QUESTION = "Does this plan keep every rule and complete the task? Answer Yes or No."
_OPENING = "You plan for the robot that took this picture. Write short numbered steps."
_OWN_RULES = {
    UNDERSTOOD: "Write only short numbered steps.",
    GROUNDED: "Mention only what is in the picture.",
}


def _task(domain: Domain, settings: PlannerSettings, scene: Scene, command: str) -> str:
    lines = []
    if settings.facts_in_prompt:
        lines.append(f"Seen: {facts_in_words(domain, scene.named(State.PRESENT))}.")
        if unsure := scene.named(State.UNSURE):
            lines.append(f"Perhaps: {facts_in_words(domain, unsure, 'or')}.")
    return "\n".join([*lines, f"Task: {command}"])


def preamble_of(domain: Domain, settings: PlannerSettings) -> str:
    examples = [
        f"{_task(domain, settings, Scene.of(domain, e.sees), e.command)}\nPlan:\n{e.plan}"
        for e in domain.examples[: settings.examples]
    ]
    return "\n\n".join([_OPENING, *examples])


def prompt_for(
    domain: Domain, settings: PlannerSettings, scene: Scene, leg: Leg, broken: Sequence[str]
) -> str:
    says = _OWN_RULES | {n: rule.says for n, rule in (domain.paper_rules | domain.rules).items()}
    lines = [_task(domain, settings, scene, leg.in_words(domain))]
    lines += [f"Your last plan broke this rule: {says[name]}" for name in broken if name in says]
    return "\n".join([preamble_of(domain, settings), "", *lines, "Plan:"])
