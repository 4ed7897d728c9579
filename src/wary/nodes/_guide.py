"""The executor node's side of a lane map or a taught route: loads it, and tells what lies ahead."""

import math
from collections.abc import Callable
from typing import Any

from std_srvs.srv import Trigger
from wary_ros.msg import Junction

from wary.domain import Domain
from wary.errors import WaryError
from wary.motion.lanes import LaneGraph
from wary.motion.surroundings import Surroundings
from wary.motion.taught import TaughtRoute
from wary.nodes.node import LATCHED, WaryNode
from wary.support.optional import import_optional

_JUNCTION_S = 0.25


class Guide:
    """`give_up` ends the plan that is under way, for the reason that it is given."""

    def __init__(
        self,
        node: WaryNode,
        domain: Domain,
        around: Surroundings,
        is_busy: Callable[[], bool],
        give_up: Callable[[str], None],
    ) -> None:
        self._node, self._domain, self._around = node, domain, around
        self._is_busy, self._give_up = is_busy, give_up
        self._junctions = node.ros.create_publisher(Junction, "wary/junction", LATCHED)
        route, topics = node.profile.route, node.profile.topics
        if route.source == "map" and not route.file:
            world = import_optional("carla_msgs.msg").CarlaWorldInfo
            node.ros.create_subscription(world, topics.map, self._on_map, LATCHED)
        if route.source in ("map", "taught"):
            node.ros.create_service(Trigger, "wary/anchor", self._on_anchor)
            node.every(_JUNCTION_S, self.tell_junction)

    def _on_map(self, world: Any) -> None:
        self._give_up("The map has changed.")
        profile = self._node.profile
        try:
            self._around.ways = LaneGraph(world.opendrive, profile.route, profile.topics.map)
        except WaryError as error:
            self._around.ways = None
            self._node.log.error(str(error))

    def _on_anchor(self, *_: Any) -> Any:
        if self._is_busy() or not isinstance(self._around.ways, TaughtRoute):
            return Trigger.Response(message="Only a taught route can be anchored, while idle.")
        if stale := self._around.odometry_fault(self._node.now_s()):
            return Trigger.Response(message=stale)
        self._around.ways.anchor(self._around.odometer.pose)
        return Trigger.Response(success=True, message="The route begins where the robot stands.")

    def tell_junction(self) -> None:
        if self._is_busy() or not self._around.ways:
            return
        junction = Junction(line_ahead_m=math.nan)
        if stretch := self._around.ways.ahead(self._around.odometer.pose):
            junction.line_ahead_m = stretch.line_ahead_m
            junction.actions = stretch.actions(self._domain)
        self._junctions.publish(junction)
