"""Frames from a ROS 1 bag or a rosbag2."""

from collections.abc import Collection, Iterator
from typing import Any

from wary.errors import BadInputError
from wary.perception.camera.encodings import frame_of
from wary.perception.camera.packets import PacketDecoder, codec_of
from wary.perception.camera.picture import Picture
from wary.support.bags import VIDEO_TYPES, Bag, Recorded

_IMAGE_TYPES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage", *VIDEO_TYPES)
# With no sound frame among so many, it is the topic that is wrong.
_FIRST_FRAMES = 5
# A stamp that lies further from the recorder's time than this is of another clock.
_EARLIEST_S, _LATEST_S = -2.0, 0.1


def taken_s(recorded: Recorded, stamp: Any = None) -> float:
    """When it was measured, on the recorder's clock. The stamp is the message's, by default."""
    message = recorded.message
    own = stamp or getattr(message, "timestamp", None) or message.header.stamp
    stamp_s = float(own.sec + own.nanosec / 1e9)
    return (
        stamp_s
        if stamp_s and _EARLIEST_S < stamp_s - recorded.time_s < _LATEST_S
        else recorded.time_s
    )


def camera_topic(bag: Bag, wanted: str, likely: str = "") -> str:
    """With none `wanted`, the only one, or the one whose name ends as is `likely`."""
    names = bag.named(*_IMAGE_TYPES)
    if not names:
        raise BadInputError(f"{bag.path}: it has no images, only {', '.join(sorted(bag.types))}")
    chosen = [name for name in names if name.strip("/") == wanted.strip("/")]
    if not wanted:
        chosen = [name for name in names if "depth" not in name.lower()] or names
        chosen = [name for name in chosen if likely and name.endswith(likely)] or chosen
    if len(chosen) != 1:
        raise BadInputError(
            f"{bag.path}: set camera.bag_topic to one of {', '.join(names)} (in a review, --topic)"
        )
    return chosen[0]


def _stills(recorded: Recorded, where: str) -> list[Picture]:
    if hasattr(recorded.message, "pts") or hasattr(recorded.message, "timestamp"):
        raise BadInputError(f"{where}: wary reads video in H.264, H.265, VP9 and AV1 only")
    return [Picture(taken_s(recorded), frame_of(recorded.message, where))]


def bag_contents(
    bag: Bag, cameras: Collection[str], others: Collection[str] = ()
) -> Iterator[Picture | Recorded]:
    """The pictures on the topics `cameras`, and between them the messages on the `others`."""
    decoder, errors, given = None, list[BadInputError](), 0
    where, count = f"{bag.path}, {', '.join(cameras)}", sum(bag.counts[own] for own in cameras)
    for recorded in bag.messages({*cameras, *others}):
        if recorded.topic not in cameras:
            yield recorded
            continue
        try:
            if codec := codec_of(recorded.message):
                decoder = decoder or PacketDecoder(codec, where)
                pictures = [*decoder.decode(bytes(recorded.message.data), taken_s(recorded))]
            else:
                pictures = _stills(recorded, where)
        except BadInputError as error:
            errors = [*errors, error][:_FIRST_FRAMES]
            if not given and len(errors) == _FIRST_FRAMES:
                raise
        else:
            given += len(pictures)
            yield from pictures
    for picture in decoder.flush() if decoder else ():
        given += 1
        yield picture
    if errors and not given:
        raise errors[0]
    if given < count:
        why = errors[0] if errors else f"{where}: damaged, or before the video's first key frame"
        bag.gaps.note(f"{why}; {count - given} of {count} frames are skipped")
