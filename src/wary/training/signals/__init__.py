"""Trains the signal reader on photographs, on the simulator's streets and on drawings."""

from wary.training.signals._train import train_signals

__all__ = ["train_signals"]
