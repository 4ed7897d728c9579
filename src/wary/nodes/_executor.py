"""The executor node: the only source of motion."""

import time
from functools import partial
from typing import Any

from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry
from sensor_msgs.msg import LaserScan
from std_srvs.srv import Trigger
from wary_ros import msg
from wary_ros.action import FollowPlan

from wary.domain import load_domain
from wary.geometry import STILL, Velocity
from wary.motion.executor import Executor
from wary.motion.follower import Ending, Progress
from wary.motion.obstacles import scan_points
from wary.motion.speed import top_speed_mps
from wary.motion.watchdog import Watchdog
from wary.nodes._goals import Goal, serve
from wary.nodes._guide import Guide
from wary.nodes.node import LATCHED, NEWEST, RELIABLE, SCENE_NODES, Peers, WaryNode
from wary.profile import Profile
from wary.records.from_ros import judgement_of, pose_of, scene_of, seconds

# The goal and the verdict travel apart, so the goal may come first.
_VERDICT_WAIT_S = 1.0


class ExecutorNode(WaryNode):
    def __init__(self, profile: Profile) -> None:
        self._domain, self._settings = load_domain(profile.domain), profile.executor
        super().__init__("executor", profile)
        self._executor = Executor(self._domain, profile, self.now_s())
        self._around = self._executor.around
        self._peers = Peers(self)
        self._velocity = STILL
        self._goal: Goal | None = None
        self._goal_came_s = 0.0
        self._watchdog = Watchdog(self._settings, self._peers, self.now_s())
        self._status = "Idle."
        self._velocities = self.ros.create_publisher(Twist, "wary/velocity", 1)
        self.ros.create_subscription(msg.Verdict, "wary/verdict", self._on_verdict, LATCHED)
        self.ros.create_subscription(msg.Scene, "wary/scene", self._on_scene, RELIABLE)
        if self._settings.odometry == "topic":
            self.ros.create_subscription(
                Odometry, profile.topics.odometry, self._on_odometry, NEWEST
            )
        if profile.topics.scan:
            self.ros.create_subscription(LaserScan, profile.topics.scan, self._on_scan, NEWEST)
        else:
            self.log.warning(
                f"There is no range sensor, so I keep to {top_speed_mps(profile):g} m/s "
                "and see only the kinds of thing that my detector knows."
            )
        self._mode = ""
        self.ros.create_subscription(msg.BaseState, "wary/base_state", self._on_base, LATCHED)
        self._guide = Guide(
            self, self._domain, self._around, lambda: bool(self._goal), partial(self._end, "failed")
        )
        services = {action.motion.service for action in self._domain.actions.values()}
        self._clients = {name: self.ros.create_client(Trigger, name) for name in services if name}
        serve(self, FollowPlan, "wary/follow_plan", self._on_goal, self._on_cancel)
        self.every(1 / self._settings.rate_hz, self._tick)

    def problem(self) -> str:
        check = self._around.fault if self._goal else self._around.odometry_fault
        return check(self.now_s())

    def summary(self) -> str:
        return self._status

    def close(self) -> None:
        self._end("failed", "The executor is shutting down.")

    def _on_verdict(self, verdict: Any) -> None:
        self._executor.approvals.add(judgement_of(verdict), seconds(verdict.stamp))

    def _on_scene(self, message: Any) -> None:
        self._executor.see(scene_of(message), self.now_s())
        self._tick()  # A hazard should not have to wait for the next tick.

    def _on_odometry(self, odometry: Any) -> None:
        self._around.hear_odometry(pose_of(odometry), seconds(odometry.header.stamp))

    def _on_scan(self, scan: Any) -> None:
        points = scan_points(
            scan.ranges, scan.angle_min, scan.angle_increment, scan.range_min, scan.range_max
        )
        self._around.hear_scan(points, seconds(scan.header.stamp))

    def _on_base(self, state: Any) -> None:
        self._mode = state.mode

    def _on_goal(self, goal: Goal) -> None:
        self._end("cancelled", "A new plan has replaced this one.")
        self._goal, self._goal_came_s = goal, time.monotonic()
        nodes = set(self.profile.nodes)
        drivers = ["base", *nodes & {"mission"}]
        self._watchdog.watch(drivers, nodes.intersection(SCENE_NODES), self._goal_came_s)

    def _on_cancel(self, goal: Goal) -> None:
        if goal is self._goal:
            self._end("cancelled", "Cancelled.")
        goal.finish(False, outcome="cancelled", reason="Cancelled.")

    def _end(self, outcome: Ending, reason: str) -> None:
        goal, self._goal, self._status = self._goal, None, "Idle."
        self._executor.end()
        if goal:
            self._send(STILL)
            self._guide.tell_junction()
            goal.finish(outcome == "done", outcome=outcome, reason=reason)

    def _send(self, velocity: Velocity) -> None:
        self._velocity = velocity
        twist = Twist()
        twist.linear.x, twist.angular.z = velocity.forward_mps, velocity.turn_radps
        self._velocities.publish(twist)

    def _tick(self) -> None:
        now_s = self.now_s()
        if self._watchdog.clock_starts_afresh(now_s, time.monotonic()):
            self._end("failed", "The clock has jumped back.")
            self._executor.approvals.rewind(now_s)
        if self._settings.odometry == "commanded":
            odometer = self._around.odometer
            pose = odometer.pose.moved(self._velocity, min(now_s - odometer.stamp_s, 0.2))
            self._around.hear_odometry(pose, now_s)
        if self._goal is None:
            return
        progress = self._progress(self._goal, now_s)
        if progress.outcome:
            self._end(progress.outcome, progress.status)
            return
        self._send(progress.velocity)
        if progress.calls:
            self._call(progress.calls)
        if progress.status != self._status:
            self._status = progress.status
            self._goal.report(status=progress.status)

    def _call(self, service: str) -> None:
        take = self._executor.reply_taker()

        def on_reply(done: Any) -> None:
            reply = done.result()
            take("" if reply.success else f"The service {service} failed: {reply.message}")

        if self._clients[service].service_is_ready():
            self._clients[service].call_async(Trigger.Request()).add_done_callback(on_reply)
        else:
            take(f"Nothing offers the service {service}.")

    def _progress(self, goal: Goal, now_s: float) -> Progress:
        if alarm := self._watchdog.alarm(time.monotonic()):
            if alarm.ends_plan:
                return Progress(STILL, alarm.status, "failed")
            return self._executor.pause(alarm.status)
        if held := self._peers.problem("base"):
            return Progress(STILL, held, "blocked")
        if self._mode == msg.BaseState.SHADOW:
            return Progress(STILL, "Shadow mode: the plan is approved, and not driven.", "shadow")
        if self._executor.is_following:
            return self._executor.tick(now_s)
        is_early = time.monotonic() - self._goal_came_s < _VERDICT_WAIT_S
        if is_early and goal.request.plan_id not in self._executor.approvals:
            return Progress(STILL, self._status)
        return self._executor.start(goal.request.plan_id, now_s)
