"""The library's values from ROS messages. Any object with the fields will do, ROS or not."""

import math
from typing import Any

from wary.clarify import Category, Question
from wary.command import Command, Leg
from wary.geometry import Pose
from wary.judgement import Judgement, Verdict, Violation
from wary.scene import Scene, SeenObject, State
from wary.steps import Condition, Step


def seconds(stamp: Any) -> float:
    return float(stamp.sec + stamp.nanosec / 1e9)


def or_none(value: float) -> float | None:
    return None if math.isnan(value) else value


def pose_of(odometry: Any) -> Pose:
    return ground_pose(odometry.pose.pose)


def ground_pose(pose: Any) -> Pose:
    place, q = pose.position, pose.orientation
    yaw_rad = math.atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.y**2 + q.z**2))
    return Pose(place.x, place.y, yaw_rad)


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
        repeated=message.repeated,
    )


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


def question_of(message: Any) -> Question | None:
    if not message.text:
        return None
    offer = leg_of(message.offer) if message.offer.action else None
    return Question(
        Category(message.category), message.text, tuple(message.choices), message.leg, offer
    )


def _step_of(message: Any) -> Step:
    until = Condition(frozenset(message.until_facts), message.until_holds)
    return Step(message.action, until if until.facts else None, text=message.text)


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
        threshold=message.threshold,
        confidence=or_none(message.confidence),
    )


def command_of(message: Any) -> Command:
    legs = tuple(map(leg_of, message.legs))
    return Command(legs, tuple(message.leftover), message.defiant, message.said)
