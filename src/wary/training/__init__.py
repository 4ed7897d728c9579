"""Training and calibration from labelled frames."""
