"""Perception for programs of the user's own. The stack's series of looks stay private."""

from wary.domain import Domain
from wary.profile import Profile
from wary.scene import Scene
from wary.support.images import Frame


class Perceiver:
    def __init__(self, domain: Domain, profile: Profile) -> None:
        # Here, as the nodes that only decode frames import this package too.
        from wary.perception.scene_builder import SceneBuilder

        self._scene_builder = SceneBuilder(domain, profile)

    def perceive(self, frame: Frame, stamp_s: float = 0.0) -> Scene:
        """`frame` is an 8-bit RGB array, height by width by 3."""
        return self._scene_builder.perceive(frame, stamp_s)
