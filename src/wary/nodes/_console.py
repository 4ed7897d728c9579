"""The console node: shows the stack to a browser, and passes the operator's orders on."""

import concurrent.futures
import itertools
import math
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from action_msgs.srv import CancelGoal
from geometry_msgs.msg import Twist
from rclpy.action import ActionClient
from sensor_msgs.msg import CompressedImage
from std_msgs.msg import Empty, String
from std_srvs.srv import Trigger
from wary_ros import msg
from wary_ros.action import Command

from wary.console.access import with_token
from wary.console.board import SILENT_S, Board
from wary.console.server import ConsoleServer, Given
from wary.domain import load_domain
from wary.errors import BadInputError
from wary.nodes.frames import NewestImage
from wary.nodes.node import LATCHED, RELIABLE, WaryNode
from wary.perception.camera.encodings import frame_of
from wary.profile import Profile
from wary.support.images import encode_image

_REPLY_S = 2.0
_PICTURE_PX = 640
_ASKED_FOR = "picture"
_KEPT_PICTURES = 8
_SETTLE_S = 0.2
_SWITCHES = ("arm", "arm_uncertified", "shadow")
# The orders that are services, by the node that offers each.
_SERVICES = {
    **dict.fromkeys((*_SWITCHES, "stop"), "base"),
    **dict.fromkeys(("resume", "cancel"), "mission"),
    "clear": "executor",
}
_WATCHED = {"tracks": (msg.Scene, "wary/tracks"), "overview": (msg.Overview, "wary/world/overview")}

_Reply = concurrent.futures.Future[tuple[bool, str]]


def _timed(hear: Callable[[Any, float], None], message: Any) -> None:
    hear(message, time.monotonic())


