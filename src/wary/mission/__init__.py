"""The one state machine: observe, clarify, plan, judge, execute."""

from wary.mission.decide import Decider, Decision

__all__ = ["Decider", "Decision"]
