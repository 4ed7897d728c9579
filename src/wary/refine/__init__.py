"""Refines the planner on its own verified plans: Algorithm 2 of Bhatt, Yang et al."""

from wary.refine._options import RefineOptions
from wary.refine._refine import Refined, refine

__all__ = ["RefineOptions", "Refined", "refine"]
