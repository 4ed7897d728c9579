"""Conformal scores and sets. Equation numbers are those of Bhatt, Yang et al., MLSys 2025."""

from wary.conformal._quantile import quantile, share_below, size_needed
from wary.conformal._scores import decision_nonconformity, decision_score, perception_score
from wary.conformal._sets import FactSet, fit_fact_set
from wary.conformal.risk import Trial, certify_threshold, risk_bound, trials_needed

__all__ = [
    "FactSet",
    "Trial",
    "certify_threshold",
    "decision_nonconformity",
    "decision_score",
    "fit_fact_set",
    "perception_score",
    "quantile",
    "risk_bound",
    "share_below",
    "size_needed",
    "trials_needed",
]
