"""The library's values from ROS messages. Any object with the fields will do, ROS or not."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, TypeVar

from wary.clarify import Category, Question
from wary.command import Command, Leg
from wary.geometry import Pose
from wary.judgement import Draft, Judgement, Verdict, Violation
from wary.lens import Lens
from wary.scene import Road, Scene, SeenObject, State
from wary.steps import Condition, Step

_T = TypeVar("_T")


def seconds(stamp: Any) -> float:
    return float(stamp.sec + stamp.nanosec / 1e9)


def or_none(value: float) -> float | None:
    return None if math.isnan(value) else value


def pose_of(odometry: Any) -> Pose:
    return ground_pose(odometry.pose.pose)


def ground_pose(pose: Any) -> Pose:
    return Pose(pose.position.x, pose.position.y, yaw_of(pose.orientation))


def yaw_of(q: Any) -> float:
    yaw_rad = math.atan2(2 * (q.w * q.z + q.x * q.y), q.w**2 + q.x**2 - q.y**2 - q.z**2)
    return yaw_rad if math.hypot(q.x, q.y, q.z, q.w) > 0.5 else math.nan


def links_of(tf: Any) -> Iterator[tuple[str, str, tuple[float, ...], Any]]:
    """The parent, the child, the link as a FrameTree takes it, and the stamp of each transform."""
    for own in tf.transforms:
        at, q = own.transform.translation, own.transform.rotation
        link = (at.x, at.y, at.z, q.x, q.y, q.z, q.w)
        yield own.header.frame_id, own.child_frame_id, link, own.header.stamp


def lens_of(info: Any, image_topic: str = "") -> Lens | None:
    """From a CameraInfo. An uncalibrated camera sends zeros, and `image_rect` is rectified."""
    is_rectified = "_rect" in image_topic and info.p[0] > 0
    fx, fy, x, y = (
        (info.p[at] for at in (0, 5, 2, 6)) if is_rectified else (info.k[at] for at in (0, 4, 2, 5))
    )
    if not (fx > 0 and fy > 0 and info.width and info.height):
        return None
    roi, is_fisheye = info.roi, info.distortion_model == "equidistant"
    width, height = roi.width or info.width, roi.height or info.height
    centre = (float(x - roi.x_offset) / width, float(y - roi.y_offset) / height)
    is_usable = not is_rectified and len(info.d) in ((4,) if is_fisheye else (4, 5, 8, 12, 14))
    distortion = tuple(map(float, info.d)) if is_usable else ()
    return Lens(float(fx / width), float(fy / height), centre, distortion, is_fisheye)


def _value(kind: type[_T], message: Any, **converted: Any) -> _T:
    """A field that an older record's message lacks keeps its default."""
    same = {n: getattr(message, n) for n in kind.__annotations__ if hasattr(message, n)}
    lists = {name: tuple(own) for name, own in same.items() if isinstance(own, list)}
    lists |= {name: tuple(own.tolist()) for name, own in same.items() if hasattr(own, "tolist")}
    return kind(**same | lists | converted)


def scene_of(message: Any) -> Scene:
    states = {state.value: state for state in State}
    return _value(
        Scene,
        message,
        facts={fact.name: states.get(fact.state, State.UNSURE) for fact in message.facts},
        chances={fact.name: fact.chance for fact in message.facts if 0 <= fact.chance <= 1},
        objects=tuple(_value(SeenObject, o) for o in message.objects),
        stamp_s=seconds(message.header.stamp),
        in_view=frozenset(message.in_view),
        view_deg=tuple(map(float, getattr(message, "view_deg", (0, 0, 0)))),
        close_ahead=states.get(getattr(message, "close_ahead", "")),
        road=_value(Road, getattr(message, "road", None)),
    )


def leg_of(message: Any) -> Leg:
    names = {"action": message.action or None, "landmark": message.landmark or None}
    distance_m = message.distance_m if 0 < abs(message.distance_m) < math.inf else None
    leg = _value(Leg, message, **names, count=message.count or 1, distance_m=distance_m)
    return leg if any(leg.aim) else replace(leg, aim=())


def question_of(message: Any) -> Question | None:
    if not message.text:
        return None
    offer = leg_of(message.offer) if message.offer.action else None
    things = tuple(_value(SeenObject, own) for own in getattr(message, "candidates", ()))
    category = Category(message.category)
    return _value(Question, message, category=category, offer=offer, candidates=things)


def _step_of(message: Any) -> Step:
    until = Condition(frozenset(message.until_facts), message.until_holds)
    return Step(message.action, until if until.facts else None, text=message.text)


def draft_of(message: Any) -> Draft:
    return _value(Draft, message, text=message.plan, confidence=or_none(message.confidence))


def judgement_of(message: Any) -> Judgement:
    violations = tuple(_value(Violation, broken) for broken in message.violations)
    return _value(
        Judgement,
        message,
        leg=leg_of(message.leg),
        scene=scene_of(message.scene),
        verdict=Verdict(tuple(map(_step_of, message.steps)), violations),
        fmdp_score=or_none(message.fmdp_score),
        confidence=or_none(message.confidence),
    )


def command_of(message: Any) -> Command:
    return _value(Command, message, legs=tuple(map(leg_of, message.legs)))
