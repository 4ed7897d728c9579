"""The vision-language model writes a plan, and says how confident it is."""

from wary.judgement import Draft
from wary.planning._confidence import yes_no_confidence
from wary.planning._planner import Planner

__all__ = ["Draft", "Planner", "yes_no_confidence"]
