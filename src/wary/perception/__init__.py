"""From a camera frame to a scene: detector, encoder, head and calibrated facts."""

from wary._images import read_image
from wary.perception._perceiver import Perceiver

__all__ = ["Perceiver", "read_image"]
