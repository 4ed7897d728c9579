"""Sends a velocity to the robot, in its dialect."""

from typing import Any

from geometry_msgs.msg import Twist, TwistStamped
from nav_msgs.msg import Odometry

from wary.geometry import Velocity
from wary.motion.pedals import Pedals
from wary.nodes.node import LATCHED, NEWEST, RELIABLE, WaryNode
from wary.records.from_ros import seconds
from wary.support.optional import import_optional

TWISTS = {"geometry_msgs/msg/Twist": Twist, "geometry_msgs/msg/TwistStamped": TwistStamped}
_SEARCH_S = 0.25


def velocity_types(dialect: str) -> list[Any]:
    if dialect == "carla":
        return [import_optional("carla_msgs.msg").CarlaEgoVehicleControl]
    return {"twist": [Twist], "twist_stamped": [TwistStamped]}.get(dialect, [*TWISTS.values()])


def twist_message(kind: Any, velocity: Velocity, stamp: Any) -> Any:
    message = TwistStamped()
    message.header.stamp, message.header.frame_id = stamp, "base_link"
    twist = message.twist
    twist.linear.x, twist.angular.z = float(velocity.forward_mps), float(velocity.turn_radps)
    return message if kind is TwistStamped else twist


class Wheels:
    def __init__(self, node: WaryNode) -> None:
        self._node, self._topic = node, node.ros.resolve_topic_name(node.profile.topics.velocity)
        self._publisher: Any = None
        first, *others = velocity_types(node.profile.base.dialect)
        if others:
            node.every(_SEARCH_S, self._find_dialect)
        else:
            self._speak(first)

    def _speak(self, kind: Any) -> None:
        self._type = kind
        self._publisher = self._node.ros.create_publisher(kind, self._topic, RELIABLE)

    def _find_dialect(self) -> None:
        if self._publisher is None:
            listeners = self._node.ros.get_subscriptions_info_by_topic(self._topic)
            if len(kinds := {own.topic_type for own in listeners} & set(TWISTS)) == 1:
                self._speak(TWISTS[kinds.pop()])

    def problem(self) -> str:
        unknown = f"Nothing on {self._topic} tells Twist from TwistStamped; see `wary doctor`."
        return "" if self._publisher else unknown

    def send(self, velocity: Velocity) -> None:
        if self._publisher:
            self._publisher.publish(twist_message(self._type, velocity, self._node.stamp()))


class CarlaWheels(Wheels):
    def __init__(self, node: WaryNode) -> None:
        super().__init__(node)
        profile, info = node.profile, import_optional("carla_msgs.msg").CarlaEgoVehicleInfo
        self._pedals = Pedals(profile.base.wheelbase_m, profile.executor.max_odometry_age_s)
        node.ros.create_subscription(info, profile.topics.vehicle_info, self._on_info, LATCHED)
        node.ros.create_subscription(Odometry, profile.topics.odometry, self._on_odometry, NEWEST)

    def _on_info(self, info: Any) -> None:
        self._pedals.lock_rad = max((wheel.max_steer_angle for wheel in info.wheels), default=0.0)

    def _on_odometry(self, odometry: Any) -> None:
        self._pedals.hear_speed(odometry.twist.twist.linear.x, seconds(odometry.header.stamp))

    def problem(self) -> str:
        topic = self._node.ros.resolve_topic_name(self._node.profile.topics.vehicle_info)
        return "" if self._pedals.lock_rad > 0 else f"No steering lock has come on {topic}."

    def send(self, velocity: Velocity) -> None:
        message = self._type(**vars(self._pedals.controls(velocity, self._node.now_s())))
        message.header.stamp = self._node.stamp()
        self._publisher.publish(message)


def wheels_of(node: WaryNode) -> Wheels:
    return CarlaWheels(node) if node.profile.base.dialect == "carla" else Wheels(node)
