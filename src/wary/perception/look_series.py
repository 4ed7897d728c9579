"""Several looks from one place, joined into evidence about the front view."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from wary.domain import Domain
from wary.lens import Lens
from wary.perception._views import WHOLE, View, lies_within, out_of
from wary.perception.boxes import overlaps
from wary.perception.detector import Proposal, kinds_of
from wary.perception.evidence import Evidence, evidence_of
from wary.perception.head import Chances
from wary.perception.lookout import Lookout
from wary.perception.looks import Look, Suspect, next_look
from wary.perception.pixels import cropped
from wary.perception.quality import fault_of
from wary.profile import LookSettings
from wary.scene import Box, Scene
from wary.support.images import Frame

# A look that was aimed at the doubt outweighs those before it, but never wipes them out.
_NEW_WEIGHT = 0.7
_SAME_OBJECT = 0.4
_CUT_OFF = 0.01
_DOUBTFUL, _LIKELY = 0.08, 0.5


@dataclass(frozen=True)
class _Object:
    """`proposal` has its box in the front view; `look` numbers the one that saw it best."""

    proposal: Proposal
    chances: Chances
    look: int
    box_there: Box
    best: float


def _with_background(own: _Object, share: float) -> _Object:
    chances = own.chances * (1 - share)
    chances[0] += share
    return replace(own, chances=chances)


def _joined(old: _Object, new: _Object, look: Look) -> _Object:
    # A zoom has no frame of its own for a later zoom to cut from.
    best = new if new.best > old.best and look.way != "zoom" else old
    chances = _NEW_WEIGHT * new.chances + (1 - _NEW_WEIGHT) * old.chances
    return replace(best, proposal=(new if new.best > old.best else old).proposal, chances=chances)


class LookSeries:
    """`evidence` is None, and `fault` says why, until the front camera has given a sound frame."""

    def __init__(
        self,
        domain: Domain,
        settings: LookSettings,
        examine: Callable[[Frame], Evidence],
        lookout: Lookout | None = None,
    ) -> None:
        self._lookout = lookout
        self._domain, self._settings, self._examine = domain, settings, examine
        self._frames: list[tuple[Frame, View]] = []
        self._objects: list[_Object] = []
        self._first = 0
        self.taken: list[Look] = []
        self._in_vain: list[Look] = []
        self.evidence: Evidence | None = None
        self.fault = ""

    @property
    def front(self) -> View:
        return self._frames[self._first][1]

    @property
    def front_frame(self) -> Frame:
        return self._frames[self._first][0]

    def next_look(self) -> Look:
        if self.evidence is None:
            return Look()
        leading = [max(own.values(), default=0.0) for own in self.evidence.support]
        doubts = [min(support, 1 - support) for support in leading]
        suspect = None
        if max(doubts, default=0.0) >= _DOUBTFUL:
            worst = self._objects[int(np.argmax(doubts))]
            suspect = Suspect(worst.proposal.box, worst.look, worst.box_there)
        has_landmark = self.evidence.score(self._domain.line_facts()) >= 0.5
        look = next_look(
            self.taken + self._in_vain, suspect, has_landmark, self.front, self._settings
        )
        return replace(look, of=max(look.of, self._first)) if look.way == "zoom" else look

    def taken_in_vain(self, look: Look) -> None:
        self._in_vain.append(look)

    def add(self, look: Look, frame: Frame | None, lens: Lens) -> None:
        """A zoom needs no frame."""
        if frame is None:
            frame, view = self._frames[look.of]
        else:
            view = View(lens.fitted(frame.shape[1] / frame.shape[0]), look.yaw_deg)
        self.taken.append(look)
        self._frames.append((frame, view))
        lookout = self._lookout if look.way == "recapture" else None
        if fault := fault_of(frame) or (lookout.fault_of(frame) if lookout else ""):
            self.fault = "" if self.evidence else fault
            return
        seen = self._examine(np.ascontiguousarray(cropped(frame, look.window)))
        if self.evidence is None:
            self._first, self.fault = len(self.taken) - 1, ""
            self._objects = self._objects_of(seen, look, view)
        else:
            self._objects = self._merged(self._objects_of(seen, look, view), look, view)
        latest = seen if look.way == "recapture" or self.evidence is None else self.evidence
        joined = replace(latest.seen, proposals=tuple(own.proposal for own in self._objects))
        chances = [own.chances for own in self._objects]
        self.evidence = evidence_of(self._domain, kinds_of(self._domain), joined, chances)

    def as_seen_from(self, look: Look, scene: Scene) -> Scene:
        """With the boxes where the last frame has them, for drawing."""
        if not look.yaw_deg:
            return scene
        moved = ((seen, self._frames[-1][1].sees(seen.box, self.front)) for seen in scene.objects)
        return replace(scene, objects=tuple(replace(s, box=box) for s, box in moved if box))

    def _objects_of(self, seen: Evidence, look: Look, view: View) -> list[_Object]:
        """Only what lies in the front view counts: a light beside the robot is another street's."""
        number = look.of if look.way == "zoom" else len(self.taken) - 1
        objects = []
        for proposal, chances in zip(seen.seen.proposals, seen.chances, strict=True):
            there = out_of(look.window, proposal.box)
            box = self.front.sees(there, view)
            whole = look.way == "recapture" or lies_within(proposal.box, WHOLE, _CUT_OFF)
            if box and whole and 0 <= (box[0] + box[2]) / 2 <= 1:
                moved = replace(proposal, box=box)
                objects.append(_Object(moved, chances, number, there, 1 - float(chances[0])))
        return objects

    def _is_road_user(self, own: _Object) -> bool:
        classes = kinds_of(self._domain)[own.proposal.kind].classes
        marks = (self._domain.facts[name].classes for name in self._domain.line_facts())
        return not any({*marking} & {*classes} for marking in marks)

    def _merged(self, found: list[_Object], look: Look, view: View) -> list[_Object]:
        merged, unmatched = [], dict(enumerate(found))
        for old in sorted(self._objects, key=lambda own: own.chances[0]):
            alike = [
                at
                for at, new in unmatched.items()
                if new.proposal.kind == old.proposal.kind
                and overlaps(new.proposal.box, old.proposal.box)[1] > _SAME_OBJECT
            ]
            there = view.sees(old.proposal.box, self.front)
            new = unmatched.pop(max(alike, key=lambda at: unmatched[at].best)) if alike else None
            is_covered = look.way == "recapture" or (
                there and lies_within(there, look.window, _CUT_OFF)
            )
            # A detector misses a road user far more often than it makes a likely one up.
            stands = self._is_road_user(old) and old.chances[0] < 1 - _LIKELY
            if new and not (stands and new.chances[0] > old.chances[0]):
                merged.append(_joined(old, new, look))
            elif stands or not is_covered:
                merged.append(old)
            else:
                merged.append(_with_background(old, _NEW_WEIGHT))
        return merged + [_with_background(new, 1 - _NEW_WEIGHT) for new in unmatched.values()]
