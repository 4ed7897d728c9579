"""Frames from a ROS 1 bag or a rosbag2."""

from collections.abc import Iterator
from pathlib import Path

from wary._images import Frame
from wary.camera._encodings import frame_of
from wary.errors import BadInputError

_IMAGE_TYPES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
_SUFFIXES = (".bag", ".db3", ".mcap")


def is_bag(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES or bool(_parts_of(path))


def _parts_of(path: Path) -> list[Path]:
    """A recording that was cut off has no metadata file, and its parts can be read without."""
    if (path / "metadata.yaml").is_file():
        return [path]
    parts = (file for suffix in _SUFFIXES for file in path.glob(f"[!.]*{suffix}"))
    return sorted(parts, key=lambda file: (len(file.name), file.name))


def bag_frames(path: Path, topic: str) -> Iterator[Frame]:
    for part in _parts_of(path) or [path]:
        yield from _frames_in(part, topic)


def _frames_in(path: Path, topic: str) -> Iterator[Frame]:
    from rosbags.highlevel import AnyReader
    from rosbags.typesys import Stores, get_typestore

    try:
        # Older bags hold no message definitions.
        with AnyReader([path], default_typestore=get_typestore(Stores.ROS2_HUMBLE)) as reader:
            images = [c for c in reader.connections if c.msgtype in _IMAGE_TYPES]
            chosen = [c for c in images if not topic or c.topic.strip("/") == topic.strip("/")]
            if len({connection.topic for connection in chosen}) != 1:
                topics = ", ".join(sorted({connection.topic for connection in images}))
                cause = f"set camera.bag_topic to one of {topics}" if topics else "it has no images"
                raise BadInputError(f"{path}: {cause}")
            for connection, _, data in reader.messages(chosen):
                message = reader.deserialize(data, connection.msgtype)
                yield frame_of(message, f"{path}, {connection.topic}")
    except BadInputError:
        raise
    except Exception as error:  # Each storage format fails with errors of its own.
        raise BadInputError(f"{path}: a broken bag: {error}") from error
