"""From a plan's text to a verdict: steps, Kripke structures and model checking."""

from wary.judgement import Verdict, Violation
from wary.language.plan.as_data import plan_schema, plan_text
from wary.logic.verification import to_smv, verify

__all__ = ["Verdict", "Violation", "plan_schema", "plan_text", "to_smv", "verify"]
