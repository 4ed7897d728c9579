"""Frames from a ROS 1 bag or a rosbag2."""

import contextlib
import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from wary.errors import BadInputError
from wary.perception.camera.encodings import frame_of
from wary.support.files import read_yaml
from wary.support.images import Frame
from wary.support.mcap import entries_of

_IMAGE_TYPES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
_SUFFIXES = (".bag", ".db3", ".mcap")
_MCAP_MARK = b"\x89MCAP0\r\n"  # At both ends of a whole file.
# With no sound frame among so many, it is the topic that is wrong.
_FIRST_FRAMES = 5
_log = logging.getLogger(__name__)


def is_bag(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES or bool(_parts_of(path))


def _parts_of(path: Path) -> list[Path]:
    """A recording that was cut off has no metadata file, and its parts can be read without."""
    with contextlib.suppress(BadInputError):
        if "rosbag2_bagfile_information" in read_yaml(path / "metadata.yaml"):
            return [path]
    parts = (file for suffix in _SUFFIXES for file in path.glob(f"[!.]*{suffix}"))
    return sorted(parts, key=lambda file: (len(file.name), file.name))


def bag_frames(path: Path, topic: str) -> Iterator[Frame]:
    first_errors, has_read = list[BadInputError](), False
    for part in _parts_of(path) or [path]:
        for name, message in _messages_in(part, topic):
            try:
                frame = frame_of(message, f"{part}, {name}")
            except BadInputError as error:
                if has_read:
                    _log.warning("%s; skipped", error)
                    continue
                first_errors.append(error)
                if len(first_errors) == _FIRST_FRAMES:
                    raise
            else:
                while first_errors:
                    _log.warning("%s; skipped", first_errors.pop(0))
                has_read = True
                yield frame
    if first_errors:
        raise first_errors[0]


def _chosen(path: Path, names: Iterable[str], topic: str) -> str:
    names = sorted(set(names))
    chosen = [name for name in names if not topic or name.strip("/") == topic.strip("/")]
    if len(chosen) != 1:
        cause = f"set camera.bag_topic to one of {', '.join(names)}"
        raise BadInputError(f"{path}: {cause if names else 'it has no images'}")
    return chosen[0]


def _is_cut_off(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        is_mcap = file.read(len(_MCAP_MARK)) == _MCAP_MARK
        file.seek(max(path.stat().st_size - len(_MCAP_MARK), 0))
        return is_mcap and file.read() != _MCAP_MARK


def _messages_in(path: Path, topic: str) -> Iterator[tuple[str, Any]]:
    from rosbags.highlevel import AnyReader
    from rosbags.typesys import Stores, get_typestore

    types = get_typestore(Stores.ROS2_HUMBLE)  # Older bags hold no message definitions.
    try:
        if _is_cut_off(path):
            _log.warning("%s: the recording was cut off; what is whole is played", path)
            topics = {entry.topic for entry in entries_of(path)}
            name = _chosen(path, (own.name for own in topics if own.type in _IMAGE_TYPES), topic)
            for entry in entries_of(path):
                if entry.topic.name == name:
                    yield name, types.deserialize_cdr(entry.data, entry.topic.type)
            return
        with AnyReader([path], default_typestore=types) as reader:
            images = [own for own in reader.connections if own.msgtype in _IMAGE_TYPES]
            name = _chosen(path, (own.topic for own in images), topic)
            for connection, _, data in reader.messages([c for c in images if c.topic == name]):
                yield name, reader.deserialize(data, connection.msgtype)
    except BadInputError:
        raise
    except Exception as error:  # Each storage format fails with errors of its own.
        raise BadInputError(f"{path}: a broken bag: {error}") from error
