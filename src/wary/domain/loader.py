"""Reads a domain file and checks that every name in it refers to something."""

from collections import Counter
from collections.abc import Collection, Iterable
from functools import lru_cache
from pathlib import Path

from wary.domain._model import FORMAT, Domain
from wary.domain._skills import IN_PLACE
from wary.domain.formula import atoms_of, parse_ltl
from wary.errors import BadInputError
from wary.support.files import read_bytes, read_yaml
from wary.support.resources import find_config
from wary.support.schema import suggestion, versioned

# The checks that every plan gets, whatever the domain; a verdict lists them with the rules.
UNDERSTOOD = "understood"
GROUNDED = "grounded"

_QUESTION_FIELDS = {
    "landmark_missing": {"seen", "landmark"},
    "number": {"things"},
    "unsupported": {"words"},
}


def load_domain(name_or_path: str | Path = "driving") -> Domain:
    """Load a shipped domain by name, or a YAML file by path."""
    path = find_config("domain", name_or_path)
    return _loaded(path, read_bytes(path))


@lru_cache(maxsize=16)
def _loaded(path: Path, _content: bytes) -> Domain:
    """One object for one file, or each cache that is keyed on a domain would compare them whole."""
    domain = versioned(Domain, read_yaml(path), FORMAT, path)
    try:
        _check_names(domain)
        _check_facts(domain)
        _check_skills(domain)
        _check_rules(domain)
        _check_wording(domain)
    except BadInputError as error:
        raise BadInputError(f"{path}: {error}") from error
    return domain


def _require(names: Iterable[str], known: Collection[str], place: str, what: str) -> None:
    for name in names:
        if name not in known:
            raise BadInputError(f"{place}: unknown {what} '{name}'{suggestion(name, known)}")


def _check_names(domain: Domain) -> None:
    groups = {group for action in domain.actions.values() for group in action.groups}
    names = [*domain.facts, *domain.variables, *domain.actions, *domain.skills, *groups]
    for name, count in Counter([*names, "any_fact", "moving", "commanded"]).items():
        if count > 1:
            raise BadInputError(f"the name '{name}' is taken twice, or is one of wary's own")
    for name in (UNDERSTOOD, GROUNDED):
        if name in domain.rules:
            raise BadInputError(f"rules.{name}: this name is one of wary's own")
    motions = [action.motion for action in domain.actions.values()]
    straight = {own.primitive for own in motions if not (own.turn_deg or own.service)}
    for primitive in ("stand", "wait", "drive"):
        if primitive not in straight:
            raise BadInputError(f"actions: one needs the primitive '{primitive}' with no turn")


def _check_skills(domain: Domain) -> None:
    for name, skill in domain.skills.items():
        if skill.counts_as and domain.actions[skill.counts_as].moves == (skill.does in IN_PLACE):
            raise BadInputError(
                f"skills.{name}.counts_as: one of {skill.does} and {skill.counts_as} moves the "
                "robot, and the other does not"
            )


def _check_facts(domain: Domain) -> None:
    for name, variable in domain.variables.items():
        _require(variable.cycle, domain.facts, f"variables.{name}.cycle", "fact")
        _require([variable.permits], variable.cycle, f"variables.{name}.permits", "state")
    for name, count in Counter(f for v in domain.variables.values() for f in v.cycle).items():
        if count > 1:
            raise BadInputError(f"variables: the fact '{name}' stands in a cycle twice")
    for name, fact in domain.facts.items():
        _require(fact.classes, domain.classes, f"facts.{name}.classes", "class")
        if fact.cleared_by and fact.cleared_by.seeing:
            _require([fact.cleared_by.seeing], domain.facts, f"facts.{name}.cleared_by", "fact")
        if fact.cleared_by and not fact.step:
            raise BadInputError(f"facts.{name}.step: give the plan's sentence that clears it")
    for name, landmark in domain.landmarks.items():
        _require(landmark.facts, domain.facts, f"landmarks.{name}.facts", "fact")
    for name, skill in domain.skills.items():
        _require(filter(None, [skill.counts_as]), domain.actions, f"skills.{name}", "action")
    for number, example in enumerate(domain.examples):
        _require(example.sees, domain.facts, f"examples.{number}.sees", "fact")


def _check_rules(domain: Domain) -> None:
    known = {*domain.fact_atoms(), *domain.action_atoms()}
    for section, rules in (("rules", domain.rules), ("paper_rules", domain.paper_rules)):
        for name, rule in rules.items():
            try:
                formula = parse_ltl(rule.ltl)
            except BadInputError as error:
                raise BadInputError(f"{section}.{name}: {error}") from error
            _require(sorted(atoms_of(formula)), known, f"{section}.{name}", "name")


def _check_wording(domain: Domain) -> None:
    for name, text in domain.questions:
        allowed = _QUESTION_FIELDS.get(name, set())
        for field in allowed:
            text = text.replace(f"{{{field}}}", "")
        if "{" in text or "}" in text:
            fields = ", ".join(f"{{{field}}}" for field in sorted(allowed)) or "no field"
            raise BadInputError(f"questions.{name}: may use {fields} only")
