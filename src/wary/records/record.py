"""Opens records, whole or cut off."""

import logging
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from operator import attrgetter, getitem
from pathlib import Path
from typing import Any

from wary.errors import BadInputError
from wary.perception.camera.encodings import frame_of
from wary.profile import Profile, load_profile, with_overrides
from wary.records.bag import BAG
from wary.records.from_ros import seconds
from wary.records.manifest import MANIFEST, read_manifest, record_folders
from wary.support.bags import decoder_of
from wary.support.files import digest, each_readable, read_bytes, replacing
from wary.support.images import Frame
from wary.support.mcap import entries_of
from wary.support.resources import cache_folder, shipped

_log = logging.getLogger(__name__)
DECISION_IMAGE, FILM = "decision_image/compressed", "film/compressed"
LOOK_IMAGE = "look_image/compressed"
# Its topic is the robot's, so it goes by its type.
ODOMETRY = "nav_msgs/msg/Odometry"


@dataclass(frozen=True)
class Message:
    """`name` is the topic's, after `wary/`."""

    name: str
    time_s: float
    message: Any


class Record:
    def __init__(self, folder: Path) -> None:
        self.folder, self.manifest = folder, read_manifest(folder)
        if not (folder / BAG).is_file():
            raise BadInputError(f"{folder}: the record has lost its {BAG}")

    def heard(self, *names: str) -> Iterator[Message]:
        """Each type is read by the definition that was recorded with it."""
        decoder = cache(decoder_of)
        for entry in entries_of(self.folder / BAG):
            topic = entry.topic
            name = ODOMETRY if topic.type == ODOMETRY else topic.name.rpartition("/wary/")[2]
            if name not in names:
                continue
            try:
                message = decoder(topic)(entry.data)
            except Exception:  # The parser's errors have no common kind.
                _log.warning("%s: a message on %s is damaged; skipped", self.folder, topic.name)
                continue
            yield Message(name, entry.time_ns / 1e9, message)

    @cached_property
    def events(self) -> list[Message]:
        return list(self.heard("event", "verdict", "status", "junction", "progress"))

    def said(self, kind: str) -> list[Message]:
        """The mission's events of that kind."""
        return [own for own in self.events if own.name == "event" and own.message.kind == kind]

    @cached_property
    def _decision_images(self) -> dict[float, Any]:
        return {seconds(h.message.header.stamp): h.message for h in self.heard(DECISION_IMAGE)}

    def frame_at(self, stamp_s: float) -> Frame | None:
        """The one that the scene with this stamp was decided on."""
        images = self._decision_images.items()
        image = next((own for at_s, own in images if abs(at_s - stamp_s) < 1e-5), None)
        return None if image is None else self.frame_of(image)

    def frame_of(self, image: Any) -> Frame | None:
        try:
            return frame_of(image, self.folder)
        except BadInputError as error:
            _log.warning("%s; skipped", error)
            return None

    def frames(self) -> Iterator[Frame]:
        frames = (self.frame_of(heard.message) for heard in self.heard(DECISION_IMAGE, FILM))
        return (frame for frame in frames if frame is not None)

    def profile(self) -> Profile:
        """With the rules of the time. A shipped file is found in this installation."""
        rules = cache_folder("domains") / f"{digest(self.manifest.domain)}.yaml"
        with replacing(rules) as scratch:
            scratch.write_text(self.manifest.domain, "utf-8")
        # Over the default one, which has the settings that are newer than the record.
        profile = with_overrides(load_profile(), self.manifest.profile | {"domain": str(rules)})
        for key in self.absent_files(profile) & set(self.manifest.files):
            parts = Path(attrgetter(key)(profile)).parts
            for own in filter(os.path.isfile, (shipped(*parts[-count:]) for count in (3, 2))):
                if digest(read_bytes(own)) == self.manifest.files[key]:
                    profile = with_overrides(profile, {key: str(own)})
        return profile

    def knows(self, setting: str) -> bool:
        """A part that came with a later release had no share in the record's decisions."""
        section, _, key = setting.partition(".")
        return key in self.manifest.profile.get(section, {})

    def absent_files(self, profile: Profile) -> set[str]:
        """The settings that name, as in the record, a file or folder that this computer lacks."""
        folders = (key for key, own in self.manifest.models.items() if own.startswith("folder@"))
        then = {
            key: reduce(getitem, key.split("."), self.manifest.profile)
            for key in (*self.manifest.files, *folders)
        }
        return {
            key
            for key, path in then.items()
            if path == attrgetter(key)(profile) and not os.path.exists(str(path))
        }


def open_records(paths: Sequence[Path]) -> Iterator[Record]:
    """Each once, however often it is named."""
    opened: set[Path] = set()
    for path in paths:
        if not os.path.exists(path):
            raise BadInputError(f"{path}: no such folder")
        if not (folders := record_folders(path.parent if path.name in (BAG, MANIFEST) else path)):
            raise BadInputError(f"{path}: holds no record: there is no {MANIFEST} in it")
        folders = [own for own in map(Path.resolve, folders) if own not in opened]
        opened.update(folders)
        yield from each_readable(folders, Record)
