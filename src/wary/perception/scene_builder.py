"""The whole of perception, from one frame or a run of looks to a scene."""

import copy
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from wary.domain import Domain
from wary.errors import BadInputError
from wary.lens import Lens
from wary.perception._views import View, placed
from wary.perception.boxes import is_a_group, overlaps
from wary.perception.calibration import (
    PerceptionCalibration,
    load_calibration,
    scene_from,
    uncalibrated,
)
from wary.perception.colours import coloured
from wary.perception.detector import kinds_of
from wary.perception.encoder import Encoder, encoder_identity
from wary.perception.evidence import Evidence, weigh
from wary.perception.features import FeatureExtractor, inputs_identity
from wary.perception.head import Head, load_head
from wary.perception.look_series import LookSeries
from wary.perception.lookout import Lookout
from wary.perception.looks import Look
from wary.perception.perceptron import load_layers
from wary.perception.quick import QuickPass
from wary.perception.road import read_road
from wary.perception.signals import SignalReader
from wary.perception.tracker import Tracker
from wary.perception.watcher import close_ahead
from wary.profile import PerceptionSettings, Profile
from wary.scene import Scene, SeenObject
from wary.support.images import Frame, check_size

_KNOWN_FROM, _SAME = 0.5, 0.4


def load_trained_parts(
    domain: Domain, settings: PerceptionSettings
) -> tuple[Head, PerceptionCalibration]:
    head = load_profiles_head(domain, settings)
    if not settings.calibration:
        return head, uncalibrated(domain, head)
    stored = load_calibration(Path(settings.calibration), domain, head)
    return head, stored.model_copy(
        update={"score_curve": None} if settings.score == "paper" else {}
    )


def load_profiles_head(domain: Domain, settings: PerceptionSettings) -> Head:
    made_for = inputs_identity(domain, settings)
    if settings.head:
        return load_head(Path(settings.head), made_for)
    return Head(tuple(kinds_of(domain)), (), {}, made_for)


def reader_of(domain: Domain, head: Head, settings: PerceptionSettings) -> SignalReader | None:
    return SignalReader(head.reader, domain, settings) if head.reader else None


def lookout_of(settings: PerceptionSettings, encoder: Encoder) -> Lookout | None:
    layers = load_layers("lookout", settings.lookout, encoder_identity(settings))
    return Lookout(layers, encoder) if layers else None


