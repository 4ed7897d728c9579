"""The recorder node: one record for each mission. The robot does not depend on it."""

import contextlib
import math
import time
from collections.abc import Iterator
from datetime import datetime, timezone
from functools import partial
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Twist
from nav_msgs.msg import OccupancyGrid, Odometry
from rclpy.qos import QoSProfile
from rclpy.serialization import serialize_message
from sensor_msgs.msg import CompressedImage, Image
from visualization_msgs.msg import MarkerArray
from wary_ros import msg

from wary.errors import BadInputError
from wary.nodes.definitions import definition_of, type_name
from wary.nodes.frames import NewestImage
from wary.nodes.node import LATCHED, SENSOR, WaryNode
from wary.nodes.to_ros import compressed_message
from wary.profile import Profile
from wary.records.bag import BagWriter
from wary.records.manifest import manifest_of, records_folder
from wary.records.store import RecordStore
from wary.support.mcap import Entry, Topic

_SYNC_S, _BUDGET_S = 0.4, 5.0
# The last zeros and the last status come after the mission's end.
_TAIL_S = 0.5
_MISSION_GONE_S = 5.0
_DEEP = QoSProfile(depth=100)
_TOPICS = {
    "wary/scene": msg.Scene,
    "wary/quick_scene": msg.Scene,
    "wary/status": msg.Status,
    "wary/progress": msg.Progress,
    "wary/question": msg.Question,
    "wary/verdict": msg.Verdict,
    "wary/velocity": Twist,
    "wary/world/things": MarkerArray,
    "wary/world/ground": OccupancyGrid,
    "/diagnostics": DiagnosticArray,
}
_STATES = {"wary/base_state": msg.BaseState, "wary/junction": msg.Junction}


class RecorderNode(WaryNode):
    def __init__(self, profile: Profile) -> None:
        self._manifest = manifest_of(profile)
        super().__init__("recorder", profile)
        self._store = RecordStore(records_folder(profile.records), profile.records.budget_mb * 1e6)
        self._bag: BagWriter | None = None
        self._topics: dict[str, Topic] = {}
        self._states: dict[str, bytes] = {}
        self._peers, self._problem, self._ends_s = self.listen_to_peers(), "", math.inf
        with self._writing():
            self._store.mend()
        listen, topics = self.ros.create_subscription, profile.topics
        listen(msg.Event, "wary/event", self._on_event, _DEEP)
        for name, kind in _TOPICS.items():
            listen(kind, name, partial(self._add, name, kind), _DEEP, raw=True)
        for name, kind in _STATES.items():
            listen(kind, name, partial(self._on_state, name), LATCHED, raw=True)
        odometry = partial(self._add, topics.odometry, Odometry)
        listen(Odometry, topics.odometry, odometry, SENSOR, raw=True)
        for name, codec in (("wary/decision_image", "png"), ("wary/look_image", "jpeg")):
            listen(Image, name, partial(self._add_image, name, codec), 4)
        if profile.records.frames_hz:
            self._camera, self._filmed = NewestImage(self, topics.image), 0
            self.every(1 / profile.records.frames_hz, self._film)
        self.every(_SYNC_S, self._sync)
        self.every(_BUDGET_S, self._keep_budget)

    def problem(self) -> str:
        return self._problem

    def summary(self) -> str:
        return f"Records go to {self._store.folder}."

    def close(self) -> None:
        if self._ends_s == math.inf:  # The mission's own last word may no longer get here.
            end = msg.Event(kind=msg.Event.END, result="cancelled", text="The stack was shut down.")
            self._add("wary/event", msg.Event, serialize_message(end))
        self._finish()

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except (OSError, BadInputError) as error:
            cause = getattr(error.__cause__ or error, "strerror", None) or error
            self._give_up(f"Nothing is recorded: {self._store.folder}: {cause}.")

    def _give_up(self, problem: str) -> None:
        if self._bag:
            self._bag.abandon()
        if problem != self._problem:
            self.log.error(problem)
        self._bag, self._problem = None, problem

    def _on_event(self, event: Any) -> None:
        if event.kind == msg.Event.COMMAND:
            self._finish()
            self._problem, self._ends_s = "", math.inf
            with self._writing():
                self._store.make_room()
                self._bag = self._store.begin(self._manifest, datetime.now(timezone.utc))
        self._add("wary/event", msg.Event, serialize_message(event))
        if event.kind == msg.Event.COMMAND:
            if self.profile.records.frames_hz:
                self._camera.listen(True)
            for name, data in self._states.items():
                self._add(name, _STATES[name], data)
        elif event.kind == msg.Event.END:
            self._ends_s = time.monotonic() + _TAIL_S

    def _on_state(self, name: str, data: bytes) -> None:
        self._states[name] = data
        self._add(name, _STATES[name], data)

    def _add(self, name: str, kind: Any, data: bytes) -> None:
        if self._bag:
            if name not in self._topics:
                full_name = self.ros.resolve_topic_name(name)
                self._topics[name] = Topic(full_name, type_name(kind), definition_of(kind))
            with self._writing():
                self._bag.add(
                    Entry(self._topics[name], self.ros.get_clock().now().nanoseconds, data)
                )

    def _add_image(self, name: str, codec: str, image: Any) -> None:
        if not self._bag:
            return
        try:
            packed = compressed_message(image, name, codec)
        except BadInputError:  # The scene says what was wrong with it.
            return
        self._add(f"{name}/compressed", CompressedImage, serialize_message(packed))

    def _film(self) -> None:
        if self._bag and self._camera.count != self._filmed and (image := self._camera.message()):
            self._filmed = self._camera.count
            self._add_image("wary/film", "jpeg", image)
        self._camera.listen(bool(self._bag))

    def _sync(self) -> None:
        is_gone = _MISSION_GONE_S < self._peers.silence_s("mission") < math.inf
        if is_gone or time.monotonic() > self._ends_s:
            self._finish()
        elif self._bag:
            with self._writing():
                self._bag.sync()

    def _keep_budget(self) -> None:
        with self._writing():
            if self._bag and not self._store.make_room():
                self._finish()
                self._give_up("Nothing more is recorded: records.budget_mb is used up.")

    def _finish(self) -> None:
        if self._bag:
            with self._writing():
                self._bag.finish()
        self._bag = None
