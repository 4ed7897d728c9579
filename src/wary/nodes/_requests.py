"""Carries the mission's requests to the other nodes, and turns their replies into events."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from rclpy.action import ActionClient
from sensor_msgs.msg import Image
from wary_ros import action, srv

from wary.judgement import Draft
from wary.mission import messages as m
from wary.nodes import to_ros as convert
from wary.nodes.node import Peers, WaryNode
from wary.records.from_ros import judgement_of, or_none, question_of, scene_of

Request = m.Observe | m.Clarify | m.MakePlan | m.Judge | m.Follow


@dataclass
class Call:
    """`event_of` reads a reply that holds no error."""

    peer: str
    request: int
    message: Any
    event_of: Callable[[Any], m.Event]
    made_s: float = field(default_factory=time.monotonic)
    sent: bool = False
    instance: str = ""
    handle: Any = None
    abandoned: bool = False


class Requests:
    """At most one request is under way. It waits until its node is there."""

    def __init__(
        self,
        node: WaryNode,
        peers: Peers,
        deliver: Callable[[m.Event], None],
        tell: Callable[[str], None],
    ) -> None:
        self._peers, self._deliver, self._tell = peers, deliver, tell
        self._actions = {
            "perception": ActionClient(node.ros, action.Observe, "wary/observe"),
            "planner": ActionClient(node.ros, action.MakePlan, "wary/make_plan"),
            "executor": ActionClient(node.ros, action.FollowPlan, "wary/follow_plan"),
        }
        self._services = {
            "clarifier": node.ros.create_client(srv.Clarify, "wary/clarify"),
            "gate": node.ros.create_client(srv.Judge, "wary/judge"),
        }
        self._image: Any = None
        self._images = node.ros.create_publisher(Image, "wary/decision_image", 4)
        self.call: Call | None = None

    def start(self, request: Request) -> None:
        self.abandon()
        self.call = self._call_for(request)
        self.send_if_ready()

    def abandon(self) -> None:
        call, self.call = self.call, None
        if call:
            call.abandoned = True
            if call.handle:
                call.handle.cancel_goal_async()

    def send_if_ready(self) -> None:
        call = self.call
        if call is None or call.sent:
            return
        # A server can be seen before its replies can get back to us. A heartbeat comes later.
        call.instance = self._peers.instance(call.peer)
        if not call.instance:
            return
        if call.peer in self._services and self._services[call.peer].service_is_ready():
            reply = self._services[call.peer].call_async(call.message)
            reply.add_done_callback(lambda done: self._replied(call, done.result()))
            call.sent = True
        elif call.peer in self._actions and self._actions[call.peer].server_is_ready():
            sent = self._actions[call.peer].send_goal_async(
                call.message, lambda news: self._progressed(call, news.feedback.status)
            )
            sent.add_done_callback(lambda done: self._accepted(call, done.result()))
            call.sent = True

    def _progressed(self, call: Call, status: str) -> None:
        if call is self.call and call.peer == "executor":
            self._tell(status)

    def _accepted(self, call: Call, handle: Any) -> None:
        call.handle = handle
        handle.get_result_async().add_done_callback(
            lambda done: self._replied(call, done.result().result)
        )
        if call.abandoned:
            handle.cancel_goal_async()

    def _replied(self, call: Call, reply: Any) -> None:
        if call is self.call:
            self.call = None
            error = getattr(reply, "error", "")
            self._deliver(m.Failed(call.request, error) if error else call.event_of(reply))

    def _observed(self, number: int, result: Any) -> m.Event:
        self._image = result.image
        self._image.header.stamp = result.scene.header.stamp  # A record finds it by this.
        if self._images.get_subscription_count():
            self._images.publish(self._image)
        return m.Observed(number, scene_of(result.scene))

    def _call_for(self, request: Request) -> Call:
        n = request.request
        match request:
            case m.Observe(doubt=doubt):
                goal = action.Observe.Goal(again=doubt is not None)
                return Call("perception", n, goal, lambda result: self._observed(n, result))
            case m.Clarify(command=command, scene=scene):
                asked = srv.Clarify.Request(
                    **convert.command_fields(command),
                    scene=convert.scene_message(scene),
                )
                return Call(
                    "clarifier", n, asked, lambda r: m.Clarified(n, question_of(r.question))
                )
            case m.MakePlan(leg=leg, scene=scene, broken=broken):
                goal = action.MakePlan.Goal(
                    image=self._image,
                    scene=convert.scene_message(scene),
                    leg=convert.leg_message(leg),
                    broken_rules=broken,
                )
                return Call(
                    "planner",
                    n,
                    goal,
                    lambda r: m.Planned(n, Draft(r.plan, or_none(r.confidence))),
                )
            case m.Judge(leg=leg, scene=scene, draft=draft):
                asked = srv.Judge.Request(
                    plan=draft.text,
                    confidence=convert.or_nan(draft.confidence),
                    leg=convert.leg_message(leg),
                    scene=convert.scene_message(scene),
                )
                return Call("gate", n, asked, lambda r: m.Judged(n, judgement_of(r.verdict)))
            case m.Follow(plan_id=plan_id):
                goal = action.FollowPlan.Goal(plan_id=plan_id)
                return Call(
                    "executor", n, goal, lambda r: m.Followed(n, r.outcome or "failed", r.reason)
                )
