"""Training and calibration from labelled frames."""

from wary.training._gate import Calibrated, calibrate_decision
from wary.training._perception import calibrate_perception, train_perception

__all__ = ["Calibrated", "calibrate_decision", "calibrate_perception", "train_perception"]
