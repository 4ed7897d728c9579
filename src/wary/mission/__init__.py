"""The one state machine: observe, clarify, plan, judge, execute."""

from wary.mission._decide import Decider, Decision

__all__ = ["Decider", "Decision"]
