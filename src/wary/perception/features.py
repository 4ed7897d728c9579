"""The frozen half of perception: from a frame to candidate objects with their features."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wary.domain import Domain
from wary.perception.boxes import nearness
from wary.perception.detector import (
    Detector,
    Kind,
    OtherThing,
    Proposal,
    kinds_of,
)
from wary.perception.encoder import Encoder, encoder_identity
from wary.perception.finders import detector_identity
from wary.perception.runtime import Floats
from wary.perception.signals import SignalReader
from wary.profile import PerceptionSettings
from wary.support.images import Frame

# A crop costs an eighth of a detection, so only each kind's likeliest few get one.
_CROPS_PER_KIND = 3
_MIN_WEIGHT_FOR_CROP = 0.02


@dataclass(frozen=True)
class Observation:
    """`features` describes the first proposals; the rest stand on the detector's word alone."""

    proposals: tuple[Proposal, ...]
    features: Floats
    aspect: float
    other_things: tuple[OtherThing, ...] = ()

    def read_by(self, reader: SignalReader | None, frame: Frame) -> "Observation":
        """With the reader's signals in the place of the detector's."""
        if reader is None:
            return self
        rest = [n for n, own in enumerate(self.proposals) if own.kind not in reader.kinds]
        proposals = (*(self.proposals[n] for n in rest), *reader.search(frame, self.proposals))
        features = self.features[[n for n in rest if n < len(self.features)]]
        return replace(self, proposals=proposals, features=features)


def inputs_identity(domain: Domain, settings: PerceptionSettings) -> dict[str, Any]:
    """What a head's inputs depend on."""
    return {
        "detector": detector_identity(settings),
        "encoder": encoder_identity(settings),
        "classes": [[list(kind.classes), list(kind.labels)] for kind in kinds_of(domain)],
    }


def facts_identity(domain: Domain) -> dict[str, Any]:
    """What the facts' scores depend on in a domain; its rules and wording are not among it."""
    facts = {
        name: [sorted(f.classes), f.height_m, f.near.min_frame_height, f.near.max_offset_m]
        for name, f in domain.facts.items()
    }
    return facts | {name: [sorted(v.cycle), v.permits] for name, v in domain.variables.items()}


class FeatureExtractor:
    def __init__(self, domain: Domain, settings: PerceptionSettings) -> None:
        self._domain = domain
        self._kinds = kinds_of(domain)
        self.detector = Detector(domain, settings)
        self.encoder = Encoder(settings)

    def _weight(self, kind: Kind, proposal: Proposal, aspect: float) -> float:
        facts = [f for f in self._domain.facts.values() if set(f.classes) & set(kind.classes)]
        near = max((nearness(fact, proposal.box, aspect) for fact in facts), default=0.0)
        return proposal.confidence * near

    def observe(self, frame: Frame, uncropped_kinds: Collection[int] = ()) -> Observation:
        aspect = frame.shape[1] / frame.shape[0]
        proposals, things = self.detector.propose(frame)
        weighted = [(self._weight(self._kinds[p.kind], p, aspect), p) for p in proposals]
        cropped: list[Proposal] = []
        others: list[Proposal] = []
        crops: Counter[int] = Counter()
        for weight, proposal in sorted(weighted, key=lambda pair: -pair[0]):
            crops[proposal.kind] += 1
            worth_it = weight >= _MIN_WEIGHT_FOR_CROP and crops[proposal.kind] <= _CROPS_PER_KIND
            worth_it &= proposal.kind not in uncropped_kinds
            (cropped if worth_it else others).append(proposal)
        features = self.encoder.describe(frame, [proposal.box for proposal in cropped])
        return Observation(
            (*cropped, *others), np.asarray(features, np.float32), aspect, tuple(things)
        )
