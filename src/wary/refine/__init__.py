"""Refines the planner on its own verified plans: Algorithm 2 of Bhatt, Yang et al."""

from wary.refine._options import RefineOptions
from wary.refine.refinement import Refined, refine

__all__ = ["RefineOptions", "Refined", "refine"]
