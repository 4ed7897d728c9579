"""The vision-language model writes a plan, and says how confident it is."""

from wary.planning._confidence import yes_no_confidence
from wary.planning._planner import Draft, Planner

__all__ = ["Draft", "Planner", "yes_no_confidence"]
