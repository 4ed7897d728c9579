"""A recorded drive as one stream: its pictures, and what the other sensors told in between."""

import itertools
import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from wary.domain import Domain
from wary.errors import BadInputError
from wary.perception.camera.bags import bag_contents, camera_topic
from wary.perception.camera.picture import Picture
from wary.perception.camera.sources import Footage, is_live, stills
from wary.profile import Profile
from wary.records.manifest import MANIFEST, record_folders
from wary.records.record import DECISION_IMAGE, FILM
from wary.review._sensors import Sensors
from wary.support.bags import Bag, Recorded, is_bag
from wary.support.files import natural_order
from wary.support.gaps import Gaps
from wary.training.coco import LabelledFrame, frames_of_set
from wary.training.labels import has_labels, label_sets


@dataclass
class Drive:
    """`count` is about how many pictures it has. A labelled set brings its `labels` along."""

    contents: Iterator[Picture | Recorded]
    count: int | None
    gaps: Gaps
    sensors: Sensors
    labels: list[LabelledFrame] = field(default_factory=list)


def record_in(source: Path) -> Path | None:
    """A folder of several is no one drive."""
    if (source / MANIFEST).exists():
        return source
    if len(folders := record_folders(source)) > 1:
        raise BadInputError(f"{source}: holds {len(folders)} records; name one of them")
    return folders[0] if folders else None


def _in_order(contents: Iterator[Picture | Recorded]) -> Iterator[Picture | Recorded]:
    """A record has its film and the frames that were decided on, so some come twice."""
    latest_s = -1.0
    for own in contents:
        if not isinstance(own, Picture) or own.time_s > latest_s:
            latest_s = own.time_s if isinstance(own, Picture) else latest_s
            yield own


def _of_bag(path: Path, profile: Profile, is_record: bool) -> Drive:
    bag = Bag(path)
    if is_record and not profile.camera.bag_topic:
        cameras = [name for name in bag.types if name.endswith((DECISION_IMAGE, FILM))]
    else:
        cameras = [camera_topic(bag, profile.camera.bag_topic, likely=profile.topics.image)]
    sensors = Sensors(profile, bag, cameras[0] if cameras else "")
    contents = bag_contents(bag, cameras, sensors.topics.values())
    count = sum(bag.counts[name] for name in cameras)
    return Drive(_in_order(contents) if is_record else contents, count, bag.gaps, sensors)


def open_drive(source: Path, domain: Domain, profile: Profile) -> Drive:
    if is_live(str(source)) and not (source.is_file() or source.is_dir()):
        raise BadInputError(f"{source}: a live camera; record it first")
    if not os.path.exists(source):
        raise BadInputError(f"{source}: no such file or folder")
    if (record := record_in(source)) or is_bag(source):
        return _of_bag(record or source, profile, is_record=bool(record))
    pictures: Iterator[Picture]
    if has_labels(source):
        sets, gaps = label_sets(source), Gaps()
        frames = [
            frame if own.info.corrected else replace(frame, labels=(), exhaustive=frozenset())
            for own in sets
            for frame in frames_of_set(own, domain, uses_labels=False)
        ]
        paths = sorted((own.path for own in frames), key=lambda own: natural_order(str(own)))
        pictures = stills(paths, 1 / profile.camera.rate_hz, gaps)
        return Drive(pictures, len(paths), gaps, Sensors(profile), frames)
    footage = Footage(profile.camera.model_copy(update={"source": str(source.absolute())}))
    first = next(footage.pictures, None)  # A video tells its length only once it is open.
    pictures = itertools.chain([first] if first else [], footage.pictures)
    return Drive(pictures, footage.count, footage.gaps, Sensors(profile))
