"""How wary would have done on a recorded drive. It needs no ROS."""

from wary.review._review import ReviewOptions, review

__all__ = ["ReviewOptions", "review"]
