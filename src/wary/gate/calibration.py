"""The file that holds the FMDP nonconformity scores, and what they were made with."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from wary.command import Leg
from wary.conformal import decision_nonconformity, size_needed
from wary.domain import Domain
from wary.errors import BadInputError
from wary.language.prompt import CONFIDENCE_QUESTION, prompt_for
from wary.profile import PlannerSettings, Profile, planner_identity
from wary.scene import Scene
from wary.support.files import digest, read_json
from wary.support.schema import Section, check_made_for, versioned

FORMAT = 1
_ALPHA = 0.05
_log = logging.getLogger(__name__)


class DecisionCalibration(Section):
    format: int = FORMAT
    made_for: dict[str, Any]
    plans: int
    nonconformity: tuple[Annotated[float, Field(ge=0, le=1)], ...] = Field(min_length=1)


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


def fit_decision_calibration(
    domain: Domain, settings: PlannerSettings, plans: Sequence[tuple[float | None, bool]]
) -> DecisionCalibration:
    """From each plan's confidence, and whether it passed the model check."""
    scores = decision_nonconformity((c, passed) for c, passed in plans if c is not None)
    if len(scores) < (needed := size_needed(_ALPHA)):
        raise BadInputError(
            f"it takes {needed} plans that pass and have a confidence, "
            f"and there are {len(scores)} among {len(plans)}"
        )
    return DecisionCalibration(
        made_for=planner_identity(settings) | procedure_identity(domain, settings),
        plans=len(plans),
        nonconformity=tuple(round(score, 5) for score in scores),
    )


def load_nonconformity(domain: Domain, profile: Profile) -> tuple[float, ...]:
    """Empty where the verified gate, which only reports the FMDP score, has none to go by."""
    needed = profile.gate.kind == "paper"
    if not profile.gate.calibration:
        if needed:
            raise BadInputError("gate.calibration: the paper gate needs one; see `wary calibrate`")
        return ()
    path, cure = Path(profile.gate.calibration), "wary calibrate decision"
    stored = versioned(DecisionCalibration, read_json(path), FORMAT, path)
    check_made_for(stored.made_for, planner_identity(profile.planner), path, cure)
    try:
        check_made_for(stored.made_for, procedure_identity(domain, profile.planner), path, cure)
    except BadInputError as error:
        if needed:
            raise
        _log.warning("no FMDP score: %s", error)
        return ()
    return stored.nonconformity
