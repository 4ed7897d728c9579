"""All that the executor's node decides: one plan at a time, for as long as the others live."""

import math
from collections.abc import Callable

from wary.domain import Domain
from wary.geometry import STILL
from wary.motion.course import line_ahead_m
from wary.motion.executor import Executor
from wary.motion.progress import Footing, Progress
from wary.motion.taught import TaughtRoute
from wary.motion.watchdog import SCENE_NODES, WAS_STOPPED, Peers, Watchdog
from wary.profile import Profile

# The goal and the verdict travel apart, so the goal may come first.
_VERDICT_WAIT_S = 1.0


class Driver:
    """`now_s` is ROS time, and `clock` a steady one. `base_mode` is what the base last told."""

    def __init__(
        self,
        domain: Domain,
        profile: Profile,
        peers: Peers,
        clock: Callable[[], float],
        now_s: float,
    ) -> None:
        self._domain, self._profile, self._peers, self._clock = domain, profile, peers, clock
        self.executor = Executor(domain, profile, now_s)
        self.world, self.base_mode = self.executor.world, ""
        self._watchdog = Watchdog(profile.executor, peers, now_s)
        self._plan_id: str | None = None
        self._began_s, self._velocity, self._stops, self._resumes = 0.0, STILL, 0, False

    def begin(self, plan_id: str, resumes: bool = False) -> None:
        self.end()
        self._resumes = resumes
        if not resumes:
            self.executor.expect(plan_id)
        self._plan_id, self._began_s, nodes = plan_id, self._clock(), set(self._profile.nodes)
        self._stops = self._peers["base"].stops
        drivers = ["base", *nodes & {"mission"}]
        self._watchdog.watch(drivers, nodes.intersection(SCENE_NODES), self._began_s)

    def end(self) -> None:
        self._plan_id, self._velocity = None, STILL
        self.executor.end()

    def problem(self, now_s: float) -> str:
        if self._plan_id is None:
            return self.world.odometry_fault(now_s)
        return self.executor.missing_map() or self.world.fault(now_s)

    def tick(self, now_s: float) -> Progress | None:
        """None while there is no plan."""
        if has_jumped := self._watchdog.clock_starts_afresh(now_s, self._clock()):
            self.executor.approvals.rewind(now_s)
        if self._profile.executor.odometry == "commanded":
            odometer = self.world.odometer
            pose = odometer.pose.moved(self._velocity, min(now_s - odometer.stamp_s, 0.2))
            self.world.hear_odometry(pose, now_s)
        if self._plan_id is None:
            return None
        jump = Progress(STILL, "The clock has jumped back.", "failed")
        progress = jump if has_jumped else self._progress(self._plan_id, now_s)
        self._velocity = progress.velocity
        if progress.outcome:
            self.end()
        return progress

    def _progress(self, plan_id: str, now_s: float) -> Progress:
        if alarm := self._watchdog.alarm(self._clock()):
            if alarm.ends_plan:
                return Progress(STILL, alarm.status, "failed")
            return self.executor.pause(alarm.status, now_s)
        if held := self._peers["base"].problem:
            return Progress(STILL, held, "blocked")
        if self._peers["base"].stops != self._stops:
            return Progress(STILL, WAS_STOPPED, "blocked")
        if self.base_mode == "shadow":
            return Progress(STILL, "Shadow mode: the plan is approved, and not driven.", "shadow")
        if self.executor.run:
            return self.executor.tick(now_s)
        if self._resumes:
            return self.executor.resume(plan_id, now_s)
        is_early = self._clock() - self._began_s < _VERDICT_WAIT_S
        is_known = plan_id in self.executor.approvals or self.executor.is_outside_goal(
            plan_id, now_s
        )
        if is_early and not is_known:
            return Progress(STILL, "")
        return self.executor.start(plan_id, now_s)

    def footing(self) -> Footing | None:
        """None while driving."""
        return self.executor.footing() if self._plan_id is None else None

    def junction_ahead(self) -> tuple[float, list[str]] | None:
        """The way to its line, and its actions if they are known. None while driving."""
        if self._plan_id is not None:
            return None
        if not (ways := self.executor.ways):
            return line_ahead_m(self.world), []
        stretch = ways.ahead(self.world.odometer.reported)
        return (stretch.line_ahead_m, stretch.actions(self._domain)) if stretch else (math.nan, [])

    def anchor(self, now_s: float) -> str:
        """Why the taught route cannot begin where the robot stands, or nothing."""
        if self._plan_id is not None or not isinstance(ways := self.executor.ways, TaughtRoute):
            return "Only a taught route can be anchored, while idle."
        if not (stale := self.world.odometry_fault(now_s)):
            ways.anchor(self.world.odometer.reported)
        return stale
