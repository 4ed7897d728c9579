"""Frames from records as COCO folders, with wary's own boxes for a person to correct."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tqdm import tqdm

from wary.conformal.risk import trials_needed
from wary.domain import load_domain
from wary.errors import BadInputError
from wary.records.coco_writer import CocoWriter, portable_name
from wary.records.from_ros import scene_of
from wary.records.record import Record
from wary.scene import Scene
from wary.support.files import replacing

_NOTE = """The boxes here are wary's own, and so hold its mistakes. Correct them, add what it
missed, and then set "corrected" to true under "info" in each annotations.json.

train/        {train} frames that wary was unsure of, for `wary train perception`.
calibration/  {calibration} frames, for `wary calibrate`: one decision from each of a random sample
              of missions, and none of those missions is in train/. Keep every frame, also the
              hard ones, or the sample is no longer random.

To certify a risk of {alpha:g} with a confidence of {sure:g} takes {needed} independent passes that
wary would drive, none of them unsafe. `wary calibrate` says how many more it needs.
"""


def _looks(record: Record) -> Iterator[tuple[bool, bool, Scene]]:
    """Whether it is the first look of its decision, whether it left a doubt, and its scene."""
    for heard in record.events:
        if getattr(heard.message, "kind", "") == "look":
            scene = scene_of(heard.message.scene)
            yield not scene.looks, bool(heard.message.result), scene


def export(
    records: Sequence[Record], out: Path, share: float, alpha: float, delta: float, seed: int
) -> dict[str, Any]:
    """`share` of the missions go to calibration. The lot is drawn without a look at them."""
    if not 0 <= share <= 1:
        raise BadInputError(f"the share for calibration lies between 0 and 1, not {share}")
    needed, rng = trials_needed(alpha, delta), random.Random(seed)
    classes = [name for r in records for name in load_domain(r.profile().domain).classes]
    writers = {
        name: CocoWriter(out / name, list(dict.fromkeys(classes)))
        for name in ("train", "calibration")
    }
    drawn = set(rng.sample(range(len(records)), round(share * len(records))))
    for number, record in enumerate(tqdm(records, desc="exporting", unit="record")):
        looks = list(_looks(record))
        if number in drawn:
            firsts = [scene for is_first, _, scene in looks if is_first]
            writer, scenes = writers["calibration"], rng.sample(firsts, min(len(firsts), 1))
        else:
            writer, scenes = writers["train"], [scene for _, doubted, scene in looks if doubted]
        for scene in {scene.stamp_s: scene for scene in scenes}.values():
            if (frame := record.frame_at(scene.stamp_s)) is not None:
                labels = [(seen.label, seen.box) for seen in scene.objects if seen.label in classes]
                stem = portable_name(record.folder.name, len(writer.images))
                writer.add(frame, record.folder.name, labels, stem)
    for writer in writers.values():
        if writer.images:
            writer.finish(description="Model-labelled by wary", corrected=False)
    counts = {name: len(writer.images) for name, writer in writers.items()}
    with replacing(out / "README.txt") as scratch:
        scratch.write_text(_NOTE.format(**counts, alpha=alpha, sure=1 - delta, needed=needed))
    return counts | {"passes_needed": needed}
