"""What a calibration, a certificate or a cache notes of the planner that it was made with."""

from typing import Any

from wary._files import digest
from wary._hub import model_id
from wary.command import Leg
from wary.domain import Domain
from wary.planning._adapter import adapter_id
from wary.planning._prompt import CONFIDENCE_QUESTION, prompt_for
from wary.profile import PlannerSettings
from wary.scene import Scene


def planner_identity(settings: PlannerSettings) -> dict[str, Any]:
    if settings.server.url:
        return {"planner": {"model": settings.model, "served": True}}
    base = {"model": model_id(settings.model), "load_in_4bit": settings.load_in_4bit}
    return {"planner": base | ({"adapter": adapter_id(settings)} if settings.adapter else {})}


def procedure_identity(domain: Domain, settings: PlannerSettings) -> dict[str, Any]:
    """What else a confidence depends on, and whether its plan counts as passing."""
    facts, actions = domain.facts.items(), domain.actions.items()
    # One prompt with every fact and every rule in it holds all of the wording.
    scene, leg = Scene.of(domain, unsure=domain.facts), Leg(domain.action_of("drive"))
    prompt = prompt_for(domain, settings, scene, leg, sorted(domain.rules))
    sentences = {name: f.step for name, f in facts} | {name: a.says for name, a in actions}
    clearings = {
        n: f.cleared_by and f.cleared_by.model_dump(exclude_defaults=True) for n, f in facts
    }
    rules = {name: [rule.kind, rule.ltl] for name, rule in domain.rules.items()}
    return {
        "decoding": settings.decoding,
        "prompt": digest([prompt, sentences, settings.max_new_tokens, CONFIDENCE_QUESTION]),
        "rules": digest([rules, clearings]),
    }
