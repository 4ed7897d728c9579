"""Copies and near copies of a frame are one scene, whatever the file says."""

from contextlib import closing

import cv2
import numpy as np
import pytest
from PIL import Image

from wary.sim.collect import staged
from wary.sim.sensors import Sensors
from wary.training.coco import LabelledFrame
from wary.training.copies import with_copies_joined

CHANGES = [
    lambda frame: frame,
    lambda frame: frame[:, ::-1],
    lambda frame: frame[8:-4, 12:],
    lambda frame: cv2.resize(frame, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
    lambda frame: cv2.convertScaleAbs(frame, alpha=0.8, beta=15),
    lambda frame: cv2.add(frame, np.random.default_rng(0).integers(0, 9, frame.shape, np.uint8)),
]


@pytest.fixture(scope="module")
def streets():
    frames = []
    for number in range(4):
        with closing(Sensors(staged(9, number, with_looks=False))) as sensors:
            frames.append(sensors.frame())
    return frames


def scenes_of(tmp_path, pictures, groups=None):
    frames = []
    for number, picture in enumerate(pictures):
        Image.fromarray(picture).save(path := tmp_path / f"{number}.jpg", quality=70)
        frames.append(LabelledFrame(path, str((groups or range(99))[number]), 1, (), frozenset()))
    scenes = [own.scene for own in with_copies_joined(frames)]
    return [*map(scenes.index, scenes)]


def test_altered_copies_are_joined_and_streets_that_look_alike_are_not(tmp_path, streets):
    pictures = [change(frame) for change in CHANGES for frame in streets]
    assert scenes_of(tmp_path, pictures) == [0, 1, 2, 3] * len(CHANGES)


def test_groups_that_share_one_picture_are_joined_whole(tmp_path, streets):
    assert scenes_of(tmp_path, [*streets, streets[0]], "aabcb") == [0, 0, 0, 3, 0]
