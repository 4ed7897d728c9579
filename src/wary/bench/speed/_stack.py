"""The whole stack over DDS, fed 720p at 30 Hz, with a planner that is never idle."""

import contextlib
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import psutil
from geometry_msgs.msg import Twist
from rclpy.action import ActionClient
from sensor_msgs.msg import Image
from std_msgs.msg import Header, String
from tqdm import tqdm
from wary_ros import msg
from wary_ros.action import MakePlan

from wary.bench.speed._page import open_page
from wary.bench.speed._timing import Times
from wary.domain import load_domain
from wary.errors import UnavailableError
from wary.nodes.node import LATCHED
from wary.nodes.operating.launcher import Stack
from wary.nodes.operating.operator import Operator
from wary.nodes.to_ros import image_message, stamp_of
from wary.profile import load_profile
from wary.records.from_ros import seconds
from wary.support.images import Frame

_CAMERA_HZ = 30
_WATCH_S, _PATIENCE_S = 8.0, 180.0


class SpeedHarness(contextlib.ExitStack):
    def __init__(
        self, profile: str, overrides: Mapping[str, object], clear: Frame, hazard: Frame
    ) -> None:
        super().__init__()
        given = load_profile(profile, overrides)
        nodes = [name for name in given.nodes if name not in ("sim", "camera")]
        settings = {
            "nodes": nodes,
            "network.namespace": f"/speed_{os.getpid()}",
            "network.clock": "wall",
            "network.discovery": "loopback",
            **dict.fromkeys(["topics.scan", "topics.depth", "topics.tf"], ""),
            "looks.ways": ["recapture", "zoom"],
            "perception.resting_hz": given.perception.max_rate_hz,
            "executor.max_scene_age_s": 30,  # However slow the scenes are, the trial goes on.
            "executor.odometry": "commanded",
            "base.confirmed": ["executor.odometry"],
            "route.source": "distance",
            "route.fresh_green_wait_s": 0,  # The light in the picture never changes.
            "records.folder": self.enter_context(tempfile.TemporaryDirectory()),
            **overrides,
        }
        self._profile, self.times = load_profile(profile, settings), Times()
        self._drive = load_domain(self._profile.domain).action_of("drive")
        self._operator = self.enter_context(
            contextlib.closing(Operator(self._profile.network, _PATIENCE_S, sends_frames=True))
        )
        self._started_s = time.monotonic()
        self._stack = self.enter_context(
            contextlib.closing(Stack(profile, settings, subprocess.DEVNULL))
        )
        self._clear, self._hazard = (image_message(frame, Header()) for frame in (clear, hazard))
        self._shown, self._sent, self._plans = self._clear, 0, 0
        self._heard: dict[str, list[tuple[float, Any]]] = {}
        self.memory_mb: list[tuple[float, float]] = []
        node, topics = self._operator.node, self._profile.topics
        self._images = node.create_publisher(Image, topics.image, 1)
        self._planner = ActionClient(node, MakePlan, "wary/make_plan")
        self._is_planning = False
        for kind, topic in (
            (msg.Heartbeat, "wary/heartbeat"),
            (msg.Scene, "wary/scene"),
            (msg.Scene, "wary/quick_scene"),
            (Twist, topics.velocity),
        ):
            self._listen(kind, topic)
        node.create_timer(1 / _CAMERA_HZ, self._send)

    def _listen(self, kind: Any, topic: str) -> Any:
        heard = self._heard[topic] = []
        return self._operator.node.create_subscription(
            kind, topic, lambda m: heard.append((time.time(), m)), 50
        )

    def _send(self) -> None:
        if self._shown:
            self._shown.header.stamp, self._sent = stamp_of(time.time()), self._sent + 1
            self._images.publish(self._shown)

    def _wait(self, happened: Callable[[], object]) -> None:
        if not self._operator.wait(_PATIENCE_S, happened):
            raise UnavailableError("the stack does not do as it should; try `wary demo`")

    def _note_memory(self) -> None:
        used = [psutil.Process(own.pid).memory_full_info() for own in self._stack.running.values()]
        self.memory_mb.append(
            (sum(own.rss for own in used) / 1e6, sum(own.pss for own in used) / 1e6)
        )

    def ready(self) -> float:
        beats, nodes = self._heard["wary/heartbeat"], set(self._profile.nodes)
        self._wait(lambda: self._heard["wary/scene"] and nodes <= {beat.node for _, beat in beats})
        return round(time.monotonic() - self._started_s, 1)

    def watching(self) -> dict[str, float]:
        command = [sys.executable, "-m", "wary.bench.speed._listener", self._images.topic_name]
        listeners = self._images.get_subscription_count()
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as listener:
            shown, self._shown = self._shown, None
            self._wait(lambda: self._images.get_subscription_count() > listeners)
            self._operator.wait(1.0)
            self._shown, self._sent = shown, 0
            tracks = self._listen(msg.Scene, "wary/tracks")
            self._operator.wait(4.0)
            began_s = time.time()
            self._operator.wait(_WATCH_S)
            self._shown, sent = None, self._sent
            self._operator.wait(0.5)
            lost = sent - int(listener.communicate()[0])
        self._shown = shown
        self._operator.node.destroy_subscription(tracks)
        scenes, tracked = (
            [(t, m) for t, m in self._heard[f"wary/{n}"] if 0 < t - began_s < _WATCH_S]
            for n in ("scene", "tracks")
        )
        self.times["scene_age"] = [at_s - seconds(scene.header.stamp) for at_s, scene in scenes]
        rates_hz = {
            "perception_hz": len(tracked) / _WATCH_S,
            "detection_hz": len(scenes) / _WATCH_S,
        }
        return rates_hz | {"frames_sent": sent, "frames_lost": lost}

    def idle_cores(self) -> float:
        """What the nodes that run no model use, with the console open."""
        running = self._stack.running.items()
        nodes = [
            psutil.Process(own.pid) for n, own in running if n not in ("perception", "planner")
        ]
        addresses = list[str]()
        self._operator.node.create_subscription(
            String, "wary/console", lambda own: addresses.append(own.data), LATCHED
        )
        self._wait(lambda: addresses or "console" not in self._profile.nodes)
        with open_page(addresses[0]) if addresses else contextlib.nullcontext():
            for node in nodes:
                node.cpu_percent()
            self._operator.wait(_WATCH_S)
            return round(sum(node.cpu_percent() for node in nodes) / 100, 3)

    def _keep_planning(self, *_: Any) -> None:
        if self._is_planning:
            self._plans += 1
            noise = np.random.default_rng(self._plans).integers(0, 255, (240, 320, 3), np.uint8)
            scene, leg = self._heard["wary/scene"][-1][1], msg.Leg(action=self._drive)
            goal = MakePlan.Goal(image=image_message(noise, Header()), scene=scene, leg=leg)
            self._planner.send_goal_async(goal).add_done_callback(
                lambda sent: sent.result().get_result_async().add_done_callback(self._keep_planning)
            )

    def _evidence_s(self) -> list[tuple[float, float]]:
        """When each scene of either pass came, and when its frame was taken."""
        scenes = (*self._heard["wary/scene"], *self._heard["wary/quick_scene"])
        return sorted((at_s, seconds(own.header.stamp)) for at_s, own in scenes)

    def _time_stop(self, name: str, cause: Callable[[], object], is_seen: bool = False) -> None:
        """If the cause `is_seen`, a stop before a scene shows it was for a stale scene."""
        twists = self._heard[self._profile.topics.velocity]
        twists.clear()
        self._wait(lambda: twists and twists[-1][1].linear.x > 0.2)
        began_s = time.time()
        cause()

        def stops_s() -> list[float]:
            shown_s = (at_s for at_s, stamp_s in self._evidence_s() if stamp_s > began_s)
            known_s = min(shown_s, default=math.inf) if is_seen else began_s
            return [at_s for at_s, twist in twists if at_s >= known_s and not twist.linear.x]

        self._wait(stops_s)
        self.times[name].append(stops_s()[0] - began_s)

    def _note_periods(self, since_s: float) -> None:
        """A scene of an older frame than one before it is no new evidence."""
        came_s, stamps_s = np.array(self._evidence_s()).T
        is_newest = stamps_s > np.maximum.accumulate([0, *stamps_s[:-1]])
        careful_s = [at_s for at_s, _ in self._heard["wary/scene"] if at_s > since_s]
        self.times["acting_period"] += np.diff(came_s[is_newest & (came_s > since_s)]).tolist()
        self.times["busy_detection_period"] += np.diff(careful_s).tolist()

    def stopping(self, trials: int, minutes: float) -> None:
        until_s, progress = time.monotonic() + 60 * minutes, tqdm(desc="stopping", total=trials)
        while len(self.times["stop_latency"]) < trials or time.monotonic() < until_s:
            self._operator.trigger("wary/arm")
            self._operator.wait(0.3)
            twists = self._heard[self._profile.topics.velocity]
            twists.clear()
            self._operator.command("Go straight for 200 metres.", lambda *_: None)
            self._wait(
                lambda: any(
                    twist.linear.x for _, twist in self._heard[self._profile.topics.velocity]
                )
            )
            self._is_planning = True
            self._keep_planning()
            busy_s = time.time()
            self._operator.wait(3 + random.Random(progress.n).random())
            self._time_stop("hazard_latency", lambda: setattr(self, "_shown", self._hazard), True)
            self._note_periods(busy_s)
            self._shown = self._clear
            self._time_stop("stop_latency", lambda: self._operator.trigger("wary/stop"))
            self._is_planning = False
            self._note_memory()
            for heard in self._heard.values():
                del heard[:-1]
            progress.update()
        progress.close()
