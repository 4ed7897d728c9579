"""Holds the robot while a node that motion needs is silent, or the clock stands."""

import math
import statistics
from collections import deque
from collections.abc import Callable, Collection
from dataclasses import dataclass

from wary.profile import ExecutorSettings

# The nodes that a scene comes through. Once one has started afresh, it takes a new command.
SCENE_NODES = ("camera", "sim", "perception")
WAS_STOPPED = "The robot was stopped on the way."


@dataclass(frozen=True)
class Heartbeat:
    instance: str = ""
    problem: str = ""
    warning: str = ""
    stops: int = 0


class Peers:
    """Each node's latest heartbeat, by the node's name. `clock` is a steady one."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock, self._beats, self._heard_s = clock, dict[str, Heartbeat](), dict[str, float]()

    def __getitem__(self, name: str) -> Heartbeat:
        return self._beats.get(name, Heartbeat())

    def hear(self, name: str, beat: Heartbeat) -> None:
        self._beats[name], self._heard_s[name] = beat, self._clock()

    def silence_s(self, name: str) -> float:
        return self._clock() - self._heard_s.get(name, -math.inf)


@dataclass(frozen=True)
class Alarm:
    """A short silence stops the robot, and a long one `ends_plan`."""

    status: str
    ends_plan: bool


class Watchdog:
    """`ros_s` is ROS time, and `steady_s` comes from a steady clock."""

    def __init__(self, settings: ExecutorSettings, peers: Peers, ros_s: float) -> None:
        self._settings, self._peers = settings, peers
        self._instances: dict[str, str] = {}
        self._scene_nodes: Collection[str] = ()
        self._awaited, self._awaited_until_s = set[str](), 0.0
        self._ros_s, self._advanced_s = ros_s, 0.0
        self._steps_s = deque([0.0], maxlen=5)

    def watch(
        self, drivers: Collection[str], scene_nodes: Collection[str], steady_s: float
    ) -> None:
        """For a new plan. A scene node's silence shows as a stale scene: only a restart counts."""
        self._instances = {name: self._peers[name].instance for name in (*drivers, *scene_nodes)}
        self._scene_nodes = scene_nodes
        # The others may have found a restarted node already, while we have not.
        self._awaited = set(filter(self._is_gone, self._instances))
        self._awaited_until_s = steady_s + self._settings.peer_timeout_s

    def _is_gone(self, name: str) -> bool:
        return self._peers.silence_s(name) > self._settings.peer_timeout_s

    def clock_starts_afresh(self, ros_s: float, steady_s: float) -> bool:
        """With each tick. Simulated time is zero until its first message."""
        before_s, self._ros_s = self._ros_s, ros_s
        if ros_s != before_s:
            self._steps_s.append(steady_s - self._advanced_s)
            self._advanced_s = steady_s
        return ros_s < before_s or before_s == 0 < ros_s

    def alarm(self, steady_s: float) -> Alarm | None:
        settings = self._settings
        if steady_s > self._awaited_until_s:
            self._awaited.clear()
        for name in [name for name in self._awaited if not self._is_gone(name)]:
            self._awaited.remove(name)
            self._instances[name] = self._peers[name].instance
        for name, instance in self._instances.items():
            silence_s = 0.0 if name in self._scene_nodes else self._peers.silence_s(name)
            is_gone = silence_s > settings.peer_timeout_s and name not in self._awaited
            if is_gone or self._peers[name].instance != instance:
                return Alarm(f"The {name} node has stopped answering.", ends_plan=True)
            if silence_s > settings.peer_silence_s:
                return Alarm(f"Standing. The {name} node is late.", ends_plan=False)
        stalled_s = steady_s - self._advanced_s
        # A simulator in lock step is slow at every step, and its robot stands still in between.
        usual_s = min(2 * statistics.median_low(self._steps_s), settings.fault_timeout_s)
        if stalled_s > max(settings.peer_silence_s, usual_s):
            return Alarm("The clock has stopped.", stalled_s > settings.fault_timeout_s)
        return None
