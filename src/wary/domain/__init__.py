"""A domain: what the robot can see, what it can do, and the rules between the two."""

from wary.domain._loader import load_domain
from wary.domain._model import Action, Domain, Fact, Landmark, Rule, Variable

__all__ = ["Action", "Domain", "Fact", "Landmark", "Rule", "Variable", "load_domain"]