class ConsoleNode(WaryNode):
    def __init__(self, profile: Profile) -> None:
        board = self._board = Board(load_domain(profile.domain), profile)
        super().__init__("console", profile)
        listen = self.ros.create_subscription
        for name, kind in (("progress", msg.Progress), ("question", msg.Question)):
            listen(kind, f"wary/{name}", partial(setattr, board, name), LATCHED)
        for kind, name, hear in (
            (msg.Status, "wary/status", board.hear_status),
            (msg.BaseState, "wary/base_state", board.hear_base),
        ):
            listen(kind, name, partial(_timed, hear), LATCHED)
        listen(msg.Scene, "wary/scene", partial(self._note, "scene"), RELIABLE)
        listen(msg.Heartbeat, "wary/heartbeat", self._on_beat, 50)
        listen(msg.Event, "wary/event", board.hear_event, RELIABLE)
        listen(msg.Verdict, "wary/verdict", board.hear_verdict, RELIABLE)
        listen(Twist, "wary/velocity", self._on_velocity, RELIABLE)
        topics = {"front": profile.topics.image}
        topics |= {name: side.topic for name, side in profile.looks.cameras.items()}
        self._pictured_s = dict.fromkeys(topics, -math.inf)
        self._cameras = {
            name: NewestImage(self, topic, partial(self._on_picture, name))
            for name, topic in topics.items()
        }
        self._pictures: dict[str, tuple[int, bytes]] = {}
        self._asked_for: dict[str, bytes] = {}
        self._numbers = itertools.count(1)
        listen(CompressedImage, "wary/picture", self._on_asked_for, RELIABLE)
        self._watched_s = -math.inf
        self._watching: list[Any] = []
        self._alive = self.ros.create_publisher(Empty, "wary/alive", 1)
        self._answers = self.ros.create_publisher(String, "wary/answer", RELIABLE)
        self._commands = ActionClient(self.ros, Command, "wary/command")
        self._cancels = self.ros.create_client(CancelGoal, "wary/command/_action/cancel_goal")
        self._triggers = {
            name: self.ros.create_client(Trigger, f"wary/{name}") for name in _SERVICES
        }
        self._server = ConsoleServer(self, profile.console)
        self._addresses = self.ros.create_publisher(String, "wary/console", LATCHED)
        self._addresses.publish(String(data=self._server.address))
        # Not through the logger, which would put the token on /rosout.
        print(f"console: open {with_token(self._server.address)}", flush=True)
        self.every(0.5, self._follow_the_page)

    def summary(self) -> str:
        return f"At {self._server.address}"

    def close(self) -> None:
        self._server.close()

    def _note(self, name: str, message: Any) -> None:
        setattr(self._board, name, (time.monotonic(), message))

    def _on_beat(self, beat: Any) -> None:
        self._board.beats[beat.node] = (time.monotonic(), beat)

    def _on_picture(self, camera: str) -> None:
        self._pictured_s[camera] = time.monotonic()

    def _on_asked_for(self, picture: Any) -> None:
        kept = [*self._asked_for.items()][1 - _KEPT_PICTURES :]
        name = f"{_ASKED_FOR}-{self.instance}-{next(self._numbers)}"
        self._asked_for = dict([*kept, (name, bytes(picture.data))])

    def _on_velocity(self, twist: Any) -> None:
        self._board.speed_mps = twist.linear.x if math.isfinite(twist.linear.x) else 0.0

    def _follow_the_page(self) -> None:
        """Tracks and overviews are made only for a listener, so none listens while nobody looks."""
        is_watched = time.monotonic() - self._watched_s < SILENT_S
        if is_watched and not self._watching:
            self._watching = [
                self.ros.create_subscription(kind, topic, partial(self._note, name), 1)
                for name, (kind, topic) in _WATCHED.items()
            ]
        while self._watching and not is_watched:
            self.ros.destroy_subscription(self._watching.pop())

    def state(self, is_watched: bool) -> dict[str, Any]:
        now_s = time.monotonic()
        if is_watched:
            self._watched_s = now_s
            self._alive.publish(Empty())
        live = {name: now_s - at_s < SILENT_S for name, at_s in self._pictured_s.items()}
        return self._board.state(now_s) | {"cameras": live, "pictures": [*self._asked_for]}

    def picture(self, camera: str) -> bytes | None:
        if (asked_for := self._asked_for) and camera in (_ASKED_FOR, *asked_for):
            return asked_for.get(camera) or [*asked_for.values()][-1]
        newest = self._cameras.get(camera)
        if not (newest and newest.count):
            return None
        if self._pictures.get(camera, (0,))[0] != (count := newest.count):
            try:
                frame = frame_of(newest.message(), newest.topic)
            except BadInputError:  # Perception says why.
                return None
            self._pictures[camera] = (count, encode_image(frame, "jpeg", _PICTURE_PX))
        return self._pictures[camera][1]

    def obey(self, order: str, text: str, given: Given) -> tuple[bool, str]:
        board = self._board
        if order == "command" and given.needs_arming and board.base and board.mode == "stopped":
            return False, "The robot is stopped. Arm first, and then send this again."
        if order == "answer" and given.question not in (None, board.question_number):
            return False, "That question has expired, so the answer was not taken."
        if order == "resume" and board.status and board.status.resume and board.mode == "stopped":
            is_armed, words = self._ask("arm", "")
            return self._ask(order, "") if is_armed else (False, words)
        return self._ask(order, text)

    def _ask(self, order: str, text: str) -> tuple[bool, str]:
        reply = _Reply()
        self.call_soon(partial(self._send, order, text, reply))
        try:
            result = reply.result(_REPLY_S)
        except concurrent.futures.TimeoutError:
            return False, f"The {_SERVICES.get(order, 'mission')} node does not answer."
        time.sleep(_SETTLE_S * (order in _SWITCHES))  # Until the other nodes have heard of it.
        return result

    def _send(self, order: str, text: str, reply: _Reply) -> None:
        """Nothing is sent to a node that is not there, or it might act on it when it comes back."""
        if order == "answer":
            self._answers.publish(String(data=text))
            reply.set_result((True, ""))
        elif order == "command" and self._commands.server_is_ready():
            sent = self._commands.send_goal_async(Command.Goal(text=text))
            sent.add_done_callback(lambda _: reply.set_result((True, "")))
        elif order == "cancel" and self._cancels.service_is_ready():
            # A goal first, so that its client hears of it as a cancel. With no id, it is any goal.
            sent = self._cancels.call_async(CancelGoal.Request())
            sent.add_done_callback(lambda _: self._trigger(order, reply))
        elif order in _SERVICES:
            self._trigger(order, reply)

    def _trigger(self, order: str, reply: _Reply) -> None:
        if self._triggers[order].service_is_ready():
            sent = self._triggers[order].call_async(Trigger.Request())
            sent.add_done_callback(
                lambda done: reply.set_result((done.result().success, done.result().message))
            )
