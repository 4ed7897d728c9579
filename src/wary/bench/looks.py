"""What looking again does to the facts of labelled frames."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from wary.domain import load_domain
from wary.errors import BadInputError
from wary.perception.scene_builder import load_trained_parts, scene_from_looks
from wary.profile import Profile, SideCamera
from wary.scene import Scene, State
from wary.training.coco import LabelledFrame, OtherView, read_coco
from wary.training.features import FeatureStore
from wary.training.looks import replayed_looks
from wary.training.parts import unused

# nuScenes' rig; its back camera has another lens, and is left out.
_RIG_YAWS_DEG = {
    "CAM_FRONT": 0,
    "CAM_FRONT_LEFT": 55,
    "CAM_FRONT_RIGHT": -55,
    "CAM_BACK_LEFT": 110,
    "CAM_BACK_RIGHT": -110,
}
_RIG_STEP_DEG, _RIG_LENS_DEG = 55, 70

Looked = tuple[Scene, Mapping[str, bool]]


def faults_in(scene: Scene, truth: Mapping[str, bool]) -> Counter[str]:
    """Among the facts that the labels can tell."""
    states = [(scene.facts[name], holds) for name, holds in truth.items()]
    return Counter(
        "unsure" if state == State.UNSURE else "wrong"
        for state, holds in states
        if state != (State.PRESENT if holds else State.ABSENT)
    )


def before_and_after(look_series: Iterable[Sequence[Looked]]) -> dict[str, Any]:
    pairs = [(series[0], series[-1]) for series in look_series if series]
    summary: dict[str, Any] = {"places": len(pairs), "facts": sum(len(a[1]) for a, _ in pairs)}
    for name, looks in zip(("first_look", "last_look"), zip(*pairs, strict=True), strict=False):
        faults = sum((faults_in(*look) for look in looks), Counter[str]())
        score = round(sum(scene.score for scene, _ in looks) / len(looks), 3)
        summary[name] = {"wrong": faults["wrong"], "unsure": faults["unsure"], "mean_score": score}
    ways = Counter(way.split()[0] for _, (scene, _) in pairs for way in scene.looks)
    return summary | {"looks": dict(ways)}


def _in_clips(frames: Sequence[LabelledFrame], later: int) -> list[LabelledFrame]:
    def recaptures(at: int) -> tuple[OtherView, ...]:
        following = (f for f in frames[at + 1 : at + 1 + later] if f.group == frames[at].group)
        return tuple(OtherView("recapture", 0.0, frame.path) for frame in following)

    return [replace(frame, views=recaptures(at)) for at, frame in enumerate(frames)]


def _on_rig(frames: Sequence[LabelledFrame]) -> list[LabelledFrame]:
    usable = [frame for frame in frames if frame.camera in _RIG_YAWS_DEG]

    def neighbours(frame: LabelledFrame) -> Iterable[OtherView]:
        for other in usable:
            yaw_deg = _RIG_YAWS_DEG[str(other.camera)] - _RIG_YAWS_DEG[str(frame.camera)]
            if other.instant == frame.instant and abs(yaw_deg) == _RIG_STEP_DEG:
                yield OtherView("camera", yaw_deg, other.path)

    return [replace(frame, views=tuple(neighbours(frame))) for frame in usable]


def _with_rig(profile: Profile) -> Profile:
    sides = {
        name: SideCamera(
            topic=name, yaw_deg=math.copysign(_RIG_STEP_DEG, side), field_of_view_deg=_RIG_LENS_DEG
        )
        for name, side in (("left", 1), ("right", -1))
    }
    looks = profile.looks.model_copy(update={"ways": ("camera",), "cameras": sides})
    camera = profile.camera.model_copy(update={"field_of_view_deg": _RIG_LENS_DEG})
    return profile.model_copy(update={"looks": looks, "camera": camera})


def bench_looks(folder: Path, views: str, profile: Profile) -> dict[str, Any]:
    """Looks go on while a fact is unsure or the score is low. The first frame's labels judge."""
    domain = load_domain(profile.domain)
    head, calibration = load_trained_parts(domain, profile.perception)
    frames = read_coco([folder], domain)
    if views == "zoom":
        frames = [replace(frame, views=()) for frame in unused(frames, head, calibration)]
    elif views == "rig":
        frames, profile = _on_rig(frames), _with_rig(profile)
    elif views == "clips":
        frames = _in_clips(frames, profile.mission.max_looks - 1)
    if views != "zoom" and not any(frame.views for frame in frames):
        raise BadInputError(f"{folder}: no frame has another view of the kind '{views}'")
    store, look_series = FeatureStore(domain, profile.perception, head), []
    for sample in tqdm(store.samples(frames), desc="looking again", unit="scene"):
        look_series.append(looked := list[Looked]())
        for series in replayed_looks(sample, domain, profile, head, store):
            scene = scene_from_looks(domain, head, calibration, series)
            looked.append((scene, sample.frame.truth(domain)))
            if not scene.named(State.UNSURE) and scene.score >= profile.perception.threshold:
                break
    return before_and_after(look_series)
