"""The executor node: the only source of motion."""

import math
import time
from typing import Any

from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry
from sensor_msgs.msg import Imu
from std_msgs.msg import Float64
from std_srvs.srv import Trigger
from wary_ros import msg
from wary_ros.action import FollowPlan

from wary.domain import load_domain
from wary.errors import WaryError
from wary.geometry import STILL, Velocity
from wary.language.command import warm_up
from wary.motion.driver import Driver
from wary.motion.lanes import LaneGraph
from wary.motion.progress import Ending
from wary.motion.supervisor import top_speed_mps
from wary.nodes._goals import Goal, serve
from wary.nodes._nav2 import Nav2Link
from wary.nodes._range_topics import RangeTopics
from wary.nodes._world_topics import WorldTopics
from wary.nodes.node import LATCHED, NEWEST, RELIABLE, WaryNode
from wary.nodes.tf import TfListener
from wary.nodes.wheels import twist_message
from wary.profile import Profile
from wary.records.from_ros import judgement_of, pose_of, scene_of, seconds, yaw_of
from wary.support.optional import import_optional

_JUNCTION_S, _LOCALISE_S = 0.25, 0.1


class ExecutorNode(WaryNode):
    def __init__(self, profile: Profile) -> None:
        self._domain, self._settings = load_domain(profile.domain), profile.executor
        warm_up(self._domain)  # It reads what kind of thing a target is.
        super().__init__("executor", profile)
        peers = self.listen_to_peers()
        self._driver = Driver(self._domain, profile, peers, time.monotonic, self.now_s())
        self._executor, self._world = self._driver.executor, self._driver.world
        uses_tf = self._world.sensors or profile.route.frame
        self._tf = TfListener(self.ros, profile.topics.tf if uses_tf else "")
        self._ranges = RangeTopics(
            self, self._world, self._tf, lambda: self._has_no_mission and not self._goal
        )
        self._shown, self._nav2 = WorldTopics(self, self._executor), None
        if self._settings.back_end == "nav2":
            self._nav2 = Nav2Link(self, lambda: profile.route.frame or self._shown.frame)
            self._executor.navigator = self._nav2.navigator
        if profile.route.frame:
            self.every(_LOCALISE_S, self._localise)
        self._goal: Goal | None = None
        self._status, self._has_no_mission = "Idle.", False
        self.ros.create_subscription(msg.Status, "wary/status", self._on_status, LATCHED)
        self._junctions = self.ros.create_publisher(msg.Junction, "wary/junction", LATCHED)
        self._progresses = self.ros.create_publisher(msg.Progress, "wary/progress", LATCHED)
        self._told = msg.Progress()
        self._velocities = self.ros.create_publisher(Twist, "wary/velocity", 1)
        self.ros.create_subscription(msg.Verdict, "wary/verdict", self._on_verdict, LATCHED)
        self.ros.create_subscription(msg.Scene, "wary/scene", self._on_scene, RELIABLE)
        self.ros.create_subscription(msg.Scene, "wary/quick_scene", self._on_quick_scene, 1)
        if self._settings.odometry == "topic":
            self.ros.create_subscription(
                Odometry, profile.topics.odometry, self._on_odometry, NEWEST
            )
        if profile.topics.imu:
            self.ros.create_subscription(Imu, profile.topics.imu, self._on_imu, NEWEST)
        self.ros.create_subscription(Float64, "wary/pace", self._on_pace, LATCHED)
        if not self._world.sensors:
            self.log.warning(
                f"There is no range sensor, so I keep to {top_speed_mps(profile):g} m/s "
                "and see only the kinds of thing that my detector knows."
            )
        self.ros.create_subscription(msg.BaseState, "wary/base_state", self._on_base, LATCHED)
        if profile.route.source == "map" and not profile.route.file:
            world = import_optional("carla_msgs.msg").CarlaWorldInfo
            self.ros.create_subscription(world, profile.topics.map, self._on_map, LATCHED)
        if profile.route.source in ("map", "taught"):
            self.ros.create_service(Trigger, "wary/anchor", self._on_anchor)
        self.every(_JUNCTION_S, self._tell_junction)
        self.every(_JUNCTION_S, self._tell_footing)
        self.ros.create_service(Trigger, "wary/clear", self._on_clear)
        services = map(self._domain.service_of, [*self._domain.actions, *self._domain.skills])
        self._clients = {
            name: self.ros.create_client(Trigger, name) for name in set(services) if name
        }
        serve(self, FollowPlan, "wary/follow_plan", self._on_goal, self._on_cancel)
        self.every(1 / self._settings.rate_hz, self._tick)

    def problem(self) -> str:
        return self._driver.problem(self.now_s())

    def summary(self) -> str:
        return self._status

    def close(self) -> None:
        self._end("failed", "The executor is shutting down.")
        if self._nav2:
            self._nav2.close()

    def _on_verdict(self, verdict: Any) -> None:
        self._executor.approvals.add(judgement_of(verdict), seconds(verdict.stamp))

    def _on_scene(self, message: Any) -> None:
        self._executor.see(scene_of(message), self.now_s())
        self._tick()  # A hazard should not have to wait for the next tick.

    def _on_quick_scene(self, message: Any) -> None:
        self._world.see_quickly(scene_of(message), self.now_s())
        if message.objects:
            self._tick()

    def _on_odometry(self, odometry: Any) -> None:
        self._ranges.base_frame = odometry.child_frame_id or self._ranges.base_frame
        self._shown.frame = odometry.header.frame_id or self._shown.frame
        self._world.hear_odometry(pose_of(odometry), seconds(odometry.header.stamp))

    def _localise(self) -> None:
        stamp_s, frame = self._world.odometer.stamp_s, self.profile.route.frame
        if origin := math.isfinite(stamp_s) and self._tf.pose_of(self._shown.frame, frame, stamp_s):
            self._world.bearings.localise(origin, stamp_s)

    def _on_imu(self, imu: Any) -> None:
        if imu.orientation_covariance[0] >= 0:  # Or else it has no orientation.
            self._world.bearings.hear_compass(yaw_of(imu.orientation), seconds(imu.header.stamp))

    def _on_pace(self, pace: Any) -> None:
        self._executor.pace_mps = pace.data if pace.data > 0 else 0.0

    def _on_status(self, status: Any) -> None:
        self._has_no_mission = status.phase == "idle"

    def _on_base(self, state: Any) -> None:
        self._driver.base_mode = state.mode

    def _on_map(self, world: Any) -> None:
        self._end("failed", "The map has changed.")
        profile, self._executor.ways = self.profile, None
        try:
            self._executor.ways = LaneGraph(world.opendrive, profile.route, profile.topics.map)
        except WaryError as error:
            self.log.error(str(error))

    def _on_anchor(self, *_: Any) -> Any:
        refusal = self._driver.anchor(self.now_s())
        words = refusal or "The route begins where the robot stands."
        return Trigger.Response(success=not refusal, message=words)

    def _on_clear(self, *_: Any) -> Any:
        self._executor.take_as_clear(self.now_s())
        words = "I take it that nothing is near me but what my sensors find now."
        return Trigger.Response(success=True, message=words)

    def _tell_junction(self) -> None:
        if ahead := self._driver.junction_ahead():
            places = self._world.bearings.names
            self._junctions.publish(
                msg.Junction(line_ahead_m=ahead[0], actions=ahead[1], places=places)
            )

    def _tell(self, **fields: Any) -> None:
        if (message := msg.Progress(plan_id=self._executor.plan_id, **fields)) != self._told:
            self._told = message
            self._progresses.publish(message)

    def _tell_footing(self) -> None:
        if footing := self._driver.footing():
            self._tell(step=-1, footing=footing)

    def _on_goal(self, goal: Goal) -> None:
        self._end("cancelled", "A new plan has replaced this one.")
        self._goal = goal
        self._driver.begin(goal.request.plan_id, goal.request.resumes)

    def _on_cancel(self, goal: Goal) -> None:
        if goal is self._goal:
            self._end("cancelled", "Cancelled.")
        goal.finish(False, outcome="cancelled", reason="Cancelled.")

    def _end(self, outcome: Ending, reason: str) -> None:
        goal, self._goal, self._status = self._goal, None, "Idle."
        self._driver.end()
        if goal:
            self._send(STILL)
            self._tell_junction()
            self._tell_footing()
            goal.finish(outcome == "done", outcome=outcome, reason=reason)

    def _send(self, velocity: Velocity) -> None:
        self._velocities.publish(twist_message(Twist, velocity, self.stamp()))

    def _tick(self) -> None:
        progress = self._driver.tick(self.now_s())
        if progress is None or self._goal is None:
            return
        if progress.outcome:
            self._end(progress.outcome, progress.status)
            return
        self._send(progress.velocity)
        run = self._executor.run
        self._tell(step=run.step if run else 0, cause=progress.cause or "")
        if progress.calls:
            self._call(progress.calls)
        if progress.status not in ("", self._status):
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
