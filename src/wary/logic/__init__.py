"""From a plan's text to a verdict: steps, Kripke structures and model checking."""

from wary.judgement import Verdict, Violation
from wary.logic.verification import to_smv, verify

__all__ = ["Verdict", "Violation", "to_smv", "verify"]
