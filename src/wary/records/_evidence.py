"""The picture behind each standstill of a record."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from wary.perception.drawing import annotated
from wary.records.from_ros import scene_of, seconds
from wary.records.record import FILM, LOOK_IMAGE, Message, Record
from wary.records.standstills import Standstill
from wary.support.images import Frame

# For these the mission's own look decided. For the rest, the supervisor did, on the way.
_LOOKED = ("observing", "asking", "clarifying", "planning", "judging", "idle", "step")
# A look's picture and its event come on two topics, in either order.
_APART_S, _FILMED_WITHIN_S = 0.3, 2.0


@dataclass(frozen=True)
class Evidence:
    frame: Frame
    words: str


def _nearest(heard: Iterable[Message], times_s: Sequence[float]) -> list[Message | None]:
    """In one pass, since the pictures of a long mission do not fit in memory."""
    best: list[tuple[float, Message | None]] = [(math.inf, None)] * len(times_s)
    for own in heard:
        offers = ((abs(own.time_s - at_s), own) for at_s in times_s)
        best = [min(pair, key=lambda offer: offer[0]) for pair in zip(best, offers, strict=True)]
    return [own if off_s < _FILMED_WITHIN_S else None for off_s, own in best]


def look_evidence(record: Record, look: Message, asides: Sequence[Message]) -> Evidence | None:
    """A look to the side has a picture of its own. The boxes belong to the front one."""
    scene, doubt = scene_of(look.message.scene), look.message.text
    words = f"I {scene.looks[-1]}" if scene.looks else "I looked ahead"
    words += f". {doubt}" if doubt else ", and was sure enough."
    before_s = max(
        (own.time_s for own in record.said("look") if own.time_s < look.time_s), default=0
    )
    own = [own for own in asides if before_s + _APART_S < own.time_s < look.time_s + _APART_S]
    if scene.looks and own and (frame := record.frame_of(own[-1].message)) is not None:
        return Evidence(frame, words)
    frame = record.frame_at(seconds(look.message.scene.header.stamp))
    return None if frame is None else Evidence(annotated(frame, scene), words)


def _deciding_look(record: Record, standstill: Standstill) -> Message | None:
    """The last of the looks that led to the cause, or that the cause itself was."""
    cause, until_s = standstill.causes[0], standstill.since_s + standstill.lasted_s + _APART_S
    looks = record.said("look")
    if cause.key == "observing":
        later = [own for own in looks if cause.since_s < own.time_s < until_s]
        return next((own for own in later if not own.message.result), later[-1] if later else None)
    return next((own for own in reversed(looks) if own.time_s < cause.since_s + _APART_S), None)


def evidence_for(record: Record, standstills: Sequence[Standstill]) -> list[Evidence | None]:
    asides, found = list(record.heard(LOOK_IMAGE)), []
    films = _nearest(record.heard(FILM), [own.causes[0].since_s + _APART_S for own in standstills])
    scenes = {seconds(own.message.header.stamp): own.message for own in record.heard("scene")}
    for standstill, film in zip(standstills, films, strict=True):
        look = _deciding_look(record, standstill)
        frame = record.frame_of(film.message) if film else None
        if look and (standstill.causes[0].key in _LOOKED or frame is None):
            found.append(look_evidence(record, look, asides))
        elif film and frame is not None:
            stamp_s = seconds(film.message.header.stamp)
            if (
                abs((seen_s := min(scenes, key=lambda s: abs(s - stamp_s), default=0)) - stamp_s)
                < 1
            ):
                frame = annotated(frame, scene_of(scenes[seen_s])) if scenes else frame
            found.append(Evidence(frame, "This is what was ahead as it began."))
        else:
            found.append(None)
    return found
