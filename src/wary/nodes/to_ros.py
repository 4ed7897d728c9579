"""The library's values as ROS messages."""

import array
import math
from collections.abc import Sequence
from typing import Any

from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, Quaternion
from geometry_msgs.msg import Pose as PoseMessage
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from std_msgs.msg import Header
from wary_ros import msg

from wary.clarify import Question
from wary.command import Command, Leg
from wary.geometry import Pose
from wary.judgement import Draft, Judgement
from wary.mission.messages import Turn
from wary.mission.resuming import offer_of
from wary.mission.state import Mission
from wary.perception.camera.encodings import frame_of
from wary.scene import Scene
from wary.steps import Condition, Step
from wary.support.images import Frame, encode_image


def stamp_of(time_s: float) -> Any:
    whole, part = divmod(round(time_s * 1e9), 10**9)
    return Time(sec=whole, nanosec=part)


def pose_message(pose: Pose, height_m: float = 0.0) -> Any:
    half_rad = pose.yaw_rad / 2
    return PoseMessage(
        position=Point(x=float(pose.x_m), y=float(pose.y_m), z=float(height_m)),
        orientation=Quaternion(z=math.sin(half_rad), w=math.cos(half_rad)),
    )


def or_nan(value: float | None) -> float:
    return math.nan if value is None else value


def image_message(frame: Frame, header: Any) -> Any:
    height, width = frame.shape[:2]
    message = Image(header=header, height=height, width=width, encoding="rgb8", step=3 * width)
    message.data = array.array("B", frame.tobytes())  # Any other type is checked byte by byte.
    return message


def compressed_message(image: Any, topic: str, codec: str) -> Any:
    packed = CompressedImage(header=image.header, format=f"rgb8; {codec} compressed bgr8")
    packed.data.frombytes(encode_image(frame_of(image, topic), codec))
    return packed


def camera_info_message(header: Any, width: int, height: int, k: Sequence[float]) -> Any:
    """`k` is the camera's matrix, row by row."""
    info = CameraInfo(header=header, height=height, width=width, distortion_model="plumb_bob", k=k)
    info.d, info.r = [0.0] * 5, [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0]
    info.p = [value for row in range(3) for value in (*k[3 * row : 3 * row + 3], 0.0)]
    return info


def message_of(kind: Any, value: object, **converted: Any) -> Any:
    """A field that has the same name and form in both needs no mention."""
    same = {n: own for n, own in vars(value).items() if n in kind.get_fields_and_field_types()}
    return kind(**same | converted)


def scene_message(scene: Scene, frame_id: str = "") -> Any:
    facts = [
        msg.Fact(name=name, state=state.value, chance=or_nan(scene.chances.get(name)))
        for name, state in scene.facts.items()
    ]
    header = Header(stamp=stamp_of(scene.stamp_s), frame_id=frame_id)
    objects, in_view = [message_of(msg.SeenObject, o) for o in scene.objects], sorted(scene.in_view)
    close = scene.close_ahead.value if scene.close_ahead else ""
    ground = {"close_ahead": close, "road": message_of(msg.Road, scene.road)}
    return message_of(
        msg.Scene, scene, header=header, facts=facts, objects=objects, in_view=in_view, **ground
    )


def leg_message(leg: Leg) -> Any:
    return msg.Leg(**{name: value for name, value in vars(leg).items() if value})


def question_message(question: Question | None) -> Any:
    if question is None:
        return msg.Question()
    offer = leg_message(question.offer or Leg())
    things = [message_of(msg.SeenObject, own) for own in question.candidates]
    category = question.category.value
    return message_of(msg.Question, question, category=category, offer=offer, candidates=things)


def _step_message(step: Step) -> Any:
    until = step.until or Condition(frozenset())
    return msg.Step(
        action=step.action, until_facts=sorted(until.facts), until_holds=until.holds, text=step.text
    )


def draft_fields(draft: Draft) -> dict[str, Any]:
    opinion = {"opinion": draft.opinion, "is_opposed": draft.is_opposed}
    return {"plan": draft.text, "confidence": or_nan(draft.confidence), **opinion}


def verdict_message(judgement: Judgement, stamp: Any) -> Any:
    return message_of(
        msg.Verdict,
        judgement,
        stamp=stamp,
        leg=leg_message(judgement.leg),
        scene=scene_message(judgement.scene),
        steps=[_step_message(step) for step in judgement.verdict.steps],
        violations=[message_of(msg.Violation, broken) for broken in judgement.verdict.violations],
        fmdp_score=or_nan(judgement.fmdp_score),
        confidence=or_nan(judgement.confidence),
    )


def command_fields(command: Command) -> dict[str, Any]:
    return {**vars(command), "legs": [leg_message(leg) for leg in command.legs]}


def event_message(turn: Turn) -> Any:
    fields = command_fields(turn.command) if turn.command else {}
    fields |= {"scene": scene_message(turn.scene)} if turn.scene else {}
    return msg.Event(kind=turn.kind, result=turn.result, text=turn.text, **fields)


def status_message(state: Mission, text: str) -> Any:
    shown, offer = state.ended or state, offer_of(state)
    return msg.Status(
        phase=state.phase.value,
        text=text,
        request=state.request,
        outcome=state.outcome,
        legs_done=shown.legs_done,
        legs=shown.legs_in_words(),
        resume=offer.words,
        no_resume=offer.refusal,
    )
