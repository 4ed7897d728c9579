"""Training and calibration from labelled frames."""

from wary.training._decision import calibrate_decision
from wary.training._perception import calibrate_perception, train_perception

__all__ = ["calibrate_decision", "calibrate_perception", "train_perception"]
