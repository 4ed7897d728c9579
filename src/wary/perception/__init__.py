"""From a camera frame to a scene: detector, encoder, head and calibrated facts."""
