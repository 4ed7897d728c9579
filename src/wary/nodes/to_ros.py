"""The library's values as ROS messages."""

import array
import math
from typing import Any

from builtin_interfaces.msg import Time
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header
from wary_ros import msg

from wary.clarify import Question
from wary.command import Command, Leg
from wary.judgement import Judgement
from wary.scene import Scene
from wary.steps import Condition, Step
from wary.support.images import Frame


def stamp_of(time_s: float) -> Any:
    whole, part = divmod(round(time_s * 1e9), 10**9)
    return Time(sec=whole, nanosec=part)


def or_nan(value: float | None) -> float:
    return math.nan if value is None else value


def image_message(frame: Frame, header: Any) -> Any:
    height, width = frame.shape[:2]
    message = Image(header=header, height=height, width=width, encoding="rgb8", step=3 * width)
    message.data = array.array("B", frame.tobytes())  # Any other type is checked byte by byte.
    return message


def field_of_view_deg_of(info: Any) -> float | None:
    """An uncalibrated camera sends zeros."""
    if not (info.k[0] > 0 and info.width):
        return None
    return 2 * math.degrees(math.atan2(info.width / 2, info.k[0]))


def camera_info_message(frame: Frame, header: Any, field_of_view_deg: float) -> Any:
    height, width = frame.shape[:2]
    focal_px = width / 2 / math.tan(math.radians(field_of_view_deg) / 2)
    rows = [[focal_px, 0.0, width / 2], [0.0, focal_px, height / 2], [0.0, 0.0, 1.0]]
    info = CameraInfo(header=header, height=height, width=width, distortion_model="plumb_bob")
    info.d, info.r = [0.0] * 5, [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0]
    info.k = [value for row in rows for value in row]
    info.p = [value for row in rows for value in (*row, 0.0)]
    return info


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
        repeated=scene.repeated,
    )


def leg_message(leg: Leg) -> Any:
    return msg.Leg(**{name: value for name, value in vars(leg).items() if value})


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


def _step_message(step: Step) -> Any:
    until = step.until or Condition(frozenset())
    return msg.Step(
        action=step.action, until_facts=sorted(until.facts), until_holds=until.holds, text=step.text
    )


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
        threshold=judgement.threshold,
        confidence=or_nan(judgement.confidence),
    )


def command_fields(command: Command) -> dict[str, Any]:
    return {**vars(command), "legs": [leg_message(leg) for leg in command.legs]}
