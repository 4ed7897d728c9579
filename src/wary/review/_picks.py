"""The frames to label: those that teach the most, and a fair sample to certify on."""

import random
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wary.domain import Domain
from wary.records.coco_writer import CocoWriter, portable_name
from wary.review._judge import Verdict
from wary.scene import Scene, State
from wary.support.images import Frame, encode_image, is_same_view, thumbnail

_EACH_STRETCH, _PICTURE_PX = 3, 320
_UNFAMILIAR = 0.5


@dataclass(frozen=True)
class Pick:
    number: int
    time_s: float
    stretch: int
    worth: float
    scene: Scene
    view: Frame


def worth_of(scene: Scene) -> float:
    return len(scene.named(State.UNSURE)) + (1 - scene.score) + _UNFAMILIAR * scene.unfamiliar


class Picks:
    """The drive is cut into stretches, each of which is one group.

    Of each two in a row, a lot gives one to `calibration`, with one frame drawn at random. The
    other gives its most doubtful frames to `train`. The frames wait in `scratch`.
    """

    def __init__(self, most: int, stretch_s: float, drive: str, scratch: Path) -> None:
        self._most, self._stretch_s, self._drive, self._scratch = most, stretch_s, drive, scratch
        self.sets: dict[str, list[Pick]] = {"train": [], "calibration": []}
        self._rng = random.Random(drive)

    def _is_sampled(self, stretch: int) -> bool:
        """The first trains, so that a short drive has frames to label."""
        return stretch % 2 == (
            stretch < 2 or random.Random(f"{self._drive} {stretch // 2}").random() < 0.5
        )

    def _file(self, pick: Pick) -> Path:
        return self._scratch / f"{pick.number}.npy"

    def offer(self, number: int, verdict: Verdict, frame: Frame) -> None:
        stretch, scene = int(verdict.time_s / self._stretch_s), verdict.scene
        if not self._most or (scene.fault and not self._is_sampled(stretch)):
            return
        name = "calibration" if self._is_sampled(stretch) else "train"
        worth = self._rng.random() if name == "calibration" else worth_of(scene)
        pick, before = (
            Pick(number, verdict.time_s, stretch, worth, scene, thumbnail(frame)),
            self.sets[name],
        )
        self.sets[name] = (self._sampled if name == "calibration" else self._best)([*before, pick])
        kept = {own.number for own in self.sets[name]}
        if number in kept:
            np.save(self._file(pick), frame)
        for dropped in (own for own in before if own.number not in kept):
            self._file(dropped).unlink()

    def _sampled(self, picks: list[Pick]) -> list[Pick]:
        """Neither the choice of a stretch nor that of its frame looks at what they show."""
        drawn = {own.stretch: own for own in sorted(picks, key=lambda own: own.worth)}
        by_lot = sorted(drawn, key=lambda at: random.Random(f"{self._drive} lot {at}").random())
        return [drawn[stretch] for stretch in by_lot[: self._most]]

    def _best(self, picks: list[Pick]) -> list[Pick]:
        """The newest comes last. Those of one stretch are spread over it."""
        *kept, new = picks
        part_s = self._stretch_s / _EACH_STRETCH
        if len(kept) == self._most and new.worth <= kept[-1].worth:
            return kept
        rivals = [
            own
            for own in kept
            if own.time_s // part_s == new.time_s // part_s or is_same_view(own.view, new.view)
        ]
        if any(own.worth >= new.worth for own in rivals):
            return kept
        others = (own for own in kept if own.number not in {rival.number for rival in rivals})
        return sorted([*others, new], key=lambda own: -own.worth)[: self._most]

    def preview(self, pick: Pick) -> bytes:
        return encode_image(np.load(self._file(pick)), "jpeg", _PICTURE_PX)

    def export(self, domain: Domain, folder: Path) -> dict[str, int]:
        # A robot that stands sees the same in two stretches, and must not be tested on that.
        views = [own.view for own in self.sets["calibration"]]
        self.sets["train"] = [
            own
            for own in self.sets["train"]
            if not any(is_same_view(own.view, view) for view in views)
        ]
        for name, picks in self.sets.items():
            writer = CocoWriter(self._scratch / name, list(domain.classes))
            for pick in sorted(picks, key=lambda own: own.number):
                group = f"{self._drive}, stretch {pick.stretch}"
                boxes = [
                    (o.label, o.box)
                    for o in pick.scene.objects
                    if o.label in domain.classes and o.confidence >= 0.5
                ]
                writer.add(
                    np.load(self._file(pick)), group, boxes, portable_name(group, pick.number)
                )
            if picks:
                writer.finish(description="Model-labelled by wary", corrected=False)
                folder.mkdir(exist_ok=True)
                shutil.move(self._scratch / name, folder / name)
        return {name: len(picks) for name, picks in self.sets.items()}
