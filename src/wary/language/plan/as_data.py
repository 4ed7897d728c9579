"""Plans that are given as data: their schema, and the sentences that they stand for."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from wary.command import HEADINGS, RELATIONS, Leg
from wary.domain import Domain, load_domain
from wary.errors import BadInputError
from wary.language.plan._own_sentences import awaitable, wait_in_words
from wary.steps import Step
from wary.support.schema import Section

_NUMBERS = {
    "distance_m": "metres",
    "turn_deg": "degrees on the spot; left is positive",
    "speed_mps": "metres a second",
    "duration_s": "seconds",
}
_CHOICES = {"heading": HEADINGS, "relation": tuple(RELATIONS), "side": ("left", "right")}


class _Step(Section):
    action: str
    step: int | None = None
    until: str | None = None
    distance_m: float | None = None
    turn_deg: float | None = None
    speed_mps: float | None = None
    duration_s: float | None = None
    heading: str | None = None
    relation: str | None = None
    side: str | None = None
    target: str | None = None
    place: str | None = None


def _record(**properties: dict[str, Any]) -> dict[str, Any]:
    """Servers that keep strictly to a schema want every key required."""
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}


def _among(names: Sequence[str]) -> dict[str, Any]:
    return {"type": "string", "enum": list(names)}


def plan_schema(domain: Domain | None = None) -> dict[str, Any]:
    """A JSON schema for a plan, fit for structured output and for a tool's parameters."""
    domain = domain or load_domain()
    details: dict[str, Any] = {
        key: {"type": "number", "description": unit} for key, unit in _NUMBERS.items()
    }
    details |= {key: _among(names) for key, names in _CHOICES.items()}
    details |= {key: {"type": "string"} for key in ("target", "place")}
    optional = {key: {"anyOf": [own, {"type": "null"}]} for key, own in details.items()}
    kinds = [
        _record(action=_among(list(domain.actions))),
        _record(action=_among([*domain.actions, *domain.skills]), **optional),
    ]
    if untils := list(awaitable(domain)):
        kinds.insert(0, _record(action=_among([domain.action_of("wait")]), until=_among(untils)))
    return _record(steps={"type": "array", "items": {"anyOf": kinds}, "minItems": 1})


def plan_text(steps: Sequence[Step], domain: Domain | None = None) -> str:
    """The steps as JSON that keeps to `plan_schema`."""
    names = {until: name for name, until in awaitable(domain or load_domain()).items()}
    for number, step in enumerate(steps, 1):
        if step.only_if or (step.until and step.until not in names):
            known = ", ".join(names.values())
            raise BadInputError(f"step {number}: it can have no only_if, and waits until: {known}")
    rows = [{"action": s.action} | ({"until": names[s.until]} if s.until else {}) for s in steps]
    return json.dumps({"steps": rows})


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) < len(pairs):
        raise ValueError("a repeated key would hide a step")
    return dict(pairs)


def _steps_in(text: str) -> list[_Step]:
    """None at all, unless the whole text is such data."""
    with suppress(ValueError, RecursionError, ValidationError):
        unfenced = re.sub(r"^\s*```\w*|```\s*$", "", text)
        match json.loads(unfenced, object_pairs_hook=_once_each):
            case {"steps": list(rows), **others} | {"plan": list(rows), **others} if not others:
                return [_Step.model_validate(row) for row in rows]
            case list(rows):
                return [_Step.model_validate(row) for row in rows]
    return []


def _side_of(turn_deg: float) -> str:
    return "left" if turn_deg > 0 else "right" if turn_deg else ""


def _sentence(domain: Domain, step: _Step) -> str:
    """A step that means nothing is quoted as it came, which no grammar reads."""
    given = step.model_dump(exclude_none=True, exclude={"step"})
    unreadable = f"<{' '.join(re.findall(r'[A-Za-z0-9-]+', json.dumps(given)))}>"
    action = domain.actions.get(step.action)
    if step.until is not None:
        stands = action and not (action.moves or action.motion.service)
        known = {name.replace("_", " ") for name in awaitable(domain)}
        is_wait = stands and step.until.replace("_", " ") in known and len(given) == 2
        return wait_in_words(domain, step.until) if is_wait else unreadable
    if action and step.side == _side_of(action.motion.turn_deg):
        del given["side"]
    if step.distance_m and Leg(step.action).does(domain) == "back_up":
        given["distance_m"] = -abs(step.distance_m)
    if action and step.turn_deg == action.motion.turn_deg:
        del given["turn_deg"]
    # Names are words: nothing in them may start another sentence.
    if not re.fullmatch(r"[\w' -]*", f"{step.target or ''} {step.place or ''}"):
        return unreadable
    try:
        (leg := Leg(**given)).check(domain)
    except BadInputError:
        return unreadable
    is_opposed = action and leg.turn_deg * action.motion.turn_deg < 0
    return unreadable if is_opposed else leg.in_words(domain)


def as_sentences(domain: Domain, plan: str) -> str:
    """Any other plan stays as it is."""
    steps, names = _steps_in(plan), {*domain.actions, *domain.skills}
    if not (steps and all(step.action in names for step in steps)):
        return plan
    numbered = ((at if step.step is None else step.step, step) for at, step in enumerate(steps, 1))
    return "\n".join(f"{number}. {_sentence(domain, step)}" for number, step in numbered)
