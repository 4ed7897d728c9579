"""A camera's optics: from a place in the picture to a line of sight, and back."""

import math
from dataclasses import dataclass, replace

import numpy as np

from wary.geometry import Points


@dataclass(frozen=True)
class Lens:
    """All is in shares of the picture, so it holds however the picture is binned or scaled.

    `focal_heights` is 0 for square pixels in a picture whose shape is not known yet.
    """

    focal_widths: float
    focal_heights: float = 0.0
    centre: tuple[float, float] = (0.5, 0.5)
    distortion: tuple[float, ...] = ()
    is_fisheye: bool = False

    @classmethod
    def of_angle(cls, field_of_view_deg: float) -> "Lens":
        return cls(0.5 / math.tan(math.radians(field_of_view_deg) / 2))

    def fitted(self, aspect: float) -> "Lens":
        """`aspect` is the picture's width over its height."""
        return replace(self, focal_heights=self.focal_heights or self.focal_widths * aspect)

    @property
    def field_of_view_deg(self) -> float:
        edges = self.fitted(1.0).sights(np.array([[0, self.centre[1]], [1, self.centre[1]]]))
        return float(np.degrees(np.diff(np.arctan(edges[:, 0]))[0]))

    def sights(self, shares: Points) -> Points:
        """How far right and down each place in the picture looks, for each metre ahead.

        >>> Lens.of_angle(90).fitted(2).sights(np.array([[1.0, 0.0]])).round(3).tolist()
        [[1.0, -0.5]]
        """
        bent = (np.asarray(shares, float) - self.centre) / (self.focal_widths, self.focal_heights)
        if not any(self.distortion):
            return np.asarray(bent, float)
        import cv2  # Every node has lenses, and few need its 30 MB.

        undo = cv2.fisheye.undistortPoints if self.is_fisheye else cv2.undistortPoints
        flat = undo(bent.reshape(-1, 1, 2), np.eye(3), np.array(self.distortion))
        return np.asarray(flat, float).reshape(bent.shape)

    def shares(self, sights: Points) -> Points:
        """Where in the picture each line of sight falls."""
        bent, coefficients = np.asarray(sights, float).reshape(-1, 1, 2), np.array(self.distortion)
        if any(self.distortion):
            import cv2

            if self.is_fisheye:
                bent = np.asarray(cv2.fisheye.distortPoints(bent, np.eye(3), coefficients), float)
            else:
                rays, still = np.dstack([bent, np.ones((len(bent), 1))]), np.zeros(3)
                bent = np.asarray(cv2.projectPoints(rays, still, still, np.eye(3), coefficients)[0])
        scaled = bent.reshape(np.shape(sights)) * (self.focal_widths, self.focal_heights)
        return np.asarray(scaled + self.centre, float)
