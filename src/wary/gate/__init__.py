"""The last word on a plan: its verdict, its score, and whether it may run."""

from wary.gate._gate import Gate
from wary.judgement import Judgement

__all__ = ["Gate", "Judgement"]