class SceneBuilder:
    def __init__(self, domain: Domain, profile: Profile) -> None:
        self._domain, self._profile = domain, profile
        self._head, self._calibration = load_trained_parts(domain, profile.perception)
        self._extractor = FeatureExtractor(domain, profile.perception)
        made_for = encoder_identity(profile.perception)
        self._watcher = load_layers("watcher", profile.perception.watcher, made_for)
        self._lookout = lookout_of(profile.perception, self._extractor.encoder)
        self._reader = reader_of(domain, self._head, profile.perception)
        self._quick = QuickPass(domain, self._extractor.detector, self._reader)

    def mounted(self, profile: Profile) -> "SceneBuilder":
        """The same models, behind that profile's cameras."""
        other = copy.copy(self)
        other._profile = profile
        return other

    def perceive(self, frame: Frame, stamp_s: float = 0.0, wanted: Collection[str] = ()) -> Scene:
        if frame.dtype != np.uint8 or frame.shape[2:] != (3,):
            raise BadInputError(f"a frame is 8-bit RGB, not {frame.dtype} of shape {frame.shape}")
        check_size(frame.shape[1], frame.shape[0], "the frame", min_side_px=1)
        series = self.series()
        series.add(Look(), frame, Lens.of_angle(self._profile.camera.field_of_view_deg))
        return replace(self.scene_of(series, stamp_s, wanted), unfamiliar=self.is_unfamiliar(frame))

    @property
    def knows_place(self) -> bool:
        return self._calibration.place is not None

    def is_unfamiliar(self, frame: Frame) -> bool:
        """Whether the frame looks unlike nine in ten of those that were calibrated on."""
        place = self._calibration.place
        return bool(place and place.is_unfamiliar(self._extractor.encoder.describe_whole(frame)))

    def series(self) -> LookSeries:
        def examine(frame: Frame) -> Evidence:
            seen = self._extractor.observe(frame, self._reader.kinds if self._reader else ())
            return weigh(self._domain, self._head, seen.read_by(self._reader, frame))

        return LookSeries(self._domain, self._profile.looks, examine, self._lookout)

    def scene_of(self, series: LookSeries, stamp_s: float, wanted: Collection[str] = ()) -> Scene:
        """`wanted` are the labels of a command's target."""
        scene = scene_from_looks(self._domain, self._head, self._calibration, series)
        mount, has_range = self._profile.camera, self._profile.topics.has_range
        scene = replace(scene, stamp_s=stamp_s, view_deg=series.front.edges_deg(mount))
        if scene.fault:
            return scene
        found = [*scene.objects, *(() if has_range else self._obstructions(series, scene))]
        frame = series.front_frame
        found = self._with_wanted(frame, found, wanted)
        found = [coloured(self._domain, own, frame) for own in found if not is_a_group(own, found)]
        objects = tuple(placed(seen, self._domain, series.front, mount) for seen in found)
        scene = replace(scene, objects=objects)
        if self._profile.perception.reads_road and len(series.taken) == 1:
            scene = replace(scene, road=read_road(frame, series.front.lens, mount))
        if self._watcher and not has_range:
            embedding = self._extractor.encoder.describe_whole(frame)
            scene = replace(scene, close_ahead=close_ahead(self._watcher, embedding))
        return scene

    def quick_scene(self, frame: Frame, lens: Lens, lights: Tracker | None) -> Scene:
        """It holds only objects, and says nothing of what it does not find.

        A range sensor finds what is near sooner than any detector, so with one it reads lights.
        """
        view, mount = View(lens.fitted(frame.shape[1] / frame.shape[0])), self._profile.camera
        found = [*(self._quick.changed_lights(frame, lights) if lights else ())]
        found += () if self._profile.topics.has_range else self._quick.near_things(frame)
        objects = tuple(placed(seen, self._domain, view, mount) for seen in found)
        return Scene({}, objects=objects, view_deg=view.edges_deg(mount))

    def _with_wanted(
        self, frame: Frame, found: list[SeenObject], wanted: Collection[str]
    ) -> list[SeenObject]:
        """The detector misses some things that it finds in a smaller or a larger picture.

        They count as things, but not toward the facts, whose calibration knows nothing of them.
        """
        if not wanted:
            return found
        found, searched = list(found), self._extractor.detector.search(frame, wanted)
        for seen in [*(own.seen for own in searched), *self._quick.near_things(frame)]:
            alike = (own for own in found if own.label in wanted and own.confidence >= _KNOWN_FROM)
            if seen.label in wanted and not any(
                overlaps(seen.box, own.box)[1] > _SAME for own in alike
            ):
                found.append(replace(seen, facts=(), sure=(), matters=False))
        return found

    def _obstructions(self, series: LookSeries, scene: Scene) -> Iterator[SeenObject]:
        if self._lookout:
            known = [seen.box for seen in scene.objects if seen.confidence >= _KNOWN_FROM]
            horizon = series.front.horizon(self._profile.camera)
            for thing in self._lookout.obstructions(series.front_frame, horizon, known):
                yield thing.seen


def scene_from_looks(
    domain: Domain, head: Head, calibration: PerceptionCalibration, series: LookSeries
) -> Scene:
    if series.evidence is None:
        scene = Scene.unusable(domain, series.fault)
    else:
        scene = scene_from(domain, head, calibration, series.evidence)
    return replace(scene, looks=tuple(look.in_words for look in series.taken[1:]))
