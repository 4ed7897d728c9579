"""From a plan's text to a verdict: steps, Kripke structures and model checking."""

from wary.logic._verify import Verdict, Violation, to_smv, verify

__all__ = ["Verdict", "Violation", "to_smv", "verify"]
