"""Stages an episode through carla-ros-bridge, and keeps the bridge's latest ground truth."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from diagnostic_msgs.msg import KeyValue
from geometry_msgs.msg import Pose as PoseMessage
from nav_msgs.msg import Odometry

from wary.domain import load_domain
from wary.errors import UnavailableError
from wary.geometry import Pose
from wary.motion.lanes import LaneGraph
from wary.nodes.node import LATCHED, NEWEST, RELIABLE
from wary.nodes.operating.operator import Operator
from wary.nodes.to_ros import pose_message
from wary.profile import Profile
from wary.records.from_ros import ground_pose, pose_of, seconds
from wary.sim.carla.episodes import Episode, episode_of
from wary.sim.carla.truth import COLOURS, governing_light
from wary.support.optional import import_optional

_PEDESTRIAN = 4
_DROP_M = {"walker": 1.1, "vehicle": 0.3}
_SETTLE_S = 1.5
_REPLY_S = 30.0


class Bridge:
    def __init__(self, operator: Operator, profile: Profile) -> None:
        self._operator, self._profile, node = operator, profile, operator.node
        self._msg, self._srv = import_optional("carla_msgs.msg"), import_optional("carla_msgs.srv")
        self.domain = load_domain(profile.domain)
        self.latest: dict[str, Any] = {}
        self.collisions: set[int] = set()
        self._leaves_s: dict[int, float] = {}
        self._light: Any = None
        for name, kind, topic, qos in (
            ("odometry", Odometry, profile.topics.odometry, NEWEST),
            ("objects", import_optional("derived_object_msgs.msg").ObjectArray, "objects", NEWEST),
            ("vehicle", self._msg.CarlaEgoVehicleInfo, profile.topics.vehicle_info, LATCHED),
            ("map", self._msg.CarlaWorldInfo, profile.topics.map, LATCHED),
            ("lights", self._msg.CarlaTrafficLightInfoList, "/carla/traffic_lights/info", LATCHED),
            (
                "colours",
                self._msg.CarlaTrafficLightStatusList,
                "/carla/traffic_lights/status",
                LATCHED,
            ),
        ):
            self.keep(name, kind, topic, qos)
        node.create_subscription(
            self._msg.CarlaCollisionEvent,
            "collision",
            lambda hit: self.collisions.add(hit.other_actor_id),
            RELIABLE,
        )
        self._teleports = node.create_publisher(PoseMessage, "control/set_transform", RELIABLE)
        self._weathers = node.create_publisher(
            self._msg.CarlaWeatherParameters, "/carla/weather_control", RELIABLE
        )
        self._spawns = node.create_client(self._srv.SpawnObject, "/carla/spawn_object")
        self._destroys = node.create_client(self._srv.DestroyObject, "/carla/destroy_object")
        operator.spin_until(self._is_ready, _REPLY_S, "CARLA's bridge, with wary's objects.json")
        self._ways = LaneGraph(self.latest["map"].opendrive, profile.route, profile.topics.map)

    def keep(self, name: str, kind: Any, topic: str, qos: Any) -> None:
        self._operator.node.create_subscription(
            kind, topic, partial(self.latest.__setitem__, name), qos
        )

    def _is_ready(self) -> bool:
        has_truth = {"odometry", "objects", "vehicle", "map", "lights", "colours"} <= set(
            self.latest
        )
        listens = all(own.get_subscription_count() for own in (self._teleports, self._weathers))
        return (
            has_truth
            and listens
            and self._spawns.service_is_ready()
            and self._destroys.service_is_ready()
        )

    @property
    def now_s(self) -> float:
        return seconds(self.latest["odometry"].header.stamp)

    @property
    def axle(self) -> Pose:
        return pose_of(self.latest["odometry"]).then(-self._profile.executor.axle_behind_m, 0.0)

    @property
    def people(self) -> list[Pose]:
        everyone = self.latest["objects"].objects
        return [ground_pose(own.pose) for own in everyone if own.classification == _PEDESTRIAN]

    @property
    def light(self) -> tuple[str, Pose] | None:
        """The colour and the pole of the one that governs the episode's lane."""
        states = {own.id: own.state for own in self.latest["colours"].traffic_lights}
        colour = self._light and COLOURS.get(states.get(self._light.id, -1))
        return (colour, ground_pose(self._light.transform)) if colour else None

    def stage(self, seed: int, number: int) -> Episode:
        self.clear(math.inf)
        route = self._profile.route
        episode = episode_of(self._ways, self.domain, seed, number, route.hold_before_m)
        self._light = governing_light(self.latest["lights"].traffic_lights, episode.approach)
        self._weathers.publish(self._msg.CarlaWeatherParameters(**episode.weather))
        centre = episode.start.then(self._profile.executor.axle_behind_m, 0.0)
        self._teleports.publish(pose_message(centre, episode.height_m + _DROP_M["vehicle"]))
        for extra in episode.extras:
            height_m = episode.height_m + _DROP_M[extra.blueprint.partition(".")[0]]
            request = self._srv.SpawnObject.Request(
                type=extra.blueprint,
                id=f"extra_{number}_{len(self._leaves_s)}",
                transform=pose_message(extra.pose, height_m),
            )
            if (actor := self._call(self._spawns, request).id) >= 0:  # -1: the place is taken.
                self._leaves_s[actor] = self.now_s + extra.leaves_s
        self._wait(lambda: episode.start.distance_m(self.axle) < 1)
        settled_s = self.now_s + _SETTLE_S
        self._wait(lambda: self.now_s >= settled_s)
        self.collisions.clear()
        return episode

    def hold_vehicle(self) -> None:
        """In the place of a stack, since the bridge may wait for a command at each step."""
        node, kind = self._operator.node, self._msg.CarlaEgoVehicleControl
        brakes = node.create_publisher(kind, self._profile.topics.velocity, RELIABLE)
        node.create_timer(
            1 / self._profile.executor.rate_hz, lambda: brakes.publish(kind(brake=1.0))
        )

    @contextmanager
    def semantic_camera(self, width_px: int, height_px: int) -> Iterator[str]:
        """Beside the front camera, and only for now, since each camera slows every step."""
        mount = self._profile.camera
        sizes = {
            "image_size_x": width_px,
            "image_size_y": height_px,
            "fov": mount.field_of_view_deg,
        }
        place = Pose(mount.ahead_m - self._profile.executor.axle_behind_m)
        request = self._srv.SpawnObject.Request(
            type="sensor.camera.semantic_segmentation",
            id="semantic_front",
            attributes=[KeyValue(key=key, value=str(own)) for key, own in sizes.items()],
            transform=pose_message(place, mount.height_m),
            attach_to=self.latest["vehicle"].id,
        )
        if (reply := self._call(self._spawns, request)).id < 0:
            raise UnavailableError(f"CARLA gives no semantic camera: {reply.error_string}")
        try:
            yield f"{request.id}/image"
        finally:
            self._call(self._destroys, self._srv.DestroyObject.Request(id=reply.id))

    def clear(self, now_s: float) -> None:
        for actor in [actor for actor, leaves_s in self._leaves_s.items() if leaves_s <= now_s]:
            del self._leaves_s[actor]
            self._call(self._destroys, self._srv.DestroyObject.Request(id=actor))

    def _wait(self, happened: Any) -> None:
        self._operator.spin_until(happened, _REPLY_S, "CARLA's bridge")

    def _call(self, client: Any, request: Any) -> Any:
        reply = client.call_async(request)
        self._wait(reply.done)
        return reply.result()
