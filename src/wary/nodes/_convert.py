"""Between the library's values and ROS messages."""

import array
import math
from typing import Any

from builtin_interfaces.msg import Time
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header
from wary_ros import msg

from wary._images import Frame
from wary.clarify import Category, Question
from wary.command import Leg
from wary.gate import Judgement
from wary.logic import Verdict, Violation
from wary.motion._geometry import Pose
from wary.scene import Scene, SeenObject, State
from wary.steps import Condition, Step


def seconds(stamp: Any) -> float:
    return float(stamp.sec + stamp.nanosec / 1e9)


def stamp_of(time_s: float) -> Any:
    whole, part = divmod(round(time_s * 1e9), 10**9)
    return Time(sec=whole, nanosec=part)


def or_nan(value: float | None) -> float:
    return math.nan if value is None else value


def or_none(value: float) -> float | None:
    return None if math.isnan(value) else value


def image_message(frame: Frame, header: Any) -> Any:
    height, width = frame.shape[:2]
    message = Image(header=header, height=height, width=width, encoding="rgb8", step=3 * width)
    message.data = array.array("B", frame.tobytes())  # Any other type is checked byte by byte.
    return message


def camera_info_message(frame: Frame, header: Any, field_of_view_deg: float) -> Any:
    height, width = frame.shape[:2]
    focal_px = width / 2 / math.tan(math.radians(field_of_view_deg) / 2)
    rows = [[focal_px, 0.0, width / 2], [0.0, focal_px, height / 2], [0.0, 0.0, 1.0]]
    info = CameraInfo(header=header, height=height, width=width, distortion_model="plumb_bob")
    info.d, info.r = [0.0] * 5, [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0]
    info.k = [value for row in rows for value in row]
    info.p = [value for row in rows for value in (*row, 0.0)]
    return info


def pose_of(odometry: Any) -> Pose:
    place, q = odometry.pose.pose.position, odometry.pose.pose.orientation
    yaw_rad = math.atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.y**2 + q.z**2))
    return Pose(place.x, place.y, yaw_rad)


def scene_message(scene: Scene, frame_id: str = "") -> Any:
    return msg.Scene(
        header=Header(stamp=stamp_of(scene.stamp_s), frame_id=frame_id),
        facts=[
            msg.Fact(name=name, state=state.value, chance=or_nan(scene.chances.get(name)))
            for name, state in scene.facts.items()
        ],
        objects=[msg.SeenObject(**vars(seen)) for seen in scene.objects],
        in_view=sorted(scene.in_view),
        score=scene.score,
        fault=scene.fault,
        looks=scene.looks,
        unfamiliar=scene.unfamiliar,
    )


def scene_of(message: Any) -> Scene:
    states = {state.value: state for state in State}
    return Scene(
        facts={fact.name: states.get(fact.state, State.UNSURE) for fact in message.facts},
        chances={fact.name: fact.chance for fact in message.facts if 0 <= fact.chance <= 1},
        objects=tuple(
            SeenObject(
                o.label,
                tuple(o.box.tolist()),
                o.confidence,
                o.score,
                o.matters,
                tuple(o.facts),
                o.ahead_m,
                o.left_m,
                o.width_m,
            )
            for o in message.objects
        ),
        score=message.score,
        fault=message.fault,
        stamp_s=seconds(message.header.stamp),
        in_view=frozenset(message.in_view),
        looks=tuple(message.looks),
        unfamiliar=message.unfamiliar,
    )


def leg_message(leg: Leg) -> Any:
    return msg.Leg(**{name: value for name, value in vars(leg).items() if value})


def leg_of(message: Any) -> Leg:
    return Leg(
        action=message.action or None,
        landmark=message.landmark or None,
        count=message.count or 1,
        distance_m=message.distance_m if 0 < message.distance_m < math.inf else None,
        choices=tuple(message.choices),
        joined_by=message.joined_by,
        forbidden=tuple(message.forbidden),
        uncounted=message.uncounted,
    )


def question_message(question: Question | None) -> Any:
    if question is None:
        return msg.Question()
    return msg.Question(
        category=question.category.value,
        text=question.text,
        choices=question.choices,
        leg=question.leg,
        offer=leg_message(question.offer or Leg()),
    )


def question_of(message: Any) -> Question | None:
    if not message.text:
        return None
    offer = leg_of(message.offer) if message.offer.action else None
    return Question(
        Category(message.category), message.text, tuple(message.choices), message.leg, offer
    )


def _step_message(step: Step) -> Any:
    until = step.until or Condition(frozenset())
    return msg.Step(
        action=step.action, until_facts=sorted(until.facts), until_holds=until.holds, text=step.text
    )


def _step_of(message: Any) -> Step:
    until = Condition(frozenset(message.until_facts), message.until_holds)
    return Step(message.action, until if until.facts else None, text=message.text)


def verdict_message(judgement: Judgement, stamp: Any) -> Any:
    return msg.Verdict(
        stamp=stamp,
        plan_id=judgement.plan_id,
        plan=judgement.plan,
        leg=leg_message(judgement.leg),
        scene=scene_message(judgement.scene),
        steps=[_step_message(step) for step in judgement.verdict.steps],
        violations=[msg.Violation(**vars(broken)) for broken in judgement.verdict.violations],
        approved=judgement.approved,
        decision_score=judgement.decision_score,
        fmdp_score=or_nan(judgement.fmdp_score),
        certified=judgement.certified,
        reason=judgement.reason,
    )


def judgement_of(message: Any) -> Judgement:
    violations = (
        Violation(v.rule, v.step, tuple(v.scene), v.explanation) for v in message.violations
    )
    return Judgement(
        plan_id=message.plan_id,
        plan=message.plan,
        leg=leg_of(message.leg),
        scene=scene_of(message.scene),
        verdict=Verdict(tuple(map(_step_of, message.steps)), tuple(violations)),
        approved=message.approved,
        decision_score=message.decision_score,
        fmdp_score=or_none(message.fmdp_score),
        certified=message.certified,
        reason=message.reason,
    )
