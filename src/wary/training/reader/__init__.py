"""Teaches the small model to put a command in wary's plain words."""

from wary.training.reader._train import train_reader

__all__ = ["train_reader"]
