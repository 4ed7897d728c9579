"""From a camera frame to a scene: detector, encoder, head and calibrated facts."""

from wary.perception._perceiver import Perceiver
from wary.support.images import Frame, read_image

__all__ = ["Frame", "Perceiver", "read_image"]
