"""The one state machine: observe, clarify, plan, judge, execute."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wary.mission.decide import Decider, Decision

__all__ = ["Decider", "Decision"]


def __getattr__(name: str) -> object:
    """A node that only passes a mission's messages on need not load all that decides."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("wary.mission.decide"), name)
