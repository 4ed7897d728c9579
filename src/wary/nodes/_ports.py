"""The mission's ports over ROS: each request is a goal or a call to another node."""

from collections.abc import Callable
from typing import Any

from rclpy.action import ActionClient
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Float64
from wary_ros import action, srv

from wary.clarify import Question
from wary.judgement import Draft, Judgement
from wary.mission import messages as m
from wary.mission.ports import Ports, Reply
from wary.nodes.node import LATCHED, RELIABLE, WaryNode
from wary.nodes.to_ros import (
    command_fields,
    compressed_message,
    draft_fields,
    leg_message,
    scene_message,
)
from wary.records.from_ros import draft_of, judgement_of, question_of, scene_of
from wary.scene import Scene


class RosPorts(Ports):
    def __init__(self, node: WaryNode) -> None:
        self._actions = {
            "perception": ActionClient(node.ros, action.Observe, "wary/observe"),
            "planner": ActionClient(node.ros, action.MakePlan, "wary/make_plan"),
            "executor": ActionClient(node.ros, action.FollowPlan, "wary/follow_plan"),
        }
        self._reader = ActionClient(node.ros, action.Propose, "wary/propose")
        self._services = {
            "clarifier": node.ros.create_client(srv.Clarify, "wary/clarify"),
            "gate": node.ros.create_client(srv.Judge, "wary/judge"),
        }
        self._images = node.ros.create_publisher(Image, "wary/decision_image", 4)
        self._pictures = node.ros.create_publisher(CompressedImage, "wary/picture", RELIABLE)
        self._paces = node.ros.create_publisher(Float64, "wary/pace", LATCHED)
        self.set_pace(0.0)  # An earlier mission node may have left one.
        self._image: Any = None
        self._sent: Any = None

    def is_ready(self, node: str) -> bool:
        if node in self._services:
            return bool(self._services[node].service_is_ready())
        return bool(self._actions[node].server_is_ready())

    def abandon(self) -> None:
        sent, self._sent = self._sent, None
        if sent is not None:
            sent.add_done_callback(lambda accepted: accepted.result().cancel_goal_async())

    def set_pace(self, speed_mps: float) -> None:
        self._paces.publish(Float64(data=speed_mps))

    def send_picture(self) -> None:
        """That of the last look."""
        self._pictures.publish(compressed_message(self._image, "wary/picture", "jpeg"))

    def _ask(
        self,
        node: str,
        message: Any,
        reply: Reply[Any],
        read: Callable[[Any], Any],
        client: Any = None,
    ) -> None:
        def on_answer(answer: Any) -> None:
            if error := getattr(answer, "error", ""):
                reply.fail(error)
            else:
                reply.give(read(answer))

        def on_result(done: Any) -> None:
            if sent is self._sent:
                self._sent = None
                on_answer(done.result().result)

        if node in self._services:
            called = self._services[node].call_async(message)
            called.add_done_callback(lambda done: on_answer(done.result()))
            return

        def on_feedback(news: Any) -> None:
            if node == "executor":
                reply.report(news.feedback.status)

        self._sent = sent = (client or self._actions[node]).send_goal_async(message, on_feedback)
        sent.add_done_callback(
            lambda _: sent.result().get_result_async().add_done_callback(on_result)
        )

    def observe(self, request: m.Observe, reply: Reply[Scene]) -> None:
        def read(result: Any) -> Scene:
            self._image = result.image
            self._image.header.stamp = result.scene.header.stamp  # A record finds it by this.
            if self._images.get_subscription_count():
                self._images.publish(self._image)
            return scene_of(result.scene)

        goal = action.Observe.Goal(again=request.doubt is not None, wanted=request.wanted)
        self._ask("perception", goal, reply, read)

    def clarify(self, request: m.Clarify, reply: Reply[Question | None]) -> None:
        asked = srv.Clarify.Request(
            **command_fields(request.command), scene=scene_message(request.scene)
        )
        self._ask("clarifier", asked, reply, lambda answer: question_of(answer.question))

    def propose(self, request: m.Propose, reply: Reply[m.Proposals]) -> None:
        if not self._reader.server_is_ready():  # A team's own planner node may have none.
            reply.give(m.Proposals())
            return
        goal = action.Propose.Goal(
            words=request.words,
            image=self._image,
            scene=scene_message(request.scene),
            places=request.places,
        )
        self._ask(
            "planner", goal, reply, lambda own: m.Proposals(tuple(own.readings)), self._reader
        )

    def plan(self, request: m.MakePlan, reply: Reply[Draft]) -> None:
        goal = action.MakePlan.Goal(
            image=self._image,
            scene=scene_message(request.scene),
            leg=leg_message(request.leg),
            broken_rules=request.broken,
        )
        self._ask("planner", goal, reply, draft_of)

    def judge(self, request: m.Judge, reply: Reply[Judgement]) -> None:
        asked = srv.Judge.Request(
            **draft_fields(request.draft),
            leg=leg_message(request.leg),
            scene=scene_message(request.scene),
        )
        self._ask("gate", asked, reply, lambda answer: judgement_of(answer.verdict))

    def follow(self, request: m.Follow, reply: Reply[tuple[m.Outcome, str]]) -> None:
        goal = action.FollowPlan.Goal(plan_id=request.plan_id, resumes=request.resumes)
        self._ask("executor", goal, reply, lambda end: (end.outcome or "failed", end.reason))
