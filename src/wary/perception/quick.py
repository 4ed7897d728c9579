"""The quick pass: what is near, and whether a light that permitted has changed.

It has no head and no calibration, so what it finds may stop the robot, and never lets it go.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from wary.domain import Domain
from wary.perception.boxes import is_near
from wary.perception.detector import Detector, Proposal, kinds_of
from wary.perception.signals import SignalReader
from wary.perception.tracker import Tracker
from wary.scene import Scene, SeenObject, height_of
from wary.support.images import Frame

# At the quick pass's size, a smaller box is too rough to place.
_LEAST_HEIGHT = 0.12
_SURE_BOX, _SURE_LIGHT = 0.6, 0.8


def permitting_lights(domain: Domain, scene: Scene) -> tuple[SeenObject, ...]:
    permits = domain.permitting_facts()
    return tuple(seen for seen in scene.objects if permits.intersection(seen.sure))


class QuickPass:
    def __init__(self, domain: Domain, detector: Detector, reader: SignalReader | None) -> None:
        self._domain, self._kinds = domain, kinds_of(domain)
        self._detector, self._reader = detector, reader

    def near_things(self, frame: Frame) -> Iterator[SeenObject]:
        proposals, others = self._detector.propose(frame, is_quick=True)
        for own in proposals:
            classes = self._kinds[own.kind].classes
            facts = {n: f for n, f in self._domain.facts.items() if {*f.classes} & {*classes}}
            is_plain = own.confidence >= _SURE_BOX and height_of(own.box) >= _LEAST_HEIGHT
            if is_plain and facts and not any(fact.marks_line for fact in facts.values()):
                aspect, label = frame.shape[1] / len(frame), next(iter(facts.values())).classes[0]
                near = tuple(n for n, fact in facts.items() if is_near(fact, own.box, aspect))
                yield SeenObject(label, own.box, own.confidence, np.nan, bool(near), near)
        yield from (own.seen for own in others if height_of(own.box) >= _LEAST_HEIGHT)

    def changed_lights(self, frame: Frame, lights: Tracker) -> Iterator[SeenObject]:
        """Those of the tracked ones that now forbid. They need no detector, only their crops."""
        if not self._reader:
            return
        variables = self._domain.variables.values()
        forbids = {
            c: n for v in variables for n in v.forbids for c in self._domain.facts[n].classes
        }
        for seen in lights.follow(frame, 0.0).objects:
            kind = next(n for n, kind in enumerate(self._kinds) if seen.label in kind.classes)
            for read in self._reader.read(frame, [Proposal(kind, seen.box, seen.confidence)]):
                label = self._kinds[read.kind].classes[int(np.argmax(read.chances))]
                if label in forbids and (chance := max(read.chances)) >= _SURE_LIGHT:
                    facts = (forbids[label],)
                    found = replace(seen, label=label, box=read.box, confidence=chance)
                    yield replace(found, facts=facts, sure=facts, faces=read.faces)
