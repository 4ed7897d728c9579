"""From a camera frame to a scene: detector, encoder, head and calibrated facts."""

from wary._images import Frame, read_image
from wary.perception._perceiver import Perceiver

__all__ = ["Frame", "Perceiver", "read_image"]
