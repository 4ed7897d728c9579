"""A domain: what the robot can see, what it can do, and the rules between the two."""

from wary.domain._model import Action, Domain, Fact, Harmless, Landmark, Limit, Rule, Variable
from wary.domain._skills import IN_PLACE as IN_PLACE
from wary.domain._skills import Skill, Target
from wary.domain.loader import load_domain

__all__ = [
    "Action",
    "Domain",
    "Fact",
    "Harmless",
    "Landmark",
    "Limit",
    "Rule",
    "Skill",
    "Target",
    "Variable",
    "load_domain",
]
