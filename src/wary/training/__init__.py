"""Training and calibration from labelled frames."""

from wary.training.gate import Calibrated, calibrate_decision
from wary.training.perception import calibrate_perception, train_perception

__all__ = ["Calibrated", "calibrate_decision", "calibrate_perception", "train_perception"]
