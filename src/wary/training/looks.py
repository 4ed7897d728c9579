"""Plays the run of looks that the robot would take, on a labelled frame and its other views."""

from collections.abc import Iterator

from wary.domain import Domain
from wary.lens import Lens
from wary.perception.evidence import Evidence, weigh
from wary.perception.head import Head
from wary.perception.look_series import LookSeries
from wary.perception.looks import Look
from wary.profile import Profile
from wary.support.images import Frame, read_image
from wary.training.features import FeatureStore, Sample

_SAME_YAW_DEG = 2.0


def replayed_looks(
    sample: Sample, domain: Domain, profile: Profile, head: Head, store: FeatureStore
) -> Iterator[LookSeries]:
    """The series after each look. It ends early where the set has no view for the next one."""
    first, views = read_image(sample.frame.path), list(sample.frame.views)

    def examine(frame: Frame) -> Evidence:
        return weigh(domain, head, store.observe(frame) if series.taken[1:] else sample.observation)

    series = LookSeries(domain, profile.looks, examine)
    series.add(Look(), first, Lens.of_angle(profile.camera.field_of_view_deg))
    yield series
    while len(series.taken) < profile.mission.max_looks:
        look, frame = series.next_look(), None
        if look.way != "zoom":
            fitting = (v for v in views if v.way == look.way)
            view = next((v for v in fitting if abs(v.yaw_deg - look.yaw_deg) < _SAME_YAW_DEG), None)
            if view is None:
                return
            views.remove(view)
            frame = read_image(view.path)
        camera = profile.looks.cameras.get(look.camera, profile.camera)
        series.add(look, frame, Lens.of_angle(camera.field_of_view_deg))
        yield series
