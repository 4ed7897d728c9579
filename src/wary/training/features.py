"""Runs the frozen models over labelled frames once, and keeps the results between runs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from wary.domain import Domain
from wary.perception.detector import Proposal
from wary.perception.features import FeatureExtractor, Observation, facts_identity, inputs_identity
from wary.perception.head import Head
from wary.perception.runtime import Floats
from wary.perception.scene_builder import reader_of
from wary.profile import PerceptionSettings
from wary.support.files import digest, read_bytes, replacing
from wary.support.images import Frame, decode_image, read_image
from wary.support.resources import cache_folder
from wary.training.coco import LabelledFrame

# Raise this when the code changes what is extracted, so that old caches are left aside.
_EXTRACTION = 1
_ALTERED_PX = 2048


@dataclass(frozen=True)
class Sample:
    """`altered` describes the same boxes in an altered copy of the frame, for training."""

    frame: LabelledFrame
    fingerprint: str
    observation: Observation
    altered: Floats


def _altered(frame: Frame, random: np.random.Generator) -> Frame:
    """Mirrored, and with the exposure, white balance, haze and softness of another camera."""
    if (scale := _ALTERED_PX / max(frame.shape)) < 1:  # It takes 75 bytes for each pixel.
        shrunk = cv2.resize(frame, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        frame = np.asarray(shrunk, np.uint8)
    pixels: NDArray[Any] = (frame[:, ::-1] / 255) ** random.uniform(0.6, 1.6)
    pixels = pixels * random.uniform(0.7, 1.4) * random.uniform(0.88, 1.12, 3)
    haze = random.uniform(0, 0.3)
    pixels = cv2.GaussianBlur(pixels * (1 - haze) + 0.6 * haze, (0, 0), random.uniform(0.1, 1.0))
    noisy = pixels + random.normal(0, random.uniform(0, 0.02), pixels.shape)
    return np.asarray(noisy.clip(0, 1) * 255, np.uint8)


class FeatureStore:
    """With a `head`, the signals are as its reader has them, which is no use for training."""

    def __init__(
        self, domain: Domain, settings: PerceptionSettings, head: Head | None = None
    ) -> None:
        self._domain, self._settings = domain, settings
        self._reader = reader_of(domain, head, settings) if head else None
        self.reader_weights = head.reader if head else None
        identity = [_EXTRACTION, inputs_identity(domain, settings), facts_identity(domain)]
        self._folder = cache_folder("features", digest(identity))

    @cached_property
    def _extractor(self) -> FeatureExtractor:
        return FeatureExtractor(self._domain, self._settings)

    def samples(self, frames: Sequence[LabelledFrame]) -> list[Sample]:
        return [
            self.sample(frame) for frame in tqdm(frames, desc="looking at frames", unit="frame")
        ]

    def observe(self, frame: Frame, file_digest: str = "") -> Observation:
        if file_digest and (path := self._folder / f"{file_digest}.npz").exists():
            return _load(path)[0].read_by(self._reader, frame)
        path = self._folder / f"{digest(frame.tobytes())}.look.npz"
        if not path.exists():
            _save(self._extractor.observe(frame), np.zeros(0, np.float32), path)
        return _load(path)[0].read_by(self._reader, frame)

    def sample(self, frame: LabelledFrame) -> Sample:
        data = read_bytes(frame.path)
        fingerprint = digest(data)
        path = self._folder / f"{fingerprint}.npz"
        if not path.exists():
            self._extract(decode_image(data, frame.path), int(fingerprint, 16), path)
        return self.read(Sample(frame, fingerprint, *_load(path)))

    def read(self, sample: Sample) -> Sample:
        if not self._reader:
            return sample
        seen = sample.observation.read_by(self._reader, read_image(sample.frame.path))
        return replace(sample, observation=seen)

    def place_of(self, frame: LabelledFrame) -> Floats:
        path = self._folder / f"{digest(read_bytes(frame.path))}.place.npy"
        if not path.exists():
            with replacing(path) as scratch:
                np.save(scratch, self._extractor.encoder.describe_whole(read_image(frame.path)))
        return np.asarray(np.load(path, allow_pickle=False), np.float32)

    def _extract(self, frame: Frame, seed: int, path: Path) -> None:
        seen = self._extractor.observe(frame)
        boxes = [proposal.box for proposal in seen.proposals[: len(seen.features)]]
        mirrored = [(1 - right, top, 1 - left, bottom) for left, top, right, bottom in boxes]
        other = _altered(frame, np.random.default_rng(seed))
        _save(seen, self._extractor.encoder.describe(other, mirrored), path)


def _save(seen: Observation, altered: Floats, path: Path) -> None:
    rows = [(p.kind, p.confidence, *p.box) for p in seen.proposals]
    with replacing(path) as scratch:
        np.savez(
            scratch, proposals=rows, features=seen.features, altered=altered, aspect=seen.aspect
        )


def _load(path: Path) -> tuple[Observation, Floats]:
    with np.load(path, allow_pickle=False) as stored:
        proposals = tuple(
            Proposal(int(kind), (left, top, right, bottom), confidence)
            for kind, confidence, left, top, right, bottom in stored["proposals"].tolist()
        )
        observation = Observation(proposals, stored["features"], float(stored["aspect"]))
        return observation, stored["altered"]
