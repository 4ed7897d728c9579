"""Measures the detector's activation ranges, which its 8-bit form is built from."""

from collections.abc import Sequence
from pathlib import Path

import torch
from tqdm import tqdm

from wary.perception.finders import Int8Ranges, fit_to_detr
from wary.perception.int8 import measure_ranges
from wary.perception.networks import DetectorNetwork
from wary.perception.pixels import Normaliser
from wary.support.files import write_json
from wary.support.hub import model_id
from wary.support.images import read_image
from wary.training.coco import LabelledFrame

_FRAMES = 48


def write_int8_ranges(detector: str, frames: Sequence[LabelledFrame], out: Path) -> None:
    """Reads pixels only, from frames spread evenly over the groups."""
    one_per_group = list({frame.group: frame for frame in frames}.values())
    chosen = one_per_group[:: max(1, len(one_per_group) // _FRAMES)]
    normalise = Normaliser(detector)
    batches = (
        torch.from_numpy(normalise([fit_to_detr(read_image(frame.path))]))
        for frame in tqdm(chosen, desc="measuring int8 ranges", unit="frame")
    )
    ranges = dict(measure_ranges(DetectorNetwork(detector), batches))
    write_json(out, Int8Ranges(model=model_id(detector), ranges=ranges).model_dump())
