"""The whole of perception, from a frame to a scene."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from wary._images import Frame, check_size
from wary.domain import Domain
from wary.errors import BadInputError
from wary.perception._calibration import PerceptionCalibration, load_calibration, scene_from
from wary.perception._evidence import weigh
from wary.perception._head import Head, load_head
from wary.perception._observer import Observer, observer_identity
from wary.perception._quality import fault_of
from wary.profile import PerceptionSettings
from wary.scene import Scene


def load_trained_parts(
    domain: Domain, settings: PerceptionSettings
) -> tuple[Head, PerceptionCalibration]:
    for key in ("head", "calibration"):
        if not getattr(settings, key):
            raise BadInputError(f"perception.{key}: the profile names no file")
    head = load_head(Path(settings.head), observer_identity(domain, settings))
    return head, load_calibration(Path(settings.calibration), domain, head)


class Perceiver:
    def __init__(self, domain: Domain, settings: PerceptionSettings) -> None:
        self._domain = domain
        self._head, self._calibration = load_trained_parts(domain, settings)
        self._observer = Observer(domain, settings)

    def perceive(self, frame: Frame, stamp_s: float = 0.0) -> Scene:
        """`frame` is an 8-bit RGB array, height by width by 3."""
        if frame.dtype != np.uint8 or frame.shape[2:] != (3,):
            raise BadInputError(f"a frame is 8-bit RGB, not {frame.dtype} of shape {frame.shape}")
        check_size(frame.shape[1], frame.shape[0], "the frame", min_side_px=1)
        if fault := fault_of(frame):
            return Scene.unusable(self._domain, fault, stamp_s)
        evidence = weigh(self._domain, self._head, self._observer.observe(frame))
        scene = scene_from(self._domain, self._head, self._calibration, evidence)
        return replace(scene, stamp_s=stamp_s)
