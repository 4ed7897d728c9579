"""The console node: shows the stack to a browser, and passes the operator's orders on."""

import concurrent.futures
import math
import time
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
from wary.console.server import ConsoleServer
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
_SERVICES = ("arm", "arm_uncertified", "shadow", "stop")

_Reply = concurrent.futures.Future[tuple[bool, str]]


class ConsoleNode(WaryNode):
    def __init__(self, profile: Profile) -> None:
        board = self._board = Board(load_domain(profile.domain), profile)
        super().__init__("console", profile)
        listen = self.ros.create_subscription
        for name, kind in (("status", msg.Status), ("question", msg.Question)):
            listen(kind, f"wary/{name}", partial(setattr, board, name), LATCHED)
        listen(msg.BaseState, "wary/base_state", partial(setattr, board, "base"), LATCHED)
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
        self._asked_for: bytes | None = None
        listen(CompressedImage, "wary/picture", self._on_asked_for, RELIABLE)
        self._moved_s = self._watched_s = -math.inf
        self._tracks: Any = None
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
        self.every(1.0, self._follow_tracks)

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
        self._asked_for = bytes(picture.data)

    def _on_velocity(self, twist: Any) -> None:
        before_s, self._moved_s = self._moved_s, self.now_s()
        elapsed_s = min(max(self._moved_s - before_s, 0.0), 0.2)
        self._board.hear_motion(twist.linear.x, twist.angular.z, elapsed_s)

    def _follow_tracks(self) -> None:
        """Perception tracks only for a listener, so there is none while nobody watches."""
        is_watched = time.monotonic() - self._watched_s < SILENT_S
        if is_watched and not self._tracks:
            self._tracks = self.ros.create_subscription(
                msg.Scene, "wary/tracks", partial(self._note, "tracks"), 1
            )
        elif self._tracks and not is_watched:
            self.ros.destroy_subscription(self._tracks)
            self._tracks = None

    def state(self, is_watched: bool) -> dict[str, Any]:
        now_s = time.monotonic()
        if is_watched:
            self._watched_s = now_s
            self._alive.publish(Empty())
        live = {name: now_s - at_s < SILENT_S for name, at_s in self._pictured_s.items()}
        live |= {_ASKED_FOR: True} if self._asked_for else {}
        return self._board.state(now_s) | {"cameras": live}

    def picture(self, camera: str) -> bytes | None:
        if camera == _ASKED_FOR and self._asked_for:
            return self._asked_for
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

    def obey(self, order: str, text: str) -> tuple[bool, str]:
        if order == "resume":
            if not (rest := self._board.rest_of_command()):
                return False, "There is nothing to resume; give a new command."
            is_stopped = self._board.base and self._board.base.mode == msg.BaseState.STOPPED
            armed = self.obey("arm", "") if is_stopped else (True, "")
            time.sleep(0.2 * bool(is_stopped))  # Until the mission node has heard of it too.
            return self.obey("command", rest) if armed[0] else armed
        reply = _Reply()
        self.call_soon(partial(self._send, order, text, reply))
        try:
            return reply.result(_REPLY_S)
        except concurrent.futures.TimeoutError:
            return False, f"The {'base' if order in _SERVICES else 'mission'} node does not answer."

    def _send(self, order: str, text: str, reply: _Reply) -> None:
        """Nothing is sent to a node that is not there, or it might act on it when it comes back."""
        if order == "answer":
            self._answers.publish(String(data=text))
            reply.set_result((True, ""))
        elif order == "command" and self._commands.server_is_ready():
            sent = self._commands.send_goal_async(Command.Goal(text=text))
            sent.add_done_callback(lambda _: reply.set_result((True, "")))
        elif order == "cancel" and self._cancels.service_is_ready():
            sent = self._cancels.call_async(CancelGoal.Request())  # With no id, it is for any goal.
            sent.add_done_callback(lambda _: reply.set_result((True, "")))
        elif order in _SERVICES and self._triggers[order].service_is_ready():
            sent = self._triggers[order].call_async(Trigger.Request())
            sent.add_done_callback(
                lambda done: reply.set_result((done.result().success, done.result().message))
            )
